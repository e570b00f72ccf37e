"""Snipped k-means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.block_search import Sheet
from trimwatch.algorithms.fitting.cells import CUTOFF
from trimwatch.algorithms.fitting.cost import Cost, cost_of_centers
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.blocks import Rules
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE, LOOSEST_RATIO
from trimwatch.algorithms.methods.snipping.clusters import Limits, Solution
from trimwatch.algorithms.methods.snipping.method import (
    SnippedModel,
    SnippingMethod,
    as_fit,
    snips_of,
)
from trimwatch.algorithms.methods.snipping.preparation import Prepared, prepare_cells
from trimwatch.algorithms.methods.snipping.release import release
from trimwatch.algorithms.methods.snipping.settings import SkmeansSettings
from trimwatch.algorithms.methods.snipping.spheres import Spheres, search_spheres, usual_starts
from trimwatch.algorithms.methods.snipping.starts import as_spheres, given_centers, lightened
from trimwatch.algorithms.methods.snipping.statistics import cell_statistics, contamination

Model = SnippedModel[Spheres]
_TOLERANCE = 1e-10
_SAMPLE_ROWS = 4096


class SnippedKMeans(SnippingMethod[SkmeansSettings, Prepared, Spheres]):
    """Round clusters of like size, fitted to all but the worst cells. It ignores correlation, so
    it misses a cell that is odd only beside the rest of its row.

    The objective is the sum of squares of the kept cells, in scaled units; lower is better.
    Farcomeni (2014).
    """

    name = "skmeans"
    settings = SkmeansSettings
    model = Model
    example: ClassVar = {"k": 3}
    maximizes = False

    def cost(self, settings: SkmeansSettings, rows: int, columns: int) -> Cost:
        return (
            cost_of_centers(settings, rows, columns)
            .by_cell(rows, columns)
            .slower(2 + settings.k / 8)
        )

    def prepare(self, table: Table, grid: Sequence[SkmeansSettings], seed: int) -> Prepared:
        return prepare_cells(table, grid)

    def fit(
        self, prepared: Prepared, settings: SkmeansSettings, attempt: Attempt[Model]
    ) -> Fit[Model]:
        k, rules, random = settings.k, prepared.rules(settings, _TOLERANCE), attempt.random()
        warm = [fit.model.clusters.centers for fit in attempt.warm_starts]
        warm = [centers for centers in warm if len(centers) == k]
        starts = round((settings.n_starts or usual_starts(k)) * (attempt.effort if warm else 1))
        warm += given_centers(prepared, settings)
        limits, unit = Limits(LOOSEST_RATIO, prepared.rounding), prepared.scaling.unit
        search = _Search(prepared, k, starts, random, warm)
        best = (
            search.released(rules, limits) if settings.release else search.on(prepared.sheet, rules)
        )
        return as_fit(prepared, settings, best, limits, -best.objective * unit * unit)

    def statistics(self, prepared: Prepared, fit: Fit[Model]) -> Statistics:
        clusters, snips = fit.model.clusters, snips_of(fit, prepared.table)
        counts, _, sums = clusters.kept_moments(prepared.sheet.values, snips)
        variances = np.where(counts > 1, sums / np.maximum(counts, 1), clusters.variances)
        unit = prepared.scaling.unit
        return {
            "within_ss": float(sums.sum()) * unit * unit,
            **contamination(prepared, fit.model, snips),
            **cell_statistics(prepared, clusters, snips, np.maximum(variances, LEAST_VARIANCE)),
        }


@dataclass(frozen=True)
class _Search:
    prepared: Prepared
    k: int
    starts: int
    random: Generator
    warm: list[Floats]

    def on(self, sheet: Sheet, rules: Rules) -> Solution[Spheres]:
        blocks, runs = search_spheres(sheet, self.k, rules, self.starts, self.random, self.warm)
        return replace(
            as_spheres(self.prepared, sheet, blocks.centers[0], runs.labels[0], rules.snips),
            objective=-float(runs.costs[0]),
            iterations=int(runs.iterations[0]),
            converged=bool(runs.iterations[0] < rules.max_iterations),
        )

    def released(self, rules: Rules, limits: Limits) -> Solution[Spheres]:
        """Meet the budget on a sample, and release the best there. Trimming needs every row."""
        whole = self.prepared.sheet
        sample = whole if rules.trim_rows else whole.head(max(_SAMPLE_ROWS, 256 * self.k))
        rules, brief = (
            whole.rules_for(sample, rules),
            replace(self, starts=self.starts // 3 + 1, warm=[]),
        )
        rivals = self.on(sample, rules), brief.on(sample, lightened(rules))
        best = max(
            (self._lifted(sample, one, limits) for one in rivals), key=lambda one: one.objective
        )
        return best if sample is whole else self._lifted(whole, replace(best, snips=None), limits)

    def _lifted(self, sheet: Sheet, start: Solution[Spheres], limits: Limits) -> Solution[Spheres]:
        """With no budget to hold their number level, a snip costs as a cell at the cutoff does."""
        clusters, snips = release(sheet.values, start.clusters, start.snips, limits)
        snipped = np.count_nonzero(snips.mask[snips.labels >= 0], axis=0)
        cost = clusters.kept_moments(sheet.values, snips)[2].sum()
        cost += CUTOFF**2 * (snipped * self.prepared.variances).sum()
        return replace(start, clusters=clusters, snips=snips, objective=-float(cost))
