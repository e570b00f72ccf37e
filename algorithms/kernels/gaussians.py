"""Gaussian clusters, and the forms of them that the kernels read."""

import math
from typing import NamedTuple, Self

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.blas import cross_products
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.restriction import bound_ratio, least_resolved
from trimwatch.algorithms.kernels.threads import spread

LOG_2PI = math.log(2 * math.pi)


class Gaussians(NamedTuple):
    """The k clusters of one model, or of each in a batch: every shape may begin with (models,)."""

    weights: Floats
    """(k,)"""
    centers: Floats
    """(k, p)"""
    variances: Floats
    """(k, p): the eigenvalues of the covariance."""
    axes: Floats
    """(k, p, p): its eigenvectors, as rows."""

    @classmethod
    def of(cls, counts: Floats, centers: Floats, scatters: Floats) -> Self:
        """The likeliest for these moments. They may be singular until bounded or floored."""
        return cls(counts / counts.sum(axis=-1, keepdims=True), centers, *decompose(scatters))

    def bounded(self, ratio: float) -> Self:
        """The likeliest whose eigenvalues differ by at most this factor."""
        k, p = self.variances.shape[-2:]
        bounded = bound_ratio(self.variances.reshape(-1, k, p), self.weights.reshape(-1, k), ratio)
        return self._replace(variances=bounded.reshape(self.variances.shape))

    def floored(self) -> Self:
        """A flat direction gets a tiny width, so that rows off it are far but finite."""
        return self._replace(variances=np.maximum(self.variances, least_resolved(self.variances)))

    @property
    def covariances(self) -> Floats:
        return self._matrices(self.variances)

    @property
    def precisions(self) -> Floats:
        return self._matrices(1 / self.variances)

    @property
    def log_determinants(self) -> Floats:
        return np.asarray(np.log(self.variances).sum(axis=-1))

    @property
    def quadratics(self) -> Quadratics:
        """As a batch, whose discriminants are log(weight * density)."""
        weights, centers, variances, axes = self if self.axes.ndim == 4 else (a[None] for a in self)
        whitening, constants = np.zeros(axes.shape), np.empty(weights.shape)
        work = 2 * axes.size * axes.shape[-1]
        spread(_factor, len(weights), work, weights, variances, axes, whitening, constants)
        return Quadratics(centers, whitening, constants)

    def _matrices(self, eigenvalues: Floats) -> Floats:
        return cross_products(self.axes * np.sqrt(eigenvalues)[..., None])


def free_parameters(columns: int) -> int:
    """Of one normal among several: its weight, centre and covariance."""
    return (columns + 1) * (columns + 2) // 2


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
