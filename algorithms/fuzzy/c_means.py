"""Fuzzy, possibilistic and possibilistic fuzzy c-means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.method import Attempt, Method
from trimwatch.algorithms.core.problems import Notice
from trimwatch.algorithms.core.quality import separation, silhouette
from trimwatch.algorithms.core.recommendation import Recommendation
from trimwatch.algorithms.core.restriction import LEAST_VARIANCE
from trimwatch.algorithms.core.results import Fit, Point, Rows, Statistics, cluster_sizes
from trimwatch.algorithms.core.scaling import Scaled, Scaling, choose_scaling, scaled
from trimwatch.algorithms.core.scoring import score, spheres
from trimwatch.algorithms.core.search import search
from trimwatch.algorithms.core.settings import USUAL_COUNTS, ClusterCount, Scale, SearchSettings
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.core.tiles import Tiles
from trimwatch.algorithms.fuzzy.centers import FuzzySteps, Settled, settle, weighted_means
from trimwatch.algorithms.fuzzy.choice import USUAL_M, decide_m_last, nearest_usual_m
from trimwatch.algorithms.fuzzy.memberships import (
    collapse_notices,
    fuzzy_score,
    fuzzy_spheres,
    lowered_notices,
)
from trimwatch.algorithms.fuzzy.nearest import by_falling_size, distances_to, nearest_centers
from trimwatch.algorithms.monitoring.choosing import decide
from trimwatch.algorithms.monitoring.evidence import Evidence
from trimwatch.algorithms.monitoring.rules import reading
from trimwatch.algorithms.trimming.clusters import few_rows, largest

_FALLING_M = (USUAL_M, 1.7, 1.5, 1.35, 1.2, 1.1, 1.0)
_LEAST_SHARE = 0.02
_SEARCHED_ROWS = 20_000
# The objective is smooth, and has many optima only where there are many clusters.
_EFFORT_PER_CLUSTER = 0.03
_ROUGH_SEARCH = {"tolerance": 1e-3, "max_iterations": 6}


class CMeansSettings(SearchSettings):
    k: ClusterCount
    m: float | None = Field(None, ge=1, le=100)
    """The fuzzifier; 1 is k-means. By default 2, lowered until the fit does not collapse."""
    variant: Literal["fuzzy", "possibilistic", "possibilistic_fuzzy"] = "fuzzy"
    """What pulls on a centre: memberships, typicalities, or both."""
    eta: float = Field(2.0, ge=1.01, le=100)
    """The exponent of the typicalities, as m is of the memberships."""
    scale: Scale = "auto"
    max_iterations: int = Field(1000, ge=1, le=100_000)
    """The most steps that a fit takes on the whole table."""
    tolerance: float = Field(1e-9, ge=0, le=1)
    """A fit has converged when no centre moves by more than this share of the data's scale."""


@dataclass(frozen=True)
class FuzzyCenters:
    """A fitted model, in standardised units."""

    scaling: Scaling
    centers: Floats
    """(1, k, p)"""
    m: float
    variant: str
    eta: float
    spreads: Floats
    """(k,): gamma, the squared distance at which a cluster's typicality is a half."""

    def typicalities(self, squares: Floats) -> tuple[Floats, Floats]:
        """t and 1 - t, each to full precision, of squared distances (k, rows)."""
        with np.errstate(over="ignore"):
            odds = np.minimum((squares / self.spreads[:, None]) ** (1 / (self.eta - 1)), 1e300)
        return 1 / (1 + odds), odds / (1 + odds)

    def costs(self, tiles: Tiles) -> tuple[Floats, Floats]:
        """Each row's part of the objective, and its weight (1, k, padded rows) in each centre."""
        costs, weights = np.zeros(tiles.padded_rows), np.zeros((1, 1, 1))
        if self.variant != "possibilistic":
            spheres_ = fuzzy_spheres(self.centers)
            values, _, weights = fuzzy_score(tiles, spheres_, self.m, raised=True)
            costs = -2 * values[0]
        if self.variant != "fuzzy":
            squares = -2 * score(tiles, spheres(self.centers), by_cluster=True).by_cluster[0]
            typical, atypical = self.typicalities(squares)
            pulls = typical**self.eta
            costs += (pulls * squares + self.spreads[:, None] * atypical**self.eta).sum(axis=0)
            weights = weights + pulls
        return costs[: tiles.rows], weights

    def settled(self, tiles: Tiles, tolerance: float, most_steps: int) -> Settled:
        def step(centers: Floats) -> tuple[float, Floats]:
            costs, weights = replace(self, centers=centers).costs(tiles)
            return float(costs.sum()), weighted_means(tiles, weights, centers)

        return settle(step, self.centers, tolerance, most_steps)

    def has_twins(self) -> bool:
        """Whether two centres are within a tenth of the smallest cluster's radius."""
        squares = ((self.centers[0, :, None] - self.centers[0]) ** 2).sum(axis=2)
        return bool(np.count_nonzero(squares < 0.01 * self.spreads.min()) > len(squares))


