"""Snipped k-means."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from trimwatch.algorithms.core.method import Attempt
from trimwatch.algorithms.core.restriction import LEAST_VARIANCE, LOOSEST_RATIO
from trimwatch.algorithms.core.results import Fit, Statistics
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.snipping.ascent import release
from trimwatch.algorithms.snipping.clusters import Limits, Spheres
from trimwatch.algorithms.snipping.method import SnippedModel, SnippingMethod, as_fit, snips_of
from trimwatch.algorithms.snipping.preparation import (
    Prepared,
    as_spheres,
    given_centers,
    pilot_settings,
    prepare_cells,
    search_spheres,
    usual_starts,
)
from trimwatch.algorithms.snipping.settings import SkmeansSettings
from trimwatch.algorithms.snipping.statistics import cell_statistics

Model = SnippedModel[Spheres]
_TOLERANCE = 1e-10


class SnippedKMeans(SnippingMethod[SkmeansSettings, Prepared, Spheres]):
    """Round clusters of like size, fitted to all but the worst cells. It ignores correlation, so
    it misses a cell that is odd only beside the rest of its row.

    The objective is the sum of squares of the kept cells, in scaled units and before any release;
    lower is better. Farcomeni (2014).
    """

    name = "skmeans"
    settings = SkmeansSettings
    model = Model
    example: ClassVar = {"k": 3}
    maximizes = False

    def prepare(self, table: Table, grid: Sequence[SkmeansSettings], seed: int) -> Prepared:
        return prepare_cells(table, pilot_settings(table, grid))

    def fit(
        self, prepared: Prepared, settings: SkmeansSettings, attempt: Attempt[Model]
    ) -> Fit[Model]:
        k, sheet, rules = settings.k, prepared.sheet, prepared.rules(settings, _TOLERANCE)
        warm = [fit.model.clusters.centers for fit in attempt.warm_starts]
        warm = [centers for centers in warm if len(centers) == k]
        starts = round((settings.n_starts or usual_starts(k)) * (attempt.effort if warm else 1))
        warm += given_centers(prepared, settings)
        blocks, runs = search_spheres(sheet, k, rules, starts, attempt.random(), warm)
        solution = replace(
            as_spheres(prepared, sheet, blocks.centers[0], runs.labels[0], rules.snips),
            iterations=int(runs.iterations[0]),
            converged=bool(runs.iterations[0] < rules.max_iterations),
        )
        limits, unit = Limits(LOOSEST_RATIO, prepared.rounding), prepared.scaling.unit
        if settings.release and solution.snips is not None:
            clusters, snips = release(sheet.values, solution.clusters, solution.snips, limits)
            solution = replace(solution, clusters=clusters, snips=snips)
        return as_fit(prepared, settings, solution, limits, float(runs.costs[0]) * unit * unit)

    def statistics(self, prepared: Prepared, fit: Fit[Model]) -> Statistics:
        clusters, snips = fit.model.clusters, snips_of(fit, prepared.table)
        errors = (prepared.sheet.values - clusters.centers[snips.labels]) ** 2
        errors[snips.mask] = np.nan
        members = [errors[snips.labels == at] for at in range(len(clusters.counts))]
        sums = np.array([np.nansum(own, axis=0) for own in members])
        counts = np.array([np.count_nonzero(own == own, axis=0) for own in members])
        variances = np.where(counts > 1, sums / np.maximum(counts, 1), clusters.variances)
        unit = prepared.scaling.unit
        return {
            "within_ss": float(sums.sum()) * unit * unit,
            **cell_statistics(prepared, clusters, snips, np.maximum(variances, LEAST_VARIANCE)),
        }
