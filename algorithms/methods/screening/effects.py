"""What a row's levels say of its numbers: a shrunken mean for each level, on the principal axes.

On the columns themselves, a product that sets only value / quantity would be missed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from trimwatch.algorithms.data.robust import column_medians
from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.kernels.compiled import inlined, kernel
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.screening.block_diagonal import LEAST_VARIANCE, fit_bulk, split
from trimwatch.algorithms.methods.screening.columns import scales_about
from trimwatch.algorithms.methods.screening.contexts import candidates
from trimwatch.algorithms.methods.screening.variables import Codes, sample_by_levels

_MOST_EFFECTS = 4
_LEAST_GAIN, _LEAST_AXIS_GAIN = 0.1, 0.01
# A variable of fewer levels is taken first if it gains this share of the best: the currency sets
# the rate, though the customer nearly does too.
_NEARLY_BEST = 0.5
_REACH = 6.0
_AXIS_ROWS, _PILOT_ROWS = 4096, 31
_MOST_GAPS = 0.1


class Effect(NamedTuple):
    variable: int
    axes: Floats
    """(axes, p), orthonormal."""
    centers: Floats
    reaches: Floats
    """A row farther than this from its level's middle is not counted."""
    priors: Floats
    """The rows' worth of trust that a level is like all the others."""
    doubts: Floats
    """The error variance that a mean of one row has, over the variance that finally remains."""
    sums: Floats
    """(levels, axes)"""
    counts: Floats

    def shifts(self, codes: Codes, own: Floats, own_codes: Codes) -> Floats:
        """Each row's shift in each column, and last its doubt.

        A row that was counted is left out, given its `own` cells and codes. Those cells then lose
        their shifts, ready for the next effect.
        """
        found = np.zeros((len(codes), self.axes.shape[1] + 1))
        _shift(codes, own, own_codes, *self, found)
        return found

    def without(self, variable: int, kept: Flags) -> "Effect":
        if variable != self.variable:
            return self
        return self._replace(sums=self.sums[kept], counts=self.counts[kept])


