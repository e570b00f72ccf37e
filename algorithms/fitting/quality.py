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
    labels = labels[: min(tiles.rows, 64 * _SAMPLE_ROWS)]
    clusters = [np.flatnonzero(labels == cluster) for cluster in range(labels.max() + 1)]
    sizes = np.array([len(rows) for rows in clusters if len(rows)])
    if len(sizes) < 2:
        return {"silhouette": None}
    kept = int(sizes.sum())

    def sampled(rows: int) -> Indices:
        """Of each cluster its share, but enough of a small one for a distance within it."""
        return np.asarray(np.minimum(np.maximum(sizes * rows // kept, 2), sizes))

    pooled = sampled(_SAMPLE_ROWS)
    pool = [rows[:count] for rows, count in zip(filter(len, clusters), pooled, strict=True)]
    peers, bounds = tiles.take(np.concatenate(pool)), np.append(0, pooled.cumsum())
    met = pooled if kept <= _EXACT_ROWS else np.minimum(pooled, _PEERS_PER_CLUSTER)
    counts = sampled(kept if kept <= _EXACT_ROWS else _FIRST_ROWS)
    mean, variance = _mean_width(peers, bounds, met, counts, sizes / kept, has_gaps)
    more = sampled(min(round(variance / _STANDARD_ERROR**2), _SAMPLE_ROWS))
    if more.sum() > counts.sum():
        mean, _ = _mean_width(peers, bounds, met, counts := more, sizes / kept, has_gaps)
    return {"silhouette": mean, "silhouette_rows": int(counts.sum())}


def _mean_width(
    peers: Floats, bounds: Indices, met: Indices, counts: Indices, shares: Floats, has_gaps: bool
) -> tuple[float, float]:
    """Of the first `counts` peers of each cluster, with the variance of widths within clusters."""
    own, each = np.arange(len(counts)).repeat(counts), np.arange(counts.sum())
    judged = tile(peers, each + (bounds[:-1] - counts.cumsum() + counts)[own])
    sums = np.empty((len(counts), judged.padded_rows))
    work = judged.rows * met.sum() * (judged.columns + 8)
    spread(
        _sum_distances, len(judged.values), work, judged.values, peers, bounds, met, has_gaps, sums
    )
    means, others = sums[:, : judged.rows] / met[:, None], (np.diff(bounds) - 1)[own]
    # On average, a row is among its own cluster's peers as often as any other row is.
    inside = means[own, each] * (others + 1) / np.maximum(others, 1)
    means[own, each] = np.inf
    outside = means.min(axis=0)
    widths = (others > 0) * (outside - inside) / (np.maximum(inside, outside) + 1e-300)
    first, second = (np.bincount(own, powers) / counts for powers in (widths, widths**2))
    return float((shares * first).sum()), float((shares * (second - first**2)).sum())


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
