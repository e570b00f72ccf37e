"""Bounds on how much the clusters' scatters may differ.

Fritz, García-Escudero and Mayo-Iscar (2013), "A fast algorithm for robust constrained clustering".
"""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel

LEAST_VARIANCE = 1e-24
"""In standardised units, anything smaller is rounding. It keeps an exact fit finite."""

LOOSEST_RATIO = 1e12
"""The widest spread of eigenvalues that a Cholesky factor still resolves."""


def least_resolved(variances: Floats) -> Floats:
    """For eigenvalues (..., p), the floor (..., 1) below which a direction counts as flat."""
    return np.asarray(np.maximum(variances.max(-1, keepdims=True) / LOOSEST_RATIO, LEAST_VARIANCE))


def bound_ratio(values: Floats, weights: Floats, ratio: float) -> Floats:
    """Clip values (models, k, p) to each model's likeliest range [t, ratio * t].

    Clusters count by their weights (models, k); those of weight 0 are clipped but do not count.
    """
    bounded = np.empty(values.shape)
    _bound(np.ascontiguousarray(values), np.ascontiguousarray(weights), float(ratio), bounded)
    return bounded


def bound_determinants(values: Floats, weights: Floats, ratio: float, shape_ratio: float) -> Floats:
    """Eigenvalues whose products differ by at most `ratio` between clusters.

    Within a cluster they differ by at most `shape_ratio`.
    """
    p = values.shape[-1]
    alone = values.reshape(-1, 1, p)
    shapes = bound_ratio(alone, np.ones((len(alone), 1)), shape_ratio).reshape(values.shape)
    shapes /= np.exp(np.log(shapes).sum(axis=-1, keepdims=True) / p)
    volumes = (values / shapes).sum(axis=-1, keepdims=True) / p
    return shapes * bound_ratio(volumes, weights, ratio ** (1 / p))


@kernel
def _bound(values: Floats, weights: Floats, ratio: float, bounded: Floats) -> None:
    """The best t is the root of Σ w ((t - v)₊ - (v / ratio - t)₊), which is rising and piecewise
    linear. Newton's step lands on it from within its piece; bisection stops any cycle."""
    models, k, p = values.shape
    for model in range(models):
        low, high = np.inf, 0.0
        for cluster in range(k):
            for axis in range(p if weights[model, cluster] > 0 else 0):
                low = min(low, values[model, cluster, axis])
                high = max(high, values[model, cluster, axis] / ratio)
        floor = min(low, high * ratio)
        for _ in range(200 if low < high else 0):
            pull, weight = 0.0, 0.0
            for cluster in range(k):
                for axis in range(p):
                    value = values[model, cluster, axis]
                    if value <= floor or value > floor * ratio:
                        pull += weights[model, cluster] * (
                            value if value <= floor else value / ratio
                        )
                        weight += weights[model, cluster]
            proposal = pull / weight
            if abs(proposal - floor) <= 1e-14 * floor:
                break
            if proposal > floor:
                low = floor
            else:
                high = floor
            floor = proposal if low < proposal < high else 0.5 * (low + high)
        floor = max(floor, LEAST_VARIANCE)
        for cluster in range(k):
            for axis in range(p):
                value = values[model, cluster, axis]
                bounded[model, cluster, axis] = min(max(value, floor), floor * ratio)
