"""Standardising the columns, so that no result depends on their units.

Dividing by a column's whole spread would shrink the very columns that separate the clusters. The
spread within clusters is used instead, from a pilot fit that is itself free of units.
"""

from collections.abc import Collection
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from scipy.special import entr

from trimwatch.algorithms.data.robust import robust_scales, sorted_medians, standard_deviations
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.quadratics import discriminate, spheres
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.starts import distinct_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile

_SAMPLE_ROWS = 2048
# More would leave the cache, and fewer pay for more calls.
_COLUMNS_AT_ONCE = 16
PILOT_ROWS = 1024
_PILOT_STARTS, _MOST_PILOTS = 20, 6
# Each gives a start as wide as the table, so without a bound the work grows with its width squared.
_MOST_SORTING_COLUMNS = 64
_PILOT_SURVIVORS = (None, 16, 10, 6, 4, 3, 2, 2, 2, 1)
LEAST_SHARE_OF_SPREAD = 0.05


@dataclass(frozen=True)
class Scaling:
    """Methods work on (x - offsets) / (scales * unit)."""

    offsets: Floats
    scales: Floats
    unit: float = 1.0
    """A factor common to all columns, which brings unscaled data near 1 and is never reported."""

    @property
    def divisors(self) -> Floats:
        return self.scales * self.unit

    @property
    def log_volume(self) -> float:
        """What to subtract from a log density to have it in the caller's units."""
        return float(np.log(self.divisors).sum())

    def tiles(self, table: Table) -> Tiles:
        """Every row of a table, in the caller's order."""
        return tile(table.values, None, self.offsets, self.divisors)

    def restore_centers(self, centers: Floats) -> Floats:
        return centers * self.divisors + self.offsets

    def restore_covariances(self, covariances: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return covariances * self.divisors * self.divisors[:, None]


@dataclass(frozen=True)
class Scaled:
    """A table with its usable rows standardised and in canonical order."""

    table: Table
    scaling: Scaling
    tiles: Tiles


def scaled(table: Table, scaling: Scaling | None = None) -> Scaled:
    """By default, by each column's whole spread."""
    scaling = scaling or column_spreads(table)[0]
    return Scaled(
        table, scaling, tile(table.values, table.order, scaling.offsets, scaling.divisors)
    )


def choose_scaling(table: Table, scale: str, counts: Collection[int], alpha: float) -> Scaling:
    """The scaling for a `scale` setting. A grid passes all its values of k, and its largest alpha.

    Spare clusters would slice some column and so stretch it. The likeliest pilot has none.
    """
    k, several = max(counts), sorted({*counts} - {1}, reverse=True) or [1]
    whole, discrete = column_spreads(table, most_levels=max(10, 2 * k))
    if scale == "none":
        return common_unit(whole)
    sample = table.order[: max(PILOT_ROWS, 32 * k)]
    pilot = tile(table.values, sample, whole.offsets, whole.scales)
    tried = several[:: -(-len(several) // _MOST_PILOTS)]
    _, spreads = min(
        (_within_clusters(pilot, discrete, k, alpha) for k in tried), key=itemgetter(0)
    )
    return Scaling(whole.offsets, whole.scales * spreads)


def common_unit(whole: Scaling) -> Scaling:
    """Centre the columns, and divide them all by about the largest of their spreads."""
    unit = 2.0 ** np.floor(np.log2(whole.scales.max()))  # A power of two rounds nothing.
    return Scaling(whole.offsets, np.ones(len(whole.scales)), float(unit))


def column_spreads(table: Table, most_levels: int = 10) -> tuple[Scaling, Flags]:
    """Each column's median and spread, from a sample, and whether the column is discrete."""
    sample = table.values[table.order[:_SAMPLE_ROWS]]
    runs = (
        sample[:, at : at + _COLUMNS_AT_ONCE] for at in range(0, sample.shape[1], _COLUMNS_AT_ONCE)
    )
    found = np.hstack([_medians_and_spreads(run, most_levels) for run in runs])
    # A sample can show nothing of a sparse column.
    for column in np.flatnonzero(found[1] == 0):
        whole = table.values[:, column][table.order, None]
        found[:, column] = _medians_and_spreads(whole, most_levels)[:, 0]
    medians, spreads, is_discrete = found
    return Scaling(medians, np.where(spreads > 0, spreads, 1.0)), is_discrete > 0


def pooled_scaling(table: Table) -> Scaling:
    """One offset and one unit for all the columns, for a method that pools their cells."""
    cells, columns = table.values[table.order[:_SAMPLE_ROWS]], len(table.columns)
    median, spread, _ = _medians_and_spreads(cells.reshape(-1, 1), 0)[:, 0]
    return Scaling(np.full(columns, median), np.ones(columns), float(spread) or 1.0)


def _medians_and_spreads(cells: Floats, most_levels: int) -> Floats:
    """(3, columns), the last being 1 for a discrete column. A constant column's spread is 0."""
    lines = cells.T.copy()
    lines.sort()
    medians = sorted_medians(lines)
    is_discrete = (lines[:, 1:] > lines[:, :-1]).sum(axis=1) < most_levels
    lines *= 0.5  # So that no finite value overflows.
    lines -= medians[:, None] / 2
    spreads = np.empty(len(lines))
    spreads[~is_discrete] = robust_scales(lines[~is_discrete].T)
    if is_discrete.any():
        # The MAD of a few levels jumps from one to the next.
        spreads[is_discrete] = standard_deviations(lines[is_discrete].T)
    return np.array(
        [medians, np.where(spreads > 0, 2 * spreads.clip(5e-301, 5e299), 0.0), is_discrete]
    )


def _within_clusters(tiles: Tiles, discrete: Flags, k: int, alpha: float) -> tuple[float, Floats]:
    """The cost of trimmed k-means that learns each column's spread as it goes, and those spreads.

    That changes the metric at each step, so it is not the climb of fitting/cluster_steps.py.
    A discrete column keeps its whole spread: clusters could split it into its levels for free.
    """
    kept = max(kept_rows(tiles.rows, max(alpha, 0.1)), 1)
    centers = _pilot_starts(tiles, k)
    spreads = np.ones((len(centers), tiles.columns))
    for survivors in _PILOT_SURVIVORS:
        values, labels, _ = discriminate(tiles, spheres(centers, spreads[:, None]))
        keep_best(values, labels, tiles.rows, kept)
        fitted = moments(tiles, labels, k, diagonal=True)
        centers = np.where(fitted.counts[..., None] > 0, fitted.centers, centers)
        shares = fitted.counts / kept
        spreads = np.sqrt((shares[..., None] * fitted.scatters[..., 0]).sum(axis=1))
        spreads = np.where(discrete, 1.0, np.maximum(spreads, LEAST_SHARE_OF_SPREAD))
        costs = np.log(spreads).sum(axis=1) + entr(shares).sum(axis=1)
        best = costs.argsort(kind="stable")[:survivors]
        centers, spreads = centers[best], spreads[best]
    return float(costs.min()), spreads[0]


def _pilot_starts(tiles: Tiles, k: int) -> Floats:
    """Random rows; and for each column, the medians of k equal runs of the rows sorted by it."""
    if k == 1:
        return np.zeros((1, 1, tiles.columns))
    # A fixed stream: the scales belong to the table, not to the caller's seed.
    drawn = distinct_rows(tiles.rows, (_PILOT_STARTS, k), np.random.default_rng(0))
    length = min(tiles.rows // k, 63)
    rows = tiles.take(np.arange(length * k))
    runs = rows.T.argsort(kind="stable").reshape(-1, k, length)
    # Of too many columns, those whose runs are tightest are the likeliest to separate clusters.
    own = np.sort(rows.T).reshape(runs.shape)
    looseness = np.abs(own - own[..., length // 2, None]).sum(axis=(1, 2))
    chosen = np.sort(looseness.argsort(kind="stable")[:_MOST_SORTING_COLUMNS])
    medians = [np.sort(rows[runs[at]], axis=1).take(length // 2, axis=1) for at in chosen]
    return np.concatenate([tiles.take(drawn), medians])
