"""Each segment's centre and scale, so that one model can serve them all."""

from bisect import bisect_left

import numpy as np

from trimwatch.algorithms.core.arrays import Floats, Indices
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.screening.columns import (
    Standard,
    choose_knee,
    median,
    scale_about,
    with_logarithms,
)

POOLED = -1
"""The segment of a row that has none, or one that the fit never saw."""

_SAMPLE_ROWS = 8192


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
    shifts, spreads = _by_segment(cells, table.segments.codes[rows], len(table.segments.names) + 1)
    return Standard(knees, centers + shifts * scales, spreads * scales)


def _present_cells(table: Table, column: int) -> Floats:
    """A sample of a column, or all of it if it is so sparse that a sample shows nothing."""
    for rows in table.order[:_SAMPLE_ROWS], table.order:
        values = table.values[rows, column]
        values = values[~np.isnan(values)]
        if len(values) and values.min() < values.max():
            break
    return np.asarray(values)


def _by_segment(cells: Floats, segments: Indices, count: int) -> tuple[Floats, Floats]:
    medians, sizes = _medians(cells, segments, count)
    trust = np.maximum(sizes - 1, 0) ** 2
    trust = trust / (trust + 2)
    within = np.ones(cells.shape[1])
    for column, values in enumerate(cells.T):
        known = (sizes[segments, column] >= 5) & ~np.isnan(values)
        within[column] = scale_about(values[known], medians[segments[known], column]) or 1.0
    between = np.maximum(1 - within**2, 0)
    return trust * medians, np.sqrt(within**2 + (1 - trust) ** 2 * between)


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
