"""Lifting the budget, so that the data decide how many cells are snipped."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats
from trimwatch.algorithms.methods.snipping.choice import ANYWHERE, NEARBY, Snips
from trimwatch.algorithms.methods.snipping.clusters import C, Limits, without_empty

_RELEASE_ROUNDS, _ROUNDS_PER_LOOK = 30, 3
_SETTLED_VARIANCE = 1e-3


def release(cells: Floats, clusters: C, snips: Snips | None, limits: Limits) -> tuple[C, Snips]:
    """Snip the cells beyond the cutoff, however many they are, and refit until that settles.

    A budget above the true contamination snips good cells, and so shrinks every variance.
    """
    is_trimmed, first_look = np.zeros(len(cells), bool), 0
    if snips is not None:
        is_trimmed, first_look = snips.labels == TRIMMED, 1
        clusters = clusters.loosened(float(snips.mask[~is_trimmed].mean()), limits)

    def flagged(held: Snips | None, reach: int) -> tuple[C, Snips]:
        found = clusters.flag(cells, held, reach)
        found.labels[is_trimmed] = TRIMMED
        return without_empty(clusters, found)

    for number in range(_RELEASE_ROUNDS):
        reach = ANYWHERE if number % _ROUNDS_PER_LOOK == first_look else NEARBY
        before, snips = flagged(snips, reach)
        clusters = before.refitted(cells, snips, limits)
        if np.abs(clusters.log_volumes - before.log_volumes).max() < _SETTLED_VARIANCE:
            break
    # With no head start, a row is judged here exactly as it would be if it were new.
    return flagged(None, ANYWHERE)
