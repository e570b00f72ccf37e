"""Linear functions of a row, each of which reads one block of its columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.compiled import inlined, kernel
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles, aligned_empty
from trimwatch.algorithms.kernels.vectors import WIDTH, Vector, fill, if_above, load, store


class Projection(NamedTuple):
    weights: Floats
    """(directions, the widest block's columns)"""
    starts: Indices
    """The column that each direction's first weight belongs to."""
    offsets: Floats

    def of(self, tiles: Tiles) -> Tiles:
        values = aligned_empty((len(tiles.values), len(self.starts), WIDTH))
        spread(_project, len(values), tiles.rows * self.weights.size, tiles.values, *self, values)
        return Tiles(values, tiles.rows)

    def squares(self, tiles: Tiles, factors: Floats) -> Floats:
        """(3, padded rows): the squared values summed by each line of `factors` (2, directions),
        and then the largest of them."""
        found, work = np.empty((3, tiles.padded_rows)), tiles.rows * self.weights.size
        spread(_square, len(tiles.values), work, tiles.values, *self, factors, found)
        return found


def projection(centers: Sequence[Floats], matrices: Sequence[Floats]) -> Projection:
    """Each block's square matrix of directions, applied to a row's gap from the block's centre."""
    p, start = sum(map(len, centers)), 0
    found = Projection(np.zeros((p, max(map(len, centers)))), np.empty(p, np.int64), np.empty(p))
    for center, matrix in zip(centers, matrices, strict=True):
        own = slice(start, start + len(center))
        found.weights[own, : len(center)], found.starts[own] = matrix, start
        found.offsets[own], start = -(matrix * center).sum(axis=1), own.stop
    return found


@kernel
def _project(
    tiles: Floats,
    weights: Floats,
    starts: Indices,
    offsets: Floats,
    values: Floats,
    first: int,
    last: int,
) -> None:
    for tile in range(first, last):
        for direction, start in enumerate(starts):
            along = _along(tiles, tile, weights, direction, start, offsets[direction])
            store(values, (tile, direction, 0), along)


@kernel
def _square(
    tiles: Floats,
    weights: Floats,
    starts: Indices,
    offsets: Floats,
    factors: Floats,
    found: Floats,
    first: int,
    last: int,
) -> None:
    for tile in range(first, last):
        one, other, largest = fill(0.0), fill(0.0), fill(0.0)
        for direction, start in enumerate(starts):
            square = _along(tiles, tile, weights, direction, start, offsets[direction])
            square *= square
            one += factors[0, direction] * square
            other += factors[1, direction] * square
            largest = if_above(square, largest, square, largest)
        store(found, (0, tile * WIDTH), one)
        store(found, (1, tile * WIDTH), other)
        store(found, (2, tile * WIDTH), largest)


@inlined
def _along(
    tiles: Floats, tile: int, weights: Floats, direction: int, start: int, offset: float
) -> Vector:
    along = fill(offset)
    for column in range(min(weights.shape[1], tiles.shape[1] - start)):
        along += weights[direction, column] * load(tiles, (tile, start + column, 0))
    return along
