"""Regression lines from the moments of the covariates and the response, which comes last."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.kernels.memberships import fuzzy_discriminants
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import (
    Discriminants,
    Quadratics,
    discriminate,
    mixture_discriminants,
)
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE, bound_ratio
from trimwatch.algorithms.kernels.tiles import Tiles

RESOLUTION = 1e-14
"""What is left of a variance once other columns explain it is rounding below this share."""
LEAST_SHARE = 0.02
"""A mixture's smaller shares hardly move a line, and the moments pass over a row that has none."""


class LineFits(NamedTuple):
    """Each array is (models, k, ...)."""

    anchors: Floats
    """A point on the line."""
    normals: Floats
    """Minus the slopes, and then 1: its product with (row - anchor) is the residual."""
    free_variances: Floats
    variances: Floats
    weights: Floats

    def coefficients(self, origin: Floats) -> Floats:
        """Of a batch of one model: each line's height at `origin`, and then its slopes."""
        with np.errstate(over="ignore", invalid="ignore"):
            heights = (self.normals[0] * (self.anchors[0] - origin)).sum(axis=1)
        return np.column_stack([heights, -self.normals[0, :, :-1]])


@dataclass(frozen=True)
class LineSteps(Concentration):
    restr_factor: float
    intercept: bool
    equal_weights: bool = False
    m: float = 1.0
    log_factor: float = 0.0
    """Added to every discriminant. For m > 1 it decides how fuzzy the fit is."""
    least_variance: float = 0.0
    """Keeps lines from fitting the steps of a rounded response."""
    is_mixture: bool = False

    def as_mixture(self) -> Self:
        return replace(self, is_mixture=True, equal_weights=False, m=1.0, log_factor=0.0)

    def lines(self, states: Moments) -> LineFits:
        counts, anchors, scatters = states
        if not self.intercept:
            scatters = scatters + anchors[..., None] * anchors[..., None, :]
            anchors = np.zeros(anchors.shape)
        normals, free = np.empty(anchors.shape), np.empty((*counts.shape, 1))
        _least_squares(np.ascontiguousarray(scatters), normals, free)
        variances = np.maximum(bound_ratio(free, counts, self.restr_factor), self.least_variance)
        shares = np.ones(counts.shape) if self.equal_weights else counts
        weights = shares / shares.sum(axis=1, keepdims=True)
        return LineFits(anchors, normals, free[..., 0], variances[..., 0], weights)

    def quadratics(self, states: Moments) -> Quadratics:
        anchors, normals, _, variances, weights = self.lines(states)
        with np.errstate(divide="ignore"):
            constants = np.log(weights / np.sqrt(variances)) + (self.log_factor - LOG_2PI / 2)
        whitening = normals / np.sqrt(variances)[..., None]
        return Quadratics(np.ascontiguousarray(anchors), whitening[:, :, None], constants)

    def discriminants(self, tiles: Tiles, models: Quadratics) -> Discriminants:
        if self.is_mixture:
            found = mixture_discriminants(tiles, models)
            found.by_cluster[...] *= found.by_cluster > LEAST_SHARE
            return found
        if self.m == 1:
            return discriminate(tiles, models)
        return fuzzy_discriminants(tiles, models, self.m, raised=True)


def residuals(lines: Quadratics, tiles: Tiles) -> Floats:
    """(k, rows), of a batch of one model. No row's depends on the other rows."""
    anchors, whitening, _ = lines
    normals = whitening[0, :, 0] / whitening[0, :, 0, -1:]
    found = np.zeros((len(normals), tiles.padded_rows))
    for column in range(tiles.columns):
        cells = tiles.values[:, column].ravel()
        found += normals[:, column, None] * (cells - anchors[0, :, column, None])
    return found[:, : tiles.rows]


@kernel
def _least_squares(scatters: Floats, normals: Floats, variances: Floats) -> None:
    """Gaussian elimination. A covariate that adds nothing in a cluster gets the slope 0."""
    models, k, size, _ = scatters.shape
    left, last = np.empty((size, size)), size - 1
    for model in range(models):
        for cluster in range(k):
            for i in range(size):
                for j in range(size):
                    left[i, j] = scatters[model, cluster, i, j]
            for pivot in range(last):
                whole = scatters[model, cluster, pivot, pivot]
                if left[pivot, pivot] <= 10 * RESOLUTION * whole + LEAST_VARIANCE:
                    left[pivot, pivot] = np.inf
                for i in range(pivot + 1, size):
                    factor = left[pivot, i] / left[pivot, pivot]
                    # An unsigned index needs no check for wrapping, so the loop is vectorised.
                    for j in range(np.uint64(i), np.uint64(size)):
                        left[i, j] -= factor * left[pivot, j]
            least = RESOLUTION * scatters[model, cluster, last, last]
            variances[model, cluster, 0] = max(left[last, last], least)
            normals[model, cluster, last] = 1.0
            for i in range(last - 1, -1, -1):
                rest = 0.0
                for j in range(i + 1, size):
                    rest -= left[i, j] * normals[model, cluster, j]
                normals[model, cluster, i] = rest / left[i, i]
