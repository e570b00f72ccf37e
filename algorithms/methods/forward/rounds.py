"""Tentative clusters, found in rounds: each searches the rows that no cluster has yet."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.special import xlogy

from trimwatch.algorithms.fitting.distances import squares_from
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.gaussians import free_parameters
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.forward.normals import (
    labelled,
    normals,
    sample_moments,
)
from trimwatch.algorithms.methods.forward.one_population import good_rows
from trimwatch.algorithms.methods.forward.peaks import Tentative, peaks_of
from trimwatch.algorithms.methods.forward.starts import local_starts
from trimwatch.algorithms.methods.forward.walk import walk

SAMPLE_ROWS = 2000
_MOST_TAKEN, _MOST_WIDENING = 0.2, 2.0
# More find small clusters more surely, and take that much longer.
_LOCAL_STARTS = 48
# A peak of a stored search is preferred to another that is smaller by less than this share.
_SAME_SIZE = 0.2


def in_rounds(
    values: Floats,
    least: int,
    random: Generator,
    known: Sequence[Tentative] = (),
    stored_peaks: Sequence[Tentative] = (),
) -> list[Tentative]:
    """The `known` clusters, and any others of at least `least` rows.

    With many columns hardly any random start lies within one cluster, but a row's neighbours do.
    """
    (rows, columns), tiles, found = values.shape, tile(values), list(known)
    taken = labelled(rows, [cluster.rows for cluster in known]) >= 0
    for number in range(1 if known else 0, rows):
        left, peaks = np.flatnonzero(~taken), [] if number else list(stored_peaks)
        if len(left) >= 2 * least:
            starts = local_starts(values[left], _LOCAL_STARTS, 2 * (columns + 1), random)
            own = peaks_of(walk(values[left], starts), least)
            peaks += [replace(peak, rows=left[peak.rows], search=None) for peak in own]
        # Parts come before their unions.
        peaks.sort(key=lambda peak: len(peak.rows) * (1 - _SAME_SIZE * (peak.search is not None)))
        before = len(found)
        for peak in peaks:
            if _is_new(tiles, peak.rows, taken, least):
                found.append(replace(peak, round=number))
                taken[peak.rows] = True
        if len(found) == before:
            break
    if _is_new(tiles, last := good_rows(values, left), taken, least):
        found.append(Tentative(last, round=number))
    return _above_background(values, found, len(known))


def _is_new(tiles: Tiles, rows: Indices, taken: Flags, least_size: int) -> bool:
    """Whether these rows are neither a known cluster nor the shell that one has left behind."""
    if len(rows) < least_size or taken[rows].mean() > _MOST_TAKEN:
        return False
    central = squares_from(tiles, _normal(tiles, rows))[0].argsort(kind="stable")[: len(rows) // 2]
    return bool(taken[central].mean() <= _MOST_TAKEN)


def _above_background(values: Floats, found: list[Tentative], known: int) -> list[Tentative]:
    """Drop the clusters of later rounds that an even scatter over the table's box explains.

    Once the true clusters are taken out, the holes that they leave cut such noise into pieces,
    and each piece has a peak. A cluster stays if it lowers the BIC; the densest is tried first.
    """
    (rows, columns), tiles = values.shape, tile(values)
    log_volume = np.log(np.ptp(values, axis=0).clip(1e-300)).sum()
    penalty = free_parameters(columns) / 2 * np.log(rows)

    kept = found[:known] or [cluster for cluster in found if not cluster.round]
    # Any heap of a large table's outliers has an edge, but is far wider than its clusters are.
    floor = min((_log_density(tiles, cluster) for cluster in found[:known]), default=-np.inf)
    floor -= columns * np.log(_MOST_WIDENING)
    for cluster in sorted(found[len(kept) :], key=partial(_log_density, tiles), reverse=True):
        size, density = len(cluster.rows), _log_density(tiles, cluster)
        rest = np.count_nonzero(labelled(rows, [c.rows for c in (*kept, cluster)]) < 0)
        cost_of_parting = xlogy([size, rest], np.array([size, rest]) / (size + rest)).sum()
        if density > floor and size * (density + log_volume) + cost_of_parting > penalty:
            kept.append(cluster)
    return kept


def _log_density(tiles: Tiles, cluster: Tentative) -> float:
    """The mean over a cluster's rows, under its own normal."""
    return float(_normal(tiles, cluster.rows).constants[0, 0] - tiles.columns / 2)


def _normal(tiles: Tiles, rows: Indices) -> Quadratics:
    return normals(sample_moments(tiles, labelled(tiles.rows, [rows]), 1))
