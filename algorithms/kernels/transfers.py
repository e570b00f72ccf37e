"""Moving single lines between groups, as Hartigan and Wong (1979) do.

Assigning to the nearest centre forgets that a line pulls its own centre towards itself. Counting
that in gets past many of the shallow optima in which plain k-means stops.
"""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.vectors import WIDTH, if_above, load, store

_MOST_SWEEPS = 20


@kernel
def transfer(tiles: Floats, labels: Floats, crossing: Floats, centers: Floats) -> bool:
    """Move lines, and their blocks' means, while that lowers the sum of squares.

    `crossing` labels the columns of `tiles`. Returns whether any line moved.
    """
    k, groups = centers.shape
    counts, means = np.zeros((groups, len(labels))), np.zeros((groups, len(labels)))
    for column in range(tiles.shape[1]):
        for tile in range(len(tiles) if crossing[column] >= 0 else 0):
            at, values = (int(crossing[column]), tile * WIDTH), load(tiles, (tile, column, 0))
            store(counts, at, load(counts, at) + if_above(values * values, -1.0, 1.0, 0.0))
            store(means, at, load(means, at) + if_above(values * values, -1.0, values, 0.0))
    sizes = np.zeros((k, groups))
    for group in range(groups):
        for line in range(len(labels)):
            means[group, line] /= max(counts[group, line], 1.0)
            if labels[line] >= 0:
                sizes[int(labels[line]), group] += counts[group, line]
    for sweep in range(_MOST_SWEEPS):
        has_moved = False
        for line in range(len(labels)):
            own, best, least = int(labels[line]), -1, np.inf
            for cluster in range(k if own >= 0 else 0):
                cost = 0.0
                for group in range(groups):
                    count, size = counts[group, line], sizes[cluster, group]
                    after = size - count if cluster == own else size + count
                    gap = means[group, line] - centers[cluster, group]
                    cost += count * size / after * gap * gap if after else 0.0
                cost = cost * (1 - 1e-9) - 1e-20 if cluster == own else cost
                if cost < least:
                    best, least = cluster, cost
            if best == own or best < 0:
                continue
            has_moved, labels[line] = True, best
            for group in range(groups):
                for cluster, count in (own, -counts[group, line]), (best, counts[group, line]):
                    sizes[cluster, group] += count
                    if sizes[cluster, group]:
                        gap = means[group, line] - centers[cluster, group]
                        centers[cluster, group] += gap * count / sizes[cluster, group]
        if not has_moved:
            return sweep > 0
    return True
