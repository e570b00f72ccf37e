"""Fuzzy, possibilistic and possibilistic fuzzy c-means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaled, choose_scaling, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns, Recommends
from trimwatch.algorithms.fitting.cautions import few_rows
from trimwatch.algorithms.fitting.clusters import fit_of_clusters
from trimwatch.algorithms.fitting.cost import Cost, cost_of_centers
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt, Method
from trimwatch.algorithms.fitting.quality import separation, silhouette
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Fit, Point, Rows, Statistics, cluster_sizes
from trimwatch.algorithms.fitting.settings import (
    USUAL_COUNTS,
    ClusterCount,
    Scale,
    SearchSettings,
)
from trimwatch.algorithms.kernels.arrays import Flags
from trimwatch.algorithms.kernels.memberships import fuzzy_spheres
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.fuzzy.acceleration import settle
from trimwatch.algorithms.methods.fuzzy.model import FuzzyCenters, Variant
from trimwatch.algorithms.methods.fuzzy.nearest import (
    by_falling_size,
    distances_to,
    nearest_centers,
)
from trimwatch.algorithms.methods.fuzzy.search import fit_fuzzy, have_twins
from trimwatch.algorithms.monitoring.choosing import decide, point_numbered
from trimwatch.algorithms.monitoring.evidence import Evidence
from trimwatch.algorithms.monitoring.fuzzifier import (
    USUAL_M,
    decide_m_last,
    fuzzifier_notices,
    nearest_usual_m,
)
from trimwatch.algorithms.monitoring.glance import within_reach
from trimwatch.algorithms.monitoring.rules import statistic_of

# Of a cluster's even share of the rows. Fewer rows than this are no cluster.
_LEAST_SHARE = 0.02
# Rows are far if they are at most so few, or this share, and the nearest of them lies so many times
# as far from the bulk as any other. More or nearer ones take in small clusters and long tails.
_FEW_FAR, _FAR_SHARE, _FAR = 4, 0.005, 3.0


class CMeansSettings(SearchSettings):
    k: ClusterCount
    m: float | None = Field(None, ge=1, le=100)
    """The fuzzifier; 1 is k-means. By default 2, lowered until the fit does not collapse."""
    variant: Variant = "fuzzy"
    """What pulls on a centre: memberships, typicalities, or both."""
    eta: float = Field(2.0, ge=1.01, le=100)
    """The exponent of the typicalities, as m is of the memberships."""
    scale: Scale = "auto"
    max_iterations: int = Field(1000, ge=1, le=100_000)
    """The most steps that a fit takes on the whole table."""
    tolerance: float = Field(1e-9, ge=0, le=1)
    """A fit has converged when no centre moves by more than this share of the data's scale."""


@dataclass(frozen=True)
class _Prepared(Scaled):
    most_k: int | None
    """If k is to be chosen."""
    near: Flags
    """In canonical order: the rows that pull on the centres."""

    @cached_property
    def near_tiles(self) -> Tiles:
        return self.tiles if self.near.all() else tile(self.tiles.as_rows()[self.near])

    @cached_property
    def judged(self) -> Flags:
        """The rows that a grid's choices go by. Outliers would favour clusters of their own."""
        return self.near & within_reach(self, self.most_k) if self.most_k else self.near

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.table.take(self.table.order[self.judged]))

    @cached_property
    def baseline(self) -> Statistics:
        """What a choice of k must beat, since k = 1 is seldom on the grid."""
        single = self.evidence.of_labels(np.zeros(np.count_nonzero(self.judged), np.int16))
        return {"single_cluster_bic": single.get("partition_bic")}


