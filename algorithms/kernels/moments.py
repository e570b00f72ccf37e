"""Each cluster's weight, mean and scatter, from labels or memberships."""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, load, store, total

# Sums run over fixed blocks of rows, so that they are the same on any number of threads.
_BLOCK = 1 << 15
_SPAN = 1024
_NEGLIGIBLE = 1e-14
NO_MEMBERSHIPS = np.empty((0, 0, 0))


class Moments(NamedTuple):
    """A batch of models, each of k clusters."""

    counts: Floats
    """(models, k)"""
    centers: Floats
    """(models, k, p)"""
    scatters: Floats
    """(models, k, p, p), divided by the count. Or (models, k, p, 1): the variances alone."""

    def fill_empty(self, other: "Moments") -> None:
        """A cluster that has lost its rows takes its centre and scatter from the other."""
        empty = self.counts == 0
        self.centers[empty], self.scatters[empty] = other.centers[empty], other.scatters[empty]


def moments(
    tiles: Tiles,
    labels: Labels,
    k: int,
    memberships: Floats = NO_MEMBERSHIPS,
    *,
    diagonal: bool = False,
    previous: Moments | None = None,
) -> Moments:
    """The moments of the rows whose label (models, rows) is not negative.

    With `memberships` (models, k, rows), such a row counts in every cluster by that weight.
    An empty cluster keeps its `previous` centre and scatter, or else has zeros.
    """
    blocks, p = -(-tiles.rows // _BLOCK), tiles.columns
    shape = (len(labels), blocks, k)
    counts, centers = np.zeros(shape), np.zeros((*shape, p))
    scatters = np.zeros((*shape, p, 1 if diagonal else p))
    work = len(labels) * tiles.rows * (p * scatters.shape[-1] + 16 * p + 8 * k)
    arguments = (tiles.values, tiles.rows, labels, memberships, counts, centers, scatters)
    spread(_accumulate, len(labels) * blocks, work, *arguments)
    found = merged(counts, centers, scatters)
    if previous is not None and not found.counts.all():
        found.fill_empty(previous)
    return found


def merged(counts: Floats, centers: Floats, scatters: Floats) -> Moments:
    """The moments of all the blocks of rows along the second axis. It overwrites `scatters`."""
    if counts.shape[1] == 1:
        return Moments(counts[:, 0], centers[:, 0], scatters[:, 0])
    count = counts.sum(axis=1)
    shares = (counts / np.maximum(count, _NEGLIGIBLE)[:, None])[..., None]
    center = (shares * centers).sum(axis=1)
    gaps = (centers - center[:, None])[..., None]
    scatters += gaps * (gaps if scatters.shape[-1] == 1 else gaps.swapaxes(-1, -2))
    return Moments(count, center, (shares[..., None] * scatters).sum(axis=1))


@kernel
def _accumulate(
    tiles: Floats,
    rows: int,
    labels: Labels,
    memberships: Floats,
    counts: Floats,
    centers: Floats,
    scatters: Floats,
    first: int,
    last: int,
) -> None:
    """Centre each span of a cluster's rows on its own mean, and merge it as Chan et al. do.

    No sum of raw squares is ever taken, so a far row or a far cluster costs no precision.
    """
    _, blocks, k, p, reach = scatters.shape
    cells, width, stride = tiles.reshape(-1), np.uint64(WIDTH), np.uint64(p * WIDTH)
    # Where each cluster's rows begin in `cells`. The list before the first takes trimmed rows.
    members, sizes = np.empty((k + 1, _SPAN + 8), np.uint64), np.empty(k + 1, np.uint64)
    # The odd length keeps the columns from evicting each other from the cache.
    packed, weights = np.empty((p + 1, _SPAN + WIDTH + 8)), np.empty((1, _SPAN + WIDTH))
    gaps, is_soft = np.empty(p), len(memberships) > 0
    for task in range(first, last):
        model, block = task // blocks, task % blocks
        for start in range(block * _BLOCK, min((block + 1) * _BLOCK, rows), _SPAN):
            span = range(np.uint64(start), np.uint64(min(start + _SPAN, rows)))
            for cluster in range(k + 1):
                sizes[cluster] = 0
            if not is_soft:
                for row in span:
                    own = np.uint64(max(labels[model, row] + 1, 0))
                    size = sizes[own]
                    members[own, size] = row // width * stride + row % width
                    sizes[own] = size + np.uint64(1)
            for cluster in range(k):
                size = sizes[cluster + 1]
                for at in range(0, np.int64(size), WIDTH):
                    store(weights, (0, at), fill(1.0))
                if is_soft:
                    for row in span:
                        members[cluster + 1, size] = row // width * stride + row % width
                        weights[0, size] = weight = memberships[model, cluster, row]
                        size += np.uint64((labels[model, row] >= 0) & (weight > _NEGLIGIBLE))
                if size == 0:
                    continue
                for column in range(p):
                    shift = np.uint64(column * WIDTH)
                    for member in range(size):
                        packed[column, member] = cells[members[cluster + 1, member] + shift]
                    store(packed, (column, size), fill(0.0))
                store(weights, (0, size), fill(0.0))
                chunks = range(0, np.int64(size), WIDTH)

                sums = fill(0.0)
                for at in chunks:
                    sums += load(weights, (0, at))
                added, before = total(sums), counts[model, block, cluster]
                counts[model, block, cluster] = before + added
                unit = 1 / (before + added)
                for column in range(p):
                    sums = fill(0.0)
                    for at in chunks:
                        sums += load(weights, (0, at)) * load(packed, (column, at))
                    mean = total(sums) / added
                    for at in chunks:
                        centered = load(packed, (column, at)) - mean
                        store(packed, (column, at), centered)
                        store(packed, (p, at), centered * load(weights, (0, at)))
                    gaps[column] = mean - centers[model, block, cluster, column]
                    centers[model, block, cluster, column] += gaps[column] * (
                        added / (before + added)
                    )
                    for other in range(column if reach == 1 else 0, column + 1):
                        sums = fill(0.0)
                        for at in chunks:
                            sums += load(packed, (p, at)) * load(packed, (other, at))
                        slot = 0 if reach == 1 else other
                        earlier = scatters[model, block, cluster, column, slot]
                        earlier += gaps[column] * gaps[other] * added * unit
                        merged = (earlier * before + total(sums)) * unit
                        scatters[model, block, cluster, column, slot] = merged
                        if reach > 1:
                            scatters[model, block, cluster, other, column] = merged
