"""The path that a column follows in time, to judge it against."""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.robust import column_medians, robust_scales
from trimwatch.algorithms.kernels.arrays import Floats

_SAMPLE_ROWS, _FEWEST_ROWS = 16_384, 40
_KNOTS, _ROWS_PER_KNOT = (4, 12, 36, 108, 324), 8
_ROUNDS = 3
_MOST_STEPS, _FAR, _MOST_FAR = 16, 5.0, 0.01
# A trend must cut the spread to this share, and so must more knots.
_GAIN = 0.85


class Trend(NamedTuple):
    column: int
    """Among the numbers."""
    times: Floats
    levels: Floats
    """At those times, in standard cells."""
    scale: float
    slope: float
    """Beyond the ends."""
    drift: float
    """How fast the error of that slope grows."""

    def at(self, clock: Floats) -> tuple[Floats, Floats]:
        """The centre and the scale at each time. A row without one is taken to be the latest."""
        clock = np.where(np.isfinite(clock), clock, self.times[-1])
        beyond = (clock - clock.clip(self.times[0], self.times[-1])).clip(-1e30, 1e30)
        centers = np.interp(clock, self.times, self.levels) + self.slope * beyond
        return centers, np.sqrt(self.scale**2 + (self.drift * beyond) ** 2)


def learn_trends(cells: Floats, clock: Floats) -> list[Trend]:
    """From standard cells in canonical order."""
    if np.isnan(clock[:_SAMPLE_ROWS]).all():
        return []
    order = clock[:_SAMPLE_ROWS].argsort(kind="stable")
    found, span = [], (np.nanmin(clock), np.nanmax(clock))
    for column, values in enumerate(cells[order].T):
        present = ~np.isnan(values + clock[order])
        if trend := _trend(column, clock[order][present], values[present], span):
            found.append(trend)
    return found


def _trend(column: int, times: Floats, values: Floats, span: tuple[float, float]) -> Trend | None:
    if len(times) < _FEWEST_ROWS:
        return None
    # The rows come in the order of their values where times tie, which no knot may follow.
    values = values[np.lexsort((np.arange(len(times)) * 0.6180339887 % 1, times))]
    knots, least = 0, _deviation(values - np.median(values))
    for count in _KNOTS:
        if len(times) >= 2 * _ROWS_PER_KNOT * count or count == _KNOTS[0]:
            path = _path(times[::2], values[::2], count, span)
            error = _deviation(values[1::2] - np.interp(times[1::2], *path))
            knots, least = (count, error) if error < _GAIN * least else (knots, least)
    if not knots:
        return None
    at, levels = _path(times, values, knots, span)
    if len(at) < 4:
        return None
    residuals = values - np.interp(times, at, levels)
    scale = max(float(robust_scales(residuals[:, None])[0]), 1e-4)
    # On a staircase, such as a tax rate, lines can fit all but the many rows beside the steps.
    is_staircase = np.count_nonzero(np.diff(values)) < min(_MOST_STEPS, len(values) // 20)
    if is_staircase and np.mean(np.abs(residuals) > _FAR * scale) > _MOST_FAR:
        return None
    slopes = np.diff(levels[1:-1]) / np.diff(at[1:-1])
    slope = float(np.median(slopes[len(slopes) // 2 :]))
    drift = float(np.sqrt(np.mean((slopes - slope) ** 2)))
    return Trend(column, at, levels, scale, slope, drift)


def _deviation(residuals: Floats) -> float:
    sizes = np.abs(residuals)
    return float(np.minimum(sizes, np.quantile(sizes, 0.95)).mean())


def _path(
    times: Floats, values: Floats, count: int, span: tuple[float, float]
) -> tuple[Floats, Floats]:
    """Straight lines through the medians of equal runs of the rows, carried on to the span's ends.

    Later rounds take medians of what is left, as one wild cell moves that of a steep run far.
    """
    runs = np.linspace(0, len(times) - 1, len(times) // count * count).astype(np.int64)
    runs = runs.reshape(count, -1).T
    middles, owners = np.unique(column_medians(times[runs]), return_inverse=True)
    at, levels = np.unique([*span, *middles]), np.zeros(len(middles))
    path = np.zeros(len(at))
    for _ in range(_ROUNDS):
        steps = column_medians((values - np.interp(times, at, path))[runs])
        levels += np.bincount(owners, steps) / np.bincount(owners)
        path = np.interp(at, middles, levels)
        if len(middles) > 1:
            slopes = (np.diff(levels) / np.diff(middles))[[0, -1]]
            path[[0, -1]] += slopes * (at - at.clip(middles[0], middles[-1]))[[0, -1]]
    return at, path
