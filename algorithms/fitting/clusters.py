"""What trimmed k-means, TCLUST and the MCD share: clusters with a centre and a distance."""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns
from trimwatch.algorithms.fitting.method import Method, S
from trimwatch.algorithms.fitting.results import (
    Fit,
    Rows,
    Statistics,
    cluster_sizes,
    numbering,
    renumber,
)
from trimwatch.algorithms.fitting.statistics import partition_statistics
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate, mixture_discriminants
from trimwatch.algorithms.kernels.tiles import Tiles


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


class Standardized(Protocol):
    @property
    def table(self) -> Table: ...
    @property
    def scaling(self) -> Scaling: ...


def nearest_clusters(tiles: Tiles, models: Quadratics) -> tuple[Labels, Floats]:
    """Each row's best cluster in a batch of one model, and its squared distance from that."""
    values, labels, _ = discriminate(tiles, models)
    own = labels[0, : tiles.rows]
    return own, np.maximum(2 * (models.constants[0].take(own) - values[0, : tiles.rows]), 0)


def numbered(labels: Labels, centers: Floats) -> tuple[Indices, Labels]:
    """The clusters that have rows, in the order of their new numbers, and the new labels."""
    order = numbering(cluster_sizes(labels, len(centers)), centers)
    return order, renumber(labels, order)


def fit_of_clusters(
    data: Standardized,
    labels: Labels,
    centers: Floats,
    covariances: Floats | None = None,
    **parts: Any,
) -> Fit[Any]:
    """From numbered clusters in standardised units and canonical order to the caller's own."""
    table, scaling = data.table, data.scaling
    return Fit(
        labels=table.in_callers_order(labels),
        sizes=cluster_sizes(labels, len(centers)),
        # A regression's response comes after the features.
        centers=scaling.restore_centers(centers)[:, : len(table.columns)],
        covariances=None if covariances is None else scaling.restore_covariances(covariances),
        **parts,
    )


class ClusterMethod(Method[S, Scaled, Clusters], Assigns[Clusters], Generic[S]):
    model = Clusters
    is_euclidean: ClassVar[bool] = False
    """Whether its distances have the table's unit."""

    def statistics(self, prepared: Scaled, fit: Fit[Clusters]) -> Statistics:
        unit = fit.model.scaling.unit if self.is_euclidean else 1.0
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
