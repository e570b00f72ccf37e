"""Fuzzy memberships, from each row's discriminant in each cluster."""

from functools import lru_cache

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.elementary import exp, log
from trimwatch.algorithms.kernels.quadratics import Discriminants, Quadratics, discriminate
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store

_TINY = 1e-150


def fuzzy_discriminants(
    tiles: Tiles, models: Quadratics, m: float, *, raised: bool = False
) -> Discriminants:
    """Its values are the most that Σ u**m * discriminant can be, over memberships u.

    `by_cluster` holds those u, or with `raised` the weights u**m. A row whose best is 0 or
    more gains nothing by sharing, so it belongs to its best cluster alone, as all do at m = 1.
    """
    found = discriminate(tiles, models, by_cluster=True)
    tasks = found.values.size // WIDTH
    spread(_soften, tasks, 40 * found.by_cluster.size, *found, float(m), raised)
    return found


def alone(found: Discriminants, tiles: Tiles) -> Discriminants:
    """The discriminants of a batch of one model, without the batch and the padding."""
    values, labels, by_cluster = found
    return Discriminants(
        values[0, : tiles.rows], labels[0, : tiles.rows], by_cluster[0, :, : tiles.rows]
    )


def fuzzy_spheres(
    tiles: Tiles, centers: Floats, m: float, *, raised: bool = False
) -> Discriminants:
    """Discriminants stay below 0, so that a row on two equal centres is shared between them."""
    spheres = Quadratics(centers, *_unit_spheres(centers.shape))
    return fuzzy_discriminants(tiles, spheres, m, raised=raised)


@lru_cache(16)
def _unit_spheres(shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    return np.ones((*shape, 1)), np.full(shape[:2], -_TINY)


@kernel
def _soften(
    values: Floats,
    labels: Labels,
    by_cluster: Floats,
    m: float,
    raised: bool,
    first: int,
    last: int,
) -> None:
    """u is proportional to (best / discriminant) ** (1 / (m - 1)), which never exceeds 1."""
    _, k, rows = by_cluster.shape
    soft_below, chosen = (0.0 if m > 1 else -np.inf), np.empty((1, WIDTH))
    for task in range(first, last):
        model, row = task * WIDTH // rows, task * WIDTH % rows
        best, shares = load(values, (model, row)), fill(0.0)
        for cluster in range(k):
            ratio = best / load(by_cluster, (model, cluster, row))
            share = ratio = if_above(ratio, _TINY, ratio, 0.0)
            if m != 2:
                # Cut at e**-200: smaller shares change nothing, and subnormal numbers are slow.
                power = log(ratio + _TINY) * (1 / (m - 1))
                share = if_above(if_above(ratio, 0.0, power, -200.0), -200.0, exp(power), 0.0)
            shares += share
            store(by_cluster, (model, cluster, row), share * ratio if raised else share)
        top = 1.0 / shares
        top_raised = top * top if m == 2 else exp(log(shares) * -m)
        store(values, (model, row), if_above(soft_below, best, best * shares * top_raised, best))
        for lane in range(WIDTH):
            chosen[0, lane] = labels[model, row + lane]
        for cluster in range(k):
            soft = load(by_cluster, (model, cluster, row)) * (top_raised if raised else top)
            gap = load(chosen, (0, 0)) - cluster
            crisp = if_above(gap * gap, 0.0, 0.0, 1.0)
            store(by_cluster, (model, cluster, row), if_above(soft_below, best, soft, crisp))
