"""Robust fuzzy regression clustering."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
from pydantic import Field

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Fit, Point, Statistics
from trimwatch.algorithms.kernels.memberships import fuzzy_discriminants
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.methods.regression.method import LineMethod, Lines, fit_of_lines
from trimwatch.algorithms.methods.regression.preparation import Design, design_of
from trimwatch.algorithms.methods.regression.search import has_many_coefficients, solve_lines
from trimwatch.algorithms.methods.regression.settings import LineSettings
from trimwatch.algorithms.methods.regression.statistics import crisp_statistics
from trimwatch.algorithms.methods.regression.steps import LineSteps, residuals
from trimwatch.algorithms.methods.regression.trimming_level import choose_alpha
from trimwatch.algorithms.monitoring.fuzzifier import (
    before_awcd_grows,
    decide_m_last,
    fuzzifier_notices,
)

_FALLING_M = (1.3, 1.2, 1.1, 1.0)
_COMPARED_ROWS = 4096
_FUZZY_EFFORT = 0.25
# Of a full search. Less is quicker, and misses more of the small lines that heavier trimming hid.
_EFFORT_FROM_HEAVIER = 0.07


class FuzzyRegressionSettings(LineSettings):
    m: float | None = Field(None, ge=1, le=6)
    """The fuzzifier; 1 is crisp. By default 1.3, lowered until the fit does not collapse."""
    cluster_weights: bool = True
    """Estimate each cluster's weight. Without weights, spare clusters split real ones."""


@dataclass(frozen=True)
class _Prepared:
    data: Design
    seed: int
    alphas: Mapping[int, Sequence[float]]
    """For each k, the grid's levels of alpha, falling."""
    crisp_fits: dict[LineSettings, Fit[Lines]] = field(default_factory=dict)
    chosen_starts: list[Fit[Lines]] = field(default_factory=list)

    def crisp(self, settings: FuzzyRegressionSettings) -> Fit[Lines]:
        """The fit at m = 1. It sets the response's unit, so it must be the same whichever points
        were fitted before: each level of alpha starts from the next heavier, and from no other."""
        starts, effort = self.chosen_starts, float(not self.chosen_starts)
        heavier = [level for level in self.alphas.get(settings.k, ()) if level > settings.alpha]
        for alpha in *heavier, settings.alpha:
            key = settings.model_copy(update={"m": 1.0, "alpha": alpha})
            if key not in self.crisp_fits:
                steps, unit = _steps(self.data, key, 1.0, 1.0), float(self.data.scaling.scales[-1])
                solution = solve_lines(steps, self.data, key, Attempt(self.seed, starts, effort))
                self.crisp_fits[key] = fit_of_lines(self.data, steps, solution, unit)
            starts, effort = [self.crisp_fits[key]], _EFFORT_FROM_HEAVIER
        return starts[0]


def _steps(data: Design, settings: FuzzyRegressionSettings, m: float, unit: float) -> LineSteps:
    """Steps that measure the standardised response in `unit`. With no cluster weights they have
    no term for them at all, not even log(1 / k)."""
    k, is_equal = settings.k, not settings.cluster_weights
    log_factor = math.log(unit) + is_equal * math.log(k)
    ratio = settings.restr_factor
    return data.steps(k, settings.alpha, ratio, equal_weights=is_equal, m=m, log_factor=log_factor)


