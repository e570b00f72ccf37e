"""Discriminant functions of rows in clusters: where a fit spends most of its time."""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.elementary import exp, log
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store


class Quadratics(NamedTuple):
    """A batch of models. A row's discriminant in a cluster is higher the better it fits there:
    constant - |whitening (x - center)|² / 2.

    A Gaussian, a k-means centre, a regression line and a subspace all have this form.
    """

    centers: Floats
    """(models, k, p)"""
    whitening: Floats
    """(models, k, r, p): the last r rows of a lower triangular matrix. Or (models, k, p, 1) for
    a diagonal one."""
    constants: Floats
    """(models, k). A cluster with minus infinity takes no rows."""


class Discriminants(NamedTuple):
    """Each row's best cluster and its discriminant there. Rows are padded to whole tiles."""

    values: Floats
    """(models, rows)"""
    labels: Labels
    """(models, rows). The lower cluster wins a tie."""
    by_cluster: Floats
    """(models, k, rows), or empty unless asked for."""


def spheres(centers: Floats, scales: Floats | float = 1.0) -> Quadratics:
    """Clusters whose discriminant is minus half the squared distance, in units of `scales`."""
    whitening = np.empty((*centers.shape, 1))
    whitening[..., 0] = 1 / scales
    return Quadratics(np.ascontiguousarray(centers), whitening, np.zeros(centers.shape[:2]))


def discriminate(tiles: Tiles, models: Quadratics, *, by_cluster: bool = False) -> Discriminants:
    count, k = models.constants.shape
    shape = (count, tiles.padded_rows)
    every = np.empty((count, k, tiles.padded_rows) if by_cluster else (0, 0, 0))
    found = Discriminants(np.empty(shape), np.empty(shape, np.int16), every)
    work = (models.whitening.size / 2 + 8 * count * k) * tiles.rows
    spread(_discriminate, count * len(tiles.values), work, tiles.values, *models, *found)
    return found


def mixture_discriminants(tiles: Tiles, models: Quadratics) -> Discriminants:
    """As `discriminate`, but values are the log-sum over clusters, and by_cluster their shares."""
    found = discriminate(tiles, models, by_cluster=True)
    tasks = found.values.size // WIDTH
    spread(_mix, tasks, 30 * found.by_cluster.size, found.values, found.by_cluster)
    return found


def squared_distances(tiles: Tiles, points: Floats) -> Floats:
    """(points, rows): the squared Euclidean distance from each point to each row."""
    distances = discriminate(tiles, spheres(points[:, None])).values[:, : tiles.rows]
    distances *= -2
    return distances


@kernel
def _discriminate(
    tiles: Floats,
    centers: Floats,
    whitening: Floats,
    constants: Floats,
    values: Floats,
    labels: Labels,
    by_cluster: Floats,
    first: int,
    last: int,
) -> None:
    _, k, directions, reach = whitening.shape
    skipped = tiles.shape[1] - directions
    offsets = np.empty((k, directions))
    for model in range(first // len(tiles), (last - 1) // len(tiles) + 1):
        for cluster in range(k):
            for direction in range(directions if reach > 1 else 0):
                offset = 0.0
                for column in range(skipped + direction + 1):
                    weight = whitening[model, cluster, direction, column]
                    offset -= weight * centers[model, cluster, column]
                offsets[cluster, direction] = offset
        done = model * len(tiles)
        for tile in range(max(first - done, 0), min(last - done, len(tiles))):
            best, label = fill(-np.inf), fill(0.0)
            for cluster in range(k):
                squares = fill(0.0)
                # Two directions share each load of a column, which is what limits a wide table.
                paired = directions // 2 * 2 if reach > 1 else 0
                for direction in range(0, paired, 2):
                    along = fill(offsets[cluster, direction])
                    across, end = fill(offsets[cluster, direction + 1]), skipped + direction + 1
                    for column in range(end):
                        cells = load(tiles, (tile, column, 0))
                        along += whitening[model, cluster, direction, column] * cells
                        across += whitening[model, cluster, direction + 1, column] * cells
                    weight = whitening[model, cluster, direction + 1, end]
                    across += weight * load(tiles, (tile, end, 0))
                    squares += along * along
                    squares += across * across
                for direction in range(paired, directions):
                    if reach == 1:
                        along = (
                            load(tiles, (tile, direction, 0)) - centers[model, cluster, direction]
                        )
                        along *= whitening[model, cluster, direction, 0]
                    else:
                        along = fill(offsets[cluster, direction])
                        for column in range(skipped + direction + 1):
                            weight = whitening[model, cluster, direction, column]
                            along += weight * load(tiles, (tile, column, 0))
                    squares += along * along
                value = constants[model, cluster] - 0.5 * squares
                if len(by_cluster):
                    store(by_cluster, (model, cluster, tile * WIDTH), value)
                label = if_above(value, best, cluster, label)
                best = if_above(value, best, value, best)
            store(values, (model, tile * WIDTH), best)
            store(labels, (model, tile * WIDTH), label)


@kernel
def _mix(values: Floats, by_cluster: Floats, first: int, last: int) -> None:
    _, k, rows = by_cluster.shape
    for task in range(first, last):
        model, row = task * WIDTH // rows, task * WIDTH % rows
        best, shares = load(values, (model, row)), fill(0.0)
        for cluster in range(k):
            # Held above e**-200: smaller shares change nothing, and subnormal numbers are slow.
            gap = load(by_cluster, (model, cluster, row)) - best
            share = if_above(gap, -200.0, exp(if_above(gap, -200.0, gap, 0.0)), 0.0)
            store(by_cluster, (model, cluster, row), share)
            shares += share
        store(values, (model, row), best + log(shares))
        unit = 1.0 / shares
        for cluster in range(k):
            store(by_cluster, (model, cluster, row), load(by_cluster, (model, cluster, row)) * unit)
