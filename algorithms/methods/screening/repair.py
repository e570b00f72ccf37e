"""What a row's cells would be if it were ordinary: this fills gaps, and gives the reasons."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.steps import join
from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.gaussians import LOG_2PI, Gaussians
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.screening.block_diagonal import fit_bulk, split
from trimwatch.algorithms.methods.screening.projection import projection

_FILLING_ROUNDS = 3
# In log-likelihood: a cell is replaced if it lies about three deviations from its expected value.
_PENALTY = 4.5


class Mixture(NamedTuple):
    """Gaussian clusters of ordinary rows, on one block."""

    centers: Floats
    """(k, p)"""
    precisions: Floats
    """(k, p, p)"""
    constants: Floats

    def repaired(self, cells: Floats, explains: bool) -> tuple[Floats, Floats]:
        cells = np.ascontiguousarray(cells)
        repaired, contributions = cells.copy(), np.zeros(cells.shape)
        work = 4 * len(cells) * self.precisions.size
        spread(_repair, len(cells), work, cells, *self, explains, repaired, contributions)
        return repaired, contributions


class Imputer(NamedTuple):
    blocks: tuple[Mixture, ...]

    def filled(self, cells: Tiles) -> Tiles:
        """The rows with each missing cell at its expected value, given the cells present."""
        if not np.isnan(cells.values).any():
            return cells
        return tile(self._repaired(cells.as_rows(), explains=False)[0])

    def contributions(self, cells: Tiles) -> tuple[Floats, Floats]:
        """The rows with their implausible cells repaired too, and the z² of each of those."""
        return self._repaired(cells.as_rows(), explains=True)

    def _repaired(self, cells: Floats, explains: bool) -> tuple[Floats, Floats]:
        ends = np.cumsum([mixture.centers.shape[1] for mixture in self.blocks])
        runs = zip(self.blocks, np.hsplit(cells, ends[:-1]), strict=True)
        parts = [mixture.repaired(run, explains) for mixture, run in runs]
        repaired, contributions = map(np.hstack, zip(*parts, strict=True))
        return repaired, contributions


def imputer_of(*fits: Sequence[Gaussians]) -> Imputer:
    """From fits that each have Gaussians on every block."""
    mixtures = []
    for fitted in map(join, zip(*fits, strict=True)):
        constants = np.log(fitted.weights) - (np.log(fitted.variances) + LOG_2PI).sum(axis=1) / 2
        mixtures.append(Mixture(fitted.centers, fitted.precisions, constants))
    return Imputer(tuple(mixtures))


def with_plausible_gaps(cells: Tiles, random: Generator) -> Tiles:
    """The rows with a plausible draw in each gap.

    Expected values alone would make a sparse column look so steady that every cell present in
    it would be an outlier.
    """
    if not np.isnan(cells.values).any():
        return cells
    rows = cells.as_rows()
    gaps = np.isnan(rows)
    drawn = np.where(gaps, _draws(rows, gaps, random), rows)
    for _ in range(_FILLING_ROUNDS):
        bulk = fit_bulk(split(tile(drawn)))
        centers, precisions = [s.centers[0] for s in bulk], [s.precisions[0] for s in bulk]
        surprises = projection(centers, [each / each.diagonal()[:, None] for each in precisions])
        errors = _draws(surprises.of(tile(drawn)).as_rows(), gaps, random)
        drawn = imputer_of(bulk).filled(cells).as_rows() + errors
    return tile(drawn)


def _draws(values: Floats, gaps: Flags, random: Generator) -> Floats:
    """In each gap, one of its column's values from outside the gaps; elsewhere 0."""
    draws = np.zeros(values.shape)
    for column in np.flatnonzero(gaps.any(axis=0) & ~gaps.all(axis=0)):
        missing = gaps[:, column]
        draws[missing, column] = random.choice(values[~missing, column], int(missing.sum()))
    return draws


@kernel
def _repair(
    cells: Floats,
    centers: Floats,
    precisions: Floats,
    constants: Floats,
    explains: bool,
    repaired: Floats,
    contributions: Floats,
    first: int,
    last: int,
) -> None:
    """Free a row's cells one by one, the missing first and then the least plausible, as the pivots
    of a Cholesky factor of the precision. Keep the likeliest cluster and number of freed cells.

    kernels/sweep.py gives the same to rounding, which is not near enough: a stored threshold or
    rank is the very score of a fitted row, and the last bit would change its flag or p-value.
    """
    k, p = centers.shape
    gaps, pulls, pivots, steps = np.empty(p), np.empty(p), np.empty(p), np.empty(p)
    factor, freed = np.empty((p, p)), np.zeros(p, np.int64)
    for row in range(first, last):
        best = -np.inf
        for cluster in range(k):
            missing = 0
            for i in range(p):
                gaps[i] = cells[row, i] - centers[cluster, i]
                if math.isnan(gaps[i]):
                    gaps[i], freed[missing] = 0.0, i
                    missing += 1
            if not (missing or explains):
                break
            fit = constants[cluster]
            for i in range(p):
                pull = 0.0
                for j in range(p):
                    pull += precisions[cluster, i, j] * gaps[j]
                pulls[i], pivots[i] = pull, precisions[cluster, i, i]
                fit -= 0.5 * pull * gaps[i]

            count = -1
            for turn in range(p if explains else missing):
                if turn >= missing:
                    fit -= _PENALTY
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
                fit += 0.5 * (steps[turn] ** 2 + LOG_2PI) - math.log(root)
                if turn >= min(missing - 1 + explains, p - 1) and fit > best:
                    best, count = fit, turn + 1
            if count < 0:
                continue

            for i in range(p):
                repaired[row, i], contributions[row, i] = cells[row, i], 0.0
            for turn in range(count - 1, -1, -1):
                at = freed[turn]
                for later in range(turn + 1, count):
                    steps[turn] -= factor[turn, freed[later]] * steps[later]
                steps[turn] /= factor[turn, at]
                repaired[row, at] = centers[cluster, at] + gaps[at] - steps[turn]
                if turn >= missing:
                    contributions[row, at] = steps[turn] ** 2 * precisions[cluster, at, at]
