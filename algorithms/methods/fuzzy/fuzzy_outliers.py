"""Outliers as rows whose memberships fall short of 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from trimwatch.algorithms.data.problems import InvalidInput, Notice, listed
from trimwatch.algorithms.data.scaling import Scaled, choose_scaling, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns, Choice, Chooses
from trimwatch.algorithms.fitting.cautions import few_rows, require_rows_for_centers
from trimwatch.algorithms.fitting.cluster_steps import KMeansSteps
from trimwatch.algorithms.fitting.clusters import fit_of_clusters
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt, Method
from trimwatch.algorithms.fitting.quality import separation, silhouette
from trimwatch.algorithms.fitting.results import Fit, Rows, Statistics
from trimwatch.algorithms.fitting.settings import (
    MOST_CLUSTERS,
    ChosenShare,
    ClusterCount,
    Role,
    Scale,
    SearchSettings,
)
from trimwatch.algorithms.fitting.solving import solve
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.fuzzy.fences import Fences, fenced
from trimwatch.algorithms.methods.fuzzy.nearest import by_falling_size
from trimwatch.algorithms.monitoring.choosing import open_axes
from trimwatch.algorithms.monitoring.evidence import Evidence
from trimwatch.algorithms.monitoring.trials import Trials, trimming_to_scale_at


class FuzzyOutliersSettings(SearchSettings):
    k: Annotated[ClusterCount | None, Role.CLUSTERS] = None
    """The number of centres to fit by trimmed k-means."""
    centers: Annotated[list[list[float]] | None, Role.PER_JOB] = Field(
        None, min_length=1, max_length=MOST_CLUSTERS
    )
    """Centres to use as they are, each with one value for each feature. Nothing is then scaled."""
    alpha: ChosenShare = 0.1
    """The share of rows left out while the centres are fitted."""
    power: float = Field(2.0, ge=0.1, le=100)
    """Memberships are proportional to distance to the minus this."""
    fence: Literal["distance", "squared"] = "distance"
    """What the quartiles of the fence are taken of."""
    reference: Literal["fence", "ambiguous"] = "fence"
    """What an outlier's distance is compared with: the fence, or the farthest row inside it that
    lies between two clusters."""
    scale: Scale = "auto"

    @property
    def clusters(self) -> int:
        return self.k or len(self.centers or ())

    @property
    def left_open(self) -> tuple[str, ...]:
        return () if self.centers else super().left_open

    @model_validator(mode="after")
    def _one_source_of_centers(self) -> Self:
        if self.centers is None and self.k is None:
            raise ValueError("Give `k` or `centers`.")
        if self.centers is not None and self.k not in (None, len(self.centers)):
            raise ValueError(f"k = {self.k}, but `centers` has {len(self.centers)}. Leave k out.")
        return self


@dataclass(frozen=True)
class _Prepared(Scaled):
    evidence: Evidence | None


class FuzzyOutliers(
    Method[FuzzyOutliersSettings, _Prepared, Fences],
    Assigns[Fences],
    Chooses[FuzzyOutliersSettings, _Prepared, Fences],
):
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
            if len(center) != (width := len(table.columns) + len(table.constant_at)):
                raise InvalidInput(
                    f"`centers`: centre {at} has {len(center)} values, but needs one for each of "
                    f"the {width} features: {listed(table.columns)}"
                    f"{', and the constant ones' if table.constant_at else ''}."
                )
        if settings.k and not settings.centers:
            require_rows_for_centers(table, settings.k, settings.alpha)

    def prepare(self, table: Table, grid: Sequence[FuzzyOutliersSettings], seed: int) -> _Prepared:
        if grid[0].centers:
            # With no offset nothing is rounded, and a row midway between centres stays midway.
            plain = choose_scaling(table, "none", [1], 0.0)
            scaling = replace(plain, offsets=np.zeros(len(table.columns)))
            return _Prepared(table, scaling, scaled(table, scaling).tiles, None)
        scaling = choose_scaling(
            table, grid[0].scale, {one.clusters for one in grid}, trimming_to_scale_at(grid)
        )
        evidence = Evidence(table) if len(grid) > 1 else None
        return _Prepared(table, scaling, scaled(table, scaling).tiles, evidence)

    def choose(
        self, prepared: _Prepared, grid: Sequence[FuzzyOutliersSettings], seed: int
    ) -> Choice[Fences]:
        steps = [KMeansSteps(settings.clusters, settings.alpha) for settings in grid]
        trials = Trials(steps, prepared, grid[0], seed)
        return trials.choice(trials.best())

    def fit(
        self, prepared: _Prepared, settings: FuzzyOutliersSettings, attempt: Attempt[Fences]
    ) -> Fit[Fences]:
        scaling = prepared.scaling
        if settings.centers:
            centers = np.delete(settings.centers, prepared.table.constant_at, axis=1)
            given = tile(centers, None, scaling.offsets, scaling.divisors)
            return _fit_at(given.as_rows(), prepared, settings)
        trimmed = solve(KMeansSteps(settings.k or 1, settings.alpha), prepared, settings, attempt)
        fit = _fit_at(trimmed.clusters.quadratics.centers[0], prepared, settings)
        # k and alpha are chosen by the trimmed fit, since the final labels trim nothing.
        evidence = prepared.evidence.of(trimmed.as_fit(prepared, 0.0)) if prepared.evidence else {}
        return replace(
            fit,
            converged=trimmed.converged,
            iterations=trimmed.iterations,
            warnings=(*trimmed.notices, *few_rows(prepared.table), *fit.warnings),
            statistics=evidence | fit.statistics,
        )

    def statistics(self, prepared: _Prepared, fit: Fit[Fences]) -> Statistics:
        return {
            "separation": separation(fit.model.centers * prepared.scaling.unit),
            **silhouette(prepared.tiles, fit.labels[prepared.table.order]),
        }

    def assign(self, model: Fences, table: Table) -> Rows:
        return model.judge(table)


def _fit_at(centers: Floats, data: Scaled, settings: FuzzyOutliersSettings) -> Fit[Fences]:
    (order, labels), unit = by_falling_size(data.tiles, centers), data.scaling.unit
    model, flagged = fenced(
        data,
        centers[order],
        settings.power,
        on_squares=settings.fence == "squared",
        by_ambiguous_rows=settings.reference == "ambiguous",
    )
    message = "Cluster {} flags nothing: the quartiles of its distances are equal."
    given: Details = {"given_order": order} if settings.centers else {}
    return fit_of_clusters(
        data,
        labels,
        model.centers,
        objective=-2 * float(model.discriminants(data.tiles).values.sum()) * unit * unit,
        warnings=tuple(Notice("no_fence", message.format(at)) for at in model.is_open.nonzero()[0]),
        statistics={"contamination": float(flagged.mean())},
        scales=data.scaling.scales,
        details=Details({"fences": model.fences * unit, **given}),
        model=model,
    )
