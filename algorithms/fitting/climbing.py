"""Climbing from many starts at once, and dropping those that cannot win."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np

from trimwatch.algorithms.fitting.ranking import distinct_best
from trimwatch.algorithms.fitting.steps import B, Steps, join, take
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.tiles import Tiles

# Climbs slow down roughly geometrically, so this many more gains like the last one are a
# generous bound on what a start can still reach.
FUTURE_GAINS = 25
# More solutions are returned than any caller varies, since many turn out alike.
_RANKED = 32
# Labels are compared on so many rows. More would tell finer variations apart, at every step.
_COMPARED_ROWS = 512
# A Jaccard index. A lower one keeps the starts more varied, and can drop a distinct optimum.
_ALIKE = 0.85
# Per row: a start this near the best counts as agreeing. Wider ends the search sooner.
_LEVEL = 2e-3
_NO_LABELS = np.empty((0, 0), np.int16)


class _Runs(NamedTuple):
    objectives: Floats
    iterations: Indices
    converged: Flags
    heads: Labels
    ended: Flags


@dataclass(frozen=True)
class Found(Generic[B]):
    """Distinct solutions, best first. Each objective is that of its state, before any refit."""

    states: B
    objectives: Floats
    iterations: Indices
    converged: Flags
    heads: Labels
    """(solutions, rows): the labels of the first rows."""
    support: float
    """The share of the starts that ended level with the winner."""

    def contenders(self, most: int) -> B:
        """The best solutions that are unlike each other.

        The top of a ranking is mostly one solution in small variations, and a sample can easily
        rank the true optimum below them.
        """
        return take(self.states, _unlike(self.heads)[:most])

    def varied(self, count: int) -> B:
        """Contenders, and then the next best."""
        chosen = _unlike(self.heads)[: count - count // 3].tolist()
        chosen += [at for at in range(len(self.objectives)) if at not in chosen]
        return take(self.states, np.array(chosen[:count]))


def climb_each(
    steps: Steps[B], tiles: Tiles, states: B, most_steps: int, tolerance: float = -np.inf
) -> B:
    """Step every state, dropping none, until none gains `tolerance` per row."""
    before = np.full(len(states[0]), -np.inf)
    for _ in range(most_steps):
        assignment = steps.assign(tiles, states)
        if (assignment.objectives - before).max() < tolerance * tiles.rows:
            break
        states, before = steps.refit(tiles, states, assignment), assignment.objectives
    return states


def climb_together(
    steps: Steps[B],
    tiles: Tiles,
    states: B,
    survivors: Sequence[int],
    tolerance: float,
    incumbent: float = -np.inf,
) -> Found[B]:
    """Climb from every state; after step i at most survivors[i] go on.

    A start stops when it gains no more than `tolerance` per row. It is dropped when it has met
    another, or cannot catch the best so far, which may be an `incumbent` from elsewhere.
    """
    batches, records, earlier = [], [], _NO_LABELS
    before, least_gain = np.full(len(states[0]), -np.inf), float(tolerance * tiles.rows)
    compared = slice(min(tiles.rows, _COMPARED_ROWS))
    for step, room in enumerate([*survivors, 0]):
        assignment = steps.assign(tiles, states)
        objectives, labels = np.ascontiguousarray(assignment.objectives), assignment.labels
        converged, ended = np.empty(len(objectives), bool), np.empty(len(objectives), bool)
        _mark_converged(objectives, before, least_gain, labels, earlier, tiles.rows, converged)
        running = distinct_best(objectives)
        incumbent, count = _judge(objectives, before, incumbent, room, running, converged, ended)
        if count < len(objectives):
            batches.append(states)
            steps_taken, heads = np.array([step] * len(objectives)), labels[:, compared].copy()
            records.append(_Runs(objectives, steps_taken, converged, heads, ended))
            if not count:
                break
            running = running[:count]
            states, assignment = take(states, running), take(assignment, running)
            earlier = earlier.take(running, 0) if len(earlier) else earlier
        before = assignment.objectives
        if len(earlier):
            states = steps.refit_again(tiles, states, assignment, earlier)
        else:
            states = steps.refit(tiles, states, assignment)
        if steps.labels_decide(assignment):
            earlier = assignment.labels

    runs = join(records)
    # Of the same solution reached twice, report the run that converged on it.
    finished = runs.ended.nonzero()[0]
    finished = finished[(~runs.converged[finished]).argsort(kind="stable")]
    objectives = runs.objectives[finished]
    support = np.count_nonzero(objectives >= incumbent - _LEVEL * tiles.rows) / len(objectives)
    best = finished[distinct_best(objectives)[:_RANKED]]
    objectives, iterations, converged, heads, _ = take(runs, best)
    # A start that was dropped can win only by rounding, as in an exact fit: it had no more to gain.
    converged[0] |= iterations[0] < len(survivors)
    return Found(
        take(join(batches), best), objectives, iterations, converged, heads, float(support)
    )


@kernel
def _mark_converged(
    objectives: Floats,
    before: Floats,
    least_gain: float,
    labels: Labels,
    earlier: Labels,
    rows: int,
    converged: Flags,
) -> None:
    """Labels that have not changed show it a step sooner than the objective does."""
    for start in range(len(objectives)):
        row = 0
        while len(earlier) and row < rows and labels[start, row] == earlier[start, row]:
            row += 1
        converged[start] = row == rows or objectives[start] - before[start] <= least_gain


@kernel
def _judge(
    objectives: Floats,
    before: Floats,
    incumbent: float,
    room: int,
    running: Indices,
    converged: Flags,
    ended: Flags,
) -> tuple[float, int]:
    """Move the starts that go on to the front of `running`. Returns the best and their number."""
    for start in range(len(objectives)):
        incumbent, ended[start] = max(incumbent, objectives[start]), True
    count = 0
    for start in running:
        bound = objectives[start] + FUTURE_GAINS * (objectives[start] - before[start])
        if count < room and not converged[start] and bound >= incumbent:
            running[count], ended[start] = start, False
            count += 1
    return incumbent, count


@kernel
def _unlike(labels: Labels) -> Indices:
    """The labellings that are unlike every one before them.

    Likeness is the Jaccard index of the sampled pairs of rows that share a label.
    """
    count, rows = labels.shape
    together, unlike, found = np.empty((count, rows // 2), np.uint8), np.empty(count, np.int64), 0
    for one in range(count):
        for pair in range(rows // 2):
            together[one, pair] = labels[one, pair] == labels[one, rows - 1 - pair]
        for other in range(one):
            both, either = 0, 0
            for pair in range(rows // 2):
                both += together[one, pair] & together[other, pair]
                either += together[one, pair] | together[other, pair]
            if both >= _ALIKE * either:
                break
        else:
            unlike[found] = one
            found += 1
    return unlike[:found]
