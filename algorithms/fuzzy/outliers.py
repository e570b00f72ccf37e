"""Outliers as rows whose memberships fall short of 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from trimwatch.algorithms.core.arrays import Flags, Floats, Labels
from trimwatch.algorithms.core.method import Attempt, Method
from trimwatch.algorithms.core.problems import InvalidInput, Notice, listed
from trimwatch.algorithms.core.quality import separation, silhouette
from trimwatch.algorithms.core.results import Fit, Rows, Statistics, cluster_sizes
from trimwatch.algorithms.core.scaling import Scaled, Scaling, choose_scaling, scaled
from trimwatch.algorithms.core.scoring import Scores
from trimwatch.algorithms.core.settings import (
    MOST_CLUSTERS,
    ClusterCount,
    PerJob,
    Scale,
    SearchSettings,
    TrimmedShare,
)
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.core.tiles import Tiles, tile
from trimwatch.algorithms.fuzzy.memberships import alone, fuzzy_score, fuzzy_spheres
from trimwatch.algorithms.fuzzy.nearest import by_falling_size, distances_to, nearest_centers
from trimwatch.algorithms.monitoring.choosing import open_axes
from trimwatch.algorithms.monitoring.evidence import Evidence
from trimwatch.algorithms.trimming.clusters import few_rows, largest, require_kept_rows, solve
from trimwatch.algorithms.trimming.tkmeans import KMeansSteps

_ROWS_FOR_OWN_FENCE = 20
_AMBIGUOUS_GAP = 0.1


class FuzzyOutliersSettings(SearchSettings):
    k: ClusterCount | None = None
    """The number of centres to fit by trimmed k-means."""
    centers: Annotated[list[list[float]] | None, PerJob] = Field(
        None, min_length=1, max_length=MOST_CLUSTERS
    )
    """Centres to use as they are, each with one value for each feature. Nothing is then scaled."""
    alpha: TrimmedShare = 0.1
    """The share of rows left out while the centres are fitted."""
    power: float = Field(2.0, ge=0.1, le=100)
    """Memberships are proportional to distance to the minus this."""
    fence: Literal["distance", "squared"] = "distance"
    """What the quartiles of the fence are taken of."""
    reference: Literal["fence", "ambiguous"] = "fence"
    """What an outlier's distance is compared with: the fence, or the farthest row inside it that
    lies between two clusters."""
    scale: Scale = "auto"

    @model_validator(mode="after")
    def _one_source_of_centers(self) -> Self:
        if self.centers is None and self.k is None:
            raise ValueError("Give `k` or `centers`.")
        if self.centers is not None and self.k not in (None, len(self.centers)):
            raise ValueError(f"k = {self.k}, but `centers` has {len(self.centers)}. Leave k out.")
        return self


@dataclass(frozen=True)
class Fences:
    """A fitted model, in standardised units."""

    scaling: Scaling
    centers: Floats
    power: float
    fences: Floats
    """(k,)"""
    is_open: Flags
    """(k,): true where the quartiles are equal, so that the fence says nothing."""
    references: Floats
    """(k,): the distance at which an outlier's typicality would be 1."""

    def scores(self, tiles: Tiles) -> Scores:
        models = fuzzy_spheres(self.centers[None])
        return alone(fuzzy_score(tiles, models, 1 + 2 / self.power), tiles)

    def flags(self, labels: Labels, distances: Floats) -> Flags:
        return distances > np.where(self.is_open, np.inf, self.fences)[labels]


def _fence(distances: Floats, exponent: int) -> tuple[float, bool]:
    """Tukey's upper fence, and whether the quartiles are equal up to rounding."""
    low, high = np.quantile(distances**exponent, [0.25, 0.75])
    return (high + 1.5 * (high - low)) ** (1 / exponent), high - low <= 1e-12 * (high + 1e-3)


def _fenced(
    data: Scaled, centers: Floats, settings: FuzzyOutliersSettings
) -> tuple[Fences, Labels, Flags]:
    labels, distances = nearest_centers(data.tiles, centers)
    groups = [distances[labels == cluster] for cluster in range(len(centers))]
    exponent = 2 if settings.fence == "squared" else 1
    found = [_fence(g if len(g) >= _ROWS_FOR_OWN_FENCE else distances, exponent) for g in groups]
    fences, is_open = map(np.array, zip(*found, strict=True))
    model = Fences(data.scaling, centers, settings.power, fences, is_open, fences)
    flagged = model.flags(labels, distances)
    if settings.reference == "ambiguous" and len(centers) > 1:
        shares = np.sort(model.scores(data.tiles).by_cluster, axis=0)
        between = distances[(shares[-1] - shares[-2] <= _AMBIGUOUS_GAP) & ~flagged]
        if len(between):
            model = replace(model, references=np.full(len(centers), between.max()))
    return model, labels, flagged


@dataclass(frozen=True)
class _Prepared(Scaled):
    evidence: Evidence | None


