"""TCLUST: trimmed Gaussian clusters under a bound on how much their scatters differ."""

import math
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.boundary_search import solve_gaussians
from trimwatch.algorithms.fitting.cautions import few_rows_for_gaussians, require_rows_for_gaussians
from trimwatch.algorithms.fitting.cluster_steps import TclustSteps
from trimwatch.algorithms.fitting.clusters import Clusters, gaussian_rows
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Rows, Statistics
from trimwatch.algorithms.fitting.settings import ChosenRestriction, Ratio
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.quadratics import discriminate
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.methods.trimming.method import KClusterMethod, KClusterSettings
from trimwatch.algorithms.methods.trimming.statistics import discriminant_factors, free_parameters

# A bound is there to bind: it draws a warning only if clusters of many rows lie far past it.
_FAR_PAST, _SURE_ROWS = 10, 5


class TclustSettings(KClusterSettings):
    restr_factor: ChosenRestriction = 12.0
    """The most that the clusters' eigenvalues, or determinants, may differ by, as a factor."""
    restriction: Literal["eigenvalue", "determinant"] = "eigenvalue"
    """What `restr_factor` bounds."""
    shape_factor: Ratio = 1e10
    """With the determinant restriction, the bound on the eigenvalues within each cluster."""
    likelihood: Literal["classification", "mixture"] = "classification"
    """Whether a row counts in its best cluster alone, or in each by its membership."""
    equal_weights: bool = False
    """Give every cluster the weight 1 / k, instead of estimating the weights."""


class Tclust(KClusterMethod[TclustSettings]):
    """Gaussian clusters of any shape and size, fitted to all but the least likely rows.

    The objective is the log-likelihood of the kept rows; higher is better. García-Escudero,
    Gordaliza, Matrán and Mayo-Iscar (2008).
    """

    name = "tclust"
    settings = TclustSettings
    example: ClassVar = {"k": 3, "alpha": 0.05}

    def cost(self, settings: TclustSettings, rows: int, columns: int) -> Cost:
        return cost_of_matrices(settings, rows, columns, copies=100)

    def steps(self, settings: TclustSettings) -> TclustSteps:
        return TclustSteps(
            settings.k,
            settings.alpha,
            settings.restr_factor,
            settings.shape_factor if settings.restriction == "determinant" else None,
            settings.likelihood == "mixture",
            settings.equal_weights,
        )

    def check(self, table: Table, settings: TclustSettings) -> None:
        require_rows_for_gaussians(table, settings.k, settings.alpha)

    def fit(
        self, prepared: Scaled, settings: TclustSettings, attempt: Attempt[Clusters]
    ) -> Fit[Clusters]:
        steps = self.steps(settings)
        solution = solve_gaussians(steps, prepared, settings, attempt)
        unrestricted = Gaussians.of(*solution.clusters.moments)
        fitted, free = steps.restricted(unrestricted), unrestricted.variances
        notices = [*few_rows_for_gaussians(prepared.table, settings.k)]
        if free.max() <= LEAST_VARIANCE:
            message = "Every kept row lies exactly on its centre, so the objective has no meaning."
            notices.append(Notice("exact_fit", message))
        elif (free.min(axis=-1) <= 1e-13 * free.max()).any():
            message = "A cluster's rows lie exactly on a plane; the restriction gives it its width."
            notices.append(Notice("exact_fit", message))
        ratio, rows = _ratio(free[0], settings), solution.clusters.moments.counts.min()
        if (
            ratio
            and ratio > _FAR_PAST * settings.restr_factor
            and rows >= _SURE_ROWS * free.shape[-1]
        ):
            message = (
                f"restr_factor = {settings.restr_factor:g} distorts the clusters, whose own "
                f"spreads differ by a factor of {ratio:,.0f}. Raise it to follow them."
            )
            notices.append(Notice("restriction_binds", message))
        kept = kept_rows(prepared.tiles.rows, settings.alpha)
        return solution.as_fit(
            prepared,
            solution.discriminant_sum - kept * prepared.scaling.log_volume,
            *notices,
            covariances=fitted.covariances[0],
            weights=fitted.weights[0],
            scales=prepared.scaling.scales,
            statistics={
                "min_weight": float(fitted.weights.min()),
                "unrestricted_ratio": ratio,
                "restriction_active": int((abs(fitted.variances - free) > 1e-9 * free).any()),
            },
        )

    def statistics(self, prepared: Scaled, fit: Fit[Clusters]) -> Statistics:
        """`bic` is CLACLA or MIXMIX, by the likelihood; `icl` is CLACLA or MIXCLA."""
        tiles, model, likelihood = prepared.tiles, fit.model, fit.objective or 0.0
        kept, k = kept_rows(tiles.rows, fit.params["alpha"]), model.moments.counts.shape[1]
        penalty = free_parameters(k, tiles.columns, fit.params) * math.log(kept)
        classified = likelihood
        if model.is_mixture:
            best = discriminate(tiles, model.quadratics).values[0, : tiles.rows]
            classified = float(best.sum(where=fit.labels[prepared.table.order] >= 0))
            classified -= kept * prepared.scaling.log_volume
        criteria = {"bic": penalty - 2 * likelihood, "icl": penalty - 2 * classified}
        return super().statistics(prepared, fit) | criteria

    def rows(self, fit: Fit[Clusters], table: Table) -> Rows:
        rows, scaling = super().rows(fit, table), fit.model.scaling
        own = scaling.log_volume - rows.score
        extras = discriminant_factors(fit.model, scaling.tiles(table), fit.labels, own)
        return replace(rows, extras=rows.extras | extras)

    def assign(self, model: Clusters, table: Table) -> Rows:
        return gaussian_rows(model, table)


def _ratio(variances: Floats, settings: TclustSettings) -> float | None:
    """The least restr_factor that would leave these eigenvalues (k, p) alone."""
    if variances.min() <= LEAST_VARIANCE:
        return None
    logs = np.log(variances)
    spread = np.ptp(logs if settings.restriction == "eigenvalue" else logs.sum(axis=1))
    return float(np.exp(spread)) if spread < 700 else None
