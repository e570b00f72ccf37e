"""The ensemble's members: small TCLUST fits, each from one random start.

Their clusters differ on the table's major axes. On the minor ones all share the bulk's Gaussian,
whose variances still count in the bound on the eigenvalues.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.climbing import climb_each
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.restriction import bound_ratio
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.starts import random_subsets
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.screening.block_diagonal import LEAST_VARIANCE

REPEATS = 8
"""The batch holds this many tight members, and then as many loose ones."""

_CLUSTERS = 4
_TIGHT, _LOOSE = slice(REPEATS), slice(REPEATS, None)
_TIGHT_RATIO, _LOOSE_RATIO = 6, 256
_LEAST_LOOSE_WEIGHT = 0.15
_ALPHA = 0.35
_ROWS, _STEPS = 1024, 8
_LEAST_ROWS_PER_CLUSTER = 15


class Batch(NamedTuple):
    clusters: Quadratics
    """On the major axes."""
    minor_variances: Floats
    """(members, minor axes)"""


@dataclass(frozen=True)
class _Steps(Concentration):
    minor_variances: Floats

    def batch(self, states: Moments) -> Batch:
        counts, (weights, centers, major, axes) = states.counts, Gaussians.of(*states)
        free = np.dstack([major, np.tile(self.minor_variances, (*counts.shape, 1))])
        tight = bound_ratio(free[_TIGHT], counts[_TIGHT], _TIGHT_RATIO)
        loose = bound_ratio(free[_LOOSE], counts[_LOOSE], _LOOSE_RATIO)
        bounded = np.maximum(np.vstack([tight, loose]), LEAST_VARIANCE)
        major, minor = np.dsplit(bounded, [centers.shape[2]])
        return Batch(Gaussians(weights, centers, major.copy(), axes).quadratics, minor[:, 0])

    def quadratics(self, states: Moments) -> Quadratics:
        return self.batch(states).clusters


def fit_batch(major: Tiles, minor_variances: Floats, random: Generator) -> Batch:
    """A loose member drops its light clusters after the fit, so that their rows are outlying."""
    tiles = major.window(_ROWS)
    k = min(_CLUSTERS, max(tiles.rows // _LEAST_ROWS_PER_CLUSTER, 1))
    steps = _Steps(k, _ALPHA, minor_variances)
    states = moments(tiles, random_subsets(tiles, 2 * REPEATS, k, tiles.columns + 1, random), k)
    states = climb_each(steps, tiles, states, _STEPS)
    batch, counts = steps.batch(states), states.counts[_LOOSE]
    least = np.minimum(_LEAST_LOOSE_WEIGHT * counts.sum(axis=1), counts.max(axis=1))
    batch.clusters.constants[_LOOSE][counts < least[:, None]] = -np.inf
    return batch


def ordinary_labels(major: Tiles, batch: Batch) -> Labels:
    """(1, padded rows): the clusters of the likeliest loose member, without its worst quarter."""
    values, labels, _ = discriminate(major, take(batch.clusters, _LOOSE))
    sums = keep_best(values, labels, major.rows, max(kept_rows(major.rows, 0.25), 1))
    return np.asarray(labels[sums.argmax(), None])
