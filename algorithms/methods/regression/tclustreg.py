"""Trimmed clusterwise regression."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.fitting.settings import Role, Share, largest
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.methods.regression.leverage import twice_trimmed
from trimwatch.algorithms.methods.regression.method import LineMethod, Lines, fit_of_lines
from trimwatch.algorithms.methods.regression.preparation import Design, design_of
from trimwatch.algorithms.methods.regression.search import solve_lines
from trimwatch.algorithms.methods.regression.settings import LineSettings
from trimwatch.algorithms.methods.regression.statistics import crisp_statistics
from trimwatch.algorithms.methods.regression.steps import LineSteps
from trimwatch.algorithms.methods.regression.trimming_level import choose_alpha


class TrimmedRegressionSettings(LineSettings):
    alpha_x: Annotated[Share, Role.FURTHER_TRIMMING] = 0.0
    """The share of each cluster that is also left out, for its outlying covariates."""
    equal_weights: bool = False
    """Give every cluster the weight 1 / k, instead of estimating the weights."""

    @model_validator(mode="after")
    def _one_view_of_far_rows(self) -> Self:
        if self.alpha_x and self.noise_power:
            raise ValueError(
                "alpha_x trims large amounts, and noise_power allows for them. Give one of the two."
            )
        return self


def _steps(data: Design, settings: TrimmedRegressionSettings) -> LineSteps:
    k, ratio = settings.k, settings.restr_factor
    return data.steps(k, settings.alpha, ratio, equal_weights=settings.equal_weights)


class TrimmedRegression(LineMethod[TrimmedRegressionSettings, Design]):
    """Several regression lines, fitted to all but the rows that are least likely under any.

    The objective is the log-likelihood of the kept rows' responses; higher is better. The result
    does not depend on units. García-Escudero, Gordaliza, Mayo-Iscar and San Martín (2010).
    """

    name = "tclustreg"
    settings = TrimmedRegressionSettings
    example: ClassVar = {"response": "amount", "k": 2, "alpha": 0.05}

    def cost(self, settings: TrimmedRegressionSettings, rows: int, columns: int) -> Cost:
        return cost_of_matrices(settings, rows, columns, copies=50)

    def prepare(self, table: Table, grid: Sequence[TrimmedRegressionSettings], seed: int) -> Design:
        return design_of(table, grid, may_grow=not largest(grid, "alpha_x"))

    def choose(
        self, prepared: Design, grid: Sequence[TrimmedRegressionSettings], seed: int
    ) -> Choice[Lines]:
        return choose_alpha(prepared, grid, seed)

    def fit(
        self, prepared: Design, settings: TrimmedRegressionSettings, attempt: Attempt[Lines]
    ) -> Fit[Lines]:
        steps, unit = _steps(prepared, settings), float(prepared.scaling.scales[-1])
        solution, reaches = solve_lines(steps, prepared, settings, attempt), None
        if settings.alpha_x:
            solution, reaches = twice_trimmed(steps, prepared, solution, settings.alpha_x, settings)
        return fit_of_lines(prepared, steps, solution, unit, reaches=reaches)

    def statistics(self, prepared: Design, fit: Fit[Lines]) -> Statistics:
        settings = self.settings.parse(fit.params)
        kept = kept_rows(prepared.tiles.rows, settings.alpha) * (1 - settings.alpha_x)
        return crisp_statistics(prepared, fit, _steps(prepared, settings), kept)
