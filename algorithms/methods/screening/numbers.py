"""Which columns are quantities, and how their cells are read."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices

_MISSING_CODES = (-9, -99, -999, -9999, -99999, -999999, -99.9, -999.9, -99.99, -999.99)
_RARE = 0.02


class Numbers(NamedTuple):
    at: Indices
    """Their places in the table."""
    signs: Floats
    """-1 for a column of negative amounts, which is read as positive. All below is as read."""
    missing_codes: Floats
    """NaN for none."""
    directions: Floats
    """1 if only high values matter, -1 if only low ones, and otherwise 0."""
    lows: Floats
    highs: Floats
    are_whole: Flags

    @classmethod
    def as_given(cls, p: int) -> "Numbers":
        bound, zeros = np.full(p, np.inf), np.zeros(p)
        return cls(np.arange(p), zeros + 1, zeros + np.nan, zeros, -bound, bound, zeros > 0)

    def read(self, values: Floats) -> Floats:
        cells = values.take(self.at, axis=1) * self.signs
        cells[cells == self.missing_codes] = np.nan
        return cells

    def possible(self, cells: Floats) -> Floats:
        """The nearest values that the columns could hold."""
        return np.where(self.are_whole, cells.round(), cells).clip(self.lows, self.highs)


def learn_numbers(table: Table, places: Sequence[int], directions: Mapping[int, int]) -> Numbers:
    found = np.array([_facts(table.values[:, at]) for at in places]).reshape(-1, 5).T.copy()
    signs, codes, lows, highs, are_whole = found
    wanted = signs * [directions.get(at, 0) for at in places]
    return Numbers(np.array(places, np.int64), signs, codes, wanted, lows, highs, are_whole > 0)


def _facts(column: Floats) -> tuple[float, ...]:
    cells = column[~np.isnan(column)]
    code = missing_code(cells)
    cells = cells[cells != code]
    is_negative = np.count_nonzero(cells > 0) < _RARE * np.count_nonzero(cells < 0)
    sign = -1.0 if is_negative and np.isnan(code) else 1.0
    low, high = sorted([sign * cells.min(), sign * cells.max()])
    return sign, code, low, high, float((cells == cells.round()).all())


def missing_code(cells: Floats) -> float:
    """A row of nines, such as -999, that is the only negative value or recurs far below all."""
    if (least := cells.min()) not in _MISSING_CODES:
        return np.nan
    others = cells[cells > least]
    if not len(others) or others.min() == others.max():
        return np.nan
    is_common = len(cells) - len(others) >= 3
    is_alone = others.min() >= 0 and (is_common or least < -100)
    return float(least if is_alone or (is_common and others.min() > least / 5 < -10) else np.nan)
