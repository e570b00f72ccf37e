"""Clusters without a given k: peaks on a sample, their confirmation, and then all other rows."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.details import Details, Peak
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.quadratics import discriminate, mixture_discriminants
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.forward.confirmation import Confirmation, confirm
from trimwatch.algorithms.methods.forward.envelopes import row_distance
from trimwatch.algorithms.methods.forward.normals import normals, sample_moments
from trimwatch.algorithms.methods.forward.one_population import flag_within
from trimwatch.algorithms.methods.forward.peaks import Tentative
from trimwatch.algorithms.methods.forward.projection import projected, searched_columns
from trimwatch.algorithms.methods.forward.rounds import (
    SAMPLE_ROWS,
    Effort,
    small_clusters,
    tentative_clusters,
)
from trimwatch.algorithms.methods.forward.small_groups import small_groups
from trimwatch.algorithms.methods.forward.walk import Walk

_PLAINLY_OUT = 1e-5
"""The chance that any row of a clean table is left out before the rule has seen it."""


@dataclass(frozen=True)
class Grouping:
    labels: Labels
    tentative: list[Tentative]
    searches: Walk
    confirmation: Confirmation | None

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


def effort_for(rows: int, columns: int, least_size: int | None = None) -> Effort:
    searched, share = searched_columns(columns), min(SAMPLE_ROWS / rows, 1)
    among_equals = least_size or max(10, 4 * (columns + 1))
    least_size = min(least_size or _usual_least_size(columns), rows)
    least = max(int(least_size * share), min(least_size, _usual_least_size(searched)))
    # With many columns a search costs more, and hardly any random start lies within one cluster.
    starts = 500 if rows < 1000 else min(4000 // searched, 200)
    return Effort(starts, searched + 1, least, least_size, min(among_equals, rows))


def _usual_least_size(columns: int) -> int:
    return max(20, 5 * (columns + 1))


def find_groups(values: Floats, effort: Effort, random: Generator) -> Grouping:
    view = projected(values)
    tentative, searches = tentative_clusters(view[:SAMPLE_ROWS], effort, random)
    tentative, confirmation = _confirmed(view[:SAMPLE_ROWS], tentative)
    least, known = effort.least_among_equals, 1 if confirmation is None else len(tentative)
    if groups := small_groups(view, known, least, max(least, effort.least_size), random):
        parts, held_apart = _confirmed(view, [Tentative(rows) for rows in groups])
        if held_apart is not None and len(parts) > known:
            tentative, confirmation = parts, held_apart
    if confirmation is None:
        labels = flag_within(values, np.zeros(len(values), np.int16))
        tentative = [Tentative(np.flatnonzero(labels[:SAMPLE_ROWS] == 0))]
    elif len(values) > SAMPLE_ROWS or view is not values:
        labels = flag_within(values, _extended(view, confirmation.labels))
    else:
        labels = confirmation.labels
    if len(values) > SAMPLE_ROWS and (small := small_clusters(view, labels, effort, random)):
        for label, cluster in enumerate(small, len(tentative)):
            labels[cluster.rows] = label
        labels, tentative = flag_within(values, _extended(view, labels)), tentative + small
    if view is not values and len(tentative) > 1:
        # A row that the view put in the wrong cluster has been flagged there.
        labels = flag_within(values, _extended(values, labels))
    return Grouping(labels, tentative, searches, confirmation)


def _confirmed(
    sample: Floats, tentative: list[Tentative]
) -> tuple[list[Tentative], Confirmation | None]:
    """Merge clusters until the confirming search holds all apart, or no peak is left."""
    while len(tentative) > 1 or any(cluster.step is not None for cluster in tentative):
        tentative = sorted(tentative, key=lambda cluster: -len(cluster.rows))
        confirmation = confirm(sample, [cluster.rows for cluster in tentative])
        if (pair := _one_in_truth(sample, confirmation.labels)) is None:
            return tentative, confirmation
        union = Tentative(np.union1d(*(tentative[at].rows for at in pair)))
        tentative = [union, *(c for at, c in enumerate(tentative) if at not in pair)]
    return tentative, None


def _extended(values: Floats, labels: Labels) -> Labels:
    """Each row's likeliest cluster, by the `labels` of the first. A row that is plainly in none
    gets none, or noise could outnumber a small cluster's own rows."""
    (rows, columns), k = values.shape, int(labels.max()) + 1
    fitted = sample_moments(tile(values[: len(labels)]), labels, k)
    models = normals(fitted)
    scores, nearest = (part[0, :rows] for part in discriminate(tile(values), models)[:2])
    sizes = np.maximum(fitted.counts[0], columns + 1)
    reaches = row_distance(np.full(k, _PLAINLY_OUT / rows), sizes, columns)
    is_near = scores > (models.constants[0] - reaches**2 / 2)[nearest]
    return np.where(is_near, nearest, np.int16(TRIMMED))


def _one_in_truth(values: Floats, labels: Labels) -> tuple[int, int] | None:
    """Two clusters that one normal fits about as well as their mixture does, if there are any.

    A knot of rows within a population can make a peak by chance. Splitting it off gains about
    half a unit of log-likelihood for each parameter added, as any needless split does.
    """
    columns, gains = values.shape[1], {}
    for pair in combinations(range(labels.max() + 1), 2):
        rows = np.flatnonzero(np.isin(labels, pair))
        tiles, second = tile(values, rows), (labels[rows] == pair[1]).astype(np.int16)
        apart = mixture_discriminants(tiles, normals(sample_moments(tiles, second, 2))).values
        whole = discriminate(tiles, normals(sample_moments(tiles, 0 * second, 1))).values
        gains[pair] = (apart - whole)[0, : len(rows)].sum() - np.log(len(rows))
    chance = (columns + 1) * (columns + 2) / 4
    weakest = min(gains, key=gains.__getitem__, default=None)
    return weakest if weakest and gains[weakest] < chance + 3 * np.sqrt(chance) else None
