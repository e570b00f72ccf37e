"""The cells to blame: those that, put at their expected values, make the row ordinary.

Every candidate is tried on the model's own score, so no reason rests on an approximation of it.
"""

from dataclasses import dataclass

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

    @property
    def freed_levels(self) -> Flags:
        return self.freed[:, self.rows.values.shape[1] :][:, : self.rows.codes.shape[1]]

    def with_all(self, parts: Indices, levels: Codes) -> "_Trial":
        """A copy with several parts of each row freed. -1 is none."""
        trial, p = self.take(np.arange(len(parts))), self.rows.values.shape[1]
        trial.freed[np.nonzero(parts >= 0)[0], parts[parts >= 0]] = True
        rows, is_freed = trial.rows, trial.freed_levels
        rows.codes[is_freed] = levels[is_freed]
        rows.excesses[is_freed[:, : rows.excesses.shape[1]]] = 0
        rows.bursts[trial.freed[:, p + is_freed.shape[1] :]] = 0
        return trial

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
            others = (surprises * ~is_entity * ~self.freed_levels).max(axis=1, keepdims=True)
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
        chosen, now = tried[owners, places], np.where(trial.freed_levels, trial.rows.codes, usual)
        trials = trial.take(owners).with_all(chosen[:, None], now[owners])
        scores = scorer.scores(trials.mended(), trials.own)
        # Cells that go together, as a country and its currency do, help only once all are mended.
        # So failing a real fall, the most suspect one goes first.
        helps = before[owners] - scores > _REAL_FALL * np.abs(before[owners] - ordinary)
        order = np.lexsort((np.where(helps, scores, places), ~helps, owners))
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
    return _weighed(start, first, _needed(start, parts, levels, ordinary), levels, sources)


def _needed(start: _Trial, parts: Indices, levels: Codes, ordinary: float) -> Indices:
    """Without the parts that later ones made needless."""
    for place in range(MOST_REASONS - 1):
        if len(at := np.flatnonzero(parts[:, place + 1] >= 0)):
            fewer = np.where(np.arange(MOST_REASONS) == place, -1, parts[at])
            trial = start.take(at).with_all(fewer, levels[at])
            parts[at[start.scorer.scores(trial.mended(), trial.own) < ordinary], place] = -1
    return parts


def _weighed(start: _Trial, before: Floats, parts: Indices, levels: Codes, sources: Codes) -> Blame:
    """Order each row's parts by how far the score falls when that one is mended, first or last.

    A quantity that is mended without its total breaks their relation, and would seem blameless.
    """
    whole, p = start.with_all(parts, levels), start.rows.values.shape[1]
    mended, falls = whole.mended(), np.ones(parts.shape)
    owners, places = np.nonzero((parts >= 0) & ((parts >= 0).sum(axis=1, keepdims=True) > 1))
    if len(owners):

        def score_with(freed: Indices) -> Floats:
            trial = start.take(owners).with_all(freed, levels[owners])
            values = np.where(trial.freed[:, :p], mended.values[owners], trial.rows.values)
            return start.scorer.scores(trial.rows._replace(values=values), trial.own)

        others = np.where(np.arange(MOST_REASONS) == places[:, None], -1, parts[owners])
        as_first = before[owners] - score_with(parts[owners, places, None])
        as_last = score_with(others) - start.scorer.scores(mended, whole.own)[owners]
        falls[owners, places] = np.maximum(as_first, 0) + np.maximum(as_last, 0)
    # Parts that help only together keep the order in which they were found.
    falls = np.where(parts < 0, 0.0, np.maximum(falls, 0.01 / np.arange(1, MOST_REASONS + 1)))
    order = (-falls).argsort(axis=1, kind="stable")
    parts = np.take_along_axis(parts, order, 1)
    falls = np.take_along_axis(falls, order, 1)
    return Blame(parts, falls / falls.sum(axis=1, keepdims=True).clip(1e-9), mended, sources)
