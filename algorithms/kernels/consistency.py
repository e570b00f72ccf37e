"""Making up for the tails that trimming cuts from a Gaussian (Croux and Haesbroeck, 1999)."""

import numpy as np
from scipy.special import chdtr, chdtri, fdtri

from trimwatch.algorithms.kernels.arrays import Floats


def consistency_factor(share: float | Floats, columns: int) -> Floats:
    """By how much the central `share` of a Gaussian sample understates its covariance."""
    return np.asarray(share / chdtr(columns + 2, chdtri(columns, 1 - share)))


def hotelling_bound(rows: Floats, columns: int, tail: float) -> Floats:
    """The squared distance that a share `tail` of new rows pass, by a covariance of so many."""
    freedom = np.maximum(rows - columns, 1)
    return np.asarray(columns * rows / freedom * fdtri(columns, freedom, 1 - max(tail, 1e-15)))
