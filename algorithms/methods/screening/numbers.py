"""Which columns are quantities, and how their cells are read."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.methods.screening.columns import sample_size
from trimwatch.algorithms.methods.screening.sums import learn_sums

_MISSING_CODES = (-9, -99, -999, -9999, -99999, -999999, -99.9, -999.9, -99.99, -999.99)
_RARE, _BROKEN = 0.02, 4.0
_SAMPLE_ROWS = 1024
# Fewer refunds are outliers, and more may be one side of a column that is about zero.
_FEWEST_REFUNDS, _MOST_REFUNDS = 10, 0.2


class Numbers(NamedTuple):
    at: Indices
    """Their places in the table."""
    signs: Floats
    """-1 for a column of negative amounts, which is read as positive, and 0 for one of amounts and
    their refunds, which is read by size. All below is as read."""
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
        cells = values.take(self.at, axis=1)
        if (self.signs < 1).any() or not np.isnan(self.missing_codes).all():
            cells = self.oriented(cells)
            cells[cells == self.missing_codes] = np.nan
        return cells

    def oriented(self, cells: Floats) -> Floats:
        return np.where(self.signs == 0, np.abs(cells), cells * np.where(self.signs < 0, -1, 1))

    def possible(self, cells: Floats) -> Floats:
        """The nearest values that the columns could hold."""
        return np.where(self.are_whole, cells.round(), cells).clip(self.lows, self.highs)


def learn_numbers(table: Table, places: Sequence[int], directions: Mapping[int, int]) -> Numbers:
    at, values = np.array(places, np.int64), table.values
    lows, highs = np.fmin.reduce(values)[at], np.fmax.reduce(values)[at]
    codes = np.full(len(at), np.nan)
    for which in np.flatnonzero(np.isin(lows, _MISSING_CODES)):
        cells = values[:, at[which]]
        codes[which] = missing_code(cells[cells == cells])
        lows[which] = np.nanmin(cells[cells != codes[which]])
    sample = values[table.order[:_SAMPLE_ROWS]].take(at, axis=1)
    is_negative = (sample > 0).sum(axis=0) < _RARE * (sample < 0).sum(axis=0)
    signs = np.where(is_negative & np.isnan(codes), -1.0, 1.0)
    either = (lows < 0) & (highs > 0) & np.isnan(codes) & ~np.isin(at, [*directions])
    signs[_read_by_size(values[table.order[: sample_size(len(at))]].take(at, axis=1), either)] = 0.0
    sample = np.vstack([np.where(sample == codes, 0.0, sample), lows, highs])
    are_whole = np.count_nonzero(np.abs(sample - sample.round()) > 0, axis=0) == 0
    wanted = signs * [directions.get(place, 0) for place in places]
    sizes = [np.zeros(len(at)), np.fmax(-lows, highs)]
    lows, highs = np.where(signs == 0, sizes, np.sort([signs * lows, signs * highs], axis=0))
    return Numbers(at, signs, codes, wanted, lows, highs, are_whole)


def _read_by_size(sample: Floats, candidates: Flags) -> Flags:
    """The columns with refunds, but for an adjustment whose sign a total depends on."""
    found = candidates.copy()
    found[candidates] = [*map(_has_refunds, np.sort(sample.T[candidates]))]
    for relation in learn_sums(sample) if found.any() else ():
        both = sample, np.where(found, np.abs(sample), sample)
        signed, by_size = (np.mean(np.abs(relation.errors(cells)) > _BROKEN) for cells in both)
        found &= (relation.weights == 0) | (by_size <= signed + _RARE / 4)
    return found


def _has_refunds(ordered: Floats) -> bool:
    """Whether a sorted, skewed column's few cells of the other sign are as large as the rest.

    A column that merely reaches past zero has only small ones there.
    """
    negative, up_to_zero, present = ordered.searchsorted([0, 5e-324, np.inf])
    fewer, more = sorted([-ordered[:negative][::-1], ordered[up_to_zero:present]], key=len)
    if not max(_RARE * present, _FEWEST_REFUNDS) <= len(fewer) <= _MOST_REFUNDS * len(more):
        return False
    low, middle, high = more[[len(more) // 10, len(more) // 2, -1 - len(more) // 10]]
    is_skewed = (high - middle) / 2 > middle - low
    return bool(is_skewed and 0.25 < more.searchsorted(fewer[len(fewer) // 2]) / len(more) < 0.75)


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
