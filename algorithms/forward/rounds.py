"""Tentative clusters, found in rounds: each searches the rows that no cluster has yet."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.special import xlogy

from trimwatch.algorithms.core.arrays import Flags, Floats, Indices
from trimwatch.algorithms.core.tiles import Tiles, tile
from trimwatch.algorithms.forward.normals import (
    labelled,
    normals,
    sample_moments,
    squares_from_group,
)
from trimwatch.algorithms.forward.one_population import one_population
from trimwatch.algorithms.forward.peaks import Tentative, peaks_of
from trimwatch.algorithms.forward.starts import local_starts, random_starts
from trimwatch.algorithms.forward.walk import Walk, walk

_MOST_TAKEN = 0.2
_LOCAL_STARTS = 48


@dataclass(frozen=True)
class Effort:
    starts: int
    start_size: int
    least_size: int
    """Of a cluster."""


def tentative_clusters(
    values: Floats, effort: Effort, random: Generator
) -> tuple[list[Tentative], Walk]:
    """The clusters, and the searches of the first round."""

    def search(rows: Indices) -> Walk:
        starts = random_starts(len(rows), effort.starts, effort.start_size, random)
        return walk(values[rows], starts)

    (rows, columns), least = values.shape, effort.least_size
    found: list[Tentative] = []
    first = search(np.arange(rows))
    for number in range(rows):
        taken = labelled(rows, [cluster.rows for cluster in found]) >= 0
        left, new = np.flatnonzero(~taken), []
        if len(left) >= least + max(least, effort.start_size):
            peaks = peaks_of(search(left) if number else first, columns, least)
            new = _accepted(values, _among(left, peaks), taken, least)
        if not new and len(left) >= least:
            last = Tentative(left[one_population(values[left]).rows])
            new = _accepted(values, [last], taken, least)
        new = [part for cluster in new for part in _parts(values, cluster, least, random)]
        found += [replace(c, round=number, search=None if number else c.search) for c in new]
        if all(cluster.step is None for cluster in new):
            break
    return _above_background(values, found), first


def _among(rows: Indices, peaks: list[Tentative]) -> list[Tentative]:
    return [replace(peak, rows=rows[peak.rows]) for peak in peaks]


def _accepted(
    values: Floats, candidates: list[Tentative], taken: Flags, least_size: int
) -> list[Tentative]:
    tiles, taken, accepted = tile(values), taken.copy(), []
    for candidate in candidates:
        if _is_new(tiles, candidate.rows, taken, least_size):
            accepted.append(candidate)
            taken[candidate.rows] = True
    return accepted


def _parts(
    values: Floats, cluster: Tentative, least_size: int, random: Generator
) -> list[Tentative]:
    """The clusters that this one is a union of, or else itself.

    With many columns hardly any random start lies within one cluster, but a row's neighbours do.
    They are also close by chance more often, so it takes two peaks to split a cluster.
    """
    own, columns = values[cluster.rows], values.shape[1]
    if len(own) < 2 * least_size:
        return [cluster]
    searches = walk(own, local_starts(own, _LOCAL_STARTS, 2 * (columns + 1), random))
    peaks = peaks_of(searches, columns, least_size)
    parts = _among(cluster.rows, _accepted(own, peaks, np.zeros(len(own), bool), least_size))
    if len(parts) < 2:
        return [cluster]
    return [
        piece
        for part in parts
        for piece in _parts(values, replace(part, search=None), least_size, random)
    ]


def _is_new(tiles: Tiles, rows: Indices, taken: Flags, least_size: int) -> bool:
    """Whether these rows are neither a known cluster nor the shell that one has left behind."""
    if len(rows) < least_size or taken[rows].mean() > _MOST_TAKEN:
        return False
    central = squares_from_group(tiles, rows).argsort(kind="stable")[: len(rows) // 2]
    return bool(taken[central].mean() <= _MOST_TAKEN)


def _above_background(values: Floats, found: list[Tentative]) -> list[Tentative]:
    """Drop the clusters of later rounds that an even scatter over the table's box explains.

    Once the true clusters are taken out, the holes that they leave cut such noise into pieces,
    and each piece has a peak. A cluster stays if it lowers the BIC; the densest is tried first.
    """
    (rows, columns), tiles = values.shape, tile(values)
    log_volume = np.log(np.ptp(values, axis=0).clip(1e-300)).sum()
    penalty = (columns + 1) * (columns + 2) / 4 * np.log(rows)

    def log_density(cluster: Tentative) -> float:
        fitted = sample_moments(tiles, labelled(rows, [cluster.rows]), 1)
        return float(normals(fitted).constants[0, 0] - columns / 2)

    kept = [cluster for cluster in found if not cluster.round]
    for cluster in sorted(found[len(kept) :], key=log_density, reverse=True):
        size = len(cluster.rows)
        rest = np.count_nonzero(labelled(rows, [c.rows for c in (*kept, cluster)]) < 0)
        cost_of_parting = xlogy([size, rest], np.array([size, rest]) / (size + rest)).sum()
        if size * (log_density(cluster) + log_volume) + cost_of_parting > penalty:
            kept.append(cluster)
    return kept
