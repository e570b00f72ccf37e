"""What trimmed k-means, TCLUST and the MCD share: clusters with a centre and a distance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np

from trimwatch.algorithms.core.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.core.concentration import Concentration
from trimwatch.algorithms.core.method import AnyMethod, Attempt, Method, NoGain, S
from trimwatch.algorithms.core.moments import Moments
from trimwatch.algorithms.core.problems import InvalidInput, Notice
from trimwatch.algorithms.core.race import Found, take
from trimwatch.algorithms.core.results import (
    Fit,
    Rows,
    Statistics,
    cluster_sizes,
    numbering,
    renumber,
)
from trimwatch.algorithms.core.scaling import Scaled, Scaling
from trimwatch.algorithms.core.scoring import Quadratics, mixture_score, score
from trimwatch.algorithms.core.search import search
from trimwatch.algorithms.core.selection import keep_best, kept_rows
from trimwatch.algorithms.core.settings import SearchSettings
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.core.tiles import Tiles
from trimwatch.algorithms.monitoring.choosing import Points, curve_along
from trimwatch.algorithms.trimming.statistics import partition_statistics

_LEAST_GAIN = 1e-7


@dataclass(frozen=True)
class Clusters:
    """A fitted model, in standardised units. Its batches hold this one model."""

    scaling: Scaling
    moments: Moments
    """What the clusters were fitted from, before any restriction."""
    quadratics: Quadratics
    cutoff: float
    """The least score of a kept row."""
    is_mixture: bool = False

    def judge(self, table: Table) -> tuple[Floats, Labels, Floats]:
        """Each row's score, its best cluster and its distance from that."""
        tiles = self.scaling.tiles(table)
        values, labels, _ = score(tiles, self.quadratics)
        best, nearest = values[0, : tiles.rows], labels[0, : tiles.rows]
        distances = np.sqrt(2 * np.maximum(self.quadratics.constants[0].take(nearest) - best, 0))
        if self.is_mixture:
            best = mixture_score(tiles, self.quadratics).values[0, : tiles.rows]
        return best, nearest, distances

    def labels(self, scores: Floats, nearest: Labels) -> Labels:
        return np.where(scores >= self.cutoff, nearest, np.int16(TRIMMED))


@dataclass(frozen=True)
class Solution:
    """The best that a search found, with empty clusters dropped and the rest numbered."""

    clusters: Clusters
    labels: Labels
    """In canonical order."""
    score_sum: float
    iterations: int
    converged: bool
    notices: tuple[Notice, ...]
    order: Indices
    """The place that each cluster had in the search."""

    def as_fit(self, data: Scaled, objective: float, *notices: Notice, **parts: Any) -> Fit[Any]:
        centers = self.clusters.quadratics.centers[0]
        return Fit(
            objective=objective,
            converged=self.converged,
            iterations=self.iterations,
            warnings=self.notices + notices,
            labels=data.table.in_callers_order(self.labels),
            sizes=cluster_sizes(self.labels, len(centers)),
            centers=data.scaling.restore_centers(centers),
            model=self.clusters,
            **parts,
        )


def solve(
    steps: Concentration, data: Scaled, settings: SearchSettings, attempt: Attempt[Any]
) -> Solution:
    lead = -np.inf
    if attempt.defends and not attempt.effort:
        own, *others = attempt.warm_starts
        lead = float(steps.assign(data.tiles, steps.warm([own.model.moments])).merits[0])
        attempt = replace(attempt, warm_starts=others)
    found = climb(steps, data.tiles, settings, attempt, lead)
    if found.merits[0] <= lead + _LEAST_GAIN * data.tiles.rows:
        raise NoGain
    return best_solution(steps, data, found)


def climb(
    steps: Concentration,
    tiles: Tiles,
    settings: SearchSettings,
    attempt: Attempt[Any],
    lead: float = -np.inf,
) -> Found[Moments]:
    """Search, helped by warm starts whose models have `moments`."""
    starts = [fit.model.moments for fit in attempt.warm_starts]
    warm = steps.warm(starts) if starts else None
    return search(steps, tiles, settings, attempt.random(), warm, attempt.effort, lead)


