"""The cells to blame: those that, put at their expected values, make the row ordinary.

Every candidate is tried on the model's own score, so no reason rests on an approximation of it.
"""

from dataclasses import dataclass, replace

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.methods.screening.encoded import Encoded
from trimwatch.algorithms.methods.screening.scorer import Scorer
from trimwatch.algorithms.methods.screening.variables import Codes

MOST_REASONS = 8
# At each step. More finds a better cell in a very wide table, at the cost of a scoring each.
_MOST_TRIED = 10
_PREFERENCE = 5
# Of the way down to an ordinary score.
_REAL_FALL = 0.15


@dataclass(frozen=True)
class Blame:
    """A part of a row is one of its numbers, then of its variables, then of its bursts."""

    parts: Indices
    """(rows, MOST_REASONS), the weightiest first, and -1 for none."""
    shares: Floats
    mended: Encoded
    """The rows with those parts at their expected values."""
    sources: Codes
    """(rows, variables, 2): the tally by which a level was blamed, and its context's level."""


@dataclass(frozen=True)
class _Trial:
    """Rows on their way to being ordinary. Their freed numbers are filled in only to be scored."""

    scorer: Scorer
    rows: Encoded
    own: Encoded | None
    freed: Flags
    """(rows, parts)"""

    def take(self, rows: Indices) -> "_Trial":
        return _Trial(
            self.scorer, self.rows.take(rows), self.own and self.own.take(rows), self.freed[rows]
        )

    def free(self, parts: Indices, usual: Codes) -> None:
        """One part of each row. A variable takes its level in `usual`."""
        rows, (p, variables) = self.rows, (self.rows.values.shape[1], self.rows.codes.shape[1])
        self.freed[np.arange(len(parts)), parts] = True
        is_freed = self.freed[:, p:]
        at = np.flatnonzero((parts >= p) & (parts < p + variables))
        rows.codes[at, parts[at] - p] = usual[at, parts[at] - p]
        rows.excesses[is_freed[:, : rows.excesses.shape[1]]] = 0
        rows.bursts[is_freed[:, variables:]] = 0

    @property
    def _freed_levels(self) -> Flags:
        return self.freed[:, self.rows.values.shape[1] :][:, : self.rows.codes.shape[1]]

    def mended(self) -> Encoded:
        freed, quantities = self.freed[:, : self.rows.values.shape[1]], self.scorer.quantities
        if quantities is None or not freed.any():
            return self.rows
        return self.rows._replace(values=quantities.filled(self.rows, self.own, freed))

    def suspects(self) -> tuple[Floats, Codes, Codes]:
        """How worth trying each part is; and each variable's usual level, and what says so."""
        rows, scorer = self.rows, self.scorer
        numbers, surprises = rows.values, np.zeros(rows.codes.shape)
        usual, sources = rows.codes, np.zeros((*rows.codes.shape, 2), np.int32)
        if scorer.quantities is not None:
            numbers = scorer.quantities.suspicions(rows, self.own) / 2 + 1e-9
        if scorer.levels is not None:
            rarity = scorer.levels.rarity
            surprises, tallies = rarity.surprises(rows.codes, self.own and self.own.codes)
            surprises[:, : rows.excesses.shape[1]] += rows.excesses
            usual, contexts = rarity.usual(tallies, rows.codes)
            surprises[usual == rows.codes] = 0
            # It is the country that is wrong for the customer, and not the other way round.
            is_entity = np.array([variable.is_entity for variable in scorer.levels.variables])
            others = (surprises * ~is_entity * ~self._freed_levels).max(axis=1, keepdims=True)
            surprises[is_entity & (_PREFERENCE * others > surprises)] = 0
            sources = np.stack([tallies, contexts], axis=2)
        # A surprise leaves out its first few nats, which half a squared deviation includes.
        found = np.nan_to_num(np.hstack([numbers, 10 * surprises, 10 * rows.bursts]))
        return np.where(self.freed, 0.0, found), usual, sources


