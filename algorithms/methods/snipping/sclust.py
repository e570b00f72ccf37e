"""Snipped Gaussian clusters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, TypeVar

import numpy as np
from scipy.special import xlogy

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.method import Attempt, NoGain
from trimwatch.algorithms.fitting.results import Fit, Statistics, cluster_sizes
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.gaussians import free_parameters
from trimwatch.algorithms.kernels.tiles import FARTHEST
from trimwatch.algorithms.methods.snipping.clusters import Limits, Solution
from trimwatch.algorithms.methods.snipping.ellipsoids import Ellipsoids
from trimwatch.algorithms.methods.snipping.method import (
    SnippedModel,
    SnippingMethod,
    as_fit,
    snips_of,
)
from trimwatch.algorithms.methods.snipping.preparation import (
    Prepared,
    pilot_settings,
    prepare_cells,
)
from trimwatch.algorithms.methods.snipping.search import Start, best_of, explore, finish, sample_of
from trimwatch.algorithms.methods.snipping.settings import GaussianSettings, SclustSettings
from trimwatch.algorithms.methods.snipping.spheres import usual_starts
from trimwatch.algorithms.methods.snipping.statistics import (
    cell_statistics,
    contamination,
    least_gap,
)
from trimwatch.algorithms.methods.snipping.steps import Ascent

Model = SnippedModel[Ellipsoids]
G = TypeVar("G", bound=GaussianSettings)
_TOLERANCE, _TOLERANCE_BEFORE_RELEASE = 1e-5, 2e-4
# A cluster with a smaller share of the rows can be a few outliers, which lie apart from any other.
_SIZEABLE = 0.05


@dataclass(frozen=True)
class Piloted(Prepared):
    """A grid shares its reference variances, or its objectives could not be compared."""

    log_references: Floats
    pilot: GaussianSettings
    finalists: Sequence[Start] = ()

    def ascent(self, settings: GaussianSettings) -> Ascent:
        limits = Limits(float(settings.restr_factor), self.rounding)
        per_cell = _TOLERANCE_BEFORE_RELEASE if settings.release else _TOLERANCE
        rules = self.rules(settings, per_cell * len(self.table.columns))
        return Ascent(self.sheet, rules, limits, self.log_references, bool(settings.release))

    def drawn(self, settings: GaussianSettings, attempt: Attempt[Model]) -> list[Start]:
        k = settings.clusters
        ascent = self.ascent(settings).on(sample_of(self.sheet, k))
        count = math.ceil(
            (settings.n_starts or usual_starts(k, len(self.table.columns))) * attempt.effort
        )
        return explore(self, ascent, k, count, attempt.random())


class GaussianMethod(SnippingMethod[G, Piloted, Ellipsoids], Generic[G]):
    model = Model

    def cost(self, settings: G, rows: int, columns: int) -> Cost:
        return cost_of_matrices(settings, rows, columns).by_cell(rows, columns).slower(6)

    def prepare(self, table: Table, grid: Sequence[G], seed: int) -> Piloted:
        pilot = pilot_settings(table, grid)
        plain = prepare_cells(table, grid)
        prepared = Piloted(**vars(plain), log_references=np.zeros(len(table.columns)), pilot=pilot)
        finalists = prepared.drawn(pilot, Attempt(seed))
        prepared = replace(prepared, finalists=[Solution(f.clusters, f.snips) for f in finalists])
        if pilot.scale == "none":
            return prepared
        best = finalists[0].clusters
        log_precisions = (best.weights[:, None] * np.log(best.precision_diagonals)).sum(axis=0)
        return replace(prepared, log_references=-log_precisions)

    def fit(self, prepared: Piloted, settings: G, attempt: Attempt[Model]) -> Fit[Model]:
        ascent = prepared.ascent(settings)
        sample = sample_of(prepared.sheet, settings.clusters)
        starts = _starts(prepared, settings, attempt, sees_all=sample is prepared.sheet)
        if attempt.has_incumbent and len(starts) == 1:
            raise NoGain
        best = best_of(ascent.on(sample), starts)
        solution = finish(ascent, sample, best)
        fit = as_fit(prepared, settings, solution, ascent.limits, _objective(prepared, solution))
        clusters = fit.model.clusters
        matrices = prepared.scaling.restore_covariances(clusters.covariances)
        if logarithms := prepared.logarithms:
            slopes = logarithms.slopes(prepared.scaling.restore_centers(clusters.centers))
            with np.errstate(over="ignore", invalid="ignore"):
                matrices = matrices * slopes[:, None] * slopes[..., None]
        warnings = fit.warnings
        if noise := int(cluster_sizes(fit.labels, 0)[clusters.is_noise].sum()):
            message = (
                f"{noise} rows form a cluster of their own, but look like noise. To "
                "spend every cluster on the other rows, set trim_rows to at least that."
            )
            warnings += (Notice("noise_cluster", message),)
        return replace(fit, covariances=matrices, weights=clusters.weights, warnings=warnings)

    def statistics(self, prepared: Piloted, fit: Fit[Model]) -> Statistics:
        clusters, snips = fit.model.clusters, snips_of(fit, prepared.table)
        kept, (k, p) = snips.labels >= 0, clusters.centers.shape
        densities, shares = fit.model.log_densities(prepared.sheet.values[kept], snips.mask[kept])
        # A fit that has lost a cluster is only a second try at fewer.
        parameters = (fit.params.get("k") or k) * free_parameters(p) - 1
        return {
            "log_likelihood": float(densities.sum() + xlogy(shares, shares).sum()),
            "bic": parameters * math.log(len(densities)) - 2 * (fit.objective or 0.0),
            **(
                {"min_gap": least_gap(clusters)}
                if k > 1 and clusters.weights.min() > _SIZEABLE
                else {}
            ),
            **contamination(prepared, fit.model, snips),
            **cell_statistics(prepared, clusters, snips, clusters.variances),
        }


def _starts(
    prepared: Piloted, settings: GaussianSettings, attempt: Attempt[Model], sees_all: bool
) -> list[Start]:
    k, pilot, ratio = settings.clusters, prepared.pilot, settings.restr_factor
    starts = [
        Solution(fit.model.clusters, snips_of(fit, prepared.table) if sees_all else None)
        for fit in attempt.warm_starts
        if fit.params.get("k", len(fit.model.clusters.counts)) == k
    ]
    if attempt.effort or not starts:
        search = attempt if starts else replace(attempt, effort=1.0)
        starts += _given(prepared, settings)
        if k == pilot.clusters:
            starts += prepared.finalists
        # With few snips, gross cells form clusters of their own, which the pilot does not have.
        if k != pilot.clusters or (k > 1 and not settings.alpha and not settings.trim_rows):
            starts += prepared.drawn(settings, search)
    # A start from another point of the grid may break this one's bound on the eigenvalues.
    return [replace(start, clusters=start.clusters.bounded(ratio)) for start in starts]


def _given(prepared: Piloted, settings: GaussianSettings) -> list[Start]:
    k, divisors = settings.clusters, prepared.scaling.divisors
    starts = []
    for at, centers in enumerate(prepared.given_centers(settings)):
        scatters = np.tile(np.diag(prepared.variances), (k, 1, 1))
        if settings.initial_covariances is not None and at == 0:
            with np.errstate(over="ignore"):
                scatters = np.array(settings.initial_covariances) / divisors / divisors[:, None]
        scatters = scatters.clip(-FARTHEST, FARTHEST)
        clusters = Ellipsoids.restricted(np.ones(k), centers, scatters, settings.restr_factor)
        starts.append(Solution(clusters))
    return starts


def _objective(prepared: Piloted, solution: Start) -> float:
    """The objective in the caller's units. Unscaled, the reference variances are 1 in those."""
    assert solution.snips is not None
    kept, scaling = solution.snips.labels >= 0, prepared.scaling
    absent = np.count_nonzero((solution.snips.mask | np.isnan(prepared.sheet.values))[kept])
    shift = absent * math.log(scaling.unit) - np.count_nonzero(kept) * scaling.log_volume
    return float(solution.objective + shift)


class Sclust(GaussianMethod[SclustSettings]):
    """Gaussian clusters of any shape and size, fitted to all but the worst cells. A cell is judged
    by what the rest of its row predicts for it.

    The objective is the log-likelihood of the kept cells, with a fixed term for each other one;
    higher is better. Farcomeni (2014).
    """

    name = "sclust"
    settings = SclustSettings
    example: ClassVar = {"k": 3}
