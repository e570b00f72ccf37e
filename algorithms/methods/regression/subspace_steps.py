"""Affine subspaces from the moments of their clusters."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.steps import Assignment, spherical_log_likelihood
from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.moments import NO_MEMBERSHIPS, Moments
from trimwatch.algorithms.kernels.quadratics import Discriminants, Quadratics, discriminate, spheres
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store

_ROUNDING = 1e-15


@dataclass(frozen=True)
class SubspaceSteps(Concentration):
    dimensions: Indices
    effort: float = 1.0
    ends: Floats | None = None
    """(k,): how far from its centre each subspace reaches."""

    def subset_size(self, columns: int) -> int:
        return int(self.dimensions.max()) + 1

    def quadratics(self, states: Moments) -> Quadratics:
        variances, axes = decompose(states.scatters)
        count, _, p = variances.shape
        least = variances.argsort(kind="stable")[..., : p - self.dimensions.min(), None]
        is_across = np.arange(least.shape[2]) < p - self.dealt(states.counts, variances)[..., None]
        normals = np.take_along_axis(axes, least, axis=2) * is_across[..., None]
        # Turned among themselves into the form of Quadratics.
        normals = np.asarray(np.linalg.qr(normals[..., ::-1], "r"))[..., ::-1, ::-1].copy()
        return Quadratics(np.ascontiguousarray(states.centers), normals, np.zeros((count, self.k)))

    def discriminants(self, tiles: Tiles, models: Quadratics) -> Discriminants:
        return bounded_discriminants(tiles, models, self.ends)

    def assign(self, tiles: Tiles, states: Moments) -> Assignment:
        """A thin subspace has far fewer axes along it than across it, so measure along those."""
        most, p = int(self.dimensions.max()), tiles.columns
        if 2 * most > p or self.ends is not None:
            return super().assign(tiles, states)
        variances, axes = decompose(states.scatters)
        leading = (-variances).argsort(kind="stable")[..., :most, None]
        is_used = np.arange(most) < self.dealt(states.counts, variances)[..., None]
        bases = np.take_along_axis(axes, leading, axis=2) * is_used[..., None]
        shape, centers = (len(bases), tiles.padded_rows), np.ascontiguousarray(states.centers)
        found = Discriminants(np.empty(shape), np.empty(shape, np.int16), np.empty((0, 0, 0)))
        work = (bases.size + 2 * centers.size) * tiles.rows
        spread(
            _discriminate_thin, len(tiles.values), work, tiles.values, centers, bases, *found[:2]
        )
        return self._trimmed(tiles, found)

    def dealt(self, counts: Floats, variances: Floats) -> Indices:
        """(models, k): the dimensions, each given to the cluster that makes best use of it."""
        dealt = np.repeat(self.dimensions[None], len(counts), axis=0)
        if self.dimensions.min() < self.dimensions.max():
            _swap(np.sort(variances).cumsum(axis=-1) * counts[..., None], dealt)
        return dealt

    def objectives(self, sums: Floats, tiles: Tiles) -> Floats:
        cells = tiles.rows * (tiles.columns - self.dimensions.mean())
        return spherical_log_likelihood(-2 * sums, cells)


def bounded_discriminants(tiles: Tiles, models: Quadratics, ends: Floats | None) -> Discriminants:
    """Minus half the least squared distance, from the part of a subspace within its end."""
    if ends is None:
        return discriminate(tiles, models)
    across, whole = (
        discriminate(tiles, each, by_cluster=True).by_cluster
        for each in (models, spheres(models.centers))
    )
    across -= (np.sqrt(2 * np.maximum(across - whole, 0)) - ends[:, None]).clip(0) ** 2 / 2
    return Discriminants(across.max(axis=1), across.argmax(axis=1).astype(np.int16), NO_MEMBERSHIPS)


@kernel
def _discriminate_thin(
    tiles: Floats,
    centers: Floats,
    bases: Floats,
    values: Floats,
    labels: Labels,
    first: int,
    last: int,
) -> None:
    """Minus half the least squared distance, by Pythagoras, and never less than its rounding."""
    models, k, most, p = bases.shape
    gaps = np.empty((p, WIDTH))
    for tile in range(first, last):
        for model in range(models):
            least, label = fill(np.inf), fill(0.0)
            for cluster in range(k):
                squares = fill(0.0)
                for column in range(p):
                    gap = load(tiles, (tile, column, 0)) - centers[model, cluster, column]
                    store(gaps, (column, 0), gap)
                    squares += gap * gap
                rounding = _ROUNDING * squares
                for axis in range(most):
                    along = fill(0.0)
                    for column in range(p):
                        along += bases[model, cluster, axis, column] * load(gaps, (column, 0))
                    squares -= along * along
                squares = if_above(squares, rounding, squares, rounding)
                label = if_above(least, squares, cluster, label)
                least = if_above(least, squares, squares, least)
            store(values, (model, tile * WIDTH), -0.5 * least)
            store(labels, (model, tile * WIDTH), label)


@kernel
def _swap(costs: Floats, dimensions: Indices) -> None:
    """Swap pairs while that gains. Counted from the end, costs are those of each dimension."""
    models, k, p = costs.shape
    for model in range(models):
        for _ in range(k):
            for one in range(k):
                for other in range(one):
                    ours, theirs = dimensions[model, one], dimensions[model, other]
                    now = costs[model, one, p - 1 - ours] + costs[model, other, p - 1 - theirs]
                    then = costs[model, one, p - 1 - theirs] + costs[model, other, p - 1 - ours]
                    if then < now * (1 - 1e-9):
                        dimensions[model, one], dimensions[model, other] = theirs, ours
