"""Clusters without a given k: peaks on a sample, their confirmation, and then all other rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats, Indices, Labels
from trimwatch.algorithms.core.scoring import score
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.forward.confirmation import Confirmation, confirm, flag_within
from trimwatch.algorithms.forward.peaks import Tentative
from trimwatch.algorithms.forward.populations import normals, sample_moments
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
    return Effort(500 if rows < 1000 else 200, columns + 1, max(20, 5 * (columns + 1)))


def find_groups(values: Floats, effort: Effort, random: Generator) -> Grouping:
    sample = values[:SAMPLE_ROWS]
    tentative, searches = tentative_clusters(sample, effort, random)
    tentative.sort(key=lambda cluster: -len(cluster.rows))
    if all(cluster.step is None for cluster in tentative):
        labels = flag_within(values, np.zeros(len(values), np.int16))
        return Grouping(labels, tentative, searches, None)
    confirmation = confirm(sample, [cluster.rows for cluster in tentative])
    labels = confirmation.labels
    if len(sample) < len(values):
        models = normals(sample_moments(tile(sample), labels, len(tentative)))
        labels = flag_within(values, score(tile(values), models).labels[0, : len(values)])
    return Grouping(labels, tentative, searches, confirmation)
