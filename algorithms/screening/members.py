"""The ensemble's members: small TCLUST fits, each from one random start."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.concentration import Concentration
from trimwatch.algorithms.core.eigen import decompose
from trimwatch.algorithms.core.gaussians import gaussians
from trimwatch.algorithms.core.moments import Moments
from trimwatch.algorithms.core.restriction import bound_ratio
from trimwatch.algorithms.core.scoring import Quadratics
from trimwatch.algorithms.core.starts import random_subsets
from trimwatch.algorithms.core.tiles import Tiles

WIDEST_PANEL = 40
"""The most columns that are fitted together."""

_STEPS = 10
_LEAST_VARIANCE = 1e-3
_LEAST_ROWS_PER_CLUSTER = 15


@dataclass(frozen=True)
class _Steps(Concentration):
    ratio: float

    def draw(self, tiles: Tiles, count: int, random: Generator) -> Moments:
        size = self.subset_size(tiles.columns)
        return self._moments(tiles, random_subsets(tiles, count, self.k, size, random))

    def quadratics(self, states: Moments) -> Quadratics:
        variances, axes = decompose(states.scatters)
        variances = np.maximum(bound_ratio(variances, states.counts, self.ratio), _LEAST_VARIANCE)
        weights = states.counts / states.counts.sum(axis=1, keepdims=True)
        return gaussians(weights, states.centers, variances, axes)


@dataclass(frozen=True)
class Recipe:
    """One kind of member."""

    k: int
    alpha: float
    ratio: float
    """The bound on the eigenvalues."""
    least_weight: float = 0.0
    """Lighter clusters are dropped after the fit, so that their rows count as outlying."""
    rows: int = 1024

    def fit(self, sample: Tiles, count: int, random: Generator) -> list[Quadratics]:
        """`count` members. Each comes as a batch of its clusters, with one cluster to a model."""
        tiles = sample.window(self.rows, int(random.integers(max(sample.rows - self.rows, 0) + 1)))
        k = min(self.k, max(tiles.rows // _LEAST_ROWS_PER_CLUSTER, 1))
        steps = _Steps(k, self.alpha, self.ratio)
        states = steps.draw(tiles, count, random)
        for _ in range(_STEPS):
            states = steps.refit(tiles, states, steps.assign(tiles, states))
        fitted = steps.quadratics(states)
        members = []
        for at, counts in enumerate(states.counts):
            stays = counts >= np.clip(self.least_weight * counts.sum(), 1, counts.max())
            members.append(Quadratics(*(part[at, stays, None] for part in fitted)))
        return members


def precisions(clusters: Quadratics) -> Floats:
    """(clusters, p, p), of a member."""
    return np.asarray(np.einsum("kai,kaj->kij", clusters.whitening[:, 0], clusters.whitening[:, 0]))


def one_gaussian(sample: Tiles, random: Generator) -> tuple[Floats, Floats]:
    """The centre and the precision of the bulk of the rows, with their shape all but free."""
    [member] = Recipe(1, 0.1, 1000, rows=sample.rows).fit(sample, 1, random)
    return member.centers[0, 0], precisions(member)[0]
