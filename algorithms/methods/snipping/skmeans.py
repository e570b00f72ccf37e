"""Snipped k-means."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cells import CUTOFF
from trimwatch.algorithms.fitting.cost import Cost, cost_of_centers
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.kernels.arrays import Labels
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE, LOOSEST_RATIO
from trimwatch.algorithms.methods.snipping.clusters import Limits
from trimwatch.algorithms.methods.snipping.method import (
    SnippedModel,
    SnippingMethod,
    as_fit,
    snips_of,
)
from trimwatch.algorithms.methods.snipping.preparation import Prepared, prepare_cells
from trimwatch.algorithms.methods.snipping.search import finish
from trimwatch.algorithms.methods.snipping.settings import SkmeansSettings
from trimwatch.algorithms.methods.snipping.spheres import Spheres, usual_starts
from trimwatch.algorithms.methods.snipping.statistics import cell_statistics, contamination
from trimwatch.algorithms.methods.snipping.steps import Ascent
from trimwatch.algorithms.monitoring.evidence import Evidence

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
        k, limits = settings.k, Limits(LOOSEST_RATIO, prepared.rounding)
        rules, references = prepared.rules(settings, _TOLERANCE), np.log(prepared.variances)
        ascent = Ascent(prepared.sheet, rules, limits, references, bool(settings.release))
        warm = [fit.model.clusters.centers for fit in attempt.warm_starts]
        warm = [centers for centers in warm if len(centers) == k]
        starts = round(
            (settings.n_starts or usual_starts(k, len(references)))
            * (attempt.effort if warm else 1)
        )
        warm += prepared.given_centers(settings)
        sample = (
            prepared.sheet.head(max(_SAMPLE_ROWS, 256 * k)) if ascent.releases else ascent.sheet
        )
        best = prepared.kmeans(ascent.on(sample), k, starts, attempt.random(), warm)
        if ascent.releases:
            # By the likelihood, which halving a cluster lowers, and not by the sum of squares.
            best = finish(ascent, sample, ascent.on(sample).released(best))
        assert best.snips is not None
        cost = best.clusters.kept_moments(prepared.sheet.values, best.snips)[2].sum()
        kept = best.snips.labels >= 0
        cost += rules.charge * np.count_nonzero(np.isnan(prepared.sheet.values[kept]))
        if ascent.releases:
            # With no budget to hold their number level, a snip costs as a cell at the cutoff does.
            cost += CUTOFF**2 * best.snips.mask[kept].sum(axis=0) @ prepared.variances
        unit = prepared.scaling.unit
        return as_fit(prepared, settings, best, limits, float(cost) * unit * unit)

    def statistics(self, prepared: Prepared, fit: Fit[Model]) -> Statistics:
        clusters, snips = fit.model.clusters, snips_of(fit, prepared.table)
        counts, _, sums = clusters.kept_moments(prepared.sheet.values, snips)
        variances = np.where(counts > 1, sums / np.maximum(counts, 1), clusters.variances)
        unit = prepared.scaling.unit
        return {
            "within_ss": float(sums.sum()) * unit * unit,
            **_partition_bic(prepared, snips.labels),
            **contamination(prepared, fit.model, snips),
            **cell_statistics(prepared, clusters, snips, np.maximum(variances, LEAST_VARIANCE)),
        }


def _partition_bic(prepared: Prepared, labels: Labels) -> Statistics:
    """The objective falls with every further cluster, and on a small table its bends are noise."""
    if (sound := prepared.sound) is None or not sound.usable_rows:
        return {}
    # A trimmed row would shorten this fit's sum alone.
    found = Evidence(sound).of_labels(np.maximum(labels[: len(sound.values)], 0))
    return {"partition_bic": found.get("partition_bic")}
