"""Clusters without a given k: peaks on a sample, and then every row's place among them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.details import Details, Peak
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.gaussians import free_parameters
from trimwatch.algorithms.kernels.quadratics import discriminate, mixture_discriminants
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.forward.envelopes import row_distance
from trimwatch.algorithms.methods.forward.normals import (
    labelled,
    normals,
    sample_moments,
)
from trimwatch.algorithms.methods.forward.one_population import flag_within
from trimwatch.algorithms.methods.forward.peaks import Tentative
from trimwatch.algorithms.methods.forward.projection import projected, searched_columns
from trimwatch.algorithms.methods.forward.rounds import SAMPLE_ROWS, in_rounds
from trimwatch.algorithms.methods.forward.small_groups import small_groups

_PLAINLY_OUT = 1e-5
"""The chance that any row of a clean table is left out before the rule has seen it."""
# Of a cluster's rows, while it grows from its peak. Less would let dense noise widen it for ever.
_OUTSIDE_CORE = 0.01
_MOST_STEPS = 12


@dataclass(frozen=True)
class Grouping:
    labels: Labels
    tentative: list[Tentative]

    def in_callers_rows(self, order: Indices) -> tuple[list[Indices], Details]:
        """The tentative clusters, and the details that go with them."""
        clusters = [np.sort(order[cluster.rows]) for cluster in self.tentative]
        claims = np.bincount(np.concatenate([order[:0], *clusters]))
        peaks: list[Peak] = [
            {
                "size": len(c.rows),
                "step": c.step,
                "support": c.support,
                "round": c.round,
                "search": c.search,
            }
            for c in self.tentative
        ]
        return clusters, {"peaks": peaks, "shared_rows": np.flatnonzero(claims > 1)}


class LeastSizes(NamedTuple):
    """Of a cluster, in rows."""

    in_table: int
    in_sample: int
    among_equals: int
    """In a small table whose groups are all small."""


def least_sizes(rows: int, columns: int, given: int | None = None) -> LeastSizes:
    usual, searched = (max(20, 5 * (p + 1)) for p in (columns, searched_columns(columns)))
    if searched_columns(columns) < columns:
        # Its peak shows in the projection, so a cluster needs only the rows for its covariance.
        usual = 5 * (columns + 1) // 2
    in_table = min(given or usual, rows)
    in_sample = max(int(in_table * min(SAMPLE_ROWS / rows, 1)), min(in_table, searched))
    return LeastSizes(in_table, in_sample, min(given or max(10, 4 * (columns + 1)), rows))


def find_groups(
    values: Floats, least: LeastSizes, random: Generator, stored_peaks: Sequence[Tentative] = ()
) -> Grouping:
    view = projected(values)
    sample = view[:SAMPLE_ROWS]
    found = in_rounds(sample, least.in_sample, random, stored_peaks=stored_peaks)
    found, labels = _distinct(sample, found or [Tentative(np.arange(len(sample)))])
    if groups := small_groups(view, len(found), least.among_equals, least.in_sample, random):
        other = _distinct(sample, [Tentative(rows) for rows in groups])
        found, labels = other if len(other[0]) > len(found) else (found, labels)
    if len(values) > SAMPLE_ROWS:
        labels = _extended(view, labels, _PLAINLY_OUT / len(view))
        for cluster in _among_outliers(view, labels, least, random):
            labels[cluster.rows] = len(found)
            found.append(cluster)
    if len(values) > SAMPLE_ROWS or view is not values:
        labels = _extended(values, labels, _PLAINLY_OUT / len(view))
    return Grouping(flag_within(values, labels), found)


def _distinct(sample: Floats, found: list[Tentative]) -> tuple[list[Tentative], Labels]:
    """The clusters that stay apart as they grow to their full size, and their labels then."""
    # The largest comes first, so that one within another keeps its rows.
    found = sorted(found, key=lambda cluster: -len(cluster.rows))
    labels = labelled(len(sample), [cluster.rows for cluster in found])
    for tail in _OUTSIDE_CORE, _PLAINLY_OUT / len(sample):
        for _ in range(_MOST_STEPS if tail == _OUTSIDE_CORE else 2):
            grown = _extended(sample, labels, tail)
            if cluster_sizes(grown, len(found)).min() <= sample.shape[1] or (grown == labels).all():
                break
            labels = grown
    if (pair := _one_in_truth(sample, labels)) is None:
        return found, labels
    union = Tentative(np.union1d(*(found[at].rows for at in pair)))
    return _distinct(sample, [union, *(c for at, c in enumerate(found) if at not in pair)])


def _among_outliers(
    values: Floats, labels: Labels, least: LeastSizes, random: Generator
) -> list[Tentative]:
    """The clusters that a large table's sample held too few rows of."""
    left = np.flatnonzero(labels < 0)
    rows = np.append(np.flatnonzero(labels[:SAMPLE_ROWS] >= 0), left[:SAMPLE_ROWS])
    known = [Tentative(np.flatnonzero(labels[rows] == at)) for at in np.unique(labels[labels >= 0])]
    size = max(least.in_table * SAMPLE_ROWS // max(len(left), SAMPLE_ROWS), least.in_sample)
    found = in_rounds(values[rows], size, random, known)[len(known) :]
    return [replace(cluster, rows=rows[cluster.rows]) for cluster in found]


def _extended(values: Floats, labels: Labels, tail: float) -> Labels:
    """Each row's likeliest cluster, by the `labels` of the first. A row beyond that cluster's
    `tail` gets none, or noise could outnumber a small cluster's own rows."""
    (rows, columns), k = values.shape, int(labels.max()) + 1
    fitted = sample_moments(tile(values[: len(labels)]), labels, k)
    models = normals(fitted)
    scores, nearest = (part[0, :rows] for part in discriminate(tile(values), models)[:2])
    sizes = np.maximum(fitted.counts[0], columns + 1)
    reaches = row_distance(np.full(k, tail), sizes, columns)
    is_near = scores > (models.constants[0] - reaches**2 / 2)[nearest]
    return np.where(is_near, nearest, np.int16(TRIMMED))


def _one_in_truth(values: Floats, labels: Labels) -> tuple[int, int] | None:
    """Two clusters that the mixture of all can as well treat as one, if there are any.

    A knot of rows within a population can make a peak by chance. Splitting it off gains about
    half a unit of log-likelihood for each parameter added, as any needless split does.
    """
    tiles, own, k = tile(values[labels >= 0]), labels[labels >= 0], int(labels.max()) + 1

    def likelihood(labels: Labels) -> float:
        models = normals(sample_moments(tiles, labels, k))
        return float(mixture_discriminants(tiles, models).values[0, : tiles.rows].sum())

    apart, columns = likelihood(own), tiles.columns
    gains = {
        (a, b): apart - likelihood(np.where(own == b, a, own)) - np.log(np.isin(own, (a, b)).sum())
        for a, b in combinations(range(k), 2)
    }
    chance = free_parameters(columns) / 2
    weakest = min(gains, key=gains.__getitem__, default=None)
    return weakest if weakest and gains[weakest] < chance + 3 * np.sqrt(chance) else None
