"""From raw cells to standard ones: logarithms, a centre and a scale, and softened tails."""

import math
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.core.arrays import Floats, Indices
from trimwatch.algorithms.core.compiled import kernel
from trimwatch.algorithms.core.elementary import log
from trimwatch.algorithms.core.lanes import WIDTH, if_above, load, magnitude, root, store

_SOFT_FROM = 3.0
_FARTHEST = 1e150
_LARGEST = float(np.finfo(float).max)
_LEAST_LOGGED_VALUES = 10
_STRONG_SKEW = 3.0
_LONGEST_LEFT_TAIL, _SHORT_LEFT_TAIL = 1.25, 0.7
_RARE = 0.02


class Standard(NamedTuple):
    """How each segment's cells are standardised. The last segment stands for all rows pooled."""

    knees: Floats
    """(p,). Where positive, the column is read as asinh(x / knee): a logarithm above the knee,
    which still takes a zero or a refund."""
    centers: Floats
    """(segments + 1, p)"""
    scales: Floats
    """(segments + 1, p)"""

    def apply(self, values: Floats, segments: Indices) -> Floats:
        """Standard cells, each of which depends on its own raw cell alone. NaN stays NaN."""
        cells = np.zeros(values.size + WIDTH)
        _standardize(values, segments, *self, cells)
        return cells[: values.size].reshape(values.shape)

    def restore(self, cells: Floats, segments: Indices) -> Floats:
        """The raw cells that `apply` would turn into these."""
        with np.errstate(over="ignore", invalid="ignore"):
            unsoftened = _SOFT_FROM * np.sinh(cells / _SOFT_FROM)
            values = self.centers[segments] + self.scales[segments] * unsoftened
            values = np.where(self.knees > 0, self.knees * np.sinh(values), values)
        return np.asarray(values.clip(-_LARGEST, _LARGEST))


def with_logarithms(values: Floats, knees: Floats) -> Floats:
    logged, chosen = values.copy(), knees > 0
    with np.errstate(over="ignore"):
        logged[:, chosen] = np.arcsinh(
            (values[:, chosen] / knees[chosen]).clip(-_FARTHEST, _FARTHEST)
        )
    return logged


def choose_knee(values: Floats) -> float:
    """The knee of a column of amounts, and 0 for any other column.

    Amounts are positive but for a few refunds, and reach much farther above their median than
    below it. Quantiles judge that, so outliers cannot bring a logarithm upon themselves.
    """
    positive = np.sort(values[values > 0]).clip(1e-300, 1e300)
    if np.mean(values < 0) > _RARE or np.count_nonzero(np.diff(positive)) < _LEAST_LOGGED_VALUES:
        return 0.0
    quantiles = positive[(np.array([0.01, 0.1, 0.5, 0.9, 0.99]) * len(positive)).astype(int)]
    least, low, middle, high, _ = quantiles
    if high - middle <= _STRONG_SKEW * (middle - low) or high <= _STRONG_SKEW * middle:
        return 0.0
    # Where zeros are usual, they belong just below the small amounts and not far away.
    has_zeros = len(positive) < (1 - _RARE) * len(values)
    knees = np.geomspace(least if has_zeros else least / 100, middle, 24)
    below, above = np.diff(with_logarithms(np.tile(quantiles[::2, None], 24), knees), axis=0)
    if below[0] <= _LONGEST_LEFT_TAIL * above[0]:
        return float(knees[0])
    # A full logarithm would make the smallest amounts the outliers.
    return float(min(knees[below <= _SHORT_LEFT_TAIL * above], default=middle))


def median(values: Floats) -> float:
    """Halves are taken first, so that no finite value overflows."""
    return 2 * float(np.median(values / 2))


def scale_about(values: Floats, centers: Floats | float) -> float:
    """A mean deviation that no wild cell can own, and 0 only if there is no deviation at all.

    It is never below the typical deviation that is not zero, or a rare 0/1 column would outweigh
    every other.
    """
    sizes = np.abs(values / 2 - centers / 2)
    if not sizes.any():
        return 0.0
    typical = median(sizes[sizes > 0])
    mean = float(np.mean(np.minimum(sizes, 20 * typical) / typical))
    return min(max(2 * typical * max(1.2533 * mean, 1.0), 1e-300), 1e300)


@kernel
def _standardize(
    values: Floats, segments: Indices, knees: Floats, centers: Floats, scales: Floats, cells: Floats
) -> None:
    p = len(knees)
    for row in range(len(values)):
        segment = segments[row]
        for column in range(p):
            value = values[row, column]
            if knees[column] > 0:
                value /= knees[column]
                value = math.asinh(
                    math.copysign(_FARTHEST, value) if abs(value) > _FARTHEST else value
                )
            cells[row * p + column] = (value - centers[segment, column]) / scales[segment, column]
    for at in range(0, values.size, WIDTH):
        standard = load(cells, (at,)) * (1 / _SOFT_FROM)
        size = if_above(magnitude(standard), _FARTHEST, _FARTHEST, magnitude(standard))
        soft = _SOFT_FROM * log(size + root(size * size + 1.0))
        store(cells, (at,), if_above(0.0, standard, 0.0 - soft, soft))
