"""From the peaks of searches with random starts to tentative clusters."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.special import xlogy

from trimwatch.algorithms.core.arrays import Flags, Floats, Indices
from trimwatch.algorithms.core.tiles import Tiles, tile
from trimwatch.algorithms.core.trajectories import leader
from trimwatch.algorithms.forward.envelopes import chance_bound, envelope
from trimwatch.algorithms.forward.one_population import one_population
from trimwatch.algorithms.forward.populations import (
    labelled,
    normals,
    sample_moments,
    squares_from_group,
)
from trimwatch.algorithms.forward.rule import resuperimpose
from trimwatch.algorithms.forward.starts import random_starts
from trimwatch.algorithms.forward.walk import Walk, walk

_SAME_CLUSTER = 0.75
_MOST_TAKEN = 0.2


@dataclass(frozen=True)
class Effort:
    starts: int
    start_size: int
    least_size: int
    """Of a cluster."""


@dataclass(frozen=True)
class Tentative:
    rows: Indices
    step: int | None = None
    """Of its peak. The last cluster can have none, for no rows are left to show its edge."""
    search: int | None = None
    support: int = 0
    """The searches that share its peak."""
    round: int = 0


def tentative_clusters(
    values: Floats, effort: Effort, random: Generator
) -> tuple[list[Tentative], Walk]:
    """Search in rounds, each on the rows that no cluster has yet. Also returns the first round."""

    def search(rows: Indices) -> Walk:
        starts = random_starts(len(rows), effort.starts, effort.start_size, random)
        return walk(values[rows], starts)

    tiles, taken = tile(values), np.zeros(len(values), bool)
    found: list[Tentative] = []
    left, number = np.arange(len(values)), 0
    first = search(left)
    while len(left) >= max(2 * effort.least_size, effort.start_size + effort.least_size):
        before = len(found)
        for peak in _peaks(search(left) if number else first, tiles.columns, effort.least_size):
            if _is_new(tiles, rows := left[peak.rows], taken, effort.least_size):
                found.append(replace(peak, rows=rows, round=number))
                taken[rows] = True
        if len(found) == before:
            break
        left, number = np.flatnonzero(~taken), number + 1
    if len(left) >= effort.least_size:
        rows = left[one_population(values[left]).rows]
        if _is_new(tiles, rows, taken, effort.least_size):
            found.append(Tentative(rows, round=number))
    return _above_background(values, found), first


def _peaks(searches: Walk, columns: int, least_size: int) -> list[Tentative]:
    """The well supported peaks, each cut to its confirmed size. Parts come before their unions."""
    peaks: list[Tentative] = []
    rises = _rises(searches, columns, least_size)
    for (step, _), members in sorted(rises.items(), key=lambda item: -len(item[1])):
        search = max(members, key=members.__getitem__)
        rows = searches.subset(step, search)
        for at, other in enumerate(peaks):
            common = len(np.intersect1d(rows, other.rows, assume_unique=True))
            if common >= _SAME_CLUSTER * (len(rows) + len(other.rows) - common):
                peaks[at] = replace(other, support=other.support + len(members))
                break
        else:
            peaks.append(Tentative(rows, step, search, len(members)))

    rise_of = {search: rise for members in rises.values() for search, rise in members.items()}
    confirmed = []
    for peak in sorted(peaks, key=lambda peak: len(peak.rows)):
        if peak.search is not None and peak.support >= max(3, len(searches.searches) / 100):
            stop, _ = resuperimpose(searches.by_size(peak.search), columns, rise_of[peak.search])
            size = len(peak.rows) if stop is None else min(len(peak.rows), stop - 1)
            confirmed.append(replace(peak, rows=searches.subset(size, peak.search)))
    return confirmed


def _rises(searches: Walk, columns: int, least_size: int) -> dict[tuple[int, int], dict[int, int]]:
    """The step at which each search first passes the threshold, by the peak that it leads to.

    A peak is named by its step and by the first search to hold its subset.
    """
    rows, steps, curves = int(searches.steps[-1]), searches.steps[:-1], searches.min_distances
    first, end = np.searchsorted(steps, [least_size, rows - least_size + 1])
    span = steps[first : end + 2]
    ratios = curves[:, first : end + 2] / chance_bound(span, rows, columns)
    is_over = ratios > 1
    rising = is_over[:, :-2] & is_over[:, 1:-1] & is_over[:, 2:]
    # Just after a singular subset the covariance is still nearly flat, and any row looks far.
    is_singular = np.isnan(curves[:, :end])
    for search in np.flatnonzero(is_singular.any(axis=1)).tolist():
        recent = np.convolve(is_singular[search], np.ones(2 * columns + 1))
        rising[search] &= recent[first:end] == 0
    is_low = curves[:, first:end] < envelope(0.5, span[:-2], rows, columns)

    rises: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for search in np.flatnonzero(rising.any(axis=1)).tolist():
        rise = int(rising[search].argmax())
        length = int(is_low[search, rise:].argmax()) or end - first - rise
        step = int(span[rise + np.fmax(ratios[search, rise : rise + length], 0).argmax()])
        rises[step, leader(searches.searches, search, step)][search] = int(span[rise])
    return rises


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
