"""Whether new rows look like those that a model was fitted to, column by column."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices

FEWEST_ROWS = 20
_SAMPLE_ROWS = 20_000
_LEVELS = np.array([0, 0.02, *np.arange(1, 10) / 10, 0.98, 1])
_FALSE_ALARMS = 0.001
_LEAST_INDEX = 0.1


@dataclass(frozen=True)
class Profile:
    levels: Floats
    """The shares of the rows below each edge. The middle one is a half."""
    edges: Floats
    """(columns, edges): quantiles."""
    counts: Indices
    """(columns, bins): rows below, on and above each edge, and last the missing ones."""

    @property
    def medians(self) -> Floats:
        return self.edges[:, len(self.levels) // 2]


@dataclass(frozen=True)
class MovedColumn:
    column: str
    stability_index: float
    observed_median: float | None
    expected_median: float


@dataclass(frozen=True)
class Drift:
    rows: int
    scored_rows: int
    observed_alert_rate: float | None
    expected_alert_rate: float
    moved_columns: list[MovedColumn]


def profile(table: Table) -> Profile:
    sample = table.values[table.order[:_SAMPLE_ROWS]]
    edges = np.array([_quantiles(column) for column in sample.T])
    return Profile(_LEVELS, edges, _counts(sample, edges))


def moved_columns(usual: Profile, table: Table) -> list[MovedColumn]:
    """Columns whose population stability index is both over 0.1 and more than chance gives.

    The largest comes first.
    """
    if table.usable_rows < FEWEST_ROWS:
        return []
    sample = table.values[np.flatnonzero(table.usable)[:: -(-table.usable_rows // _SAMPLE_ROWS)]]
    moved = []
    for at, pair in enumerate(zip(_counts(sample, usual.edges), usual.counts, strict=True)):
        counts = np.array(pair)[:, np.add(*pair) > 0]
        totals = counts.sum(axis=1, keepdims=True)
        # Each side borrows one row's worth of the other's spread, so that no share is 0.
        now, then = (counts + counts[::-1] / totals[::-1]) / (totals + 1)
        index = float(((now - then) * np.log(now / then)).sum())
        # With no drift, the index is about chi-square times the sum of 1 / rows.
        chance = chdtri(counts.shape[1], _FALSE_ALARMS / len(usual.edges)) * (1 / totals).sum()
        if index > max(_LEAST_INDEX, chance):
            median = _quantiles(sample[:, at])[len(_LEVELS) // 2]
            observed = None if np.isnan(median) else float(median)
            moved.append(MovedColumn(table.columns[at], index, observed, float(usual.medians[at])))
    return sorted(moved, key=lambda column: -column.stability_index)


def partial_rows(usual: Profile, table: Table) -> Flags | None:
    """The rows that lack most of their cells, or one that training never lacked."""
    if not (missing := np.isnan(table.values)).any():
        return None
    lacks_most = 2 * missing.sum(axis=1) > len(table.columns)
    return np.asarray(lacks_most | missing[:, usual.counts[:, -1] == 0].any(axis=1))


def _quantiles(column: Floats) -> Floats:
    present = column[~np.isnan(column)]
    return np.asarray(np.quantile(present if len(present) else column, _LEVELS, method="lower"))


def _counts(sample: Floats, edges: Floats) -> Indices:
    """A value on an edge has a bin of its own only if it is common, as in a 0/1 column."""
    missing = 2 * edges.shape[1] + 1
    counts = []
    for column, cuts in zip(sample.T, edges, strict=True):
        below, through = cuts.searchsorted(column), cuts.searchsorted(column, "right")
        bins = 2 * np.clip(below, 1, len(cuts) - 1)
        bins[through - below > 1] = 2 * below[through - below > 1] + 1
        bins[np.isnan(column)] = missing
        counts.append(np.bincount(bins, minlength=missing + 1))
    return np.array(counts)
