"""What trimmed k-means, TCLUST and the MCD share: clusters with a centre and a distance."""

from dataclasses import dataclass
from typing import Generic

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns
from trimwatch.algorithms.fitting.method import Method, S
from trimwatch.algorithms.fitting.results import Fit, Rows, Statistics
from trimwatch.algorithms.fitting.statistics import partition_statistics
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate, mixture_discriminants


@dataclass(frozen=True)
class Clusters:
    """A fitted model, in standardised units. Its batches hold this one model."""

    scaling: Scaling
    moments: Moments
    """What the clusters were fitted from, before any restriction."""
    quadratics: Quadratics
    cutoff: float
    """The least discriminant of a kept row."""
    is_mixture: bool = False

    def judge(self, table: Table) -> tuple[Floats, Labels, Floats]:
        """Each row's discriminant, its best cluster and its distance from that."""
        tiles = self.scaling.tiles(table)
        values, labels, _ = discriminate(tiles, self.quadratics)
        best, nearest = values[0, : tiles.rows], labels[0, : tiles.rows]
        distances = np.sqrt(2 * np.maximum(self.quadratics.constants[0].take(nearest) - best, 0))
        if self.is_mixture:
            best = mixture_discriminants(tiles, self.quadratics).values[0, : tiles.rows]
        return best, nearest, distances

    def labels(self, discriminants: Floats, nearest: Labels) -> Labels:
        return np.where(discriminants >= self.cutoff, nearest, np.int16(TRIMMED))


class ClusterMethod(Method[S, Scaled, Clusters], Assigns[Clusters], Generic[S]):
    model = Clusters

    def distance_unit(self, model: Clusters) -> float:
        """What turns the model's distances into reported ones."""
        return 1.0

    def statistics(self, prepared: Scaled, fit: Fit[Clusters]) -> Statistics:
        unit = self.distance_unit(fit.model)
        return partition_statistics(prepared, fit.model.quadratics, fit.labels, unit)


def gaussian_rows(model: Clusters, table: Table) -> Rows:
    """A row's score is minus its part of the log-likelihood."""
    discriminants, nearest, distances = model.judge(table)
    mixed, _, shares = mixture_discriminants(model.scaling.tiles(table), model.quadratics)
    loss = model.scaling.log_volume - discriminants
    return Rows(
        label=model.labels(discriminants, nearest),
        score=loss,
        loss=loss,
        nearest_cluster=nearest,
        distance=distances,
        log_density=mixed[0, : len(loss)] - model.scaling.log_volume,
        memberships=shares[0, :, : len(loss)].T if model.is_mixture else None,
    )


def distance_rows(model: Clusters, table: Table) -> Rows:
    """A row's score is its distance from the nearest centre or subspace."""
    discriminants, nearest, distances = model.judge(table)
    distances *= model.scaling.unit
    with np.errstate(over="ignore"):
        loss = distances**2
    return Rows(
        label=model.labels(discriminants, nearest),
        score=distances,
        loss=loss,
        nearest_cluster=nearest,
        distance=distances,
    )
