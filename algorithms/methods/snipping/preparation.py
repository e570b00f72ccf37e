"""Standardising a table for snipping, by the spreads within the clusters of a pilot fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.robust import median_deviations
from trimwatch.algorithms.data.scaling import (
    LEAST_SHARE_OF_SPREAD,
    PILOT_ROWS,
    Scaling,
    column_spreads,
    common_unit,
)
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.block_search import Sheet, snip_budget
from trimwatch.algorithms.fitting.cells import CUTOFF, MOST_SNIPPED, standardized
from trimwatch.algorithms.fitting.skew import SKEW_ROWS, Logarithms, logarithms_for, within_clusters
from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.kernels.blocks import Rules
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.methods.snipping.clusters import Solution
from trimwatch.algorithms.methods.snipping.settings import (
    PILOT_ALPHA,
    SnippingSettings,
    given_array,
)
from trimwatch.algorithms.methods.snipping.spheres import (
    ROUGH,
    Spheres,
    snipped_kmeans,
    usual_starts,
)
from trimwatch.algorithms.methods.snipping.steps import Ascent
from trimwatch.algorithms.methods.snipping.ties import least_variance

_TIE_ROWS = 16_384
_MARGIN = 1.5
_MOST_REPLACED = 1 / 3

S = TypeVar("S", bound=SnippingSettings)


@dataclass(frozen=True)
class Prepared:
    table: Table
    scaling: Scaling
    sheet: Sheet
    variances: Floats
    """Each column's robust variance within clusters."""
    rounding: Floats
    """The variance that each column is given for its ties."""
    evident: float
    """The share of the cells that are far from the pilot's centres."""
    monitors_alpha: bool
    logarithms: Logarithms | None
    """Taken before the scaling."""
    sound: Table | None
    """If k is to be chosen: the first rows as the pilot cleans them, which is alike for every k."""

    def rules(self, settings: SnippingSettings, tolerance: float) -> Rules:
        trimmed = settings.trimmed_rows(self.table)
        if settings.alpha is None:
            snips = int(np.count_nonzero(settings.start(self.table)[1]))
        else:
            # Bad cells beyond the budget would widen the clusters, and then escape the release.
            least = min(_MARGIN * self.evident, MOST_SNIPPED) if settings.release else 0.0
            snips = snip_budget(self.sheet, max(settings.alpha, least), trimmed)
        if settings.tolerance is not None:
            tolerance = settings.tolerance
        charge = float(self.variances.mean()) if trimmed else 0.0
        return Rules(trimmed, 0, snips, charge, settings.max_iterations, float(tolerance))

    def kmeans(
        self, ascent: Ascent, k: int, starts: int, random: Generator, warm: Sequence[Floats] = ()
    ) -> Solution[Spheres]:
        found = snipped_kmeans(ascent.sheet, k, ascent.rules, starts, random, warm)
        floor = LEAST_SHARE_OF_SPREAD**2 * self.variances
        variances = np.maximum(found.clusters.variances + self.rounding, floor)
        return replace(found, clusters=replace(found.clusters, variances=variances))

    def given_centers(self, settings: SnippingSettings) -> list[Floats]:
        """The centres of the starts that the caller gave, standardised."""
        table, cells, k = self.table, self.sheet.values, settings.clusters
        starts = []
        centers = given_array(settings.initial_centers, "initial_centers", (k, cells.shape[1]))
        if centers is not None:
            starts.append(standardized(centers, self.scaling))
        if settings.initial_labels is not None or (settings.initial_snipped_cells and k == 1):
            labels, mask = (part[table.order] for part in settings.start(table))
            is_kept = [(labels == at)[:, None] & ~mask & (cells == cells) for at in range(k)]
            sums = np.array([cells.sum(axis=0, where=kept) for kept in is_kept])
            starts.append(sums / np.maximum(np.sum(is_kept, axis=1), 1))
        return starts


def pilot_settings(table: Table, grid: Sequence[S]) -> S:
    """What a grid's scales are frozen at: its most clusters, snips and trimmed rows."""
    return max(grid, key=lambda settings: settings.clusters).model_copy(
        update={
            "alpha": max(PILOT_ALPHA, *(settings.alpha or 0.0 for settings in grid)),
            "trim_rows": max(settings.trimmed_rows(table) for settings in grid),
            "max_iterations": 200,
            "tolerance": None,
        }
    )