class FuzzyOutliers(Method[FuzzyOutliersSettings, _Prepared, Fences]):
    """Fuzzy memberships in given or robustly fitted centres, cut down for outlying rows.

    A row is flagged when it lies beyond its nearest centre's fence, Q3 + 1.5 (Q3 - Q1) of the
    distances. The objective is that of fuzzy c-means at these centres. After Rosso.
    """

    name = "fuzzy_outliers"
    settings = FuzzyOutliersSettings
    model = Fences
    example: ClassVar = {"k": 3}
    maximizes = False
    # The objective is not what the centres are fitted by.
    uses_warm_starts = False

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return open_axes(given) if given.get("centers") is None else {}

    def check(self, table: Table, settings: FuzzyOutliersSettings) -> None:
        for at, center in enumerate(settings.centers or []):
            if len(center) != len(table.columns):
                raise InvalidInput(
                    f"`centers`: centre {at} has {len(center)} values, but needs one for each of "
                    f"the {len(table.columns)} features that vary: {listed(table.columns)}."
                )
        if settings.k and not settings.centers:
            require_kept_rows(table, settings.alpha, settings.k, f"k = {settings.k}")
            table.require_distinct_rows(settings.k, f"k = {settings.k}")

    def prepare(self, table: Table, grid: Sequence[FuzzyOutliersSettings], seed: int) -> _Prepared:
        if grid[0].centers:
            # With no offset nothing is rounded, and a row midway between centres stays midway.
            plain = choose_scaling(table, "none", 1, 0.0)
            scaling = replace(plain, offsets=np.zeros(len(table.columns)))
        else:
            scaling = choose_scaling(
                table, grid[0].scale, largest(grid, "k"), largest(grid, "alpha")
            )
        evidence = Evidence(table) if len(grid) > 1 else None
        return _Prepared(table, scaling, scaled(table, scaling).tiles, evidence)

    def fit(
        self, prepared: _Prepared, settings: FuzzyOutliersSettings, attempt: Attempt[Fences]
    ) -> Fit[Fences]:
        tiles, scaling = prepared.tiles, prepared.scaling
        notices: list[Notice] = []
        parts: dict[str, Any] = {}
        statistics: Statistics = {}
        if settings.centers:
            given = tile(np.array(settings.centers), None, scaling.offsets, scaling.divisors)
            centers = given.take(np.arange(given.rows))
        else:
            steps = KMeansSteps(settings.k or 1, settings.alpha)
            trimmed = solve(steps, prepared, settings, attempt)
            centers, notices = (
                trimmed.clusters.quadratics.centers[0],
                [*trimmed.notices, *few_rows(tiles)],
            )
            parts = {"converged": trimmed.converged, "iterations": trimmed.iterations}
            # k and alpha are chosen by the trimmed fit, since the final labels trim nothing.
            statistics = (
                prepared.evidence.of(trimmed.as_fit(prepared, 0.0)) if prepared.evidence else {}
            )
        order = by_falling_size(tiles, centers)
        model, labels, flagged = _fenced(prepared, centers[order], settings)
        for cluster in np.flatnonzero(model.is_open):
            message = f"Cluster {cluster} flags nothing: the quartiles of its distances are equal."
            notices.append(Notice("no_fence", message))
        squares = -2 * float(model.scores(tiles).values.sum())
        return Fit(
            objective=squares * scaling.unit * scaling.unit,
            warnings=tuple(notices),
            statistics=statistics | {"contamination": float(flagged.mean())},
            labels=prepared.table.in_callers_order(labels),
            sizes=cluster_sizes(labels, len(centers)),
            centers=scaling.restore_centers(model.centers),
            scales=scaling.scales,
            details={"fences": model.fences * scaling.unit}
            | ({"given_order": order} if settings.centers else {}),
            model=model,
            **parts,
        )

    def statistics(self, prepared: _Prepared, fit: Fit[Fences]) -> Statistics:
        return {
            "separation": separation(fit.model.centers * prepared.scaling.unit),
            **silhouette(prepared.tiles, fit.labels[prepared.table.order]),
        }

    def assign(self, model: Fences, table: Table) -> Rows:
        tiles, unit = model.scaling.tiles(table), model.scaling.unit
        values, labels, shares = model.scores(tiles)
        every = distances_to(tiles, model.centers)
        distances = every.min(axis=0)
        flagged = model.flags(labels, distances)
        typicality = np.ones(tiles.rows)
        typicality[flagged] = np.minimum(model.references[labels[flagged]] / distances[flagged], 1)
        typicality **= 2
        # A fence of 0, or of mere rounding, is no yardstick.
        yardsticks = np.where(model.is_open, np.maximum(model.fences, 1.0), model.fences)
        with np.errstate(over="ignore"):
            return Rows(
                label=labels,
                score=distances / yardsticks[labels],
                loss=-2 * values * unit * unit,
                nearest_cluster=labels,
                flagged=flagged,
                distance=distances * unit,
                memberships=(shares * typicality).T,
                extras={
                    "typicality": typicality,
                    "fuzzy_memberships": shares.T,
                    "center_distances": every.T * unit,
                },
            )
