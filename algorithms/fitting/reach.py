"""How far clean rows reach from a least-squares fit, which has no variances to tell it."""

import numpy as np
from scipy.special import ndtr, ndtri

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.selection import kept_rows

STRAY_ROWS = 0.1
"""How many rows of a clean table are expected to count as outlying."""
# In typical distances. With few rows for the columns, a trimmed row is that much farther by chance.
_LEAST_REACH = 1.5
_REWEIGHTINGS, _EXACT = 8, 1e-4


def reach_of(distances: Floats, alpha: float) -> float:
    """The distance that few clean rows pass, if they are at least 1 - alpha of all.

    To the power 2/3, their distances are all but normal (Wilson and Hilferty, 1931).
    """
    roots, kept = np.sort(distances) ** (2 / 3), max(kept_rows(len(distances), alpha), 1)
    for _ in range(_REWEIGHTINGS):
        middle, upper = np.quantile(roots[:kept], [0.5, ndtr(1)])
        reach = middle - ndtri(STRAY_ROWS / len(roots)) * (upper - middle) + _EXACT
        kept = int(roots.searchsorted(reach))
    return float(max(reach**1.5, _LEAST_REACH * middle**1.5))
