"""Each segment's centre and scale, so that one model can serve them all."""

from bisect import bisect_left

import numpy as np

from trimwatch.algorithms.core.arrays import Flags, Floats, Indices
from trimwatch.algorithms.core.eigen import decompose
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.screening.columns import (
    Standard,
    choose_knee,
    median,
    scale_about,
    with_logarithms,
)
from trimwatch.algorithms.screening.members import WIDEST_PANEL, one_gaussian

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


def learn_standard(table: Table) -> Standard:
    samples = [_present_cells(table, column) for column in range(len(table.columns))]
    knees = np.array([choose_knee(sample) for sample in samples])
    samples = [
        with_logarithms(sample[:, None], knee)[:, 0]
        for sample, knee in zip(samples, knees[:, None], strict=True)
    ]
    centers = np.array([median(sample) for sample in samples])
    scales = np.array([scale_about(*pair) or 1.0 for pair in zip(samples, centers, strict=True)])
    if table.segments is None:
        return Standard(knees, centers[None], scales[None])
    rows = table.order[table.segments.codes[table.order] != POOLED]
    with np.errstate(over="ignore"):
        cells = ((with_logarithms(table.values[rows], knees) - centers) / scales).clip(-1e60, 1e60)
    segments, count = table.segments.codes[rows], len(table.segments.names) + 1
    shifts, spreads = _by_segment(cells, segments, count, knees > 0)
    with np.errstate(over="ignore"):
        centers, scales = centers + shifts * scales, spreads * scales
    return Standard(knees, centers.clip(-1e308, 1e308), scales.clip(1e-300, 1e300))


def _present_cells(table: Table, column: int) -> Floats:
    """A sample of a column, or all of it if it is so sparse that a sample shows nothing."""
    for rows in table.order[:_SAMPLE_ROWS], table.order:
        values = table.values[rows, column]
        values = values[~np.isnan(values)]
        if len(values) and values.min() < values.max():
            break
    return np.asarray(values)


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
    if 1 < len(within) <= WIDEST_PANEL and len(complete) > 10 * len(within):
        residuals, sample = residuals[complete] / within, complete[:_SAMPLE_ROWS]
        precision = one_gaussian(tile(residuals[:_SAMPLE_ROWS]), np.random.default_rng(0))[1]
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
    return np.array([scale_about(cells[~np.isnan(cells)], 0.0) or 1.0 for cells in deviations.T])


def _times(rows: Floats, matrix: Floats) -> Floats:
    """The product without BLAS, whose last bits depend on its threads."""
    return np.asarray(np.einsum("ri,ij->rj", rows, matrix))


def _medians(cells: Floats, segments: Indices, count: int) -> tuple[Floats, Indices]:
    """Each segment's median in each column, 0 where it has no cell, and how many cells it has."""
    medians = np.zeros((count, cells.shape[1]))
    sizes = np.zeros(medians.shape, np.int64)
    for column, values in enumerate(cells.T):
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        order = order[np.sort(segments[order] << 32 | np.arange(len(order))) & 0xFFFFFFFF]
        sizes[:, column] = size = np.bincount(segments[order], minlength=count)
        starts, size = (size.cumsum() - size)[size > 0], size[size > 0]
        middles = values[order[starts + (size - 1) // 2]] + values[order[starts + size // 2]]
        medians[sizes[:, column] > 0, column] = middles / 2
    return medians, sizes
