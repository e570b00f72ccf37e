"""Bringing moments up to date from the few rows that changed cluster."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH

# Moving a row costs about as much as summing this many afresh.
_ROWS_PER_MOVE = 6
# A variance that is a smaller share of the terms that went into it has lost digits.
_LEAST_SHARE_LEFT = 1 / 16


def updated(
    tiles: Tiles, fitted: Moments, earlier: Labels, labels: Labels
) -> tuple[Moments, Indices]:
    """The moments of `labels` (models, rows), given those `fitted` to the `earlier` labels.

    Also returns the models for which that failed, whose moments must be taken afresh.
    """
    found = Moments(*[part.copy() for part in fitted])
    failed = np.empty(len(labels), bool)
    work = len(labels) * tiles.rows * fitted.scatters[0, 0].size // 32
    spread(_move_rows, len(labels), work, tiles.values, tiles.rows, earlier, labels, *found, failed)
    return found, failed.nonzero()[0]


@kernel
def _move_rows(
    tiles: Floats,
    rows: int,
    earlier: Labels,
    labels: Labels,
    counts: Floats,
    centers: Floats,
    scatters: Floats,
    failed: Flags,
    first: int,
    last: int,
) -> None:
    """Sums are taken about the old centres. A model fails if that would be slow or imprecise."""
    _, k, p, reach = scatters.shape
    gaps, net_counts = np.empty(p), np.empty(k)
    sums, unsigned, products = np.empty((k, p)), np.empty((k, p)), np.empty((k, p, reach))
    for model in range(first, last):
        moves = 0
        for row in range(rows):
            moves += earlier[model, row] != labels[model, row]
        failed[model] = moves * _ROWS_PER_MOVE > rows
        if failed[model]:
            continue
        net_counts.fill(0.0)
        sums.fill(0.0)
        unsigned.fill(0.0)
        products.fill(0.0)
        for row in range(rows):
            old, new = earlier[model, row], labels[model, row]
            for side in range(2 * (old != new)):
                cluster, sign = (new, 1.0) if side else (old, -1.0)
                if cluster < 0:
                    continue
                net_counts[cluster] += sign
                for i in range(p):
                    gaps[i] = tiles[row // WIDTH, i, row % WIDTH] - centers[model, cluster, i]
                    sums[cluster, i] += sign * gaps[i]
                    unsigned[cluster, i] += gaps[i] * gaps[i]
                for i in range(p):
                    weight = sign * gaps[i]
                    if reach == 1:
                        products[cluster, i, 0] += weight * gaps[i]
                    for j in range(np.uint64(i + 1 if reach > 1 else 0)):
                        products[cluster, i, j] += weight * gaps[j]
        for cluster in range(k):
            before = counts[model, cluster]
            counts[model, cluster] = count = before + net_counts[cluster]
            failed[model] |= count == 0 < before
            for i in range(p if count else 0):
                shift, own = sums[cluster, i] / count, min(i, reach - 1)
                centers[model, cluster, i] += shift
                terms = before * scatters[model, cluster, i, own] + unsigned[cluster, i]
                for j in range(own + 1):
                    total = before * scatters[model, cluster, i, j] + products[cluster, i, j]
                    total -= shift * sums[cluster, j if reach > 1 else i]
                    scatters[model, cluster, i, j] = total / count
                    if reach > 1:
                        scatters[model, cluster, j, i] = total / count
                failed[model] |= total < _LEAST_SHARE_LEFT * terms
