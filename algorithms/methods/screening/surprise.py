"""How rare each level is, alone and given another variable's.

Rarity is a tail share: the share of rows whose level is no commoner. Unlike a probability, that
means the same for two levels and for a hundred thousand.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.compiled import inlined, kernel
from trimwatch.algorithms.methods.screening.variables import MISSING, UNSEEN, Codes

_MANY_NEWCOMERS = 0.02
# Two small numbers are packed in one integer, to be sorted or compared at once.
_LOW_BITS = 0xFFFFFFFF


class Tally(NamedTuple):
    """How often each level of a target occurs with each level of a context."""

    target: int
    context: int
    """-1 for none, when all rows are in one level."""
    strength: float
    """Given a context, the rows' worth of trust in the target's own tail shares. Given none, the
    least number of rows in a tail, since that many might come with a level never seen."""
    totals: Codes
    """The rows in each level of the context."""
    starts: Codes
    """Where each of those has its `cells`, and then their end."""
    cells: Codes
    """(cells, 4): a rising level, its rows, the rows of rarer levels, and of those no commoner."""

    def without(self, variable: int, kept: Flags) -> "Tally":
        """Only the kept levels of a variable, renumbered. No other tail share changes."""
        if variable not in (self.target, self.context):
            return self
        owners = np.arange(len(self.totals)).repeat(np.diff(self.starts))
        stays = kept[owners if variable == self.context else self.cells[:, 0]]
        sizes, cells = np.bincount(owners[stays], minlength=len(self.totals)), self.cells[stays]
        if variable == self.context:
            return self._replace(totals=self.totals[kept], starts=_starts(sizes[kept]), cells=cells)
        cells[:, 0] = kept.cumsum()[cells[:, 0]] - 1
        return self._replace(starts=_starts(sizes), cells=cells)

    def rows_with(self, given: int, level: int) -> int:
        cells = self.cells[self.starts[given] : self.starts[given + 1]]
        return int(cells[cells[:, 0] == level, 1].sum())


def tally(target: int, context: int, strength: float, codes: Codes, sizes: Sequence[int]) -> Tally:
    owners, levels, counts = pair_counts(
        codes[:, context] if context >= 0 else np.zeros(len(codes), np.int32),
        codes[:, target],
        sizes[target],
    )
    count = sizes[context] if context >= 0 else 1
    starts, keys = _starts(np.bincount(owners, minlength=count)), owners << 32 | counts
    ordered = np.sort(keys)
    rows = np.append(0, (ordered & _LOW_BITS).cumsum())
    tails = rows[ordered.searchsorted([keys, keys + 1])] - rows[starts[owners]]
    cells = np.column_stack([levels, counts, *tails]).astype(np.int32, order="C")
    totals = np.bincount(owners, counts, count).astype(np.int32)
    return Tally(target, context, strength, totals, starts, cells)


def pair_counts(contexts: Codes, targets: Codes, size: int) -> tuple[Indices, Indices, Indices]:
    """The pairs of levels that occur, in rising order, and how often."""
    keys = contexts.astype(np.int64) * size + targets
    if keys.max() < 4 * len(keys):
        counts = np.bincount(keys)
        keys, counts = np.flatnonzero(counts), counts[counts > 0]
    else:
        keys, counts = np.unique(keys, return_counts=True)
    return keys // size, keys % size, counts


def _starts(sizes: Indices) -> Codes:
    return np.append(0, sizes.cumsum()).astype(np.int32)


@dataclass(frozen=True)
class Rarity:
    tallies: tuple[Tally, ...]
    """First each variable's own, in their order."""
    terms: Floats
    """(tallies, 3): a weight, an allowance and a discount. With s = -log(tail share), a surprise
    is weight * (s - allowance - discount * the level's own s), if that is positive."""

    def surprises(self, codes: Codes, own: Codes | None) -> tuple[Floats, Codes]:
        """Each cell's surprise, and the tally that gave it. `own` are the codes with which the
        rows were counted, if they were: a row is no evidence for itself."""
        found, sources = np.zeros(codes.shape), np.zeros(codes.shape, np.int32)
        counted = codes[:0] if own is None else own
        _surprises(codes, counted, self.terms, *self._packed, found, sources)
        return found, sources

    def usual(self, sources: Codes, codes: Codes) -> tuple[Codes, Codes]:
        """Each cell's commonest level by the tally that judged it, and its context's level."""
        contexts, bases = (self._packed[0][sources, part] for part in (1, 2))
        given = np.where(contexts < 0, 0, np.take_along_axis(codes, contexts, 1))
        return self._modes[bases + given], given

    def without(self, variable: int, kept: Flags) -> "Rarity":
        return replace(self, tallies=tuple(one.without(variable, kept) for one in self.tallies))

    @cached_property
    def _packed(self) -> tuple[Indices, Floats, Indices, Indices, Codes]:
        """All the tallies end to end, for one call of a kernel."""
        each = self.tallies
        bases = np.cumsum([0, *(len(one.starts) for one in each)])
        firsts = np.cumsum([0, *(len(one.cells) for one in each)])
        return (
            np.array([(t.target, t.context, base) for t, base in zip(each, bases, strict=False)]),
            np.array([one.strength for one in each]),
            np.concatenate([np.append(one.totals, 0) for one in each]),
            np.concatenate([t.starts + first for t, first in zip(each, firsts, strict=False)]),
            np.concatenate([one.cells for one in each]),
        )

    @cached_property
    def _modes(self) -> Codes:
        *_, starts, cells = self._packed
        keys = cells[:, 1].astype(np.int64) << 32 | (_LOW_BITS - cells[:, 0].astype(np.int64))
        return (~np.maximum.reduceat(np.append(keys, 0), starts) & _LOW_BITS).astype(np.int32)


