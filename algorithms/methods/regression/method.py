"""What trimmed and fuzzy regression share: clusters that are regression lines."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns, Chooses, Recommends
from trimwatch.algorithms.fitting.cautions import require_kept_rows
from trimwatch.algorithms.fitting.clusters import fit_of_clusters
from trimwatch.algorithms.fitting.details import Details, Extras
from trimwatch.algorithms.fitting.method import Method, P
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Fit, Point, Rows
from trimwatch.algorithms.fitting.solving import Solution
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats, Labels
from trimwatch.algorithms.kernels.memberships import alone, fuzzy_discriminants
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.regression.noise import Growth
from trimwatch.algorithms.methods.regression.preparation import Design, joined, require_sound_design
from trimwatch.algorithms.methods.regression.reweighting import (
    Reweighted,
    reweighted,
    standard_errors,
)
from trimwatch.algorithms.methods.regression.settings import LineSettings
from trimwatch.algorithms.methods.regression.steps import RESOLUTION, LineSteps, residuals
from trimwatch.algorithms.monitoring.choosing import decide, k_by_alpha, open_axes
from trimwatch.algorithms.monitoring.counting import Counting
from trimwatch.algorithms.monitoring.rules import statistic_of, used_clusters

LEAST_WEIGHT = 0.05
# Fewer rows can be picked to lie near some line by chance. More would miss small true lines.
_ROWS_PER_COEFFICIENT = 4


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
    growth: Growth | None = None
    """With it, all else describes rows that were divided by their noise."""
    reweighted: Reweighted | None = None
    """Without it, the model has no rule for flagging."""


def of_own_cluster(by_cluster: Floats, labels: Labels) -> Floats:
    return by_cluster[labels, np.arange(len(labels))]


def fit_of_lines(
    data: Design, steps: LineSteps, solution: Solution, response_unit: float, **extra: Any
) -> Fit[Lines]:
    """`extra` are further fields of the model."""
    found, labels, scaling = solution.clusters, solution.labels, data.scaling
    state, growth, lines = found.moments, data.growth, steps.lines(found.moments)
    _, _, free, variances, weights = (part[0] for part in lines)
    counts, centers, scatters = (part[0] for part in state)
    unit = float(scaling.scales[-1])
    square = unit * unit
    notices = list(solution.notices)
    is_exact = (free <= np.maximum(100 * RESOLUTION * scatters[:, -1, -1], LEAST_VARIANCE)).all()
    if is_exact:
        message = "Every kept row lies exactly on its line, so the objective has no meaning."
        notices.append(Notice("exact_fit", message))
    elif variances.min() <= steps.least_variance and not data.has_heap:
        message = "The response is rounded, so no line's deviation is taken below half its step."
        notices.append(Notice("rounded_response", message))
    is_far = _are_far(data.tiles, extra.get("reaches"), found.quadratics)
    rule, whole = reweighted(steps, data, state, is_far)
    with np.errstate(over="ignore", invalid="ignore"):
        errors = data.in_callers_units(
            standard_errors(steps, data.tiles, state, whole, data.origin)
        )
        details = Details(residual_variances=variances * square, standard_errors=errors)
    bounded = np.maximum(free, steps.least_variance)
    fit = fit_of_clusters(
        data,
        labels,
        centers,
        objective=solution.discriminant_sum
        - np.count_nonzero(labels >= 0) * math.log(response_unit),
        converged=bool(solution.converged or is_exact),
        iterations=solution.iterations,
        warnings=(*notices, *_growing_noise(growth, data.table)),
        statistics={
            "awcd": float(free.mean()) * square,
            "pooled_awcd": float(np.average(free, weights=counts)) * square,
            "restriction_active": int(not np.allclose(variances, bounded, rtol=1e-9, atol=0)),
            "noise_power": growth.power if growth else 0.0,
        },
        weights=weights,
        coefficients=data.coefficients(lines),
        details=details,
        model=Lines(
            scaling,
            state,
            found.quadratics,
            found.cutoff,
            response_unit,
            growth=growth,
            reweighted=rule,
            **extra,
        ),
    )
    return replace(fit, centers=_means(data.table, fit.labels, len(counts))) if growth else fit


def _means(table: Table, labels: Labels, k: int) -> Floats:
    shares = (labels == np.arange(k)[:, None])[:, table.order]
    shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)
    return np.asarray(shares @ table.values[table.order])


def _growing_noise(growth: Growth | None, table: Table) -> list[Notice]:
    if growth is None:
        return []
    used = np.flatnonzero(growth.line)
    amount = repr(table.columns[used[0] - 1]) if len(used) == 1 else "the fitted response"
    message = (
        f"The noise grows with {amount}, to the power {growth.power:g}, so each row is judged "
        "against the noise at its own size."
    )
    return [Notice("growing_noise", message)]


def _are_far(tiles: Tiles, reaches: Quadratics | None, lines: Quadratics) -> Flags | None:
    """The rows whose covariates are beyond the reach of their best line."""
    if reaches is None:
        return None
    within = discriminate(tiles, reaches, by_cluster=True).by_cluster[0]
    return of_own_cluster(within, discriminate(tiles, lines).labels[0, : tiles.rows]) < 0


class LineMethod(
    Method[L, P, Lines], Assigns[Lines], Chooses[L, P, Lines], Recommends[Lines], Generic[L, P]
):
    model = Lines

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return open_axes(given)

    def check(self, table: Table, settings: L) -> None:
        k, q = settings.k, len(table.columns) + settings.intercept
        require_kept_rows(table, settings.alpha, k * (q + 1), f"k = {k} with {q} coefficients")
        require_sound_design(table, settings.response, settings.intercept)

    def assign(self, model: Lines, table: Table) -> Rows:
        tiles, unit = model.scaling.tiles(joined(table, model.growth)), model.scaling.scales[-1]
        if model.growth:
            unit = unit * model.growth.factors(table.values)
        values, nearest, shares = alone(
            fuzzy_discriminants(tiles, model.quadratics, model.m or 1.0), tiles
        )
        levels = (values < model.cutoff).astype(np.int8)
        if (is_far := _are_far(tiles, model.reaches, model.quadratics)) is not None:
            levels[(levels == 0) & is_far] = 2
        errors = residuals(model.quadratics, tiles)
        own, loss = of_own_cluster(errors, nearest), math.log(model.response_unit) - values
        with np.errstate(over="ignore"):
            fitted = (tiles.values[:, -1].ravel()[: tiles.rows] - errors) * unit
            extras: Extras = {
                "residual": own * unit,
                "predictions": fitted.T + model.scaling.offsets[-1],
            }
        rows = Rows(
            label=np.where(levels > 0, np.int16(TRIMMED), nearest),
            score=loss,
            loss=loss,
            nearest_cluster=nearest,
            distance=np.abs(own) * model.quadratics.whitening[0, nearest, 0, -1],
            memberships=None if model.m is None else (shares * (levels == 0)).T,
            extras=extras | ({"trim_level": levels} if model.m is None else {}),
        )
        if model.reweighted is None:
            return rows
        p_values = model.reweighted.p_values(tiles)
        return replace(rows, p_value=p_values, flagged=p_values < model.reweighted.level)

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
            >= min(LEAST_WEIGHT, 0.3 / point.params["k"])
            and (
                used_clusters(point) == 1
                or (statistic_of(point, "rows_per_coefficient") or 0) >= _ROWS_PER_COEFFICIENT
            )
        ]
        counting = Counting(self.settings, sound, "small_sample_bic", "BIC")
        return decide(self, points, {"k": counting.choose_k, "alpha": counting.choose_alpha})
