"""The subsets that searches begin from."""

import math

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.robust import column_medians, robust_scales
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.tiles import FARTHEST, tile

_MOST_ROWS, _MOST_ROWS_TIMES_PAIRS = 10_000, 2_000_000


def robust_start(values: Floats) -> Indices:
    """The p + 1 rows that are most central in all pairs of columns, by medians alone.

    In canonical order the first rows are a sample, and a large table's start comes from those.
    """
    pairs = max(math.comb(values.shape[1], 2), 1)
    rows = max(_MOST_ROWS_TIMES_PAIRS // pairs, 10 * values.shape[1])
    gaps = np.ascontiguousarray(values[: min(rows, _MOST_ROWS)].T)
    gaps = gaps - _medians(gaps)
    spreads = robust_scales(gaps.T)[:, None]
    with np.errstate(over="ignore"):
        z = (gaps / np.where(spreads > 0, spreads, 1.0)).clip(-FARTHEST, FARTHEST)
    scores = np.abs(z[0]) if len(z) == 1 else np.zeros(z.shape[1])
    for at, a in enumerate(z[:-1]):
        b = z[at + 1 :]
        plus, minus = _medians(np.abs(a + b)) ** 2, _medians(np.abs(a - b)) ** 2
        r = np.clip((plus - minus) / np.maximum(plus + minus, 1e-300), -0.999, 0.999)
        scores += np.sqrt((a * a + b * b - 2 * r * a * b) / (1 - r * r)).sum(axis=0)
    return scores.argsort(kind="stable")[: len(z) + 1]


def _medians(lines: Floats) -> Floats:
    return column_medians(lines.T)[:, None]


def random_starts(rows: int, count: int, size: int, random: Generator) -> Indices:
    """(count, size): every set of different rows is equally likely."""
    return random.random((count, rows)).argpartition(size - 1)[:, :size]


def local_starts(values: Floats, count: int, size: int, random: Generator) -> Indices:
    """(count, size): random rows, each with its nearest neighbours."""
    centers = values[random.permutation(len(values))[:count]]
    return squared_distances(tile(values), centers).argsort(kind="stable")[:, :size]
