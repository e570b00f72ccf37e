"""The concentration steps of trimmed k-means, the MCD and TCLUST, which many methods use."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.climbing import climb_together
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.steps import join, spherical_log_likelihood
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

# Past so many columns a Gaussian step costs tens of k-means steps, and is soon stuck on the rows
# that it began with. So k-means does more of the search. Lower is quicker, and more bound to it.
WIDE = 40
# Of the k-means starts, after each step. More find small clusters more surely.
_MEANS_SURVIVING = (24, 24, 16, 12, 8, 8, 6, 6, 4, 4)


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

    def share_of_search(self, columns: int) -> float:
        return min(WIDE / columns, 1.0) ** 2

    def draw(self, tiles: Tiles, count: int, random: Generator) -> Moments:
        """On a wide table, up to half of the starts are the best solutions of k-means."""
        if tiles.columns <= WIDE or count < 2:
            return super().draw(tiles, count, random)
        means = KMeansSteps(self.k, self.alpha)
        starts = means.draw(tiles, _MEANS_SURVIVING[0], random)
        best = climb_together(means, tiles, starts, _MEANS_SURVIVING, 1e-3).contenders(count // 2)
        labels = means.assign(tiles, best).labels
        return join(
            [self._moments(tiles, labels), super().draw(tiles, count - len(labels), random)]
        )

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
