"""A few directions of a wide table, in which its clusters can show as peaks.

In many columns a cluster's own rows differ so much in distance that they hide its edge, and no
random start lies within one cluster.
"""

import numpy as np
from scipy.special import ndtri

from trimwatch.algorithms.data.robust import drawn_in
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.tiles import tile

_MOST_COLUMNS, _DIRECTIONS = 32, 8
_SAMPLE_ROWS = 4096


def searched_columns(columns: int) -> int:
    return columns if columns <= _MOST_COLUMNS else _DIRECTIONS


def projected(values: Floats) -> Floats:
    """Wide rows in the span of the least normal of their columns and principal axes."""
    sample, columns = values[:_SAMPLE_ROWS], values.shape[1]
    if searched_columns(columns) == columns:
        return values
    sample = drawn_in(sample, 1.25)  # Far rows would also make every direction look abnormal.
    scatter = moments(tile(sample), np.zeros((1, len(sample)), np.int16), 1).scatters[0, 0]
    candidates = np.vstack([decompose(scatter)[1], np.eye(columns)])
    chosen = candidates[_normality(_along(sample, candidates)).argsort()[:_DIRECTIONS]]
    return _along(values, np.asarray(np.linalg.qr(chosen.T)[0]).T)


def _along(values: Floats, directions: Floats) -> Floats:
    return np.asarray(np.einsum("ij,aj->ia", values, np.ascontiguousarray(directions)))


def _normality(values: Floats) -> Floats:
    """Each column's slope against the normal quantiles, in its own standard deviations."""
    quantiles = ndtri((np.arange(len(values)) + 0.5) / len(values))
    slopes = (np.sort(values.T) * quantiles).mean(axis=1)
    return np.asarray(slopes / np.maximum(values.std(axis=0), 1e-300))
