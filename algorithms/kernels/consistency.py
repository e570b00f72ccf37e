"""Making up for the tails that trimming cuts from a Gaussian (Croux and Haesbroeck, 1999)."""

import numpy as np
from scipy.special import chdtr, chdtri

from trimwatch.algorithms.kernels.arrays import Floats


def consistency_factor(share: float | Floats, columns: int) -> Floats:
    """By how much the central `share` of a Gaussian sample understates its covariance."""
    return np.asarray(share / chdtr(columns + 2, chdtri(columns, 1 - share)))
