"""What the minimum distance is like when all n rows come from one normal population.

At step m it is taken for order statistic m + 1 of n distances from a fit to m other rows
(Riani, Atkinson and Cerioli, 2009). Levels are given by their upper tail, which keeps the
precision of extreme ones.
"""

import numpy as np
from scipy.special import betainc, betaincinv, ndtr, ndtri

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.consistency import consistency_factor

Counts = int | Indices | Floats
_HIGHEST_SCORE = 37.0


def row_tail(squares: Floats, size: Counts, columns: int) -> Floats:
    """The chance that a new row has a larger squared distance from a fit to `size` rows."""
    ratio = squares * (size / (size * size - 1))
    return np.asarray(betainc((size - columns) / 2, columns / 2, 1 / (1 + ratio)))


def row_distance(tail: Floats, size: Counts, columns: int) -> Floats:
    """The distance, not squared, that has this `row_tail`."""
    share = np.maximum(betaincinv((size - columns) / 2, columns / 2, tail), 1e-280)
    return np.asarray(np.sqrt((size * size - 1) / size * (1 - share) / share))


def envelope(tail: float | Floats, size: Counts, rows: Counts, columns: int) -> Floats:
    """The minimum distance that is exceeded with probability `tail`."""
    uncorrected = row_distance(betaincinv(rows - size, size + 1, tail), size, columns)
    return uncorrected * np.sqrt(consistency_factor(size / rows, columns))


def chance_bound(size: Counts, rows: int, columns: int) -> Floats:
    """An empirical bound on what the best of many searches reaches on one normal population.

    Early on, and with few rows for each column, a search goes far above the envelopes by finding
    rows that are close by chance.
    """
    scores = 3 + 6.5 * columns**0.85 * np.log(rows / size) ** 0.75 / np.sqrt(size)
    return envelope(ndtr(-np.minimum(scores, 30)), size, rows, columns)


def tails(distances: Floats, size: Counts, rows: Counts, columns: int) -> Floats:
    """The inverse of `envelope`: the chance of a minimum distance larger than these."""
    squares = distances**2 / consistency_factor(size / rows, columns)
    return np.asarray(betainc(rows - size, size + 1, row_tail(squares, size, columns)))


def normal_scores(distances: Floats, size: Counts, rows: Counts, columns: int) -> Floats:
    """Minimum distances on the scale where envelopes are level lines."""
    scores = -ndtri(tails(distances, size, rows, columns))
    return np.asarray(np.clip(scores, -_HIGHEST_SCORE, _HIGHEST_SCORE))
