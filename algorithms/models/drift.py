"""Whether new rows look like those that a model was fitted to, column by column."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from operator import add
from typing import Any

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.data.roles import CONTEXT_ROLES
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.compiled import kernel

FEWEST_ROWS = 20
_SAMPLE_ROWS = 20_000
_LEVELS = np.array([0, 0.02, *np.arange(1, 10) / 10, 0.98, 1])
_FALSE_ALARMS = 0.001
_LEAST_INDEX = 0.1
_RARE = 0.002
# Of equally common values. With more, their bins are too small for the test of chance.
_MOST_LEVELS = 100
_OTHERS = len(_LEVELS) - 2
"""A category's commonest values have a bin each, and this is the place of all the others."""


@dataclass(frozen=True)
class Commonest:
    at: int
    names: tuple[str, ...]
    """Empty for a time. One that was forgotten is blank, so that the bins keep their places."""


@dataclass(frozen=True)
class MovedColumn:
    column: str
    stability_index: float
    """The population stability index: over 0.1 is a shift, and over 0.25 a large one."""
    observed_median: float | None
    """Null in the drift of a job or of days, for which only counts are kept."""
    expected_median: float | None
    category: str | None = None
    """Of a category: the value whose share moved most, or null for its rarer and new values."""
    observed_share: float | None = None
    expected_share: float | None = None


@dataclass(frozen=True)
class Drift:
    rows: int
    scored_rows: int
    flagged_rows: int
    observed_alert_rate: float | None
    expected_alert_rate: float
    moved_columns: list[MovedColumn]
    """Judged in batches of 20 rows or more."""


@dataclass
class Tally:
    """All that drift is judged by. Tallies of batches add up, and hold no cell's value."""

    rows: int
    scored_rows: int
    flagged_rows: int
    expected_alerts: float
    bins: Indices
    """The scored rows, counted as the profile's are."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, vars(self).values(), vars(other).values()))


@dataclass(frozen=True)
class Profile:
    levels: Floats
    """The shares of the rows below each edge. The middle one is a half."""
    edges: Floats
    """(columns, edges): quantiles."""
    counts: Indices
    """(columns, bins): rows below, on and above each edge, and last the missing ones."""
    categories: tuple[Commonest, ...] | None = None

    @property
    def medians(self) -> Floats:
        return self.edges[:, len(self.levels) // 2]

    def cells(self, table: Table) -> Floats:
        """The table's cells as the edges measure them. Times are expected to move on."""
        if not self.categories:
            return table.values
        cells = table.values.copy()
        for category in self.categories:
            column, names = cells[:, category.at], table.levels.get(table.columns[category.at])
            is_present = np.isfinite(column)
            ranks = {name: rank for rank, name in enumerate(category.names) if name}
            places = np.array([ranks.get(name, _OTHERS) for name in names or [""]]) + 0.5
            column[is_present] = places[column[is_present].astype(np.int64) if names else 0]
        return cells

    def without(self, column: int, names: Collection[str]) -> "Profile":
        """With these values of a category counted among its others."""
        counts, categories = self.counts.copy(), list(self.categories or ())
        for place, category in enumerate(categories):
            if category.at == column:
                gone = [rank for rank, name in enumerate(category.names) if name in names]
                bins = counts[column, 2:-2:2]
                bins[_OTHERS], bins[gone] = bins[_OTHERS] + bins[gone].sum(), 0
                kept = tuple("" if name in names else name for name in category.names)
                categories[place] = Commonest(column, kept)
        return replace(self, counts=counts, categories=tuple(categories) or None)

    @classmethod
    def of(cls, table: Table) -> "Profile":
        part = table.take(table.order[:_SAMPLE_ROWS])
        categories = tuple(_commonest(part, at) for at in table.having(*CONTEXT_ROLES))
        sample = cls(_LEVELS, _LEVELS, np.zeros(0, np.int64), categories).cells(part)
        edges = np.array([_quantiles(column) for column in sample.T])
        edges[[category.at for category in categories]] = np.arange(len(_LEVELS))
        return cls(_LEVELS, edges, _counts(sample, part.usable, edges), categories or None)

    def bins(self, table: Table) -> Indices:
        return _counts(self.cells(table), table.usable, self.edges)

    def moved_columns(
        self, names: Sequence[str], tally: Tally, table: Table | None
    ) -> list[MovedColumn]:
        """Columns whose population stability index is both over 0.1 and more than chance gives.

        The largest comes first. Their medians are known only if the tallied table is at hand.
        """
        if tally.scored_rows < FEWEST_ROWS:
            return []
        categories, moved = {one.at: one.names for one in self.categories or ()}, []
        for at, pair in enumerate(zip(tally.bins, self.counts, strict=True)):
            counts = np.array(pair)[:, np.add(*pair) > 0]
            totals = counts.sum(axis=1, keepdims=True)
            # Each side borrows one row's worth of the other's spread, so that no share is 0.
            now, then = (counts + counts[::-1] / totals[::-1]) / (totals + 1)
            index = float(((now - then) * np.log(now / then)).sum())
            # With no drift, the index is about chi-square times the sum of 1 / rows.
            chance = chdtri(counts.shape[1], _FALSE_ALARMS / len(self.edges)) * (1 / totals).sum()
            if not index > max(_LEAST_INDEX, chance):
                continue
            if at in categories:
                shares = np.array(pair)[:, 2:-2:2] / totals
                rank = int(np.abs(shares[0] - shares[1]).argmax())
                name = dict(enumerate(categories[at])).get(rank) or None
                facts: list[Any] = [None, None, name, *shares[:, rank].tolist()]
            else:
                facts = [table and _median(table, at), float(self.medians[at])]
            moved.append(MovedColumn(names[at], index, *facts))
        return sorted(moved, key=lambda column: -column.stability_index)

    def partial_rows(self, table: Table) -> Flags | None:
        """The rows that lack most of their cells, or one that training never lacked."""
        if not (missing := np.isnan(table.values)).any():
            return None
        lacks_most = 2 * missing.sum(axis=1) > len(table.columns)
        return np.asarray(lacks_most | missing[:, self.counts[:, -1] == 0].any(axis=1))


