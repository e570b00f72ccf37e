"""Searching again among the rows at the edge of a large table's fit.

A sample holds too few of them to place a small cluster well, or to tell which stray rows a wide
one should keep. But the cores of the large clusters stay as they are whatever happens there, so
their moments can stand in for their rows. What is left, the boundary, is about as cheap to search
as a sample, and gives the objective of the whole table.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.clusters import Clusters
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.exchanges import with_exchanges
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import are_small
from trimwatch.algorithms.fitting.search import breed, cost_in_rows, search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import Solution, best_solution, solve
from trimwatch.algorithms.fitting.steps import Assignment, join, take
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.moments import Moments, merged, moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate, squared_distances
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile

_LEAST_ROWS = 3072
_LEAST_PULL = 0.1
_TAIL_SHARE = 0.04
_ROWS_PER_ROUND = 32_000
_FEWEST_STARTS, _MOST_STARTS = 4, 20
_MOST_ROUNDS, _PARENTS = 3, 3
_PROBES = 256
_GAIN_TO_GO_ON = 1e-4


def solve_gaussians(
    steps: Concentration, data: Scaled, settings: SearchSettings, attempt: Attempt[Any]
) -> Solution:
    """As `solve`, with a closer look at the rows on the edge of the clusters."""
    solution, random = solve(steps, data, settings, attempt), attempt.random()
    if steps.k == 1:
        solution = with_exchanges(steps, data, solution)
    if attempt.effort and (
        start := _better_start(steps, data.tiles, solution.clusters, attempt.effort, random)
    ):
        return best_solution(steps, data, search(steps, data.tiles, settings, random, start, 0.0))
    return solution


def _better_start(
    steps: Concentration, tiles: Tiles, found: Clusters, effort: float, random: Generator
) -> Moments | None:
    """A better start than these Gaussian clusters, if a search of their boundary finds one."""
    is_worthwhile = (
        tiles.rows > _LEAST_ROWS and steps.share_of_search(tiles) and not found.is_mixture
    )
    if not is_worthwhile or not _edges_matter(found, steps.k):
        return None
    state = steps.warm([found.moments])
    values, labels, _ = discriminate(tiles, steps.quadratics(state))
    keep_best(values, labels, tiles.rows, kept_rows(tiles.rows, steps.alpha + _TAIL_SHARE))
    labels[are_small(state.counts[0])[labels]] = TRIMMED
    rows = (labels[0, : tiles.rows] == TRIMMED).nonzero()[0]
    usual = min(_ROWS_PER_ROUND / cost_in_rows(len(rows), tiles.columns), _MOST_STARTS)
    if (starts := round(usual * effort**0.5)) < _FEWEST_STARTS:
        return None
    boundary, cores = tile(tiles.take(rows)), moments(tiles, labels, steps.k)
    on_boundary = BoundarySteps(steps.k, steps.alpha, steps, tiles.rows, cores)
    best, objective = None, on_boundary.assign(boundary, state).objectives[0]
    if are_small(state.counts[0]).any():
        state = join([state, on_boundary.in_pockets(boundary, state, starts // 3, random)])
    for _ in range(_MOST_ROUNDS):
        bred = breed(on_boundary, boundary, state, starts, 0, random)
        if bred.objectives[0] <= objective + _GAIN_TO_GO_ON * tiles.rows:
            break
        best, objective = take(bred.states, slice(1)), bred.objectives[0]
        state = take(bred.states, slice(_PARENTS))
    return best


def _edges_matter(found: Clusters, k: int) -> bool:
    """A row at squared distance d from a cluster of n rows gains about d² / 4n by its own pull."""
    counts = found.moments.counts[0]
    reaches = 2 * (found.quadratics.constants[0] - found.cutoff)
    pulls = (reaches**2 > 4 * counts * _LEAST_PULL).any()
    return bool(len(counts) < k or pulls or are_small(counts).any())


@dataclass(frozen=True)
class BoundarySteps(Concentration):
    """The steps of `whole` on the boundary of a table, whose other rows keep their clusters."""

    whole: Concentration
    table_rows: int
    cores: Moments

    def quadratics(self, states: Moments) -> Quadratics:
        return self.whole.quadratics(states)

    def assign(self, tiles: Tiles, states: Moments) -> Assignment:
        models, (points, owners, weights) = self.quadratics(states), self._stand_ins
        values, labels, none = discriminate(tiles, models)
        trimmed = self.table_rows - kept_rows(self.table_rows, self.alpha)
        sums = keep_best(values, labels, tiles.rows, tiles.rows - trimmed)
        own = discriminate(points, models, by_cluster=True).by_cluster[
            :, owners, np.arange(points.rows)
        ]
        return Assignment(sums + (own * weights).sum(axis=1), labels, none)

    def fitted(
        self, tiles: Tiles, labels: Labels, memberships: Floats, previous: Moments | None
    ) -> Moments:
        own = super().fitted(tiles, labels, memberships, previous)
        pairs = (np.broadcast_arrays(*pair) for pair in zip(own, self.cores, strict=True))
        found = merged(*(np.stack(pair, axis=1) for pair in pairs))
        found.fill_empty(own)
        return found

    def in_pockets(self, tiles: Tiles, state: Moments, count: int, random: Generator) -> Moments:
        """Starts with the smallest cluster moved to where the trimmed rows lie closest together."""
        labels, spare = self.assign(tiles, state).labels, state.counts[0].argmin()
        labels[labels == spare] = TRIMMED
        loose = (labels[0, : tiles.rows] == TRIMMED).nonzero()[0]
        if not len(loose):
            return state
        points = tiles.take(loose)
        distances = squared_distances(
            tile(points), points[random.permutation(len(loose))[:_PROBES]]
        )
        size = min(tiles.columns + 1, len(loose) - 1)
        radii = np.partition(distances, size)[:, size]
        best = radii.argsort(kind="stable")[:count]
        starts, members = (distances[best] <= radii[best, None]).nonzero()
        labels = labels.repeat(len(best), axis=0)
        labels[starts, loose[members]] = spare
        return self._moments(tiles, labels, take(state, 0 * best))

    @cached_property
    def _stand_ins(self) -> tuple[Tiles, Indices, Floats]:
        """2p points with the moments of each core, and so with its mean discriminant."""
        owners = self.cores.counts[0].nonzero()[0]
        counts, centers, scatters = (part[0, owners] for part in self.cores)
        (variances, axes), p = decompose(scatters), centers.shape[1]
        arms = np.sqrt(p * variances)[..., None] * axes
        points = centers[:, None] + np.concatenate([arms, -arms], axis=1)
        return tile(points.reshape(-1, p)), owners.repeat(2 * p), (counts / (2 * p)).repeat(2 * p)
