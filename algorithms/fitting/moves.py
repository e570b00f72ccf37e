"""Starts near a good solution. Each move changes a batch of labellings (starts, padded rows)."""

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.tiles import Tiles


def shaken(labels: Labels, least: float, random: Generator) -> Labels:
    """A random share of each labelling's rows, from `least` up: a nudge to every cluster."""
    shares = least ** random.uniform(0.02, 1, (len(labels), 1))
    draws = np.frombuffer(random.bytes(labels.size), np.uint8).reshape(labels.shape)
    return labels | -(draws >= (255 * shares).astype(np.uint8) + 1).view(np.int8)


def reseated(tiles: Tiles, labels: Labels, k: int, least: int, random: Generator) -> Labels:
    """Each labelling with one cluster moved: an empty one if there is any, else mostly a small one.

    It goes to the neighbourhood of a random row, of at least `least` rows, or to the trimmed rows.
    """
    count, rows = len(labels), tiles.rows
    starts = np.arange(count)
    used = labels[:, :rows]
    sizes = cluster_sizes((used + (k + 2) * starts[:, None]).ravel(), count * (k + 2) - 2)
    sizes = np.append([0, 0], sizes).reshape(count, k + 2)[:, 2:]
    moved = (sizes * random.random((count, k)) ** 2).argmin(axis=1).astype(np.int16)[:, None]
    was_trimmed = used == TRIMMED

    # Half of the time its rows join another cluster, which mends one that was cut in two.
    heirs = np.where(random.random(count) < 0.5, TRIMMED, random.integers(k, size=count))
    np.copyto(used, heirs.astype(np.int16)[:, None], where=used == moved)

    tries = random.integers(rows, size=(count, 16))
    wants_trimmed = random.random((count, 1)) < 0.3
    pick = (was_trimmed[starts[:, None], tries] == wants_trimmed).argmax(axis=1)
    distances = squared_distances(tiles, tiles.take(tries[starts, pick]))
    fewest = min(least, rows // k)
    reach = fewest * (rows / k / fewest) ** random.random(count)
    radii = np.sort(distances)[starts, reach.astype(np.int64) - 1]
    members = distances <= radii[:, None]
    spans_noise = (random.random(count) < 0.15) & was_trimmed.any(axis=1)
    members[spans_noise] = was_trimmed[spans_noise]
    np.copyto(used, moved, where=members)
    return labels


def swapped(tiles: Tiles, labels: Labels, clusters: Moments, random: Generator) -> Labels:
    """Each labelling with two like clusters merged, and a wide third one cut in two.

    With too few clusters, the optima differ in which groups share one (Ueda et al., 2000).
    """
    (count, k, p), used = clusters.centers.shape, labels[:, : tiles.rows]
    starts, counts, scatters = np.arange(count), clusters.counts + 1e-9, clusters.scatters
    variances = scatters[..., 0] if scatters.shape[-1] == 1 else scatters.diagonal(0, 2, 3)
    variances = variances.sum(axis=-1) / p + LEAST_VARIANCE

    costs = _merging_costs(counts, clusters.centers, variances)
    costs *= random.lognormal(0, 0.3, costs.shape)
    moved, heirs = np.divmod(costs.reshape(count, -1).argmin(axis=1).astype(np.int16), k)
    np.copyto(used, heirs[:, None], where=used == moved[:, None])

    widths = counts * variances * random.random((count, k)) ** 2
    widths[starts, moved] = widths[starts, heirs] = -1
    cut = widths.argmax(axis=1)
    is_inside = used == cut[:, None]
    seats = tiles.take((is_inside * random.random(tiles.rows)).argmax(axis=1))
    distances = squared_distances(tiles, np.concatenate([seats, clusters.centers[starts, cut]]))
    is_nearer = distances[:count] < distances[count:] + p * variances[starts, cut, None]
    np.copyto(used, moved[:, None], where=is_inside & is_nearer)
    return labels


def _merging_costs(counts: Floats, centers: Floats, variances: Floats) -> Floats:
    """(starts, k, k): twice the log-likelihood lost by merging two clusters, if they were round."""
    n, m, u, v = counts[:, :, None], counts[:, None], variances[:, :, None], variances[:, None]
    pooled = (n * u + m * v) / (n + m)
    gaps = ((centers[:, :, None] - centers[:, None]) ** 2).sum(axis=-1)
    costs = centers.shape[-1] * (n * np.log(pooled / u) + m * np.log(pooled / v))
    costs += (n + m) * np.log1p(n * m / (n + m) ** 2 * gaps / pooled)
    return np.where(np.eye(counts.shape[1], dtype=bool), np.inf, costs)
