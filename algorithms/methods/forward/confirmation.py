"""The search that grows several populations at once, and settles which rows are in none."""

import math
from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.consistency import consistency_factor
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.forward.envelopes import row_distance, row_tail
from trimwatch.algorithms.methods.forward.normals import (
    labelled,
    normals,
    sample_moments,
    squares_from,
    squares_from_group,
)
from trimwatch.algorithms.methods.forward.one_population import flag_within
from trimwatch.algorithms.methods.forward.rule import judge

_CORE_SHARE = 0.75
_USUAL_SHARE = 0.75


@dataclass(frozen=True)
class Confirmation:
    labels: Labels
    steps: Indices
    min_distances: Floats


def confirm(values: Floats, clusters: list[Indices]) -> Confirmation:
    """`clusters` come by falling size, so that one within another keeps its core."""
    (rows, columns), tiles = values.shape, tile(values)
    claims = np.bincount(np.concatenate(clusters), minlength=rows)
    cores = labelled(rows, [_core(tiles, own, claims) for own in clusters])
    steps = np.arange(np.count_nonzero(cores >= 0), rows)
    history, distances = _grow(tiles, cores, steps)
    curve = np.concatenate([np.full(steps[0], np.nan), distances, [np.nan]])
    first = min(rows - 4, max(steps[0], np.count_nonzero(claims) * 9 // 10))
    verdict = judge(curve, columns, int(first))
    labels = history[verdict.size - steps[0]]
    # A core from a premature peak stops the search early. Each group may then be sound alone.
    if verdict.size < _USUAL_SHARE * rows:
        apart = flag_within(values, history[-1])
        if np.count_nonzero(apart < 0) < (rows - verdict.size) / 4:
            labels = apart
    return Confirmation(labels, steps, distances)


def _core(tiles: Tiles, cluster: Indices, claims: Indices) -> Indices:
    """The central rows of those that a cluster does not share, unless it shares most."""
    rows = cluster[claims[cluster] == 1]
    rows = rows if 2 * len(rows) > len(cluster) else cluster
    order = squares_from_group(tiles, rows)[rows].argsort(kind="stable")
    return rows[order[: max(math.ceil(_CORE_SHARE * len(rows)), tiles.columns + 1)]]


def _grow(tiles: Tiles, cores: Labels, steps: Indices) -> tuple[list[Labels], Floats]:
    """The labels at each step and at the end, and the minimum distances.

    Groups of different sizes are compared by how likely a new row is to lie so far out.
    """
    k, history, chances = int(cores.max()) + 1, [cores], []
    is_free, is_outside = np.zeros(tiles.rows, bool), cores == TRIMMED
    for shrinkage in 1 / consistency_factor(steps / tiles.rows, tiles.columns):
        models = normals(sample_moments(tiles, history[-1], k))
        squares = squares_from(tiles, models)
        outside = np.flatnonzero(is_outside)
        nearest = outside[squares[:, outside].argmin(axis=1)]
        sizes = np.maximum(cluster_sizes(history[-1], k), tiles.columns + 1)
        tails = row_tail(squares[np.arange(k), nearest], sizes, tiles.columns)
        entering = nearest[tails.argmax()]
        is_free[entering], is_outside[entering] = True, False
        best = (shrinkage * squares - 2 * models.constants.T).argmin(axis=0)
        history.append(np.where(is_free, best.astype(np.int16), cores))
        chances.append(max(tails.max(), 1e-250))
    return history, row_distance(np.array(chances), steps, tiles.columns)
