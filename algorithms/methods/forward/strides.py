"""A search of a large table: many rows at a step, and one only near the population's edge."""

from dataclasses import replace

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.forward.rule import (
    Verdict,
    curve_tails,
    first_step,
    good_size,
    judge,
    resuperimpose,
)
from trimwatch.algorithms.methods.forward.walk import Walk, walk

_EXACT_STEPS = 128
_LONGEST_SHARE = 0.02
# The curve wanders with the logarithm of its distance from the edge, so strides shrink towards it.
_SHARE_OF_WAY = 0.25
_MOST_PASSES = 4


def in_strides(values: Floats, start: Indices) -> tuple[Walk, Verdict]:
    """Cross the table, then go over the edge of the population again until that stays put."""
    rows, columns = values.shape
    first, longest = first_step(rows, columns), max(int(_LONGEST_SHARE * rows), 1)
    search = walk(values, start[None], _steps(len(start), rows, longest, 2 * rows))
    aim = 2 * rows
    for passes in range(_MOST_PASSES + 1):
        curve = search.by_size()
        signals = np.flatnonzero(curve_tails(curve, columns, first) < 1e-5).tolist()
        edge = (resuperimpose(curve, columns, signals[0])[0] if signals else None) or rows
        if 0 <= aim - edge <= 0.75 * _EXACT_STEPS or passes == _MOST_PASSES:
            break
        aim, reach = min(edge + _EXACT_STEPS // 4, rows), longest / _SHARE_OF_WAY + _EXACT_STEPS
        at = max(int(np.searchsorted(search.steps, aim - reach)) - 1, 0)
        steps = _steps(int(search.steps[at]), rows, longest, aim)
        search = _spliced(search, at, walk(values, search.subset(steps[0])[None], steps))
    verdict = good_size(curve, columns, signals[0]) if signals else judge(curve, columns, first)
    return search, replace(verdict, size=int(search.steps[search.steps <= verdict.size][-1]))


def _steps(size: int, rows: int, longest: int, aim: int) -> Indices:
    """From `size` to `rows`, with every one of the last few before `aim`."""
    steps = [size]
    while (size := steps[-1]) < rows:
        way = max(aim - _EXACT_STEPS - size, size - aim)
        steps.append(min(size + max(min(size // 8, longest, int(_SHARE_OF_WAY * way)), 1), rows))
    return np.array(steps)


def _spliced(head: Walk, at: int, tail: Walk) -> Walk:
    """One search up to its step number `at`, and then another that started there."""
    early, late = head.searches[0], tail.searches[0]
    before, after = early.moved_at <= tail.steps[0], late.moved_at > tail.steps[0]

    def joined(first: Floats, second: Floats) -> Floats:
        return np.concatenate([first[: at + 1], second[1:]])

    search = replace(
        early,
        min_distances=joined(early.min_distances, late.min_distances),
        moved_rows=np.append(early.moved_rows[before], late.moved_rows[after]),
        moved_at=np.append(early.moved_at[before], late.moved_at[after]),
    )
    return Walk(
        np.append(head.steps[:at], tail.steps),
        search.min_distances[None],
        [search],
        joined(head.log_determinants, tail.log_determinants),
        joined(head.variances, tail.variances),
    )
