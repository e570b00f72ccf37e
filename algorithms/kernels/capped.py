"""Passes over a table in which no cell costs more than a cap, and a missing one costs a charge.

Centres are (k, columns), with NaN in a column that is to be skipped. Labels are floats here, one
for each padded row, so that vectors can compare them; a negative one leaves its row out.
"""

import numpy as np

from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store

UNCAPPED = 1e200
"""Above every squared error of standardised cells, and still finite when multiplied."""


def largest_cells(gains: Floats, count: int) -> tuple[Flags, float]:
    """Mark the `count` largest entries, and give the largest of the rest.

    Of tied entries the first are marked. NaN is never marked.
    """
    flat = np.fmax(gains.ravel(), -np.inf)
    count = min(count, int(np.count_nonzero(flat > -np.inf)) - 1)
    if count <= 0:
        return np.zeros(gains.shape, bool), UNCAPPED
    cutoff = np.partition(flat, len(flat) - count - 1)[len(flat) - count - 1]
    marked = flat > cutoff
    if short := count - np.count_nonzero(marked):
        marked[np.flatnonzero(flat == cutoff)[:short]] = True
    return marked.reshape(gains.shape), float(cutoff)


def nearest_centers(
    tiles: Tiles, centers: Floats, cap: float, charge: float = 0.0
) -> tuple[Labels, Floats]:
    costs, labels = np.empty((2, tiles.padded_rows))
    nearest(tiles.values, np.ascontiguousarray(centers), cap, charge, costs, labels)
    return labels[: tiles.rows].astype(np.int16), costs[: tiles.rows]


@kernel
def nearest(
    tiles: Floats, centers: Floats, cap: float, charge: float, costs: Floats, labels: Floats
) -> None:
    """Each row's cheapest centre, and its cost there."""
    for tile in range(len(tiles)):
        least, best = fill(np.inf), fill(0.0)
        for cluster in range(len(centers)):
            cost = fill(0.0)
            for column in range(tiles.shape[1]):
                center = centers[cluster, column]
                if center == center:
                    gap = load(tiles, (tile, column, 0)) - center
                    error = if_above(gap * gap, cap, cap, gap * gap)
                    cost += if_above(error, -1.0, error, charge)
            best = if_above(least, cost, cluster, best)
            least = if_above(least, cost, cost, least)
        store(costs, (tile * WIDTH,), least)
        store(labels, (tile * WIDTH,), best)


@kernel
def trim(costs: Floats, labels: Floats, rows: int, count: int, room: Floats) -> None:
    """Leave out the padding, and the `count` costliest rows. Of tied rows the first are kept."""
    for row in range(rows, len(labels)):
        labels[row] = TRIMMED
    if not count:
        return
    for row in range(rows):
        room[row] = costs[row]
    cutoff = ranked(room, rows, rows - count)
    for row in range(rows):
        is_above = costs[row] > cutoff
        labels[row] = TRIMMED if is_above else labels[row]
        count -= is_above
    for row in range(rows - 1, -1, -1):
        if not count:
            break
        if costs[row] == cutoff:
            labels[row] = TRIMMED
            count -= 1


@kernel
def cap_for(
    cells: Floats, labels: Floats, centers: Floats, snips: int, guess: float, room: Floats
) -> float:
    """The largest squared error that is left once the `snips` largest are gone."""
    size = above = 0
    # Only errors near the last cap can matter, which makes the selection many times shorter.
    for low, high in (0.7 * guess, 1.3 * guess), (-1.0, np.inf):
        size = above = 0
        for row in range(len(cells)):
            cluster = int(labels[row])
            for column in range(cells.shape[1] if cluster >= 0 else 0):
                gap = cells[row, column] - centers[cluster, column]
                room[np.uint64(size)] = error = gap * gap
                size += (error > low) & (error <= high)
                above += error > high
        if above <= snips < above + size:
            break
    return ranked(room, size, max(above + size - snips - 1, 0)) if size else 0.0


@kernel
def kept_sums(
    cells: Floats, labels: Floats, centers: Floats, cap: float, charge: float, sums: Floats
) -> float:
    """The cost of the labelled rows. `sums` (2, k, columns) gets the number of cells within the
    cap, and the sum of their values."""
    cost, reach = 0.0, cap * (1 + 1e-12)
    for cluster in range(len(centers)):
        for column in range(cells.shape[1]):
            sums[0, cluster, column] = sums[1, cluster, column] = 0.0
    for row in range(len(cells)):
        cluster = int(labels[row])
        for column in range(cells.shape[1] if cluster >= 0 else 0):
            value, center = cells[row, column], centers[cluster, column]
            error = (value - center) * (value - center)
            sums[0, cluster, column] += 1.0 if error <= reach else 0.0
            sums[1, cluster, column] += value if error <= reach else 0.0
            absent = charge if center == center else 0.0
            cost += (cap if error > cap else error) if error == error else absent
    return cost


@kernel
def ranked(values: Floats, size: int, rank: int) -> float:
    """The value at `rank` if values[:size] were sorted. It reorders them."""
    low, high = 0, size
    while high - low > 1:
        a, b, c = values[low], values[(low + high) // 2], values[high - 1]
        pivot = max(min(a, b), min(max(a, b), c))
        # Every step swaps, because a branch on random data costs more than the swap does.
        below, equal = low, 0
        for at in range(low, high):
            value = values[at]
            values[at], values[below] = values[below], value
            below += value < pivot
            equal += value == pivot
        if rank < below:
            high = below
        elif rank < below + equal or not equal:
            return float(pivot)
        else:
            low = below
            for at in range(below, high):
                value = values[at]
                values[at], values[low] = values[low], value
                low += value == pivot
    return float(values[rank])
