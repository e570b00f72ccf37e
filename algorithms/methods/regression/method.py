"""What trimmed and fuzzy regression share: clusters that are regression lines."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Generic, TypeVar

import numpy as np
from pydantic import Field

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaled, Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns, Recommends
from trimwatch.algorithms.fitting.cautions import require_kept_rows
from trimwatch.algorithms.fitting.clusters import fit_of_clusters
from trimwatch.algorithms.fitting.details import Details, Extras
from trimwatch.algorithms.fitting.method import Method, P
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Fit, Point, Rows
from trimwatch.algorithms.fitting.settings import (
    ClusterCount,
    RestrictionFactor,
    Role,
    SearchSettings,
    TrimmedShare,
)
from trimwatch.algorithms.fitting.solving import Solution
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.memberships import alone, fuzzy_discriminants
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.methods.regression.preparation import joined, require_sound_design
from trimwatch.algorithms.methods.regression.steps import RESOLUTION, LineSteps, residuals
from trimwatch.algorithms.monitoring.choosing import decide, k_by_alpha, open_axes
from trimwatch.algorithms.monitoring.counting import Counting
from trimwatch.algorithms.monitoring.rules import statistic_of

_LEAST_WEIGHT = 0.05


class LineSettings(SearchSettings):
    response: Annotated[str, Role.RESPONSE, Role.PER_JOB] = Field(min_length=1)
    """The column to predict. The features are the covariates."""
    k: ClusterCount
    alpha: TrimmedShare = 0.05
    restr_factor: RestrictionFactor = 5.0
    """The most that the lines' residual variances may differ by, as a factor."""
    intercept: Annotated[bool, Role.PER_JOB] = True
    """Without it, every line passes through the origin."""


L = TypeVar("L", bound=LineSettings)


@dataclass(frozen=True)
class Lines:
    """A fitted model, in standardised units. Its batches hold this one model."""

    scaling: Scaling
    moments: Moments
    quadratics: Quadratics
    cutoff: float
    """The least discriminant of a kept row."""
    response_unit: float
    """The unit that the discriminants measure the response in."""
    m: float | None = None
    """None for a method that has no memberships."""
    reaches: Quadratics | None = None
    """These are below 0 for the rows whose covariates are too far out for a cluster."""


def of_own_cluster(by_cluster: Floats, labels: Labels) -> Floats:
    return by_cluster[labels, np.arange(len(labels))]


def fit_of_lines(
    data: Scaled, steps: LineSteps, solution: Solution, response_unit: float, **extra: Any
) -> Fit[Lines]:
    """`extra` are further fields of the model."""
    found, labels, scaling = solution.clusters, solution.labels, data.scaling
    model = Lines(scaling, found.moments, found.quadratics, found.cutoff, response_unit, **extra)
    anchors, normals, free, variances, weights = (part[0] for part in steps.lines(found.moments))
    counts, centers, scatters = (part[0] for part in found.moments)
    unit, anchors = float(scaling.scales[-1]), scaling.restore_centers(anchors)
    square = unit * unit
    notices = list(solution.notices)
    is_exact = (free <= np.maximum(100 * RESOLUTION * scatters[:, -1, -1], LEAST_VARIANCE)).all()
    if is_exact:
        message = "Every kept row lies exactly on its line, so the objective has no meaning."
        notices.append(Notice("exact_fit", message))
    with np.errstate(over="ignore", invalid="ignore"):
        slopes = -normals[:, :-1] * (unit / scaling.scales[:-1])
        intercepts = anchors[:, -1] - (slopes * anchors[:, :-1]).sum(axis=1)
        residual_variances = variances * square
    kept = int(np.count_nonzero(labels >= 0))
    return fit_of_clusters(
        data,
        labels,
        centers,
        objective=solution.discriminant_sum - kept * math.log(response_unit),
        converged=bool(solution.converged or is_exact),
        iterations=solution.iterations,
        warnings=tuple(notices),
        statistics={
            "awcd": float(free.mean()) * square,
            "pooled_awcd": float(np.average(free, weights=counts)) * square,
            "restriction_active": int(not np.allclose(variances, free, rtol=1e-9, atol=0)),
        },
        weights=weights,
        coefficients=np.column_stack([intercepts, slopes]),
        details=Details(residual_variances=residual_variances),
        model=model,
    )


class LineMethod(Method[L, P, Lines], Assigns[Lines], Recommends[Lines], Generic[L, P]):
    model = Lines

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return open_axes(given)

    def check(self, table: Table, settings: L) -> None:
        k, q = settings.k, len(table.columns) + settings.intercept
        require_kept_rows(table, settings.alpha, k * (q + 1), f"k = {k} with {q} coefficients")
        require_sound_design(table, settings.response, settings.intercept)

    def assign(self, model: Lines, table: Table) -> Rows:
        tiles, unit = model.scaling.tiles(joined(table)), model.scaling.scales[-1]
        values, nearest, shares = alone(
            fuzzy_discriminants(tiles, model.quadratics, model.m or 1.0), tiles
        )
        levels = (values < model.cutoff).astype(np.int8)
        if model.reaches is not None:
            within = discriminate(tiles, model.reaches, by_cluster=True).by_cluster[0]
            levels[(levels == 0) & (of_own_cluster(within, nearest) < 0)] = 2
        errors = residuals(model.quadratics, tiles)
        own, loss = of_own_cluster(errors, nearest), math.log(model.response_unit) - values
        with np.errstate(over="ignore"):
            fitted = (tiles.values[:, -1].ravel()[: tiles.rows] - errors) * unit
            extras: Extras = {
                "residual": own * unit,
                "predictions": fitted.T + model.scaling.offsets[-1],
            }
        return Rows(
            label=np.where(levels > 0, np.int16(TRIMMED), nearest),
            score=loss,
            loss=loss,
            nearest_cluster=nearest,
            distance=np.abs(own) * model.quadratics.whitening[0, nearest, 0, -1],
            memberships=None if model.m is None else (shares * (levels == 0)).T,
            extras=extras | ({"trim_level": levels} if model.m is None else {}),
        )

    def rows(self, fit: Fit[Lines], table: Table) -> Rows:
        """Of rows tied at a cut-off, `assign` keeps all, and the fit only as many as it may."""
        rows, is_kept = super().rows(fit, table), fit.labels >= 0
        if rows.memberships is not None:
            return replace(rows, memberships=rows.memberships * is_kept[:, None])
        levels = np.maximum(rows.extras["trim_level"], 1) * ~is_kept
        return replace(rows, extras=rows.extras | {"trim_level": levels})

    def recommend(self, points: Sequence[Point[Lines]]) -> Recommendation:
        """Some line passes through any clump of outliers, so a very small one is no evidence."""
        sound = [
            point
            for point in k_by_alpha(self, points)
            if (statistic_of(point, "min_weight") or 0)
            >= min(_LEAST_WEIGHT, 0.3 / point.params["k"])
        ]
        counting = Counting(self.settings, sound, "bic", "BIC")
        return decide(self, points, {"k": counting.choose_k, "alpha": counting.choose_alpha})
