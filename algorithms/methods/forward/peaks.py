"""The peaks that searches show as they run out of a cluster's rows."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from trimwatch.algorithms.fitting.trajectories import leader
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.methods.forward.envelopes import chance_bound, envelope
from trimwatch.algorithms.methods.forward.rule import resuperimpose
from trimwatch.algorithms.methods.forward.walk import Walk

_SAME_CLUSTER = 0.75


@dataclass(frozen=True)
class Tentative:
    rows: Indices
    step: int | None = None
    """Of its peak. The last cluster can have none, for no rows are left to show its edge."""
    search: int | None = None
    """One that shows the peak, if it is among the stored ones."""
    support: int = 0
    """The searches that share its peak."""
    round: int = 0


def peaks_of(searches: Walk, least_size: int) -> list[Tentative]:
    """The well supported peaks, each cut to its confirmed size."""
    peaks: list[Tentative] = []
    rises, columns = rises_of(searches, least_size), searches.columns
    for (step, _), members in sorted(rises.items(), key=lambda item: -len(item[1])):
        search = max(members, key=members.__getitem__)
        rows = searches.subset(step, search)
        is_held = np.bincount(rows, minlength=searches.steps[-1])
        for at, other in enumerate(peaks):
            common = is_held[other.rows].sum()
            if common >= _SAME_CLUSTER * (len(rows) + len(other.rows) - common):
                peaks[at] = replace(other, support=other.support + len(members))
                break
        else:
            peaks.append(Tentative(rows, step, search, len(members)))

    rise_of = {search: rise for members in rises.values() for search, rise in members.items()}
    confirmed = []
    for peak in peaks:
        if peak.search is not None and peak.support >= max(3, len(searches.searches) / 100):
            stop, _ = resuperimpose(searches.by_size(peak.search), columns, rise_of[peak.search])
            size = len(peak.rows) if stop is None else min(len(peak.rows), stop - 1)
            confirmed.append(replace(peak, rows=searches.subset(size, peak.search)))
    return confirmed


def rises_of(searches: Walk, least_size: int) -> dict[tuple[int, int], dict[int, int]]:
    """The step at which each search first passes the threshold, by the peak that it leads to.

    A peak is named by its step and by the first search to hold its subset.
    """
    rows, steps, curves = int(searches.steps[-1]), searches.steps[:-1], searches.min_distances
    columns = searches.columns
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
