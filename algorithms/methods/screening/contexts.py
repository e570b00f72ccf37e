"""Choosing which variables each variable is judged given."""

from collections.abc import Sequence

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.methods.screening.surprise import Rarity, pair_counts, tally
from trimwatch.algorithms.methods.screening.variables import (
    FEWEST_ENTITIES,
    Codes,
    entropy,
    sample_by_levels,
)

_STRENGTHS = 4.0 ** np.arange(-3, 7)[:, None]
_MOST_CONTEXTS = 3
_LEAST_GAIN = 0.02
# The search is quadratic in this.
_MOST_CANDIDATES = 40
# In nats. Higher ignores more harmless rare levels, and more true ones.
_ALLOWANCE, _OWN_ALLOWANCE, _OWN_ALLOWANCE_IN_CONTEXT = 1.0, 3.0, 5.5
_OWN_WEIGHT, _DISCOUNT, _POWER, _FADE = 1.2, 0.75, 0.75, 2
_LATEST_SHARE = 0.2


def learn_rarity(codes: Codes, sizes: Sequence[int], clock: Floats) -> Rarity:
    """From rows in canonical order."""
    codes = np.asfortranarray(codes)
    counts = [
        np.bincount(column, minlength=size) for column, size in zip(codes.T, sizes, strict=True)
    ]
    gains, strengths = np.zeros((2, len(sizes), len(sizes)))
    for context in candidates(counts):
        sample = codes[sample_by_levels(codes[:, context], sizes[context])]
        for target in set(range(len(sizes))) - {context}:
            found = _gain(sample[:, context], sample[:, target], counts[target])
            gains[target, context], strengths[target, context] = found
    is_late = clock > np.quantile(np.nan_to_num(clock[:8192]), 1 - _LATEST_SHARE)
    tallies = [
        tally(target, -1, _newcomers(codes[:, target], counts[target], is_late), codes, sizes)
        for target in range(len(sizes))
    ]
    # To be a rare entity is nothing: most are.
    terms = [(_OWN_WEIGHT * (size <= FEWEST_ENTITIES), _OWN_ALLOWANCE, 0.0) for size in sizes]
    for target, own in enumerate(gains):
        for context in (-own).argsort(kind="stable")[:_MOST_CONTEXTS].tolist():
            if own[context] > _LEAST_GAIN * min(whole := entropy(counts[target]), 1) > 0:
                tallies.append(tally(target, context, strengths[target, context], codes, sizes))
                # A context counts as far as it explains the target. If that is little, a level
                # that is rare there is mostly just rare.
                explained = min(own[context] / whole, 1)
                terms.append((explained**_POWER, _ALLOWANCE, _DISCOUNT * (1 - explained) ** _FADE))
                terms[target] = terms[target][0], _OWN_ALLOWANCE_IN_CONTEXT, 0.0
    return Rarity(tuple(tallies), np.array(terms))


def candidates(counts: Sequence[Indices]) -> list[int]:
    """The variables that vary most."""
    entropies = np.array([entropy(own) for own in counts])
    return [
        at
        for at in (-entropies).argsort(kind="stable")[:_MOST_CANDIDATES].tolist()
        if entropies[at] > 0
    ]


def _gain(contexts: Codes, targets: Codes, overall: Indices) -> tuple[float, float]:
    """The best leave-one-out log-likelihood that a context adds to a row, and its strength."""
    owners, levels, counts = pair_counts(contexts, targets, len(overall))
    shares, totals = (overall[levels] - 0.5) / overall.sum(), np.bincount(owners, counts)
    # A pair seen once gains log(strength), whatever its share.
    again, sizes = counts > 1, np.bincount(totals.astype(np.int64))
    gains = np.log((counts[again] - 1) / shares[again] + _STRENGTHS) * counts[again]
    totals = np.flatnonzero(sizes[1:]) + 1
    losses = np.log(totals - 1 + _STRENGTHS) * totals * sizes[totals]
    net = gains.sum(axis=1) + (~again).sum() * np.log(_STRENGTHS[:, 0]) - losses.sum(axis=1)
    # Chance alone gains a few nats in all.
    return float(net.max() - 3) / len(targets), float(_STRENGTHS[net.argmax(), 0])


def _newcomers(codes: Codes, counts: Indices, is_late: Flags) -> float:
    """How many rows in a table of this size may well have a level never seen: one for each level,
    or at the rate of the latest rows, as for the name of a month or a campaign."""
    late = np.bincount(codes[is_late], minlength=len(counts))
    rate = late[late == counts].sum() / max(late.sum(), 1)
    return float(max(np.count_nonzero(counts), rate * len(codes)))