@dataclass(frozen=True)
class _Fuzzy:
    model: FuzzyCenters
    settled: Settled
    top_membership: float

    @property
    def is_collapsed(self) -> bool:
        k = len(self.model.spreads)
        return k > 1 and (self.top_membership < 1.1 / k or self.model.has_twins())


def _fuzzy(model: FuzzyCenters, tiles: Tiles, tolerance: float, most_steps: int) -> _Fuzzy:
    """Fuzzy c-means from the model's centres, with the spreads that it implies."""
    settled = model.settled(tiles, tolerance, most_steps)
    model = replace(model, centers=settled.centers)
    weights = model.costs(tiles)[1][0, :, : tiles.rows]
    squares = -2 * score(tiles, spheres(model.centers), by_cluster=True).by_cluster[0]
    spreads = np.einsum("kr,kr->k", weights, squares[:, : tiles.rows])
    spreads /= np.maximum(weights.sum(axis=1), 1e-300)
    top = float((weights.max(axis=0) ** (1 / model.m)).mean())
    return _Fuzzy(replace(model, spreads=np.maximum(spreads, LEAST_VARIANCE)), settled, top)


def _best_fuzzy(data: Scaled, settings: CMeansSettings, attempt: Attempt[Any]) -> _Fuzzy:
    """At the given m, or else at the highest that does not collapse."""
    tiles, sample = data.tiles, data.tiles.window(_SEARCHED_ROWS)
    rough = settings.model_copy(update=_ROUGH_SEARCH)
    effort = min(_EFFORT_PER_CLUSTER * settings.k, 1.0) if settings.n_starts is None else 1.0
    for m in _FALLING_M if settings.m is None else [settings.m]:
        found = search(FuzzySteps(settings.k, m), sample, rough, attempt.random(), None, effort)
        centers, spreads = found.states.values[:1], np.ones(settings.k)
        model = FuzzyCenters(data.scaling, centers, m, "fuzzy", settings.eta, spreads)
        if sample.rows < tiles.rows:
            trial = _fuzzy(model, sample, 1e-4, settings.max_iterations)
            if trial.is_collapsed and settings.m is None and m > 1:
                continue
            model = trial.model
        fuzzy = _fuzzy(model, tiles, settings.tolerance, settings.max_iterations)
        if not fuzzy.is_collapsed:
            break
    return fuzzy


@dataclass(frozen=True)
class _Prepared(Scaled):
    varies_k: bool

    @cached_property
    def baseline(self) -> Statistics:
        """What a choice of k must beat, since k = 1 is seldom on the grid."""
        if not self.varies_k:
            return {}
        single = Fit(objective=None, labels=np.zeros(len(self.table.values), np.int16), model=None)
        return {"single_cluster_bic": Evidence(self.table).of(single).get("partition_bic")}


