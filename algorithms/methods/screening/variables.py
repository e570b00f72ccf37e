"""What is judged by how often it occurs: categories, hours, weekdays, and numbers of few values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.screening.numbers import missing_code

Codes = NDArray[np.int32]
UNSEEN, MISSING = -1, 0
"""The other codes count a variable's levels from 1."""

DAY, BLOCK = 86_400, 10_800
THURSDAY = 3
"""The weekday of the first of January 1970."""
_ROUNDING = 1e-12
_MOST_FLAG_VALUES, LEAST_USUAL_SHARE = 8, 0.8
# A flag that is set more rarely than this stays a number, and so is an outlier when it is set.
_LEAST_SET_SHARE, _FEWEST_SET = 0.005, 5
FEWEST_ENTITIES = 50
_SAMPLE_ROWS, _SAMPLE_LEVELS = 16_384, 256
_CALENDAR = {"year", "month", "day", "week", "quarter", "period", "batch", "version"}
# A few wild dates must not make a short history seem long.
_NEARLY_ALL = (0.005, 0.995)


@dataclass(frozen=True)
class Variable:
    at: int
    """Its column's place in the table."""
    kind: str
    """category, hour, weekday, or flag: a number with one value or a few."""
    names: tuple[str, ...]
    """Of a category."""
    values: Floats
    """Of the others, rising."""
    harmless: Floats
    """Of a flag: values below the first, or above the second, count as that."""

    @property
    def size(self) -> int:
        return 1 + len(self.names) + len(self.values)

    @property
    def is_entity(self) -> bool:
        return len(self.names) >= FEWEST_ENTITIES

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.names, 1)}

    def codes(self, table: Table) -> Indices:
        cells = table.values[:, self.at]
        is_missing = ~np.isfinite(cells)
        cells = np.where(is_missing, 0.0, cells)
        if self.kind == "category":
            names = table.levels.get(table.columns[self.at], ())
            known = np.arange(1, self.size + 1)
            if names != self.names:
                known = np.array([*(self.code_of.get(name, UNSEEN) for name in names), UNSEEN])
            codes = known[cells.astype(np.int64)]
        elif self.kind == "flag":
            cells = cells.clip(*self.harmless)
            codes = (self.values[1:] / 2 + self.values[:-1] / 2).searchsorted(cells) + 1
            nearest = self.values[codes - 1]
            codes[np.abs(cells - nearest) > _ROUNDING * np.abs(nearest)] = UNSEEN
        elif self.kind == "hour":
            codes = np.floor(cells / BLOCK).astype(np.int64) % len(self.values) + 1
        else:
            codes = (np.floor(cells / DAY).astype(np.int64) + THURSDAY) % 7 + 1
        codes[is_missing] = MISSING
        return codes


def variables_of(table: Table, directions: Mapping[int, int]) -> list[Variable]:
    """The flags come first."""
    found, none, every = [], np.zeros(0), np.array([-np.inf, np.inf])
    for at in table.having("number", "constant"):
        is_constant = table.roles.get(table.columns[at]) == "constant"
        if is_constant and table.columns[at].lower() in _CALENDAR:
            continue
        if (flag := _flag(table, at, is_constant)) is not None:
            values, usual = flag
            bounds = {1: [usual, np.inf], -1: [-np.inf, usual]}.get(directions.get(at, 0), every)
            found.append(Variable(at, "flag", (), values, np.array(bounds, float)))
    for at in table.having("category"):
        found.append(Variable(at, "category", table.levels[table.columns[at]], none, every))
    for at in table.having("time"):
        # Until a cycle has come round twice, the hours or days still to come would be rare ones.
        times = table.values[:, at]
        span = np.ptp(np.nanquantile(times, _NEARLY_ALL, method="nearest"))
        if span >= 2 * DAY and np.nanmax(hours := times % DAY) > np.nanmin(hours):
            found.append(Variable(at, "hour", (), np.arange(0.0, DAY, BLOCK), every))
        if span >= 14 * DAY:
            found.append(Variable(at, "weekday", (), np.arange(7.0), every))
    return found


def _flag(table: Table, at: int, is_constant: bool) -> tuple[Floats, float] | None:
    """The values of a column of two, or of one usual and a few others; and the usual one.

    A trimmed fit would see that one alone, and take every other for far out.
    """
    cells = table.values[:, at]
    if is_constant:
        return np.nanmin(cells, keepdims=True), np.nanmin(cells)
    if len({cell for cell in cells[:64].tolist() if cell == cell}) > _MOST_FLAG_VALUES:
        return None
    cells = cells[~np.isnan(cells)]
    values, counts = np.unique(cells, return_counts=True)
    others = len(cells) - counts.max()
    is_few = len(values) <= _MOST_FLAG_VALUES and counts.max() >= LEAST_USUAL_SHARE * len(cells)
    is_common = others >= max(_LEAST_SET_SHARE * len(cells), _FEWEST_SET)
    is_flag = (is_few or len(values) == 2) and is_common and np.isnan(missing_code(cells))
    return (values, values[counts.argmax()]) if is_flag else None


def sample_by_levels(codes: Codes, size: int) -> Indices:
    """Some rows, of those in canonical order. An entity comes with all its rows, or it would seem
    never to return."""
    stride = min(len(codes) // _SAMPLE_ROWS, size // _SAMPLE_LEVELS)
    if stride < 2:
        return np.arange(min(len(codes), _SAMPLE_ROWS * (1 + (size > _SAMPLE_LEVELS))))
    return np.flatnonzero(codes % stride == 0)[: 2 * _SAMPLE_ROWS]


def entropy(counts: Indices) -> float:
    return float(entr(counts[counts > 0] / counts.sum()).sum())
