"""How well a partition fits, whichever method made it."""

import numpy as np

from trimwatch.algorithms.fitting.results import Statistics
from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, root, store

_EXACT_ROWS = 1024
_FIRST_ROWS, _SAMPLE_ROWS = 512, 3072
_STANDARD_ERROR = 0.0025
_PEERS_PER_CLUSTER = 96


def separation(centers: Floats) -> float | None:
    """The root mean variance of the centres over the columns; None for one cluster."""
    if len(centers) < 2:
        return None
    size = float(np.abs(centers).max()) or 1.0  # Squares of the centres themselves can overflow.
    return size * float(np.sqrt((centers / size).var(axis=0, ddof=1).mean()))


def silhouette(tiles: Tiles, labels: Labels, *, has_gaps: bool = False) -> Statistics:
    """The mean silhouette width of the kept rows (Rousseeuw, 1987), and the rows it rests on.

    It is exact up to 1,024 kept rows. Beyond, 512 to 3,072 rows, as many as the spread of their
    widths calls for, each meet 96 of every cluster; each tile of rows meets other ones, so that
    the errors average out. With `has_gaps`, two rows are compared on the cells that both have,
    and not at all if there are none.
    """
    labels = np.array(labels[: min(tiles.rows, 64 * _SAMPLE_ROWS)], np.int16)
    pool, bounds, sizes, kept = _pool(labels)
    if len(sizes) < 2:
        return {"silhouette": None}
    peers, is_exact = tiles.take(pool), len(kept) <= _EXACT_ROWS
    met = sizes if is_exact else np.minimum(bounds[1:] - bounds[:-1], _PEERS_PER_CLUSTER)
    totals, done, wanted = np.zeros((len(sizes), 3)), 0, len(kept) if is_exact else _FIRST_ROWS
    while done < wanted:
        places = ((pool >= kept[done]) & (pool <= kept[wanted - 1])).nonzero()[0]
        judged = tile(peers, places)
        sums = np.empty((len(sizes), judged.padded_rows))
        work = judged.rows * met.sum() * (tiles.columns + 8)
        arguments = judged.values, peers, bounds, met, has_gaps, sums
        spread(_sum_distances, len(judged.values), work, *arguments)
        mean, variance = _add_widths(sums, places, bounds, met, sizes, totals)
        needed = min(round(variance / _STANDARD_ERROR**2), len(kept), _SAMPLE_ROWS)
        done, wanted = wanted, wanted if done else needed
    return {"silhouette": mean, "silhouette_rows": done}


@kernel
def _pool(labels: Labels) -> tuple[Indices, Indices, Indices, Indices]:
    """The rows to compare, cluster by cluster; where each begins; its size; and all kept rows."""
    kept, count, k = np.empty(len(labels), np.int64), 0, 0
    for row in range(len(labels)):
        kept[count] = row
        count += labels[row] >= 0
        k = max(k, labels[row] + 1)
    pool, size, found = np.empty(count + 1, np.int64), 0, 0
    bounds, sizes = np.zeros(k + 1, np.int64), np.zeros(k, np.int64)
    for cluster in range(k):
        for row in range(len(labels)):
            sizes[found] += labels[row] == cluster
        for at in range(count):
            # Later rows stand in for a cluster too small to show in the sample.
            if at == _SAMPLE_ROWS and size - bounds[found] >= 2:
                break
            pool[size] = kept[at]
            size += labels[kept[at]] == cluster
        found += size > bounds[found]
        bounds[found] = size
    return pool[:size], bounds[: found + 1], sizes[:found], kept[:count]


@kernel
def _add_widths(
    sums: Floats, places: Indices, bounds: Indices, met: Indices, sizes: Indices, totals: Floats
) -> tuple[float, float]:
    """Add the rows at these places in the pool to each cluster's count, sum and sum of squares.

    Returns the mean width, and the variance within clusters, with each weighted by its size.
    """
    own = 0
    for row in range(len(places)):
        while places[row] >= bounds[own + 1]:
            own += 1
        size, width = bounds[own + 1] - bounds[own], 0.0
        if size > 1:
            # On average, a row is among its own cluster's peers as often as any other row is.
            inside, outside = sums[own, row] / met[own] * size / (size - 1), np.inf
            for cluster in range(len(met)):
                if cluster != own:
                    outside = min(outside, sums[cluster, row] / met[cluster])
            width = (outside - inside) / max(inside, outside, 1e-300)
        totals[own, 0] += 1
        totals[own, 1] += width
        totals[own, 2] += width * width
    rows, mean, variance = 0, 0.0, 0.0
    for cluster in range(len(met)):
        count = totals[cluster, 0]
        if count > 0:
            average = totals[cluster, 1] / count
            rows += sizes[cluster]
            mean += sizes[cluster] * average
            variance += sizes[cluster] * (totals[cluster, 2] / count - average * average)
    return mean / rows, variance / rows


@kernel
def _sum_distances(
    tiles: Floats,
    peers: Floats,
    bounds: Indices,
    met: Indices,
    has_gaps: bool,
    sums: Floats,
    first: int,
    last: int,
) -> None:
    """With gaps, distances and their sums are scaled up as if no cell or pair had been skipped."""
    for tile_ in range(first, last):
        for cluster in range(len(met)):
            size = bounds[cluster + 1] - bounds[cluster]
            at, distances, pairs = tile_ * 7919 % size, fill(0.0), fill(1e-300)
            for _ in range(met[cluster]):
                peer, squares = bounds[cluster] + at, fill(0.0)
                if has_gaps:
                    shared = fill(1e-300)
                    for column in range(peers.shape[1]):
                        gap = load(tiles, (tile_, column, 0)) - peers[peer, column]
                        squares += if_above(gap * gap, -1.0, gap * gap, 0.0)
                        shared += if_above(gap * gap, -1.0, 1.0, 0.0)
                    squares *= peers.shape[1] / shared
                    pairs += if_above(shared, 0.5, 1.0, 0.0)
                else:
                    for column in range(peers.shape[1]):
                        gap = load(tiles, (tile_, column, 0)) - peers[peer, column]
                        squares += gap * gap
                distances += root(squares)
                at = at + 1 if at + 1 < size else 0
            if has_gaps:
                distances *= met[cluster] / pairs
            store(sums, (cluster, tile_ * WIDTH), distances)