class FuzzyRegression(LineMethod[FuzzyRegressionSettings, _Prepared]):
    """Several regression lines that share the rows, fitted to all but the least likely ones.

    The objective is the log-likelihood of the kept rows, weighted by their memberships to the
    power m; higher is better. Dotto, Farcomeni, García-Escudero and Mayo-Iscar (2016).
    """

    name = "fuzzy_regression"
    settings = FuzzyRegressionSettings
    example: ClassVar = {"response": "amount", "k": 2, "alpha": 0.05}
    uses_warm_starts = False

    def cost(self, settings: FuzzyRegressionSettings, rows: int, columns: int) -> Cost:
        return cost_of_matrices(settings, rows, columns, copies=50).slower(3)

    def prepare(
        self, table: Table, grid: Sequence[FuzzyRegressionSettings], seed: int
    ) -> _Prepared:
        given = [point for point in grid if "alpha" not in point.left_open]
        alphas = {
            k: sorted({point.alpha for point in given if point.k == k}, reverse=True)
            for k in {point.k for point in given}
        }
        return _Prepared(design_of(table, grid), seed, alphas)

    def choose(
        self, prepared: _Prepared, grid: Sequence[FuzzyRegressionSettings], seed: int
    ) -> Choice[Lines]:
        choice = choose_alpha(prepared.data, grid, seed)
        prepared.chosen_starts.extend([choice.start] if choice.start else [])
        return choice

    def fit(
        self, prepared: _Prepared, settings: FuzzyRegressionSettings, attempt: Attempt[Lines]
    ) -> Fit[Lines]:
        data, crisp = prepared.data, prepared.crisp(settings)
        divisor = float(data.scaling.scales[-1])
        unit = 1.0
        if settings.scale == "auto":
            lines = _steps(data, settings, 1.0, 1.0).lines(crisp.model.moments)
            unit = divisor * math.sqrt(
                np.average(lines.variances, weights=crisp.model.moments.counts)
            )
        # The crisp search has been made, and random starts find few lines that it missed.
        effort = 0.0 if has_many_coefficients(settings.k, data.tiles) else _FUZZY_EFFORT
        attempt = Attempt(attempt.seed, [crisp], 1.0 if settings.n_starts else effort)
        for m in _FALLING_M if settings.m is None else [settings.m]:
            steps = _steps(data, settings, m, unit / divisor)
            fit = fit_of_lines(data, steps, solve_lines(steps, data, settings, attempt), unit, m=m)
            fuzziness = _fuzziness(data, fit, m)
            if not fuzziness["collapsed"]:
                break
            # What a lower m can keep apart lies near the crisp fit.
            attempt = replace(attempt, effort=0.0)
        notices = fuzzifier_notices(m, settings.m or _FALLING_M[0], bool(fuzziness["collapsed"]))
        return replace(
            fit,
            warnings=(*fit.warnings, *notices),
            statistics=fit.statistics | fuzziness,
            details=fit.details | {"response_scale": unit},
        )

    def statistics(self, prepared: _Prepared, fit: Fit[Lines]) -> Statistics:
        """Those of the crisp fit with weights: no collapse or split then sways k and alpha."""
        data, settings = prepared.data, self.settings.parse(fit.params | {"cluster_weights": True})
        kept = kept_rows(data.tiles.rows, settings.alpha)
        return crisp_statistics(
            data, prepared.crisp(settings), _steps(data, settings, 1.0, 1.0), kept
        )

    def recommend(self, points: Sequence[Point[Lines]]) -> Recommendation:
        return decide_m_last(super().recommend, points, before_awcd_grows)


def _fuzziness(data: Scaled, fit: Fit[Lines], m: float) -> Statistics:
    labels, lines = fit.labels[data.table.order], fit.model.quadratics
    is_kept, k = labels >= 0, lines.constants.shape[1]
    shares = fuzzy_discriminants(data.tiles, lines, m).by_cluster[0, :, : len(labels)]
    tops = shares.max(axis=0)[is_kept]
    is_collapsed = False
    if k > 1 and m > 1:
        errors = residuals(lines, data.tiles.window(_COMPARED_ROWS))[:, is_kept[:_COMPARED_ROWS]]
        gap = min(((errors[:at] - errors[at]) ** 2).mean(axis=1).min() for at in range(1, k))
        has_twins = math.sqrt(gap) * lines.whitening[0, :, 0, -1].max() < 0.1
        # Sizes fall, so a line that is no row's best comes last.
        is_collapsed = has_twins or tops.mean() < 1 / k + 0.05 or labels.max() < k - 1
    return {
        "m": m,
        "mean_top_membership": float(tops.mean()),
        "crisp_share": float((tops == 1).mean()),
        "collapsed": int(is_collapsed),
    }