class CMeans(
    Method[CMeansSettings, _Prepared, FuzzyCenters], Assigns[FuzzyCenters], Recommends[FuzzyCenters]
):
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

    def cost(self, settings: CMeansSettings, rows: int, columns: int) -> Cost:
        return cost_of_centers(settings, rows, columns).slower(3)

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return {"k": [*USUAL_COUNTS[1:]]}

    def check(self, table: Table, settings: CMeansSettings) -> None:
        table.require_distinct_rows(settings.k, f"k = {settings.k}")

    def prepare(self, table: Table, grid: Sequence[CMeansSettings], seed: int) -> _Prepared:
        counts = {one.k for one in grid}
        data = scaled(table, choose_scaling(table, grid[0].scale, counts, 0.0))
        is_published = grid[0].scale == "none" and grid[0].m is not None
        near = np.ones(data.tiles.rows, bool) if is_published else _near(data.tiles, max(counts))
        most_k = max(counts) if len(counts) > 1 else None
        return _Prepared(table, data.scaling, data.tiles, most_k, near)

    def fit(
        self, prepared: _Prepared, settings: CMeansSettings, attempt: Attempt[FuzzyCenters]
    ) -> Fit[FuzzyCenters]:
        tiles, scaling = prepared.near_tiles, prepared.scaling
        fuzzy = fit_fuzzy(tiles, settings.k, settings.m, settings, attempt.random())
        settled, m, spreads, _, is_collapsed = fuzzy
        model = FuzzyCenters(scaling, settled.centers, m, settings.variant, settings.eta, spreads)
        notices = [
            *few_rows(prepared.table),
            *fuzzifier_notices(m, settings.m or USUAL_M, is_collapsed),
        ]
        if far := prepared.tiles.rows - tiles.rows:
            message = f"The centres ignore {far:,} of the rows, which lie far from all the others."
            notices.append(Notice("far_rows", f"{message} To flag them, use fuzzy_outliers."))
        if settings.variant != "fuzzy":
            step = partial(model.step, tiles)
            settled = settle(step, model.centers, settings.tolerance, settings.max_iterations)
            if have_twins(settled.centers, spreads):
                message = "Two centres coincide. Use variant = possibilistic_fuzzy, or lower k."
                notices, is_collapsed = [*notices, Notice("coincident_centers", message)], True
        order, labels = by_falling_size(prepared.tiles, settled.centers[0])
        model = replace(model, centers=settled.centers.take(order, 1), spreads=spreads[order])
        sizes, square = cluster_sizes(labels, settings.k), scaling.unit * scaling.unit
        if ((sizes > 0) & (sizes < _LEAST_SHARE * tiles.rows / settings.k)).any():
            message = "A few rows have a centre to themselves. For outliers, use fuzzy_outliers."
            notices.append(Notice("tiny_cluster", message))
        return fit_of_clusters(
            prepared,
            labels,
            model.centers[0],
            objective=settled.objective * square,
            converged=settled.converged,
            iterations=settled.iterations,
            warnings=tuple(notices),
            statistics={
                "m": model.m,
                "mean_top_membership": fuzzy.top_membership,
                "collapsed": int(is_collapsed),
            },
            scales=scaling.scales,
            details=Details(gamma=model.spreads * square),
            model=model,
        )

    def statistics(self, prepared: _Prepared, fit: Fit[FuzzyCenters]) -> Statistics:
        labels, centers = fit.labels[prepared.table.order], fit.model.centers[0]
        evidence: Statistics = {}
        if prepared.most_k:
            evidence |= prepared.baseline
        if not prepared.judged.all():
            evidence |= prepared.evidence.of_labels(labels[prepared.judged])
        return {
            "separation": separation(centers * prepared.scaling.unit),
            **silhouette(prepared.tiles, labels),
            **evidence,
        }

    def assign(self, model: FuzzyCenters, table: Table) -> Rows:
        tiles, unit = model.scaling.tiles(table), model.scaling.unit
        _, labels, shares = fuzzy_spheres(tiles, model.centers, model.m)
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
        best = point_numbered(points, choice.index)
        ours, single = statistic_of(best, "partition_bic"), statistic_of(best, "single_cluster_bic")
        if ours is None or single is None or ours <= single or best.params["k"] == 1:
            return choice
        reason = f"{choice.reason[:-1]}, though a single cluster fits better."
        return replace(choice, reason=reason, is_decisive=False)


def _near(tiles: Tiles, k: int) -> Flags:
    """A few far rows would take a centre for themselves, or drag one off its cluster."""
    most = max(min(max(_FEW_FAR, int(_FAR_SHARE * tiles.rows)), (tiles.rows - k) // 10), 0)
    # The bulk is a few rows that are not the outermost, of which each cluster should have some.
    radii = distances_to(tiles, np.zeros((1, tiles.columns)))[0]
    inner = np.flatnonzero(radii <= np.sort(radii)[-1 - most])
    distances = nearest_centers(tiles, tiles.take(inner[: min(4 * k, tiles.rows // 4 + 1)]))[1]
    last = np.sort(distances)[-1 - most :]
    before_gaps = last[:-1][(last[1:] > _FAR * last[:-1]) & (last[:-1] > 0)]
    return np.asarray(distances <= before_gaps.min(initial=np.inf))