def best_solution(steps: Concentration, data: Scaled, found: Found[Moments]) -> Solution:
    state = take(found.states, slice(1))
    return solution_at(steps, data, state, int(found.iterations[0]), bool(found.converged[0]))


def solution_at(
    steps: Concentration, data: Scaled, state: Moments, iterations: int, converged: bool
) -> Solution:
    tiles, quadratics = data.tiles, steps.quadratics(state)
    values, labels, memberships = steps.scores(tiles, quadratics)
    score_sum = keep_best(values, labels, tiles.rows, kept_rows(tiles.rows, steps.alpha))[0]
    labels = labels[0, : tiles.rows]
    cutoff = np.where(labels >= 0, values[0, : tiles.rows], np.inf).min()

    is_mixture = len(memberships) > 0
    sizes = cluster_sizes(labels, steps.k)
    # A mixture's component can carry weight and yet be no row's best cluster.
    alive = (state.counts[0] > 0) * is_mixture
    order = numbering(np.where(alive, 2 * sizes + 1, 2 * sizes), state.centers[0])
    clusters = Clusters(
        data.scaling,
        Moments(*(part.take(order, 1) for part in state)),
        Quadratics(*(part.take(order, 1) for part in quadratics)),
        float(cutoff),
        is_mixture,
    )
    labels, notices = renumber(labels, order), dropped_clusters(len(order), steps.k)
    return Solution(clusters, labels, float(score_sum), iterations, converged, notices, order)


def dropped_clusters(left: int, k: int) -> tuple[Notice, ...]:
    message = f"Only {left} of the {k} clusters have rows; the rest are dropped."
    return (Notice("empty_clusters", message),) if left < k else ()


def few_rows(tiles: Tiles) -> tuple[Notice, ...]:
    message = f"With n = {tiles.rows} rows and p = {tiles.columns} columns, clusters may be chance."
    return (Notice("few_rows", message),) if tiles.rows <= tiles.columns else ()


def require_kept_rows(table: Table, alpha: float, needed: int, reason: str) -> None:
    kept = kept_rows(table.usable_rows, alpha)
    if kept < needed:
        raise InvalidInput(
            f"{reason} needs at least {needed} kept rows, but alpha = {alpha:g} keeps {kept} of "
            f"{table.usable_rows} usable rows. Send more rows, or fit a smaller model."
        )


def k_by_alpha(method: AnyMethod, points: Points) -> Points:
    """The points along k at each alpha, with every other axis held."""
    alphas = {point.params["alpha"] for point in points}
    levels = ([point for point in points if point.params["alpha"] == alpha] for alpha in alphas)
    return [point for level in levels for point in curve_along(method, level, "k")]


def largest(grid: Sequence[Any], name: str) -> Any:
    return max(getattr(settings, name) for settings in grid)


class ClusterMethod(Method[S, Scaled, Clusters], Generic[S]):
    model = Clusters

    def distance_unit(self, model: Clusters) -> float:
        """What turns the model's distances into reported ones."""
        return 1.0

    def statistics(self, prepared: Scaled, fit: Fit[Clusters]) -> Statistics:
        unit = self.distance_unit(fit.model)
        return partition_statistics(prepared, fit.model.quadratics, fit.labels, unit)


def gaussian_rows(model: Clusters, table: Table) -> Rows:
    """A row's score is minus its part of the log-likelihood."""
    scores, nearest, distances = model.judge(table)
    mixed, _, shares = mixture_score(model.scaling.tiles(table), model.quadratics)
    loss = model.scaling.log_volume - scores
    return Rows(
        label=model.labels(scores, nearest),
        score=loss,
        loss=loss,
        nearest_cluster=nearest,
        distance=distances,
        log_density=mixed[0, : len(loss)] - model.scaling.log_volume,
        memberships=shares[0, :, : len(loss)].T if model.is_mixture else None,
    )
