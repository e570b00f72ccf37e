"""Snipped k-means."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats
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
_MERIT = attrgetter("merit")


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
        best = _solve(prepared, k, rules, starts, random, warm)
        if settings.release:
            # A full budget can snip away a small cluster that stands apart in a column or two.
            light = rules._replace(snips=int(LIGHT_SHARE * rules.snips))
            rival = _solve(prepared, k, light, starts // 3 + 1, random, [])
            best = max((_released(prepared, one, limits) for one in (best, rival)), key=_MERIT)
        return as_fit(prepared, settings, best, limits, -best.merit * unit * unit)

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
            **contamination(prepared, fit.model, snips),
            **cell_statistics(prepared, clusters, snips, np.maximum(variances, LEAST_VARIANCE)),
        }


def _solve(
    prepared: Prepared, k: int, rules: Rules, starts: int, random: Generator, warm: list[Floats]
) -> Solution[Spheres]:
    blocks, runs = search_spheres(prepared.sheet, k, rules, starts, random, warm)
    return replace(
        as_spheres(prepared, prepared.sheet, blocks.centers[0], runs.labels[0], rules.snips),
        merit=-float(runs.costs[0]),
        iterations=int(runs.iterations[0]),
        converged=bool(runs.iterations[0] < rules.max_iterations),
    )


def _released(prepared: Prepared, start: Solution[Spheres], limits: Limits) -> Solution[Spheres]:
    """With no budget to hold their number level, a snip costs as much as a cell at the cutoff."""
    assert start.snips is not None
    cells = prepared.sheet.values
    clusters, snips = release(cells, start.clusters, start.snips, limits)
    errors = (cells - clusters.centers[snips.labels]) ** 2
    costs = np.where(snips.mask, CUTOFF**2 * prepared.variances, errors)
    cost = float(np.nansum(costs[snips.labels >= 0]))
    return replace(start, clusters=clusters, snips=snips, merit=-cost)
