"""What trimmed k-means, TCLUST and the MCD share: clusters with a centre and a distance."""

from dataclasses import dataclass
from typing import Generic

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.method import Method, S
from trimwatch.algorithms.fitting.results import Fit, Rows, Statistics
from trimwatch.algorithms.fitting.statistics import partition_statistics
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, mixture_score, score


@dataclass(frozen=True)
class Clusters:
    """A fitted model, in standardised units. Its batches hold this one model."""

    scaling: Scaling
    moments: Moments
    """What the clusters were fitted from, before any restriction."""
    quadratics: Quadratics
    cutoff: float
    """The least score of a kept row."""
    is_mixture: bool = False

    def judge(self, table: Table) -> tuple[Floats, Labels, Floats]:
        """Each row's score, its best cluster and its distance from that."""
        tiles = self.scaling.tiles(table)
        values, labels, _ = score(tiles, self.quadratics)
        best, nearest = values[0, : tiles.rows], labels[0, : tiles.rows]
        distances = np.sqrt(2 * np.maximum(self.quadratics.constants[0].take(nearest) - best, 0))
        if self.is_mixture:
            best = mixture_score(tiles, self.quadratics).values[0, : tiles.rows]
        return best, nearest, distances

    def labels(self, scores: Floats, nearest: Labels) -> Labels:
        return np.where(scores >= self.cutoff, nearest, np.int16(TRIMMED))


class ClusterMethod(Method[S, Scaled, Clusters], Generic[S]):
    model = Clusters

    def distance_unit(self, model: Clusters) -> float:
        """What turns the model's distances into reported ones."""
        return 1.0

    def statistics(self, prepared: Scaled, fit: Fit[Clusters]) -> Statistics:
        unit = self.distance_unit(fit.model)
        return partition_statistics(prepared, fit.model.quadratics, fit.labels, unit)


def gaussian_rows(model: Clusters, table: Table) -> Rows:
    """A row's score is minus its part of the log-likelihood."""
    scores, nearest, distances = model.judge(table)
    mixed, _, shares = mixture_score(model.scaling.tiles(table), model.quadratics)
    loss = model.scaling.log_volume - scores
    return Rows(
        label=model.labels(scores, nearest),
        score=loss,
        loss=loss,
        nearest_cluster=nearest,
        distance=distances,
        log_density=mixed[0, : len(loss)] - model.scaling.log_volume,
        memberships=shares[0, :, : len(loss)].T if model.is_mixture else None,
    )
