"""From raw cells to standard ones: logarithms, a centre and a scale, and softened tails."""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.robust import mean_deviations, sorted_medians
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.compiled import inlined, kernel
from trimwatch.algorithms.kernels.elementary import log
from trimwatch.algorithms.kernels.tiles import Tiles, aligned_empty
from trimwatch.algorithms.kernels.vectors import (
    WIDTH,
    Vector,
    if_above,
    load,
    magnitude,
    root,
    store,
)

_SAMPLE_CELLS, _FEWEST_SAMPLE_ROWS, _MOST_SAMPLE_ROWS = 1 << 17, 1024, 8192
SOFT_FROM = 3.0
_FARTHEST = 1e150
_LARGEST = float(np.finfo(float).max)
_LEAST_LOGGED_VALUES = 10
_LONGEST_LEFT_TAIL, _SHORT_LEFT_TAIL = 1.25, 0.7
_RARE = 0.02
_LEVELS = np.array([0.01, 0.1, 0.5, 0.9, 0.99])


class Standard(NamedTuple):
    """How each segment's cells are standardised. The last segment stands for all rows pooled."""

    cofactors: Floats
    """(p,). Where positive, the column is read as asinh(x / cofactor): a logarithm of large
    values, which still takes a zero or a refund."""
    centers: Floats
    """(segments + 1, p)"""
    scales: Floats
    """(segments + 1, p)"""
    soft_from: float = SOFT_FROM
    """A standard cell z becomes soft_from * asinh(z / soft_from)."""

    def apply(self, values: Floats, segments: Indices) -> Tiles:
        """Standard cells, each of which depends on its own raw cell alone. NaN stays NaN."""
        cells = aligned_empty((-(-len(values) // WIDTH), len(self.cofactors), WIDTH))
        _standardize(values, segments, *self, cells)
        return Tiles(cells, len(values))

    def restore(self, cells: Floats, segments: Indices) -> Floats:
        """The raw cells that `apply` would turn into these."""
        with np.errstate(over="ignore", invalid="ignore"):
            unsoftened = self.soft_from * np.sinh(cells / self.soft_from)
            values = self.centers[segments] + self.scales[segments] * unsoftened
            values = np.where(self.cofactors > 0, self.cofactors * np.sinh(values), values)
        return np.asarray(values.clip(-_LARGEST, _LARGEST))


def sample_size(columns: int) -> int:
    return min(max(_SAMPLE_CELLS // max(columns, 1), _FEWEST_SAMPLE_ROWS), _MOST_SAMPLE_ROWS)


def pooled_standard(values: Floats, order: Indices, skew: float) -> Standard:
    found = _cofactors_centers_and_scales(values[order[: sample_size(values.shape[1])]], skew)
    # A sample can show nothing of a sparse column.
    if (is_sparse := found[2] == 0).any():
        found[:, is_sparse] = _cofactors_centers_and_scales(values[:, is_sparse][order], skew)
    cofactors, centers, scales = found
    return Standard(cofactors, centers[None], np.where(scales > 0, scales, 1.0)[None])


def _cofactors_centers_and_scales(values: Floats, skew: float) -> Floats:
    columns = np.sort(values.T.copy())
    cofactors = np.array([_cofactor(column, skew) for column in columns])
    columns = with_logarithms(columns.T, cofactors).T
    centers = sorted_medians(columns)
    return np.array([cofactors, centers, scales_about(columns.T, centers)])


def with_logarithms(values: Floats, cofactors: Floats) -> Floats:
    logged, chosen = values.copy("K"), cofactors > 0
    with np.errstate(over="ignore"):
        logged[:, chosen] = np.arcsinh(
            (values[:, chosen] / cofactors[chosen]).clip(-_FARTHEST, _FARTHEST)
        )
    return logged


def _cofactor(ordered: Floats, skew: float) -> float:
    """The cofactor of a sorted column of amounts, and 0 for any other column.

    Amounts are positive but for a few refunds, and reach `skew` times as far above their median as
    below it. Quantiles judge that, so outliers cannot bring a logarithm upon themselves.
    """
    negative, up_to_zero, present = ordered.searchsorted([0, 5e-324, np.inf])
    positive = ordered[up_to_zero:present]
    if negative > _RARE * present or not len(positive):
        return 0.0
    quantiles = positive[(_LEVELS * len(positive)).astype(int)].clip(1e-300, 1e300)
    least, low, middle, high, _ = quantiles
    if high - middle <= skew * (middle - low) or high <= skew * middle:
        return 0.0
    if np.count_nonzero(np.diff(positive)) < _LEAST_LOGGED_VALUES:
        return 0.0
    # Where zeros are usual, they belong just below the small amounts and not far away.
    has_zeros = len(positive) < (1 - _RARE) * present
    cofactors = np.geomspace(least if has_zeros else least / 100, middle, 24)
    below, above = np.diff(with_logarithms(np.tile(quantiles[::2, None], 24), cofactors), axis=0)
    if below[0] <= _LONGEST_LEFT_TAIL * above[0]:
        return float(cofactors[0])
    # A full logarithm would make the smallest amounts the outliers.
    return float(min(cofactors[below <= _SHORT_LEFT_TAIL * above], default=middle))


def scales_about(values: Floats, centers: Floats | float) -> Floats:
    """Each column's mean deviation, which no wild cell can own; 0 only if nothing deviates.

    It is never below the typical deviation that is not zero, or a rare 0/1 column would outweigh
    every other. Halves are taken first, so that no finite value overflows.
    """
    means, typical = mean_deviations(values / 2 - centers / 2)
    return np.where(typical > 0, 2 * np.maximum(means, typical).clip(5e-301, 5e299), 0.0)


@kernel
def _standardize(
    values: Floats,
    segments: Indices,
    cofactors: Floats,
    centers: Floats,
    scales: Floats,
    soft_from: float,
    cells: Floats,
) -> None:
    own = np.empty((2, WIDTH))
    for tile in range(len(cells)):
        for column in range(len(cofactors)):
            # Spare lanes repeat the last row.
            for lane in range(WIDTH):
                cells[tile, column, lane] = values[
                    min(tile * WIDTH + lane, len(values) - 1), column
                ]
            value = load(cells, (tile, column, 0))
            if cofactors[column] > 0:
                value = _asinh(value / cofactors[column])
            if len(centers) == 1:
                value = (value - centers[0, column]) * (1 / scales[0, column])
            else:
                for lane in range(WIDTH):
                    segment = segments[min(tile * WIDTH + lane, len(values) - 1)]
                    own[0, lane], own[1, lane] = centers[segment, column], scales[segment, column]
                value = (value - load(own, (0, 0))) / load(own, (1, 0))
            store(cells, (tile, column, 0), soft_from * _asinh(value * (1 / soft_from)))


@inlined
def _asinh(values: Vector) -> Vector:
    size = if_above(magnitude(values), _FARTHEST, _FARTHEST, magnitude(values))
    size = log(size + root(size * size + 1.0))
    return if_above(0.0, values, 0.0 - size, size)
