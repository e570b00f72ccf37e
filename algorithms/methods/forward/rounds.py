"""Tentative clusters, found in rounds: each searches the rows that no cluster has yet."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.special import xlogy

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.forward.normals import (
    labelled,
    normals,
    sample_moments,
    squares_from_group,
)
from trimwatch.algorithms.methods.forward.one_population import good_rows
from trimwatch.algorithms.methods.forward.peaks import Tentative, peaks_of
from trimwatch.algorithms.methods.forward.starts import local_starts, random_starts
from trimwatch.algorithms.methods.forward.walk import Walk, walk

SAMPLE_ROWS = 2000
_MOST_TAKEN = 0.2
_LOCAL_STARTS = 48
_MOST_WIDENING = 2.0


@dataclass(frozen=True)
class Effort:
    starts: int
    start_size: int
    least_size: int
    """Of a cluster, in rows of the sample."""
    least_in_table: int
    least_among_equals: int
    """In a small table whose groups are all small."""


def tentative_clusters(
    values: Floats, effort: Effort, random: Generator
) -> tuple[list[Tentative], Walk]:
    """The clusters, and the searches of the first round."""
    first = _search(values, effort, random)
    return _rounds(values, effort, random, [], first), first


def small_clusters(
    values: Floats, labels: Labels, effort: Effort, random: Generator
) -> list[Tentative]:
    """The clusters among a large table's outliers, which its sample held too few rows of."""
    left = np.flatnonzero(labels < 0)
    rows = np.append(np.flatnonzero(labels[:SAMPLE_ROWS] >= 0), left[:SAMPLE_ROWS])
    known = [Tentative(np.flatnonzero(labels[rows] == at)) for at in np.unique(labels[labels >= 0])]
    least = int(effort.least_in_table * SAMPLE_ROWS / max(len(left), SAMPLE_ROWS))
    least, starts = max(least, effort.least_size), math.ceil(effort.starts / 4)
    found = _rounds(values[rows], replace(effort, starts=starts, least_size=least), random, known)
    # Any heap of scattered outliers has an edge, but is far wider than the clusters are.
    tiles = tile(values, rows)
    thinnest = min(_log_density(tiles, cluster) for cluster in known)
    floor = thinnest - tiles.columns * math.log(_MOST_WIDENING)
    return _among(rows, [c for c in found[len(known) :] if _log_density(tiles, c) > floor])


def _search(values: Floats, effort: Effort, random: Generator) -> Walk:
    return walk(values, random_starts(len(values), effort.starts, effort.start_size, random))


def _rounds(
    values: Floats,
    effort: Effort,
    random: Generator,
    known: list[Tentative],
    first: Walk | None = None,
) -> list[Tentative]:
    rows, least, found = len(values), effort.least_size, list(known)
    for number in range(1 if known else 0, rows):
        taken = labelled(rows, [cluster.rows for cluster in found]) >= 0
        left, new = np.flatnonzero(~taken), []
        if len(left) >= least + max(least, effort.start_size):
            searches = first if first and not number else _search(values[left], effort, random)
            new = _accepted(values, _among(left, peaks_of(searches, least)), taken, least)
        if not new and len(left) >= least:
            last = Tentative(good_rows(values, left))
            new = _accepted(values, [last], taken, least)
        new = [part for cluster in new for part in _parts(values, cluster, least, random)]
        found += [replace(c, round=number, search=None if number else c.search) for c in new]
        if all(cluster.step is None for cluster in new):
            break
    return _above_background(values, found)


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
    peaks = peaks_of(searches, least_size)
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

    kept = [cluster for cluster in found if not cluster.round]
    for cluster in sorted(found[len(kept) :], key=partial(_log_density, tiles), reverse=True):
        size = len(cluster.rows)
        rest = np.count_nonzero(labelled(rows, [c.rows for c in (*kept, cluster)]) < 0)
        cost_of_parting = xlogy([size, rest], np.array([size, rest]) / (size + rest)).sum()
        if size * (_log_density(tiles, cluster) + log_volume) + cost_of_parting > penalty:
            kept.append(cluster)
    return kept


def _log_density(tiles: Tiles, cluster: Tentative) -> float:
    """The mean over a cluster's rows, under its own normal."""
    fitted = sample_moments(tiles, labelled(tiles.rows, [cluster.rows]), 1)
    return float(normals(fitted).constants[0, 0] - tiles.columns / 2)
