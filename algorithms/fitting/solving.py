"""From a search by concentration steps to its best solution, with the clusters numbered."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.cautions import dropped_clusters
from trimwatch.algorithms.fitting.climbing import Found
from trimwatch.algorithms.fitting.clusters import Clusters, fit_of_clusters
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.method import Attempt, NoGain
from trimwatch.algorithms.fitting.results import Fit, cluster_sizes, numbering, renumber
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.steps import take, take_clusters
from trimwatch.algorithms.kernels.arrays import Indices, Labels
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles

_LEAST_GAIN = 1e-7


@dataclass(frozen=True)
class Solution:
    """The best that a search found, with empty clusters dropped and the rest numbered."""

    clusters: Clusters
    labels: Labels
    """In canonical order."""
    discriminant_sum: float
    iterations: int
    converged: bool
    notices: tuple[Notice, ...]
    order: Indices
    """The place that each cluster had in the search."""

    def as_fit(self, data: Scaled, objective: float, *notices: Notice, **parts: Any) -> Fit[Any]:
        return fit_of_clusters(
            data,
            self.labels,
            self.clusters.quadratics.centers[0],
            objective=objective,
            converged=self.converged,
            iterations=self.iterations,
            warnings=self.notices + notices,
            model=self.clusters,
            **parts,
        )


def solve(
    steps: Concentration, data: Scaled, settings: SearchSettings, attempt: Attempt[Any]
) -> Solution:
    if not steps.share_of_search(data.tiles):  # Then no neighbour's fit can prove itself better.
        if attempt.has_incumbent:
            raise NoGain
        attempt = Attempt(attempt.seed)
    incumbent = -np.inf
    if attempt.has_incumbent and not attempt.effort:
        own, *others = attempt.warm_starts
        incumbent = float(steps.assign(data.tiles, steps.warm([own.model.moments])).objectives[0])
        attempt = replace(attempt, warm_starts=others)
    found = climb(steps, data.tiles, settings, attempt, incumbent)
    if found.objectives[0] <= incumbent + _LEAST_GAIN * data.tiles.rows:
        raise NoGain
    return best_solution(steps, data, found)


def climb(
    steps: Concentration,
    tiles: Tiles,
    settings: SearchSettings,
    attempt: Attempt[Any],
    incumbent: float = -np.inf,
) -> Found[Moments]:
    """Search, helped by warm starts whose models have `moments`."""
    starts = [fit.model.moments for fit in attempt.warm_starts]
    warm = steps.warm(starts) if starts else None
    return search(steps, tiles, settings, attempt.random(), warm, attempt.effort, incumbent)


def best_solution(steps: Concentration, data: Scaled, found: Found[Moments]) -> Solution:
    state = take(found.states, slice(1))
    return solution_at(steps, data, state, int(found.iterations[0]), bool(found.converged[0]))


def solution_at(
    steps: Concentration, data: Scaled, state: Moments, iterations: int, converged: bool
) -> Solution:
    """The rows are assigned once more, for under 3% of a fit's time. The search rounds a batch of
    models otherwise than one, and the cutoff must be exactly what the stored model gives its row.
    """
    tiles, quadratics = data.tiles, steps.quadratics(state)
    values, labels, memberships = steps.discriminants(tiles, quadratics)
    discriminant_sum = keep_best(values, labels, tiles.rows, kept_rows(tiles.rows, steps.alpha))[0]
    labels = labels[0, : tiles.rows]
    cutoff = np.where(labels >= 0, values[0, : tiles.rows], np.inf).min()

    is_mixture = len(memberships) > 0
    sizes = cluster_sizes(labels, steps.k)
    # A mixture's component can carry weight and yet be no row's best cluster.
    alive = (state.counts[0] > 0) * is_mixture
    order = numbering(np.where(alive, 2 * sizes + 1, 2 * sizes), state.centers[0])
    clusters = Clusters(
        data.scaling,
        take_clusters(state, order),
        take_clusters(quadratics, order),
        float(cutoff),
        is_mixture,
    )
    labels, notices = renumber(labels, order), dropped_clusters(len(order), steps.k)
    return Solution(
        clusters, labels, float(discriminant_sum), iterations, converged, notices, order
    )
