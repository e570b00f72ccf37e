"""Turning Gaussian clusters into the form that `discriminate` reads."""

import math

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.threads import spread

LOG_2PI = math.log(2 * math.pi)


def gaussians(weights: Floats, centers: Floats, variances: Floats, axes: Floats) -> Quadratics:
    """Models whose discriminant is log(weight * density), from positive variances along axes.

    Shapes are (models, k), (models, k, p), (models, k, p) and (models, k, p, p).
    """
    whitening, constants = np.zeros(axes.shape), np.empty(weights.shape)
    work = 2 * axes.size * axes.shape[-1]
    spread(_factor, len(weights), work, weights, variances, axes, whitening, constants)
    return Quadratics(centers, whitening, constants)


def covariances(variances: Floats, axes: Floats) -> Floats:
    """The matrices (..., p, p) with these variances along these axes."""
    scaled = axes * np.sqrt(variances)[..., None]
    matrices: Floats = np.einsum("...ai,...aj->...ij", scaled, scaled)
    return matrices


@kernel
def _factor(
    weights: Floats,
    variances: Floats,
    axes: Floats,
    whitening: Floats,
    constants: Floats,
    first: int,
    last: int,
) -> None:
    """Write each precision matrix as W'W with W lower triangular, which halves their cost."""
    _, k, p = variances.shape
    scaled, upper = np.empty((p, p)), np.empty((p, p))
    for model in range(first, last):
        for cluster in range(k):
            constant, least = np.log(weights[model, cluster]) - 0.5 * p * LOG_2PI, np.inf
            for axis in range(p):
                precision = 1 / variances[model, cluster, axis]
                constant += 0.5 * np.log(precision)
                least = min(least, precision)
                length = np.sqrt(precision)
                for i in range(p):
                    scaled[i, axis] = axes[model, cluster, axis, i] * length
            constants[model, cluster] = constant
            for i in range(p - 1, -1, -1):
                unit = 0.0
                for j in range(i, -1, -1):
                    rest = 0.0
                    for axis in range(p):
                        rest += scaled[i, axis] * scaled[j, axis]
                    for later in range(np.uint64(i + 1), np.uint64(p)):
                        rest -= upper[i, later] * upper[j, later]
                    if j == i:
                        # No pivot is below the least eigenvalue, except by rounding.
                        rest = max(rest, least)
                        unit = 1 / np.sqrt(rest)
                    whitening[model, cluster, i, j] = upper[j, i] = rest * unit