def _commonest(table: Table, at: int) -> Commonest:
    if not (names := table.levels.get(table.columns[at])):
        return Commonest(at, ())
    cells = table.values[:, at]
    counts = np.bincount(cells[~np.isnan(cells)].astype(np.int64))
    order = (-counts).argsort(kind="stable")[:_OTHERS]
    chosen = order[counts[order] > _RARE * len(cells)]
    if len(seen := np.flatnonzero(counts)) > 2 * _OTHERS:
        # The luckiest of many equally common values would seem to fall in every later batch. So
        # values that are taken without regard to their counts stand for those.
        chosen = chosen[counts[chosen] > (mean := counts[seen].mean()) + 4 * np.sqrt(mean)]
        if len(seen) <= _MOST_LEVELS:
            others = np.setdiff1d(seen, chosen)[:: len(seen) // _OTHERS]
            chosen = np.append(chosen, others)[:_OTHERS]
    return Commonest(at, tuple(names[code] for code in chosen))


def _median(table: Table, column: int) -> float | None:
    sample = table.values[table.usable, column][:: -(-table.usable_rows // _SAMPLE_ROWS)]
    median = _quantiles(sample)[len(_LEVELS) // 2]
    return None if np.isnan(median) else float(median)


def _quantiles(column: Floats) -> Floats:
    present = column[~np.isnan(column)]
    return np.asarray(np.quantile(present if len(present) else column, _LEVELS, method="lower"))


@kernel
def _counts(values: Floats, usable: Flags, edges: Floats) -> Indices:
    """A value on an edge has a bin of its own only if it is common, as in a 0/1 column."""
    columns, cuts = edges.shape
    counts = np.zeros((columns, 2 * cuts + 2), np.int64)
    for row in range(len(values)):
        for column in range(columns if usable[row] else 0):
            value, below, on = values[row, column], 0, 0
            for cut in range(cuts):
                below += edges[column, cut] < value
                on += edges[column, cut] == value
            place = 2 * below + 1 if on > 1 else 2 * min(max(below, 1), cuts - 1)
            counts[column, place if value == value else 2 * cuts + 1] += 1
    return counts