@kernel
def _surprises(
    codes: Codes,
    own: Codes,
    terms: Floats,
    links: Indices,
    strengths: Floats,
    totals: Indices,
    starts: Indices,
    cells: Codes,
    found: Floats,
    sources: Codes,
) -> None:
    alone = np.empty(codes.shape)
    for source in range(len(links)):
        target, context, base = links[source, 0], links[source, 1], links[source, 2]
        weight, discount, mild = terms[source, 0], terms[source, 2], math.exp(-terms[source, 1])
        for row in range(len(codes)):
            level, given = codes[row, target], 0 if context < 0 else codes[row, context]
            if given == UNSEEN or (context >= 0 and alone[row, target] < 0):
                continue
            is_inside = len(own) > 0 and (context < 0 or own[row, context] == given)
            rows, trust = totals[base + given] - is_inside, strengths[source]
            # The search is spared if even a level that the context never had is no surprise.
            if context >= 0 and (
                not rows or trust * alone[row, target] >= 1.001 * mild * (rows + trust)
            ):
                continue
            is_own = is_inside and own[row, target] == level
            count, tail = _tail(
                cells, starts[base + given], starts[base + given + 1], level, is_own
            )
            if context >= 0:
                share = (tail + strengths[source] * alone[row, target]) / (rows + strengths[source])
            else:
                share = min(max(tail + 1, strengths[source]) / (rows + 1), 1.0)
                # A gap never seen says nothing, and nor does a newcomer where those are expected.
                is_odd = level != MISSING and weight > 0 and share < _MANY_NEWCOMERS
                alone[row, target] = share if count or is_odd else -1.0
                sources[row, target] = source
                if not count and level == MISSING:
                    continue
            if share < mild:
                surprise = math.log(mild / share)
                if context >= 0:
                    surprise += discount * math.log(alone[row, target])
                if weight * surprise > found[row, target]:
                    found[row, target], sources[row, target] = weight * surprise, source


@inlined
def _tail(cells: Codes, low: int, end: int, level: int, is_own: bool) -> tuple[int, int]:
    """The other rows with a level, and those whose level is no commoner."""
    # In a variable's own tally few levels are skipped, so the place is mostly known.
    size, guess = end - low, low + level - 1
    if guess >= low and guess < end and cells[guess, 0] == level:
        low, size = guess, 1
    while size > 1:
        low += size // 2 * (cells[low + size // 2, 0] <= level)
        size -= size // 2
    if not size or cells[low, 0] != level:
        return 0, 0
    count = cells[low, 1] - is_own
    return count, cells[low, 2] + count if is_own else cells[low, 3] + 0
