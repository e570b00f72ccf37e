"""Moving centres to the weighted means of the rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.steps import Assignment, Steps, spherical_log_likelihood
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.memberships import fuzzy_spheres
from trimwatch.algorithms.kernels.starts import seeding_rows, spread_centers
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, load, total

_TILES_PER_BLOCK = 32


class Centers(NamedTuple):
    centers: Floats
    """(starts, k, p)"""


@dataclass(frozen=True)
class FuzzySteps(Steps[Centers]):
    k: int
    m: float

    def draw(self, tiles: Tiles, count: int, random: Generator) -> Centers:
        few = seeding_rows(tiles, self.k)
        return Centers(spread_centers(few, count, self.k, 0.0, random))

    def vary(self, tiles: Tiles, parents: Centers, count: int, random: Generator) -> Centers:
        """The best solution with one centre moved to a random row."""
        children = parents.centers[:1].repeat(count, axis=0)
        moved = (random.integers(self.k) + np.arange(count)) % self.k
        children[np.arange(count), moved] = tiles.take(random.integers(tiles.rows, size=count))
        return Centers(children)

    def assign(self, tiles: Tiles, states: Centers) -> Assignment:
        values, labels, weights = fuzzy_spheres(tiles, states.centers, self.m, raised=True)
        cells, squares = tiles.rows * tiles.columns, -2 * values[:, : tiles.rows].sum(axis=1)
        return Assignment(spherical_log_likelihood(squares, cells), labels, weights)

    def refit(self, tiles: Tiles, states: Centers, assignment: Assignment) -> Centers:
        return Centers(weighted_means(tiles, assignment.memberships, states.centers))


def fuzzy_step(tiles: Tiles, m: float, centers: Floats) -> tuple[Floats, Floats]:
    """The objectives at a batch of centres, and then better centres."""
    values, _, weights = fuzzy_spheres(tiles, centers, m, raised=True)
    return -2 * values[:, : tiles.rows].sum(axis=1), weighted_means(tiles, weights, centers)


def weighted_means(tiles: Tiles, weights: Floats, previous: Floats) -> Floats:
    """Of weights (starts, k, padded rows). A centre with no weight stays where it was.

    `moments` would give the same means in at least four times as long.
    """
    weights[..., tiles.rows :] = 0.0
    blocks = -(-len(tiles.values) // _TILES_PER_BLOCK)
    sums = np.empty((blocks, *weights.shape[:2], tiles.columns + 1))
    spread(_sum_rows, blocks, weights.size * tiles.columns, tiles.values, weights, sums)
    return _means(sums, previous.copy())


@kernel
def _means(sums: Floats, means: Floats) -> Floats:
    starts, k, p = means.shape
    for start in range(starts):
        for cluster in range(k):
            for block in range(1, len(sums)):
                for column in range(p + 1):
                    sums[0, start, cluster, column] += sums[block, start, cluster, column]
            mass = sums[0, start, cluster, p]
            for column in range(p if mass > 0 else 0):
                means[start, cluster, column] = sums[0, start, cluster, column] / mass
    return means


@kernel
def _sum_rows(tiles: Floats, weights: Floats, sums: Floats, first: int, last: int) -> None:
    """The last column of `sums` takes the weights alone."""
    (starts, k, _), p = weights.shape, tiles.shape[1]
    for block in range(first, last):
        span = range(block * _TILES_PER_BLOCK, min((block + 1) * _TILES_PER_BLOCK, len(tiles)))
        for start in range(starts):
            for cluster in range(k):
                for column in range(p + 1):
                    running = fill(0.0)
                    for tile in span:
                        weight = load(weights, (start, cluster, tile * WIDTH))
                        running += weight * load(tiles, (tile, column, 0)) if column < p else weight
                    sums[block, start, cluster, column] = total(running)
