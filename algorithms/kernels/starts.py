"""Where a search begins. A start is a labelling of some of the rows; the others get TRIMMED."""

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles

_SEEDING_ROWS = 256


def seeding_rows(tiles: Tiles, k: int) -> Tiles:
    """Enough to spread centres over. More would cost time, and place them no better."""
    return tiles.window(max(_SEEDING_ROWS, 16 * k))


def distinct_rows(rows: int, shape: tuple[int, ...], random: Generator) -> Indices:
    """Random row numbers, all different along the last axis."""
    size = shape[-1]
    return np.sort(random.integers(0, rows - size + 1, shape)) + np.arange(size)


def random_subsets(tiles: Tiles, count: int, k: int, size: int, random: Generator) -> Labels:
    """`size` random rows for each cluster. These find overlapping and elongated clusters."""
    size = min(size, tiles.rows // k)
    rows = random.permuted(distinct_rows(tiles.rows, (count, k * size), random), axis=1)
    labels = np.full((count, tiles.padded_rows), TRIMMED, np.int16)
    labels[np.arange(count)[:, None], rows] = np.arange(k).repeat(size)
    return labels


def spread_centers(tiles: Tiles, count: int, k: int, alpha: float, random: Generator) -> Floats:
    """(count, k, p) by k-means++, never drawing from the farthest share `alpha` of the rows."""
    rows = np.empty((count, k), np.int64)
    rows[:, 0] = random.integers(tiles.rows, size=count)
    nearest = np.full((count, tiles.rows), np.inf)
    last = max(kept_rows(tiles.rows, alpha) - 1, 0)
    for cluster in range(1, k):
        np.minimum(nearest, squared_distances(tiles, tiles.take(rows[:, cluster - 1])), out=nearest)
        cutoffs = np.partition(nearest, last)[:, last].copy()
        rows[:, cluster] = _draw_by_weight(nearest, cutoffs, random.random(count))
    return tiles.take(rows)


@kernel
def _draw_by_weight(weights: Floats, cutoffs: Floats, draws: Floats) -> Indices:
    """For each start a row, of those whose weight is within the cut-off."""
    drawn, running = np.zeros(len(draws), np.int64), np.empty(weights.shape[1])
    for start in range(len(draws)):
        total = 0.0
        for row in range(len(running)):
            total += weights[start, row] if weights[start, row] <= cutoffs[start] else 0.0
            running[row] = total
        below = 0
        for row in range(len(running) - 1):
            below += running[row] < draws[start] * total
        drawn[start] = below
    return drawn
