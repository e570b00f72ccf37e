"""Moving centres to the weighted means of the rows, until they stand still."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.compiled import kernel
from trimwatch.algorithms.core.lanes import WIDTH, fill, load, total
from trimwatch.algorithms.core.race import Assignment, Steps
from trimwatch.algorithms.core.restriction import LEAST_VARIANCE
from trimwatch.algorithms.core.starts import spread_centers
from trimwatch.algorithms.core.threads import spread
from trimwatch.algorithms.core.tiles import Tiles
from trimwatch.algorithms.fuzzy.memberships import fuzzy_score, fuzzy_spheres

_SEEDING_ROWS = 256
_TILES_PER_BLOCK = 32
_REMEMBERED_STEPS = 6


class Centers(NamedTuple):
    values: Floats
    """(starts, k, p)"""


@dataclass(frozen=True)
class FuzzySteps(Steps[Centers]):
    k: int
    m: float

    def draw(self, tiles: Tiles, count: int, random: Generator) -> Centers:
        few = tiles.window(max(_SEEDING_ROWS, 16 * self.k))
        return Centers(spread_centers(few, count, self.k, 0.0, random))

    def vary(self, tiles: Tiles, parents: Centers, count: int, random: Generator) -> Centers:
        """The best solution with one centre moved to a random row."""
        children = parents.values[:1].repeat(count, axis=0)
        moved = (random.integers(self.k) + np.arange(count)) % self.k
        children[np.arange(count), moved] = tiles.take(random.integers(tiles.rows, size=count))
        return Centers(children)

    def assign(self, tiles: Tiles, states: Centers) -> Assignment:
        values, labels, weights = fuzzy_score(
            tiles, fuzzy_spheres(states.values), self.m, raised=True
        )
        cells, squares = tiles.rows * tiles.columns, -2 * values[:, : tiles.rows].sum(axis=1)
        return Assignment(-0.5 * cells * np.log(LEAST_VARIANCE + squares / cells), labels, weights)

    def refit(self, tiles: Tiles, states: Centers, assignment: Assignment) -> Centers:
        return Centers(weighted_means(tiles, assignment.memberships, states.values))


def weighted_means(tiles: Tiles, weights: Floats, previous: Floats) -> Floats:
    """Of weights (starts, k, padded rows). A centre with no weight stays where it was."""
    weights[..., tiles.rows :] = 0.0
    blocks = -(-len(tiles.values) // _TILES_PER_BLOCK)
    sums = np.empty((blocks, *weights.shape[:2], tiles.columns + 1))
    spread(_sum_rows, blocks, weights.size * tiles.columns, tiles.values, weights, sums)
    return _means(sums, np.array(previous, order="C"))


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


class Settled(NamedTuple):
    centers: Floats
    """(1, k, p)"""
    objective: float
    iterations: int
    converged: bool


def settle(
    step: Callable[[Floats], tuple[float, Floats]],
    centers: Floats,
    tolerance: float,
    most_steps: int,
) -> Settled:
    """Repeat `step`, which gives the objective at some centres and then better centres.

    Plain steps close in slowly, so the last few are extrapolated (Anderson, 1965). A leap that
    raises the objective is taken back.
    """
    images: list[Floats] = []
    moves: list[Floats] = []
    objective, image = step(centers)
    for done in range(most_steps):
        if np.abs(image - centers).max() <= tolerance:
            return Settled(centers, objective, done, True)
        images = [*images[-_REMEMBERED_STEPS:], image.ravel()]
        moves = [*moves[-_REMEMBERED_STEPS:], (image - centers).ravel()]
        leap = _extrapolated(np.array(images), np.array(moves)).reshape(image.shape)
        reached, onward = step(leap)
        if len(images) > 1 and not reached <= objective * (1 + 1e-13):
            images, moves, leap = [], [], image
            reached, onward = step(leap)
        centers, objective, image = leap, reached, onward
    return Settled(centers, objective, most_steps, False)


@kernel
def _extrapolated(images: Floats, moves: Floats) -> Floats:
    """The mix of the images whose mix of moves is shortest, by least squares."""
    last, size = len(moves) - 1, moves.shape[1]
    # The normal equations, with their right side as the last column.
    system = np.zeros((last, last + 1))
    for a in range(last):
        for b in range(last + 1):
            for i in range(size):
                other = moves[b, i] - moves[last, i] if b < last else moves[last, i]
                system[a, b] += (moves[a, i] - moves[last, i]) * other
        system[a, a] = system[a, a] * (1 + 1e-10) + 1e-300
    # They are positive definite, so elimination needs no pivoting.
    for a in range(last):
        for b in range(last):
            factor = system[b, a] / system[a, a] if b != a else 0.0
            for column in range(a, last + 1):
                system[b, column] -= factor * system[a, column]
    leap: Floats = images[last].copy()
    for a in range(last):
        for i in range(size):
            leap[i] -= system[a, last] / system[a, a] * (images[a, i] - images[last, i])
    return leap