def prepare_cells(table: Table, grid: Sequence[SnippingSettings]) -> Prepared:
    """Scale each column by its spread within clusters. In raw units the widest column would take
    the whole budget, and the whole spread would shrink the columns that separate the clusters."""
    pilot, logarithms = pilot_settings(table, grid), None
    is_wanted = pilot.release if pilot.logarithms is None else pilot.logarithms
    if is_wanted and pilot.scale == "auto" and pilot.initial_centers is None:
        logarithms = logarithms_for(table.values[table.order[:SKEW_ROWS]], pilot.clusters)
    return _prepared(table, pilot, logarithms, grid)


def _prepared(
    table: Table,
    pilot: SnippingSettings,
    logarithms: Logarithms | None,
    grid: Sequence[SnippingSettings],
) -> Prepared:
    k, values, logged = pilot.clusters, table.values[table.order], table
    if logarithms:
        values = logarithms.apply(values)
        logged = replace(table.take(table.order[:_TIE_ROWS]), values=values[:_TIE_ROWS])
    whole, is_discrete = column_spreads(logged, most_levels=max(10, 2 * k))
    head = standardized(values[:_TIE_ROWS], whole)
    floors = np.array([least_variance(column) for column in head.T])
    sample = Sheet(head[: max(PILOT_ROWS, 64 * k)])
    centers = _pilot_centers(sample, pilot, pilot.trimmed_rows(table) / len(values))
    residuals = sample.values - centers
    if logarithms and k > 1:
        parts = (whole.restore_centers(part) for part in (sample.values, centers))
        if (fewer := within_clusters(logarithms, *parts)) is not logarithms:
            return _prepared(table, pilot, fewer, grid)
    within = median_deviations(residuals)
    # Clusters could split a discrete column into its levels for free.
    is_whole = is_discrete | (within == 0) | (k == 1)
    shares = np.where(is_whole, 1.0, within.clip(LEAST_SHARE_OF_SPREAD)).clip(np.sqrt(floors))
    scaling = Scaling(whole.offsets, whole.scales * shares)
    variances, rounding = np.ones(len(shares)), floors / shares**2
    if pilot.scale == "none":
        scaling, spreads = common_unit(whole), scaling.scales
        variances = np.maximum((spreads / scaling.unit) ** 2, LEAST_VARIANCE)
        rounding = np.zeros(len(shares))
    is_far = np.abs(residuals) > CUTOFF * shares
    monitors_k = any(settings.clusters != k for settings in grid)
    return Prepared(
        table,
        scaling,
        Sheet(standardized(values, scaling)),
        variances,
        rounding,
        evident=int(np.count_nonzero(is_far)) / sample.present,
        monitors_alpha=len({settings.alpha for settings in grid}) > 1,
        logarithms=logarithms,
        sound=_sound(sample.values, centers, is_far, table) if monitors_k else None,
    )


def _sound(cells: Floats, centers: Floats, is_far: Flags, table: Table) -> Table:
    """The rows with no bad cell or, if those are few, the mostly good ones with theirs replaced."""
    is_bad = is_far | np.isnan(cells + centers)
    shares = is_bad.mean(axis=1)
    usable = shares <= (0 if np.median(shares) == 0 else _MOST_REPLACED)
    return Table(np.where(is_bad, centers, cells), table.columns, usable)


def _pilot_centers(sample: Sheet, pilot: SnippingSettings, trimmed_share: float) -> Floats:
    """Of each row's cluster, and NaN for a trimmed row."""
    if (k := pilot.clusters) == 1:
        return np.zeros(sample.values.shape)
    trimmed = int(trimmed_share * len(sample.values))
    snips = snip_budget(sample, pilot.alpha or 0.0, trimmed)
    rules = Rules(trimmed, 0, snips, float(trimmed > 0), 50, ROUGH)
    # A fixed stream: the scales belong to the table, not to the caller's seed.
    starts = usual_starts(k, sample.values.shape[1])
    found = snipped_kmeans(sample, k, rules, starts, np.random.default_rng(0))
    assert found.snips is not None
    labels = found.snips.labels
    return np.where(labels[:, None] >= 0, found.clusters.centers[labels], np.nan)
