"""Trimmed k-means on many resamples of one table.

The shared search spends some milliseconds in Python, which on a small table is nearly all of a
fit. Stability needs a hundred fits and only their labels, so here whole climbs run in one kernel.
That makes stability 8 times as quick on 600 rows, and 3 times on 10,000. The kernel for blocks,
which also climbs to the end, gains at most a third of that.
"""

import numpy as np

from trimwatch.algorithms.fitting.climbing import FUTURE_GAINS
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import inlined, kernel
from trimwatch.algorithms.kernels.quadratics import discriminate, spheres
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store, total

MOST_CLUSTERS = 8
"""Beyond this, plain restarts miss optima that the shared search finds."""

_FIRST_ROWS, _SAMPLE_ROWS = 256, 1024
# The rows that a stage sees, its steps, and the starts that it lets through.
_STAGES = ((_FIRST_ROWS, 3, 5), (_SAMPLE_ROWS, 10, 3))
_POOL = 64
_STARTS_PER_CLUSTER = 8
# As shares of one row's mean loss. Resampling itself moves the whole loss by about k such rows.
_LEAST_GAIN, _SAME_CENTER = 0.02, 0.005


class ResampledMeans:
    """Each resample climbs from its own draw out of a pool of random starts."""

    def __init__(
        self,
        steps: Concentration,
        tiles: Tiles,
        judged: int,
        n_starts: int | None,
        max_iterations: int,
        random: np.random.Generator,
    ) -> None:
        self._alpha, self._max_iterations, self._random = steps.alpha, max_iterations, random
        self._starts = n_starts or _STARTS_PER_CLUSTER * steps.k
        self._values, self._judged = tiles.as_rows(), tiles.window(judged)
        few = tiles.window(_SAMPLE_ROWS)
        batches = -(-2 * self._starts // _POOL)
        self._pool = np.concatenate(
            [steps.draw(few, _POOL, random).centers for _ in range(batches)]
        )

    def __call__(self, rows: Indices) -> Labels:
        sample = tile(self._values, rows)
        centers = self._pool[self._random.permutation(len(self._pool))[: self._starts]]
        for seen, steps, survivors in _STAGES:
            if seen == _FIRST_ROWS or 3 * seen < 2 * sample.rows:
                window = sample.window(seen)
                losses, _ = self._climb(window, centers, steps)
                centers = centers[_contenders(centers, losses, window.rows, survivors)]
        losses, cutoffs = self._climb(sample, centers, self._max_iterations)
        best = losses.argmin()
        values, labels, _ = discriminate(self._judged, spheres(centers[best, None]))
        labels[-2 * values > cutoffs[best] * (1 + 1e-12)] = TRIMMED
        return labels[0, : self._judged.rows]

    def _climb(self, tiles: Tiles, centers: Floats, steps: int) -> Floats:
        found, kept = np.empty((2, len(centers))), max(kept_rows(tiles.rows, self._alpha), 1)
        _climb(tiles.values, tiles.rows, kept, steps, centers, found)
        return found


@kernel
def _contenders(centers: Floats, losses: Floats, rows: int, survivors: int) -> Indices:
    """The best starts that are unlike each other, of those that `rows` cannot rule out."""
    chosen, count, reach = np.empty(survivors, np.int64), 0, np.inf
    while count < survivors:
        best = 0
        for start in range(len(losses)):
            if losses[start] < losses[best]:
                best = start
        loss = losses[best]
        if loss >= reach:
            break
        chosen[count], count = best, count + 1
        reach = min(reach, loss * (1 + 12 / np.sqrt(rows)))
        for start in range(len(losses)):
            if _farthest(centers[start], centers[best]) <= _SAME_CENTER * loss / rows:
                losses[start] = np.inf
    return chosen[:count]


@inlined
def _farthest(centers: Floats, others: Floats) -> float:
    """The greatest squared distance from one of the centres to the nearest of the others."""
    farthest = 0.0
    for cluster in range(len(centers)):
        nearest = np.inf
        for other in range(len(others)):
            squares = 0.0
            for column in range(centers.shape[1]):
                squares += (centers[cluster, column] - others[other, column]) ** 2
            nearest = min(nearest, squares)
        farthest = max(farthest, nearest)
    return farthest


@kernel
def _climb(tiles: Floats, rows: int, kept: int, steps: int, centers: Floats, found: Floats) -> None:
    """Move each start's centres (starts, k, p) in place; `found` gets its loss and its cut-off.

    A start stops when a step gains next to nothing, or it can no longer catch an earlier one.
    """
    nearest, members = np.empty((2, len(tiles) * WIDTH)), np.empty((1, len(tiles) * WIDTH))
    incumbent, cutoff = np.inf, 1.0
    for start in range(len(centers)):
        before = np.inf
        for step in range(steps + 1):
            _assign(tiles, centers[start], nearest)
            nearest[0, rows:] = np.inf
            cutoff = _cutoff(nearest, kept, cutoff) if kept < rows else 1e300
            sums, counts = fill(0.0), fill(0.0)
            for row in range(0, nearest.shape[1], WIDTH):
                squares = load(nearest, (0, row))
                sums += if_above(squares, cutoff, 0.0, squares)
                counts += if_above(squares, cutoff, 0.0, 1.0)
                store(nearest, (1, row), if_above(squares, cutoff, -1.0, load(nearest, (1, row))))
            loss = max(total(sums) - (total(counts) - kept) * cutoff, 0.0)
            found[0, start], found[1, start], gain = loss, cutoff, before - loss
            if (
                step == steps
                or gain <= _LEAST_GAIN * loss / kept
                or loss - FUTURE_GAINS * gain > incumbent
            ):
                break
            _move(tiles, nearest, members, centers[start])
            before = loss
        incumbent = min(incumbent, found[0, start])


@inlined
def _assign(tiles: Floats, centers: Floats, nearest: Floats) -> None:
    """Row 0 of `nearest` gets the least squared distance, and row 1 its cluster.

    `capped.nearest` with no cap gives the same, and makes stability 10 to 30% slower.
    """
    for at in range(len(tiles)):
        least, label = fill(np.inf), fill(0.0)
        for cluster in range(len(centers)):
            squares = fill(0.0)
            for column in range(tiles.shape[1]):
                gap = load(tiles, (at, column, 0)) - centers[cluster, column]
                squares += gap * gap
            label = if_above(least, squares, cluster, label)
            least = if_above(least, squares, squares, least)
        store(nearest, (0, at * WIDTH), least)
        store(nearest, (1, at * WIDTH), label)


@inlined
def _cutoff(nearest: Floats, kept: int, guess: float) -> float:
    """A bound that keeps `kept` rows, or more if they tie. Counting is quicker than sorting."""
    low, high = 0.0, np.inf
    while low < high * (1 - 1e-13) and high > LEAST_VARIANCE:
        counts = fill(0.0)
        for row in range(0, nearest.shape[1], WIDTH):
            counts += if_above(load(nearest, (0, row)), guess, 0.0, 1.0)
        if total(counts) == kept:
            return guess
        low, high = (guess, high) if total(counts) < kept else (low, guess)
        guess = min(2 * guess, (low + high) / 2)
    return high


@inlined
def _move(tiles: Floats, nearest: Floats, members: Floats, centers: Floats) -> None:
    for cluster in range(len(centers)):
        counts = fill(0.0)
        for row in range(0, nearest.shape[1], WIDTH):
            gap = load(nearest, (1, row)) - cluster
            is_member = if_above(gap * gap, 0.5, 0.0, 1.0)
            store(members, (0, row), is_member)
            counts += is_member
        size = total(counts)
        for column in range(tiles.shape[1] if size else 0):
            sums = fill(0.0)
            for at in range(len(tiles)):
                sums += load(members, (0, at * WIDTH)) * load(tiles, (at, column, 0))
            centers[cluster, column] = total(sums) / size