def blame(scorer: Scorer, rows: Encoded, own: Encoded | None, ordinary: float) -> Blame:
    """Free the part that lowers the score most, until the score is below `ordinary`."""
    count, p = rows.values.shape
    width = p + rows.codes.shape[1] + rows.bursts.shape[1]
    start = _Trial(scorer, rows, own, np.zeros((count, width), bool))
    parts, after = np.full((count, MOST_REASONS), -1), np.full((count, MOST_REASONS), np.inf)
    levels, sources = rows.codes.copy(), np.zeros((*rows.codes.shape, 2), np.int32)
    trial, active, first = start, np.arange(count), scorer.scores(rows, own)
    before = first
    for step in range(MOST_REASONS):
        suspicions, usual, found = trial.suspects()
        tried = (-suspicions).argsort(axis=1, kind="stable")[:, :_MOST_TRIED]
        owners, places = np.nonzero(np.take_along_axis(suspicions, tried, 1) > 0)
        if not len(owners):
            break
        trials, chosen = trial.take(owners), tried[owners, places]
        trials.free(chosen, usual[owners])
        scores = scorer.scores(trials.mended(), trials.own)
        # Levels that go together, as a country and its currency do, help only once all are mended.
        # So failing a real fall, the most surprising level goes first.
        helps = before[owners] - scores > _REAL_FALL * np.abs(before[owners] - ordinary)
        is_odd = (chosen >= p) & (places == 0)
        order = np.lexsort((scores, ~(helps | is_odd), ~helps, owners))
        best = order[np.diff(owners[order], prepend=-1) > 0]
        owners, active, chosen = owners[best], active[owners[best]], chosen[best]
        parts[active, step], after[active, step] = chosen, scores[best]
        at = np.flatnonzero((chosen >= p) & (chosen < p + levels.shape[1]))
        cell, its = (active[at], chosen[at] - p), (owners[at], chosen[at] - p)
        if not step:
            as_given = np.where(suspicions[:, p : p + levels.shape[1]] > 0, usual, -1), found
        # Where the row as it came points to the same level, its own context tells why.
        is_same = (as_given[0][cell] == usual[its])[:, None]
        levels[cell], sources[cell] = usual[its], np.where(is_same, as_given[1][cell], found[its])
        goes_on = scores[best] >= ordinary
        if not goes_on.any():
            break
        trial, active, before = trials.take(best[goes_on]), active[goes_on], scores[best][goes_on]
    # A row that never became ordinary keeps only the steps that helped.
    parts[np.arange(MOST_REASONS) > after.argmin(axis=1, keepdims=True)] = -1
    return _weighed(start, first, parts, levels, sources)


def _weighed(start: _Trial, before: Floats, parts: Indices, levels: Codes, sources: Codes) -> Blame:
    """Order each row's parts by how far the score falls when that one alone is mended."""
    whole, p = start.take(np.arange(len(parts))), start.rows.values.shape[1]
    for column in parts.T[(parts >= 0).any(axis=0)]:
        at = np.flatnonzero(column >= 0)
        some = whole.take(at)
        some.free(column[at], levels[at])
        whole.freed[at], whole.rows.codes[at] = some.freed, some.rows.codes
    mended, falls = whole.mended(), np.ones(parts.shape)
    owners, places = np.nonzero((parts >= 0) & (parts[:, 1:2] >= 0))
    if len(owners):
        alone = start.take(owners)
        alone.free(parts[owners, places], levels[owners])
        values = np.where(alone.freed[:, :p], mended.values[owners], alone.rows.values)
        alone = replace(alone, rows=alone.rows._replace(values=values))
        falls[owners, places] = before[owners] - start.scorer.scores(alone.rows, alone.own)
    # Parts that help only together keep the order in which they were found.
    falls = np.where(parts < 0, 0.0, np.maximum(falls, 0.01 / np.arange(1, MOST_REASONS + 1)))
    order = (-falls).argsort(axis=1, kind="stable")
    parts = np.take_along_axis(parts, order, 1)
    falls = np.take_along_axis(falls, order, 1)
    return Blame(parts, falls / falls.sum(axis=1, keepdims=True).clip(1e-9), mended, sources)
