"""What a row's cells would be if it were ordinary: this fills gaps, and gives the reasons."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Flags, Floats
from trimwatch.algorithms.core.compiled import kernel
from trimwatch.algorithms.core.gaussians import LOG_2PI
from trimwatch.algorithms.core.race import join
from trimwatch.algorithms.core.threads import spread
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.screening.members import Recipe, precisions

_RECIPES = Recipe(1, 0.25, 256), Recipe(4, 0.25, 256, least_weight=0.15)
_FILLING_ROUNDS = 3

PRICE_OF_BLAME = 4.5
"""In log-likelihood: a cell is blamed if it lies about three deviations from its expected value."""


class Guide(NamedTuple):
    """Gaussian clusters of ordinary rows."""

    centers: Floats
    """(k, p)"""
    precisions: Floats
    """(k, p, p)"""
    constants: Floats

    def fill(self, cells: Floats) -> Floats:
        """The rows with each missing cell at its expected value, given the cells present."""
        rows = np.isnan(cells).any(axis=1)
        filled = cells.copy()
        filled[rows] = self._repaired(cells[rows], False)[0]
        return filled

    def blame(self, cells: Floats) -> tuple[Floats, Floats]:
        """The rows with their implausible cells repaired too, and each of those cells' z²."""
        return self._repaired(cells, True)

    def _repaired(self, cells: Floats, blames: bool) -> tuple[Floats, Floats]:
        cells = np.ascontiguousarray(cells)
        repaired, blame = cells.copy(), np.zeros(cells.shape)
        work = 4 * len(cells) * self.precisions.size
        spread(_repair, len(cells), work, cells, *self, blames, repaired, blame)
        return repaired, blame


def learn_guide(cells: Floats, random: Generator) -> tuple[Guide, Floats]:
    """A guide to these rows, and the rows with a plausible draw in each gap.

    Expected values alone would make a sparse column look so steady that every cell present in
    it would be an outlier.
    """
    gaps = np.isnan(cells)
    drawn = np.nan_to_num(cells) + _draws(cells, gaps, random)
    guide = _fit(drawn, random)
    for _ in range(_FILLING_ROUNDS if gaps.any() else 0):
        pulls = np.einsum("ri,ij->rj", drawn - guide.centers[0], guide.precisions[0])
        drawn = guide.fill(cells) + _draws(pulls / guide.precisions[0].diagonal(), gaps, random)
        guide = _fit(drawn, random)
    return guide, drawn


def _draws(values: Floats, gaps: Flags, random: Generator) -> Floats:
    """In each gap, one of its column's values from outside the gaps; elsewhere 0."""
    draws = np.zeros(values.shape)
    for column in np.flatnonzero(gaps.any(axis=0) & ~gaps.all(axis=0)):
        missing = gaps[:, column]
        draws[missing, column] = random.choice(values[~missing, column], int(missing.sum()))
    return draws


def _fit(cells: Floats, random: Generator) -> Guide:
    tiles = tile(cells)
    clusters = join([recipe.fit(tiles, 1, random)[0] for recipe in _RECIPES])
    return Guide(clusters.centers[:, 0], precisions(clusters), clusters.constants[:, 0])


@kernel
def _repair(
    cells: Floats,
    centers: Floats,
    precisions: Floats,
    constants: Floats,
    blames: bool,
    repaired: Floats,
    blame: Floats,
    first: int,
    last: int,
) -> None:
    """Free a row's cells one by one, the missing first and then the least plausible, as the pivots
    of a Cholesky factor of the precision. Keep the likeliest cluster and number of freed cells."""
    k, p = centers.shape
    gaps, pulls, pivots, steps = np.empty(p), np.empty(p), np.empty(p), np.empty(p)
    factor, freed = np.empty((p, p)), np.empty(p, np.int64)
    for row in range(first, last):
        best = -np.inf
        for cluster in range(k):
            missing = 0
            for i in range(p):
                gaps[i] = cells[row, i] - centers[cluster, i]
                if math.isnan(gaps[i]):
                    gaps[i], freed[missing] = 0.0, i
                    missing += 1
            merit = constants[cluster]
            for i in range(p):
                pull = 0.0
                for j in range(p):
                    pull += precisions[cluster, i, j] * gaps[j]
                pulls[i], pivots[i] = pull, precisions[cluster, i, i]
                merit -= 0.5 * pull * gaps[i]

            count = -1
            for turn in range(p if blames else missing):
                if turn >= missing:
                    merit -= PRICE_OF_BLAME
                    most = -1.0
                    for i in range(p):
                        if pivots[i] > 0 and pulls[i] ** 2 / pivots[i] > most:
                            most, freed[turn] = pulls[i] ** 2 / pivots[i], i
                at = freed[turn]
                root = math.sqrt(pivots[at])
                steps[turn] = pulls[at] / root
                for i in range(p):
                    entry = precisions[cluster, at, i]
                    for earlier in range(turn):
                        entry -= factor[earlier, at] * factor[earlier, i]
                    factor[turn, i] = entry = entry / root
                    pulls[i] -= entry * steps[turn]
                    pivots[i] -= entry * entry
                pivots[at] = 0.0
                merit += 0.5 * (steps[turn] ** 2 + LOG_2PI) - math.log(root)
                if turn >= min(missing - 1 + blames, p - 1) and merit > best:
                    best, count = merit, turn + 1
            if count < 0:
                continue

            for i in range(p):
                repaired[row, i], blame[row, i] = cells[row, i], 0.0
            for turn in range(count - 1, -1, -1):
                at = freed[turn]
                for later in range(turn + 1, count):
                    steps[turn] -= factor[turn, freed[later]] * steps[later]
                steps[turn] /= factor[turn, at]
                repaired[row, at] = centers[cluster, at] + gaps[at] - steps[turn]
                if turn >= missing:
                    blame[row, at] = steps[turn] ** 2 * precisions[cluster, at, at]
