"""Each segment's centre and scale, so that one model can serve them all."""

from bisect import bisect_left

import numpy as np

from trimwatch.algorithms.data.order import stable_order
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.screening.block_diagonal import WIDEST_BLOCK, fit_bulk
from trimwatch.algorithms.methods.screening.columns import (
    Standard,
    pooled_standard,
    scales_about,
    with_logarithms,
)
from trimwatch.algorithms.methods.screening.encoded import Encoded

POOLED = -1
"""The segment of a row that has none, or one that the fit never saw."""

_SAMPLE_ROWS = 8192
_LEAST_ROWS_FOR_A_SCALE = 5
_ROUNDING = 1e-12
# The variance of the logarithm of a Gaussian sample's median deviation, times its size.
_LOG_MAD_VARIANCE = 1.36


def segments_among(names: tuple[str, ...], table: Table) -> Indices:
    """Each row's position among the sorted `names`, or POOLED."""
    if table.segments is None:
        return np.full(len(table.values), POOLED)
    positions = []
    for name in table.segments.names:
        at = bisect_left(names, name)
        positions.append(at if names[at : at + 1] == (name,) else POOLED)
    return np.array([*positions, POOLED]).take(table.segments.codes)


def learn_standard(rows: Encoded, order: Indices, segments: int, skew: float) -> Standard:
    """Of the rows in `order`, which is canonical, and so many segments."""
    pooled = pooled_standard(rows.values, order, skew)
    if not segments:
        return pooled
    cofactors, centers, scales, _ = pooled
    known = order[rows.segments[order] != POOLED]
    with np.errstate(over="ignore"):
        cells = ((with_logarithms(rows.values[known], cofactors) - centers) / scales).clip(
            -1e60, 1e60
        )
    shifts, spreads = _by_segment(cells, rows.segments[known], segments + 1, cofactors > 0)
    with np.errstate(over="ignore"):
        centers, scales = centers + shifts * scales, spreads * scales
    return Standard(cofactors, centers.clip(-1e308, 1e308), scales.clip(1e-300, 1e300))


def _by_segment(
    cells: Floats, segments: Indices, count: int, logged: Flags
) -> tuple[Floats, Floats]:
    """Each segment's centre and scale, of cells whose pooled ones are 0 and 1."""
    centers, sizes = _medians(cells, segments, count)
    is_known = (sizes >= _LEAST_ROWS_FOR_A_SCALE)[segments]
    residuals = np.where(is_known, cells - centers[segments], np.nan)
    within = _scales(residuals)
    stretch = 1 / within
    complete = np.flatnonzero(~np.isnan(residuals).any(axis=1))
    if 1 < len(within) <= WIDEST_BLOCK and len(complete) > 10 * len(within):
        residuals, sample = residuals[complete] / within, complete[:_SAMPLE_ROWS]
        precision = fit_bulk([tile(residuals[:_SAMPLE_ROWS])])[0].precisions[0]
        # The median value over the median quantity is not the median price. Medians along the
        # principal axes keep such relations.
        axes = decompose(precision)[1]
        shifts = _medians(_times(residuals, axes.T), segments[complete], count)[0]
        centers += _times(shifts, axes) * within
        pulls = _scales(_times(residuals[:_SAMPLE_ROWS], precision))
        stretch = np.maximum(stretch, _scales(_times(cells[sample] / within, precision)) / pulls)

    # A tiny segment keeps part of the pooled centre, or it could never be flagged. Its scale
    # widens by the error that this brings, or it always would be.
    trust = 1 - 2 / (np.maximum(sizes - 1, 0) ** 2 + 2)
    widening = (1 - trust) ** 2 * np.maximum(stretch**2 - 1, 0)
    own = _own_spreads(*_medians(np.abs(cells - centers[segments]), segments, count))
    if np.count_nonzero(logged) > 1:
        own[:, logged] = 1.0  # Scaling two logarithms apart would bend the ratio between them.
    return trust * centers, within * np.sqrt(own**2 + widening)


def _own_spreads(deviations: Floats, sizes: Indices) -> Floats:
    """Each segment's spread over the usual one, as far as the segments differ beyond chance."""
    factors = np.ones(deviations.shape)
    for column, (deviation, size) in enumerate(zip(deviations.T, sizes.T, strict=True)):
        known = (size >= _LEAST_ROWS_FOR_A_SCALE) & (deviation > _ROUNDING)
        if known.any():
            logs, noise = np.log(deviation[known]), _LOG_MAD_VARIANCE / (size[known] - 3)
            logs -= np.average(logs, weights=1 / noise)
            signal = max(np.average(logs**2 - noise, weights=1 / noise), 0)
            factors[known, column] = np.exp(logs * signal / (signal + noise))
    return factors


def _scales(deviations: Floats) -> Floats:
    scales = scales_about(deviations, 0.0)
    return np.where(scales > 0, scales, 1.0)


def _times(rows: Floats, matrix: Floats) -> Floats:
    """The product without BLAS, whose last bits depend on its threads."""
    return np.asarray(np.einsum("ri,ij->rj", rows, matrix))


def _medians(cells: Floats, segments: Indices, count: int) -> tuple[Floats, Indices]:
    """Each segment's median in each column, 0 where it has no cell, and how many cells it has."""
    medians = np.zeros((count, cells.shape[1]))
    sizes = np.zeros(medians.shape, np.int64)
    for column, values in enumerate(cells.T):
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        order = order[stable_order(segments[order])]
        sizes[:, column] = size = np.bincount(segments[order], minlength=count)
        starts, size = (size.cumsum() - size)[size > 0], size[size > 0]
        middles = values[order[starts + (size - 1) // 2]] + values[order[starts + size // 2]]
        medians[sizes[:, column] > 0, column] = middles / 2
    return medians, sizes