class CMeans(Method[CMeansSettings, _Prepared, FuzzyCenters]):
    """Round clusters that share the rows: each row has a membership in every cluster.

    The objective is the weighted sum of squared distances, in scaled units; lower is better.
    Bezdek (1981); Krishnapuram and Keller (1993); Pal, Pal, Keller and Bezdek (2005).
    """

    name = "cmeans"
    settings = CMeansSettings
    model = FuzzyCenters
    example: ClassVar = {"k": 3}
    maximizes = False
    # The objectives of two fits cannot be compared if they differ in m or in their spreads.
    uses_warm_starts = False
    relative_cost = 1.5

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return {"k": [*USUAL_COUNTS[1:]]}

    def check(self, table: Table, settings: CMeansSettings) -> None:
        table.require_distinct_rows(settings.k, f"k = {settings.k}")

    def prepare(self, table: Table, grid: Sequence[CMeansSettings], seed: int) -> _Prepared:
        data = scaled(table, choose_scaling(table, grid[0].scale, largest(grid, "k"), 0.0))
        return _Prepared(table, data.scaling, data.tiles, len({point.k for point in grid}) > 1)

    def fit(
        self, prepared: _Prepared, settings: CMeansSettings, attempt: Attempt[FuzzyCenters]
    ) -> Fit[FuzzyCenters]:
        tiles, scaling = prepared.tiles, prepared.scaling
        fuzzy = _best_fuzzy(prepared, settings, attempt)
        model, settled = replace(fuzzy.model, variant=settings.variant), fuzzy.settled
        notices = [*few_rows(tiles), *collapse_notices(fuzzy.is_collapsed, model.m)]
        if settings.m is None:
            notices += lowered_notices(model.m, USUAL_M)
        if settings.variant != "fuzzy":
            settled = model.settled(tiles, settings.tolerance, settings.max_iterations)
            if replace(model, centers=settled.centers).has_twins():
                message = "Two centres coincide. Use variant = possibilistic_fuzzy, or lower k."
                notices.append(Notice("coincident_centers", message))
        order = by_falling_size(tiles, settled.centers[0])
        model = replace(model, centers=settled.centers.take(order, 1), spreads=model.spreads[order])
        labels, square = nearest_centers(tiles, model.centers[0])[0], scaling.unit * scaling.unit
        sizes = cluster_sizes(labels, settings.k)
        if ((sizes > 0) & (sizes < _LEAST_SHARE * tiles.rows / settings.k)).any():
            message = "A few rows have a centre to themselves. For outliers, use fuzzy_outliers."
            notices.append(Notice("tiny_cluster", message))
        return Fit(
            objective=settled.objective * square,
            converged=settled.converged,
            iterations=settled.iterations,
            warnings=tuple(notices),
            statistics={
                "m": model.m,
                "mean_top_membership": fuzzy.top_membership,
                "collapsed": int(fuzzy.is_collapsed or model.has_twins()),
            },
            labels=prepared.table.in_callers_order(labels),
            sizes=sizes,
            centers=scaling.restore_centers(model.centers[0]),
            scales=scaling.scales,
            details={"gamma": model.spreads * square},
            model=model,
        )

    def statistics(self, prepared: _Prepared, fit: Fit[FuzzyCenters]) -> Statistics:
        labels, centers = fit.labels[prepared.table.order], fit.model.centers[0]
        return {
            "separation": separation(centers * prepared.scaling.unit),
            **silhouette(prepared.tiles, labels),
            **prepared.baseline,
        }

    def assign(self, model: FuzzyCenters, table: Table) -> Rows:
        tiles, unit = model.scaling.tiles(table), model.scaling.unit
        _, labels, shares = fuzzy_score(tiles, fuzzy_spheres(model.centers), model.m)
        every, labels = distances_to(tiles, model.centers[0]), labels[0, : tiles.rows]
        with np.errstate(over="ignore"):
            distances, loss = every.min(axis=0) * unit, model.costs(tiles)[0] * unit * unit
        rows = Rows(
            label=labels,
            score=distances,
            loss=loss,
            nearest_cluster=labels,
            distance=distances,
            memberships=shares[0, :, : tiles.rows].T,
        )
        if model.variant == "fuzzy":
            return rows
        typical, atypical = model.typicalities(every**2)
        if model.variant == "possibilistic":
            rows = replace(rows, memberships=typical.T)
        return replace(rows, score=atypical.min(axis=0), extras={"typicalities": typical.T})

    def recommend(self, points: Sequence[Point[FuzzyCenters]]) -> Recommendation | None:
        choice = decide_m_last(partial(decide, self), points, nearest_usual_m)
        best = next(point for point in points if point.index == choice.index)
        ours, single = reading(best, "partition_bic"), reading(best, "single_cluster_bic")
        if ours is None or single is None or ours <= single or best.params["k"] == 1:
            return choice
        reason = f"{choice.reason[:-1]}, though a single cluster fits better."
        return replace(choice, reason=reason, is_decisive=False)
