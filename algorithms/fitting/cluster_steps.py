"""The concentration steps of trimmed k-means, the MCD and TCLUST, which many methods use."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.steps import spherical_log_likelihood
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import (
    Discriminants,
    Quadratics,
    discriminate,
    mixture_discriminants,
    spheres,
)
from trimwatch.algorithms.kernels.restriction import (
    bound_determinants,
    bound_ratio,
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
        return spherical_log_likelihood(-2 * sums, tiles.rows * tiles.columns)


class McdSteps(Concentration):
    effort = 0.5

    def quadratics(self, states: Moments) -> Quadratics:
        return Gaussians.of(*states).floored().quadratics


@dataclass(frozen=True)
class TclustSteps(Concentration):
    restr_factor: float
    shape_factor: float | None = None
    """If given, restr_factor bounds the determinants, and this each cluster's eigenvalues."""
    is_mixture: bool = False
    equal_weights: bool = False

    def restricted(self, free: Gaussians) -> Gaussians:
        weights, centers, variances, axes = free
        if self.shape_factor is None:
            variances = bound_ratio(variances, weights, self.restr_factor)
        else:
            variances = bound_determinants(variances, weights, self.restr_factor, self.shape_factor)
        if self.equal_weights:
            weights = np.full(weights.shape, 1 / self.k)
        return Gaussians(weights, centers, variances, axes)

    def quadratics(self, states: Moments) -> Quadratics:
        return self.restricted(Gaussians.of(*states)).quadratics

    def discriminants(self, tiles: Tiles, models: Quadratics) -> Discriminants:
        return (mixture_discriminants if self.is_mixture else discriminate)(tiles, models)
