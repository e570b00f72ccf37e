"""One search, and the rows that it finds to belong to one normal population."""

import math
from dataclasses import dataclass, replace

import numpy as np

from trimwatch.algorithms.core.arrays import Floats, Indices
from trimwatch.algorithms.forward.rule import (
    Verdict,
    curve_tails,
    first_step,
    good_size,
    judge,
    resuperimpose,
)
from trimwatch.algorithms.forward.starts import robust_start
from trimwatch.algorithms.forward.walk import Walk, walk

MOST_EXACT_ROWS = 10_000
_EXACT_STEPS = 400
_STRIDES_PER_ZOOM = 100


@dataclass(frozen=True)
class Population:
    walk: Walk
    verdict: Verdict

    @property
    def rows(self) -> Indices:
        return self.walk.subset(self.verdict.size)


def one_population(
    values: Floats, start: Indices | None = None, published: bool = False
) -> Population:
    rows, columns = values.shape
    start = robust_start(values) if start is None else start
    if rows > MOST_EXACT_ROWS:
        return _in_strides(values, start)
    search = walk(values, start[None])
    return Population(
        search, judge(search.by_size(), columns, first_step(rows, columns), published)
    )


def _in_strides(values: Floats, start: Indices) -> Population:
    """Grow by 1% a step, then go over the edge of the population again, at last row by row."""
    rows, columns = values.shape
    first = first_step(rows, columns)
    search = walk(values, start[None], _strides(len(start), rows))
    signals = np.flatnonzero(curve_tails(search.by_size(), columns, first) < 1e-5)
    # Outliers too few to signal between strides number under half the root of the rows.
    exact_steps = max(2 * math.isqrt(rows), _EXACT_STEPS)
    reach, stride = rows // 50, rows
    while stride > 1:
        edge = rows
        if len(signals):
            edge = resuperimpose(search.by_size(), columns, signals[0])[0] or rows
        stride = 1 if reach <= exact_steps else reach // _STRIDES_PER_ZOOM
        at = max(int(np.searchsorted(search.steps, edge - reach, "right")) - 1, 0)
        steps = np.append(np.arange(search.steps[at], edge, stride), _strides(edge, rows))
        search = _spliced(search, at, walk(values, search.subset(steps[0])[None], steps))
        reach = max(2 * stride, exact_steps)
        if len(signals):
            # A stride can land among the outliers, and the finer steps then signal sooner.
            finer = np.flatnonzero(curve_tails(search.by_size(), columns, first) < 1e-5)
            signals = np.union1d(signals, finer)
    if len(signals):
        return Population(
            search, _at_a_step(good_size(search.by_size(), columns, int(signals[0])), search)
        )
    return Population(search, _at_a_step(judge(search.by_size(), columns, int(steps[0])), search))


def _at_a_step(verdict: Verdict, search: Walk) -> Verdict:
    """Round the good size down to a step that was taken."""
    return replace(verdict, size=int(search.steps[search.steps <= verdict.size][-1]))


def _strides(size: int, rows: int) -> Indices:
    """Every step costs a pass over the table, so the first tenth, where no rule looks, is brisk."""
    steps = [size]
    while (size := steps[-1]) < rows:
        steps.append(min(size + max(size // 100, min(size // 10, rows // 1000), 1), rows))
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
