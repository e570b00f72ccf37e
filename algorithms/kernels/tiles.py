"""The layout that kernels read: rows in tiles of WIDTH, each stored column by column."""

import math
from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.vectors import WIDTH

FARTHEST = 1e60
"""Standardised cells are clipped here, so that their fourth powers stay finite."""


@dataclass(frozen=True)
class Tiles:
    values: Floats
    """(tiles, columns, WIDTH). Places past the last row hold values that mean nothing."""
    rows: int

    @property
    def columns(self) -> int:
        return int(self.values.shape[1])

    @property
    def padded_rows(self) -> int:
        return len(self.values) * WIDTH

    def window(self, rows: int, start: int = 0) -> "Tiles":
        """A run of rows from about `start`, with no copy. In canonical order it is a sample."""
        skipped = start // WIDTH
        rows = min(rows, self.rows - skipped * WIDTH)
        return Tiles(self.values[skipped : skipped - (-rows // WIDTH)], rows)

    def as_rows(self) -> Floats:
        """A copy, as (rows, columns)."""
        return self.values.swapaxes(1, 2).copy().reshape(-1, self.columns)[: self.rows]

    def take(self, rows: Indices) -> Floats:
        """The given rows, with the shape of `rows` and then the columns."""
        return self.values[rows // WIDTH, :, rows % WIDTH]


def tile(
    values: Floats,
    rows: Indices | None = None,
    offsets: Floats | None = None,
    scales: Floats | None = None,
) -> Tiles:
    """Lay out (values[rows] - offsets) / scales. Missing cells stay NaN."""
    columns = values.shape[1]
    rows = np.arange(len(values)) if rows is None else rows
    tiles = aligned_empty((-(-len(rows) // WIDTH), columns, WIDTH))
    tiles[-1:] = 0.0
    offsets = np.zeros(columns) if offsets is None else offsets
    scales = np.ones(columns) if scales is None else scales
    values = np.require(values, np.float64, ["C", "W"])
    spread(_gather, len(tiles), 20 * tiles.size, values, rows, offsets, scales, tiles)
    return Tiles(tiles, len(rows))


def aligned_empty(shape: tuple[int, ...]) -> Floats:
    """Room that starts on a cache line: a vector load across two lines costs double."""
    size = math.prod(shape)
    room = np.empty(size + 8)
    skip = -room.ctypes.data % 64 // 8
    return room[skip : skip + size].reshape(shape)


@kernel
def _gather(
    values: Floats,
    rows: Indices,
    offsets: Floats,
    scales: Floats,
    tiles: Floats,
    first: int,
    last: int,
) -> None:
    for position in range(first * WIDTH, min(last * WIDTH, len(rows))):
        for column in range(len(scales)):
            value = (values[rows[position], column] - offsets[column]) / scales[column]
            if abs(value) > FARTHEST:
                value = FARTHEST if value > 0 else -FARTHEST
            tiles[position // WIDTH, column, position % WIDTH] = value
