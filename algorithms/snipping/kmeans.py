"""Snipped k-means."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.block_search import Sheet
from trimwatch.algorithms.core.blocks import Rules
from trimwatch.algorithms.core.cells import CUTOFF
from trimwatch.algorithms.core.method import Attempt
from trimwatch.algorithms.core.restriction import LEAST_VARIANCE, LOOSEST_RATIO
from trimwatch.algorithms.core.results import Fit, Statistics
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.snipping.ascent import Solution, release
from trimwatch.algorithms.snipping.clusters import Limits, Spheres
from trimwatch.algorithms.snipping.method import SnippedModel, SnippingMethod, as_fit, snips_of
from trimwatch.algorithms.snipping.preparation import (
    LIGHT_SHARE,
    Prepared,
    as_spheres,
    given_centers,
    prepare_cells,
    search_spheres,
    usual_starts,
)
from trimwatch.algorithms.snipping.settings import SkmeansSettings
from trimwatch.algorithms.snipping.statistics import cell_statistics, contamination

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
        if settings.release:
            best = _released(prepared, k, rules, starts, random, warm, limits)
        else:
            best = _solve(prepared, prepared.sheet, k, rules, starts, random, warm)
        return as_fit(prepared, settings, best, limits, -best.merit * unit * unit)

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


def _solve(
    prepared: Prepared,
    sheet: Sheet,
    k: int,
    rules: Rules,
    starts: int,
    random: Generator,
    warm: list[Floats],
) -> Solution[Spheres]:
    blocks, runs = search_spheres(sheet, k, rules, starts, random, warm)
    return replace(
        as_spheres(prepared, sheet, blocks.centers[0], runs.labels[0], rules.snips),
        merit=-float(runs.costs[0]),
        iterations=int(runs.iterations[0]),
        converged=bool(runs.iterations[0] < rules.max_iterations),
    )


def _released(
    prepared: Prepared,
    k: int,
    rules: Rules,
    starts: int,
    random: Generator,
    warm: list[Floats],
    limits: Limits,
) -> Solution[Spheres]:
    """Meet the budget on a sample, and release the best there. Trimming needs every row."""

    def lifted(sheet: Sheet, start: Solution[Spheres]) -> Solution[Spheres]:
        """With no budget, a snip costs as much as a cell at the cutoff."""
        clusters, snips = release(sheet.values, start.clusters, start.snips, limits)
        snipped = np.count_nonzero(snips.mask[snips.labels >= 0], axis=0)
        cost = clusters.kept_moments(sheet.values, snips)[2].sum()
        cost += CUTOFF**2 * (snipped * prepared.variances).sum()
        return replace(start, clusters=clusters, snips=snips, merit=-float(cost))

    whole = prepared.sheet
    sample = whole if rules.trim_rows else whole.head(max(_SAMPLE_ROWS, 256 * k))
    full = whole.rules_for(sample, rules)
    # A full budget can snip away a small cluster that stands apart in a column or two.
    light = full._replace(snips=int(LIGHT_SHARE * full.snips))
    rivals = (
        _solve(prepared, sample, k, full, starts, random, warm),
        _solve(prepared, sample, k, light, starts // 3 + 1, random, []),
    )
    best = max((lifted(sample, one) for one in rivals), key=lambda one: one.merit)
    return best if sample is whole else lifted(whole, replace(best, snips=None))
