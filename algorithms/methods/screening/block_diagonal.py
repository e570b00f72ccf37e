"""Gaussians on runs of neighbouring columns, so that the work stays linear in a table's width."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from trimwatch.algorithms.data.robust import column_medians
from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.quadratics import discriminate
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles

WIDEST_BLOCK = 40
LEAST_VARIANCE = 1e-3
"""In standard cells. No relation between columns counts as tighter than this."""

_RATIO = 1000
_BULK_ALPHA = 0.1
_BULK_STEPS = 8


def blocks_of(columns: int) -> list[slice]:
    count = -(-columns // WIDEST_BLOCK)
    return [slice(*run) for run in pairwise(columns * at // count for at in range(count + 1))]


def split(tiles: Tiles) -> list[Tiles]:
    return [Tiles(tiles.values[:, run].copy(), tiles.rows) for run in blocks_of(tiles.columns)]


def log_densities(blocks: Sequence[Tiles], fits: Sequence[Gaussians]) -> Floats:
    """(k, padded rows), where each of k clusters has a Gaussian on every block."""
    models = [fit._replace(weights=fit.weights ** (1 / len(fits))).quadratics for fit in fits]
    found = map(partial(discriminate, by_cluster=True), blocks, models)
    return np.asarray(sum(each.by_cluster[0] for each in found))


def fit_bulk(blocks: Sequence[Tiles]) -> list[Gaussians]:
    """One Gaussian on each block, all fitted to the same nine tenths of the rows."""
    rows, bulk = blocks[0].rows, list[Gaussians]()
    values = -sum((block.values**2).sum(axis=1) for block in blocks)
    # Many columns make the first, spherical, trimming nearly right.
    for step in range(max(_BULK_STEPS // len(blocks), 1)):
        values = log_densities(blocks, bulk) if step else np.reshape(values, (1, -1))
        labels = np.zeros(values.shape, np.int16)
        keep_best(values, labels, rows, max(kept_rows(rows, _BULK_ALPHA), 1))
        bulk = [gaussians_of(block, labels) for block in blocks]
    return bulk


def gaussians_of(block: Tiles, labels: Labels) -> Gaussians:
    """Of the clusters that have rows under the labels (1, padded rows)."""
    found = moments(block, labels, int(labels.max()) + 1)
    counts, centers, scatters = (part[found.counts > 0] for part in found)
    fitted = Gaussians.of(counts, centers, scatters).bounded(_RATIO)
    return fitted._replace(variances=_evened(np.maximum(fitted.variances, LEAST_VARIANCE), counts))


def _evened(variances: Floats, counts: Floats) -> Floats:
    """Average the eigenvalues that differ by chance alone, which is about sqrt(p / n) in their
    logarithms. A fit that believed such differences would find new rows odder than its own."""
    logs, chance = np.log(variances), variances.shape[1] / counts[:, None, None]
    likeness = np.exp(-((logs[:, :, None] - logs[:, None]) ** 2) / (8 * chance))
    return np.asarray((likeness * variances[:, None]).sum(axis=2) / likeness.sum(axis=2))


def related_order(values: Floats) -> Indices:
    """An order of the columns that brings related ones into one block, whatever order they had.

    Each follows the earlier one that most often is on the same side of its median, or on the other,
    and the chain is turned until the blocks' borders cut the least.
    """
    p = values.shape[1]
    if p <= WIDEST_BLOCK:
        return np.arange(p)
    # Sums of whole numbers are exact, so no thread count can change the order.
    centers = column_medians(values)
    signs = (values > centers).astype(float) - (values < centers)
    products = len(signs) * (signs.T @ signs) - np.outer(signs.sum(axis=0), signs.sum(axis=0))
    ties = products**2 / np.outer(products.diagonal(), products.diagonal()).clip(1)
    np.fill_diagonal(ties, 0)
    order, pulls, links = np.empty(p, np.int64), np.zeros(p), np.zeros(p)
    pulls[ties.sum(axis=1).argmax()] = 1e-9
    for place in range(p):
        order[place] = column = int(pulls.argmax())
        links[place] = pulls[column]
        pulls = np.where(pulls < 0, pulls, np.maximum(pulls, ties[column]))
        pulls[column] = -1
    borders = np.array([run.start for run in blocks_of(p)])
    cuts = (links[(borders + np.arange(WIDEST_BLOCK)[:, None]) % p] ** 2).sum(axis=1)
    return np.roll(order, -cuts.argmin())
