"""Clusters without a given k: peaks on a sample, their confirmation, and then all other rows."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats, Indices, Labels
from trimwatch.algorithms.core.scoring import mixture_score, score
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.forward.confirmation import Confirmation, confirm, flag_within
from trimwatch.algorithms.forward.normals import normals, sample_moments
from trimwatch.algorithms.forward.peaks import Tentative
from trimwatch.algorithms.forward.rounds import Effort, tentative_clusters
from trimwatch.algorithms.forward.walk import Walk

SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Grouping:
    labels: Labels
    tentative: list[Tentative]
    """By falling size."""
    searches: Walk
    confirmation: Confirmation | None

    def in_callers_rows(self, order: Indices) -> tuple[list[Indices], dict[str, Any]]:
        """The tentative clusters, and the details that go with them."""
        clusters = [np.sort(order[cluster.rows]) for cluster in self.tentative]
        claims = np.bincount(np.concatenate([order[:0], *clusters]))
        peaks = [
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


def usual_effort(rows: int, columns: int) -> Effort:
    # With many columns a search costs more, and hardly any random start lies within one cluster.
    starts = 500 if rows < 1000 else min(max(4000 // columns, 50), 200)
    return Effort(starts, columns + 1, max(20, 5 * (columns + 1)))


def find_groups(values: Floats, effort: Effort, random: Generator) -> Grouping:
    sample = values[:SAMPLE_ROWS]
    tentative, searches = tentative_clusters(sample, effort, random)
    while any(cluster.step is not None for cluster in tentative):
        tentative.sort(key=lambda cluster: -len(cluster.rows))
        confirmation = confirm(sample, [cluster.rows for cluster in tentative])
        if (pair := _one_in_truth(sample, confirmation.labels)) is None:
            return Grouping(
                _extended(values, confirmation.labels), tentative, searches, confirmation
            )
        union = Tentative(np.union1d(*(tentative[at].rows for at in pair)))
        tentative = [union, *(c for at, c in enumerate(tentative) if at not in pair)]
    labels = flag_within(values, np.zeros(len(values), np.int16))
    return Grouping(labels, [Tentative(np.flatnonzero(labels[:SAMPLE_ROWS] == 0))], searches, None)


def _extended(values: Floats, labels: Labels) -> Labels:
    """The labels of all rows, from those of the sample."""
    if len(labels) == len(values):
        return labels
    models = normals(sample_moments(tile(values[: len(labels)]), labels, int(labels.max()) + 1))
    return flag_within(values, score(tile(values), models).labels[0, : len(values)])


def _one_in_truth(values: Floats, labels: Labels) -> tuple[int, int] | None:
    """Two clusters that one normal fits about as well as their mixture does, if there are any.

    A knot of rows within a population can make a peak by chance. Splitting it off gains about
    half a unit of log-likelihood for each parameter added, as any needless split does.
    """
    columns, gains = values.shape[1], {}
    for pair in combinations(range(labels.max() + 1), 2):
        rows = np.flatnonzero(np.isin(labels, pair))
        tiles, second = tile(values, rows), (labels[rows] == pair[1]).astype(np.int16)
        apart = mixture_score(tiles, normals(sample_moments(tiles, second, 2))).values
        whole = score(tiles, normals(sample_moments(tiles, 0 * second, 1))).values
        gains[pair] = (apart - whole)[0, : len(rows)].sum() - np.log(len(rows))
    chance = (columns + 1) * (columns + 2) / 4
    weakest = min(gains, key=gains.__getitem__, default=None)
    return weakest if weakest and gains[weakest] < chance + 3 * np.sqrt(chance) else None