def learn_effects(cells: Floats, codes: Codes, sizes: Sequence[int]) -> list[Effect]:
    """From standard cells in canonical order. Each is chosen for what the earlier ones leave."""
    counts = [np.bincount(column) for column in codes.T]
    samples = {at: sample_by_levels(codes[:, at], sizes[at]) for at in candidates(counts)}
    effects, cells = list[Effect](), cells.copy()
    while samples and len(effects) < _MOST_EFFECTS:
        axes = _axes(cells[:_AXIS_ROWS])
        centers, scales = _centers_and_scales(_along(cells[:_AXIS_ROWS], axes))
        gains = {
            at: _gains((_along(cells[rows], axes) - centers) / scales, codes[rows, at], sizes[at])
            for at, rows in samples.items()
        }
        totals = {at: own.clip(0).sum() for at, own in gains.items() if own.max() > _LEAST_GAIN}
        if not totals:
            break
        good = [at for at in totals if totals[at] >= _NEARLY_BEST * max(totals.values())]
        at = min(good, key=lambda at: (np.log2(sizes[at]) // 3, -totals[at]))
        on = gains[at] > _LEAST_AXIS_GAIN
        along, reaches = _along(cells, axes[on]) - centers[on], _REACH * scales[on]
        sums, sized, within, priors = _level_sums(along, codes[:, at].copy(), sizes[at], reaches)
        effects.append(Effect(at, axes[on], centers[on], reaches, priors, within, sums, sized))
        effects[-1].shifts(codes, cells, codes)
        samples = {other: samples[other] for other in samples if other != at}
    left = [_centers_and_scales(_along(cells[:_AXIS_ROWS], one.axes))[1] for one in effects]
    return [e._replace(doubts=e.doubts / s**2) for e, s in zip(effects, left, strict=True)]


def _axes(cells: Floats) -> Floats:
    """A column with many gaps is an axis by itself, or the other columns would share its gaps."""
    axes, gaps = np.eye(cells.shape[1]), np.isnan(cells)
    full = np.flatnonzero(gaps.mean(axis=0) <= _MOST_GAPS)
    rows = cells[:, full][~gaps[:, full].any(axis=1)]
    if len(full) > 1 and 2 * len(rows) > len(cells):
        bulk = fit_bulk(split(tile(np.ascontiguousarray(rows))))
        axes[np.ix_(full, full)] = block_diag(*(fitted.axes[0] for fitted in bulk))
    return axes


def _along(cells: Floats, axes: Floats) -> Floats:
    found = np.empty((len(cells), len(axes)))
    _rotate(cells, axes, found)
    return found


def _centers_and_scales(along: Floats) -> tuple[Floats, Floats]:
    centers = column_medians(along)
    scales = np.maximum(scales_about(along, centers), LEAST_VARIANCE**0.5)
    return centers, scales


def _gains(along: Floats, codes: Codes, size: int) -> Floats:
    """On each axis, the fall in the logarithm of the mean deviation, each row left out."""
    sums, counts, _, priors = _level_sums(along, codes, size, np.full(along.shape[1], _REACH))
    sums, counts = sums[codes], counts[codes]
    is_counted = (counts > 0) & (np.abs(along * counts - sums) <= _REACH * counts)
    left = along - (sums - is_counted * along) / (counts - is_counted + priors)
    before, after = np.nansum(np.abs([along, left]).clip(max=_REACH), axis=1)
    floor = 0.03 * len(along)
    return np.asarray(np.log((before + floor) / (after + floor)))


def _level_sums(along: Floats, codes: Codes, size: int, reaches: Floats) -> tuple[Floats, ...]:
    """Of the rows near their level's median: sums, counts, variances within levels, and priors."""
    sums, counts, squares = np.zeros((3, size, along.shape[1]))
    _sum_levels(along, codes, reaches, sums, counts, squares)
    rows, total = np.maximum(counts.sum(axis=0), 1), squares.sum(axis=0)
    explained = (sums**2 / np.maximum(counts, 1)).sum(axis=0)
    freedom = np.maximum(rows - np.count_nonzero(counts, axis=0), 1)
    within = np.maximum((total - explained) / freedom, LEAST_VARIANCE * (reaches / _REACH) ** 2)
    return sums, counts, within, within / np.maximum(total / rows - within, within / 1000)


@inlined
def _dot(cells: Floats, row: int, axes: Floats, axis: int) -> float:
    along = 0.0
    for column in range(axes.shape[1]):
        if axes[axis, column]:
            along += axes[axis, column] * cells[row, column]
    return along


@inlined
def _without(value: float, total: float, count: float, reach: float) -> tuple[float, float]:
    """A level's sum and count without a value, if that was near enough to be counted."""
    is_counted = count > 0 and abs(value * count - total) <= reach * count
    return (total - value, count - 1) if is_counted else (total, count)


@kernel
def _rotate(cells: Floats, axes: Floats, found: Floats) -> None:
    for row in range(len(cells)):
        for axis in range(len(axes)):
            found[row, axis] = _dot(cells, row, axes, axis)


@kernel
def _sum_levels(
    along: Floats, codes: Codes, reaches: Floats, sums: Floats, counts: Floats, squares: Floats
) -> None:
    firsts, seen = np.empty((len(sums), _PILOT_ROWS)), np.empty(len(sums), np.int64)
    medians = np.empty(len(sums))
    for axis in range(along.shape[1]):
        seen[:] = 0
        for row in range(len(along)):
            level, value = codes[row], along[row, axis]
            if seen[level] < _PILOT_ROWS and value == value:
                at = seen[level]
                seen[level] += 1
                while at and firsts[level, at - 1] > value:
                    firsts[level, at] = firsts[level, at - 1]
                    at -= 1
                firsts[level, at] = value
        for level, size in enumerate(seen):
            below = (int(size) - 1) // 2 if size else 0
            medians[level] = (firsts[level, below] + firsts[level, size // 2]) / 2
        for row in range(len(along)):
            level, value = codes[row], along[row, axis]
            if abs(value - medians[level]) <= reaches[axis]:
                sums[level, axis] += value
                counts[level, axis] += 1
                squares[level, axis] += value * value


@kernel
def _shift(
    codes: Codes,
    own: Floats,
    own_codes: Codes,
    variable: int,
    axes: Floats,
    centers: Floats,
    reaches: Floats,
    priors: Floats,
    doubts: Floats,
    sums: Floats,
    counts: Floats,
    found: Floats,
) -> None:
    p, means = axes.shape[1], np.zeros((2, len(axes)))
    for row in range(len(codes)):
        level = codes[row, variable]
        for axis in range(len(axes)):
            total, count = (sums[level, axis], counts[level, axis]) if level >= 0 else (0.0, 0.0)
            if len(own):
                its, value = own_codes[row, variable], _dot(own, row, axes, axis) - centers[axis]
                known = (sums[its, axis], counts[its, axis]) if its >= 0 else (0.0, 0.0)
                rest = _without(value, known[0], known[1], reaches[axis])
                means[1, axis] = rest[0] / (rest[1] + priors[axis])
                total, count = rest if its == level else (total, count)
            means[0, axis] = total / (count + priors[axis])
            found[row, p] = max(found[row, p], doubts[axis] / (count + priors[axis]))
        for column in range(p):
            shift = own_shift = 0.0
            for axis in range(len(axes)):
                shift += means[0, axis] * axes[axis, column]
                own_shift += means[1, axis] * axes[axis, column]
            found[row, column] = shift
            if len(own):
                own[row, column] -= own_shift
