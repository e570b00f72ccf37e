"""Affine subspaces from the moments of their clusters."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.steps import Assignment, spherical_log_likelihood
from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Discriminants, Quadratics
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store

_ROUNDING = 1e-15


@dataclass(frozen=True)
class SubspaceSteps(Concentration):
    dimensions: Indices
    effort: float = 1.0

    def subset_size(self, columns: int) -> int:
        return int(self.dimensions.max()) + 1

    def quadratics(self, states: Moments) -> Quadratics:
        count, _, p = states.centers.shape
        normals = np.zeros((count, self.k, p - self.dimensions.min(), p))
        variances, axes = decompose(states.scatters)
        _triangular_normals(variances, axes, self.dealt(states.counts, variances), normals)
        return Quadratics(np.ascontiguousarray(states.centers), normals, np.zeros((count, self.k)))

    def assign(self, tiles: Tiles, states: Moments) -> Assignment:
        """A thin subspace has far fewer axes along it than across it, so measure along those."""
        most, p = int(self.dimensions.max()), tiles.columns
        if 3 * most >= p:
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


@kernel
def _triangular_normals(
    variances: Floats, axes: Floats, dimensions: Indices, normals: Floats
) -> None:
    """The axes of least variance, turned among themselves into the form of Quadratics."""
    models, k, height, p = normals.shape
    for model in range(models):
        for cluster in range(k):
            spreads, rows = variances[model, cluster], normals[model, cluster]
            top = height - (p - dimensions[model, cluster])
            for axis in range(p):
                rank = top
                for other in range(p):
                    is_tied = spreads[other] == spreads[axis] and other < axis
                    rank += spreads[other] < spreads[axis] or is_tied
                for column in range(p if rank < height else 0):
                    rows[rank, column] = axes[model, cluster, axis, column]
            for low in range(height - 1, top, -1):
                last = p - height + low
                for high in range(top, low):
                    length = np.sqrt(rows[high, last] ** 2 + rows[low, last] ** 2)
                    if length < 1e-100:
                        continue
                    cosine, sine = rows[low, last] / length, rows[high, last] / length
                    for column in range(last + 1):
                        a, b = rows[high, column], rows[low, column]
                        rows[high, column] = cosine * a - sine * b
                        rows[low, column] = sine * a + cosine * b
                    rows[high, last] = 0.0
