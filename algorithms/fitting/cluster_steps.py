"""The concentration steps of trimmed k-means, the MCD and TCLUST, which many methods use."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.gaussians import gaussians
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import (
    Discriminants,
    Quadratics,
    discriminate,
    mixture_discriminants,
    spheres,
)
from trimwatch.algorithms.kernels.restriction import (
    LEAST_VARIANCE,
    bound_determinants,
    bound_ratio,
    least_resolved,
)
from trimwatch.algorithms.kernels.tiles import Tiles


class KMeansSteps(Concentration):
    diagonal = True
    effort = 0.5

    def quadratics(self, states: Moments) -> Quadratics:
        return spheres(states.centers)

    def subset_size(self, columns: int) -> int:
        return 1

    def objectives(self, sums: Floats, tiles: Tiles) -> Floats:
        cells = tiles.rows * tiles.columns
        return -0.5 * cells * np.log(LEAST_VARIANCE - 2 * sums / cells)


class McdSteps(Concentration):
    effort = 0.5

    def quadratics(self, states: Moments) -> Quadratics:
        variances, axes = decompose(states.scatters)
        variances = np.maximum(variances, least_resolved(variances))
        return gaussians(np.ones(states.counts.shape), states.centers, variances, axes)


@dataclass(frozen=True)
class TclustSteps(Concentration):
    restr_factor: float
    shape_factor: float | None = None
    """If given, restr_factor bounds the determinants, and this each cluster's eigenvalues."""
    is_mixture: bool = False
    equal_weights: bool = False

    def weights(self, counts: Floats) -> Floats:
        if self.equal_weights:
            return np.full(counts.shape, 1 / self.k)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    def restricted(self, variances: Floats, counts: Floats) -> Floats:
        if self.shape_factor is None:
            return bound_ratio(variances, counts, self.restr_factor)
        return bound_determinants(variances, counts, self.restr_factor, self.shape_factor)

    def quadratics(self, states: Moments) -> Quadratics:
        variances, axes = decompose(states.scatters)
        variances = self.restricted(variances, states.counts)
        return gaussians(self.weights(states.counts), states.centers, variances, axes)

    def discriminants(self, tiles: Tiles, models: Quadratics) -> Discriminants:
        return (mixture_discriminants if self.is_mixture else discriminate)(tiles, models)
