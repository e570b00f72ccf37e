"""What a row's missing cells would be if it were ordinary."""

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


class Mixture(NamedTuple):
    """Gaussian clusters of ordinary rows, on one block."""

    centers: Floats
    """(k, p)"""
    precisions: Floats
    """(k, p, p)"""
    constants: Floats

    def filled(self, cells: Floats) -> Floats:
        cells, filled = np.ascontiguousarray(cells), cells.copy()
        spread(_fill, len(cells), 4 * len(cells) * self.precisions.size, cells, *self, filled)
        return filled


class Imputer(NamedTuple):
    blocks: tuple[Mixture, ...]

    def filled(self, cells: Tiles) -> Tiles:
        """The rows with each missing cell at its expected value, given the cells present."""
        if not np.isnan(cells.values).any():
            return cells
        ends = np.cumsum([mixture.centers.shape[1] for mixture in self.blocks])
        runs = np.hsplit(cells.as_rows(), ends[:-1])
        return tile(np.hstack(list(map(Mixture.filled, self.blocks, runs))))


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
def _fill(
    cells: Floats,
    centers: Floats,
    precisions: Floats,
    constants: Floats,
    filled: Floats,
    first: int,
    last: int,
) -> None:
    """By the likeliest cluster, whose precision is factored with the missing cells as pivots.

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
            if not missing:
                break
            fit = constants[cluster]
            for i in range(p):
                pull = 0.0
                for j in range(p):
                    pull += precisions[cluster, i, j] * gaps[j]
                pulls[i], pivots[i] = pull, precisions[cluster, i, i]
                fit -= 0.5 * pull * gaps[i]
            for turn in range(missing):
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
                fit += 0.5 * (steps[turn] ** 2 + LOG_2PI) - math.log(root)
            if fit > best:
                best = fit
                for turn in range(missing - 1, -1, -1):
                    at = freed[turn]
                    for later in range(turn + 1, missing):
                        steps[turn] -= factor[turn, freed[later]] * steps[later]
                    steps[turn] /= factor[turn, at]
                    filled[row, at] = centers[cluster, at] + gaps[at] - steps[turn]
