"""Exchanging a kept row for a trimmed one, to shrink the determinant of a lone Gaussian.

A concentration step forgets that a kept row pulls the fit towards itself. So on a small table it
can stop where one exchange would still gain.
"""

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.ranking import is_better
from trimwatch.algorithms.fitting.solving import Solution, solution_at
from trimwatch.algorithms.kernels.arrays import TRIMMED
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.tiles import Tiles

# A row's pull fades as the table grows.
_MOST_ROWS = 1024
_CANDIDATES = 12


def with_exchanges(steps: Concentration, data: Scaled, solution: Solution) -> Solution:
    """A solution of one cluster, after all the exchanges that gain."""
    while solution.converged and (state := _exchanged(data.tiles, solution)) is not None:
        other = solution_at(steps, data, state, solution.iterations + 1, True)
        if not is_better(other.discriminant_sum, solution.discriminant_sum):
            break
        solution = other
    return solution


def _exchanged(tiles: Tiles, solution: Solution) -> Moments | None:
    """The moments after the best exchange of rows near the boundary; None if none gains."""
    is_kept = solution.labels >= 0
    if tiles.rows > _MOST_ROWS or is_kept.all():
        return None
    centers, whitening, _ = (part[0, 0] for part in solution.clusters.quadratics)
    kept, trimmed = is_kept.nonzero()[0], (~is_kept).nonzero()[0]
    gaps, h = tiles.as_rows() - centers, len(kept)
    white = np.einsum("ri,di->rd", gaps, whitening / np.sqrt(h))
    squares = np.einsum("rd,rd->r", white, white)
    leaving = kept[squares[kept].argsort(kind="stable")[-_CANDIDATES:]]
    joining = trimmed[squares[trimmed].argsort(kind="stable")[:_CANDIDATES]]

    # The scatter changes by a matrix of rank two, which gives the ratio of the determinants.
    a, b = squares[leaving, None], squares[joining]
    cross = np.einsum("ad,bd->ab", white[leaving], white[joining])
    with np.errstate(over="ignore", invalid="ignore"):
        ratios = (1 - a) * (1 + b) + cross**2 - (a + b - 2 * cross) / h
    out, in_ = np.unravel_index(ratios.argmin(), ratios.shape)
    if not ratios[out, in_] < 1:
        return None
    labels = np.full((1, tiles.padded_rows), TRIMMED, np.int16)
    labels[0, kept] = 0
    labels[0, leaving[out]], labels[0, joining[in_]] = TRIMMED, 0
    return moments(tiles, labels, 1)
