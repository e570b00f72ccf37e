"""The concentration steps of trimmed k-means, the MCD and TCLUST, which many methods use."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.robust import drawn_in
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.search import SAMPLE_ROWS, search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.steps import join, spherical_log_likelihood
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.blas import cross_products, one_blas_thread
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import (
    Discriminants,
    Quadratics,
    discriminate,
    mixture_discriminants,
    spheres,
)
from trimwatch.algorithms.kernels.restriction import bound_determinants, bound_ratio
from trimwatch.algorithms.kernels.tiles import Tiles, tile

# Past so many columns a Gaussian step is dear, and is soon stuck on the rows that it began with. So
# a projection does more of the search. Lower is quicker, and more bound to the projection.
WIDE = 40
# Of the usual search, on all the columns: one round of the fewest starts.
_WIDE_SHARE = 0.1
# With fewer rows for each cluster and column, some wrong partition is likelier than the true one,
# and a search would find it.
_ROWS_PER_AXIS = 10
# More directions show finer structure, and more noise.
_SPARE_DIRECTIONS = 3
# Less is quicker, and at 0.25 misses the clusters of one table in six.
_PROJECTED_EFFORT = 0.7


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

    def share_of_search(self, tiles: Tiles) -> float:
        if tiles.columns <= WIDE:
            return 1.0
        has_rows = tiles.rows >= _ROWS_PER_AXIS * self.k * tiles.columns
        return _WIDE_SHARE if has_rows else 0.0

    def draw(self, tiles: Tiles, count: int, random: Generator) -> Moments:
        """On a wide table, up to half of the starts are the best solutions of its projection."""
        if tiles.columns <= WIDE:
            return super().draw(tiles, count, random)
        narrow = _projected(tiles, min(self.k + _SPARE_DIRECTIONS, WIDE - 1))
        found = search(self, narrow, SearchSettings.parse({}), random, effort=_PROJECTED_EFFORT)
        labels = self.assign(narrow, found.contenders(-(-count // 2))).labels
        others = [super().draw(tiles, count - len(labels), random)] if count > len(labels) else []
        return join([self._moments(tiles, labels), *others])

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


def _projected(tiles: Tiles, directions: int) -> Tiles:
    """Each row along the main axes of the central rows, and its distance from their span."""
    rows = tiles.as_rows()
    rows -= np.median(rows[:SAMPLE_ROWS], axis=0)
    lengths = np.linalg.norm(rows, axis=1) + 1e-150
    variances, axes = decompose(cross_products(drawn_in(rows, 1.0)))
    with one_blas_thread():
        along = rows @ axes[variances.argsort(kind="stable")[-directions:]].T
    beyond = np.sqrt(np.maximum(lengths**2 - (along**2).sum(axis=1), 0))
    # On equal scales, a direction that is merely long does not hide those that part clusters.
    narrow = np.column_stack([along, beyond - np.median(beyond)])
    return tile(narrow, scales=np.median(np.abs(narrow), axis=0) + 1e-6 * np.median(lengths))
