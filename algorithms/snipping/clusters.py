"""The two kinds of cluster, round and Gaussian, in standardised units."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from trimwatch.algorithms.core.arrays import Flags, Floats, Indices
from trimwatch.algorithms.core.cells import CUTOFF
from trimwatch.algorithms.core.eigen import decompose
from trimwatch.algorithms.core.gaussians import LOG_2PI, covariances
from trimwatch.algorithms.core.moments import moments
from trimwatch.algorithms.core.restriction import LEAST_VARIANCE, bound_ratio
from trimwatch.algorithms.core.results import cluster_sizes
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.snipping.choice import ANYWHERE, NO_REFERENCES, Snips, Terms, choose
from trimwatch.algorithms.snipping.conditional import Conditionals, conditionals
from trimwatch.algorithms.snipping.sweep import padded

_FEWEST_DEGREES, _HIGHEST_CUTOFF = 4, 20.0
# The variance of a normal that is cut off at CUTOFF.
_VARIANCE_WITHIN_CUTOFF = 0.9883


class Limits(NamedTuple):
    """What keeps a variance from collapsing."""

    ratio: float
    """The most that the clusters' eigenvalues may differ by."""
    rounding: Floats
    """(p,): a variance that is added to a column with tied values."""


@dataclass(frozen=True)
class Clusters(ABC):
    """Every field has one entry for each cluster."""

    counts: Floats
    centers: Floats
    variances: Floats
    """(k, p): each column's own."""

    @property
    def weights(self) -> Floats:
        return np.asarray(self.counts / self.counts.sum())

    @property
    def cutoffs(self) -> Floats:
        """The |z| beyond which each cluster flags a cell."""
        return np.full(len(self.counts), CUTOFF)

    @property
    def log_volumes(self) -> Floats:
        """Each cluster's log determinant, per column."""
        return np.asarray(np.log(self.variances).mean(axis=1))

    def take(self, order: Indices) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[order] for f in fields(self)})

    def loosened(self, snipped_share: float, limits: Limits) -> Self:
        """Clusters from which a release can recover, after this share of cells was snipped."""
        return self

    def log_densities(self, cells: Floats, mask: Flags) -> Floats:
        """(rows, k): the log of each cluster's weight times its density at the kept cells."""
        found = [
            self.conditionals(cells, Snips(np.full(len(cells), at, np.int16), mask)).log_densities
            for at in range(len(self.counts))
        ]
        return np.asarray(np.stack(found, axis=1) + np.log(self.weights))

    @abstractmethod
    def flag(self, cells: Floats, held: Snips | None = None, reach: int = ANYWHERE) -> Snips:
        """Each row's best cluster, with the cells beyond its cutoff. `held` is a head start."""

    @abstractmethod
    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        """Each row under its own cluster."""

    @abstractmethod
    def refitted(self, cells: Floats, snips: Snips, found: Conditionals, limits: Limits) -> Self:
        """The next clusters, given the rows' conditionals under these. None may be empty."""


@dataclass(frozen=True)
class Spheres(Clusters):
    """The clusters of k-means. To judge cells, they share one variance for each column."""

    def flag(self, cells: Floats, held: Snips | None = None, reach: int = ANYWHERE) -> Snips:
        costs = [
            np.fmin((cells - center) ** 2 / variances, CUTOFF**2).sum(axis=1)
            for center, variances in zip(self.centers, self.variances, strict=True)
        ]
        labels = np.argmin(costs, axis=0).astype(np.int16)
        return Snips(labels, (cells - self.centers[labels]) ** 2 > CUTOFF**2 * self.variances[0])

    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        expected, variances = self.centers.take(snips.labels, axis=0), self.variances[0]
        costs = (cells - expected) ** 2 / variances + (np.log(variances) + LOG_2PI)
        costs[snips.mask | np.isnan(cells)] = 0.0
        spread = np.broadcast_to(variances, cells.shape)
        return Conditionals(-0.5 * costs.sum(axis=1), expected, spread, np.empty(0))

    def refitted(self, cells: Floats, snips: Snips, found: Conditionals, limits: Limits) -> Self:
        is_kept = ~snips.mask & (cells == cells)
        gaps = np.where(is_kept, cells - found.expected, 0.0)
        centers, squares = self.centers.copy(), np.zeros(cells.shape[1])
        for cluster in range(len(centers)):
            own = snips.labels == cluster
            centers[cluster] += gaps[own].sum(axis=0) / np.maximum(is_kept[own].sum(axis=0), 1)
            squares += (gaps[own] ** 2).sum(axis=0)
        degrees = np.maximum(is_kept[snips.labels >= 0].sum(axis=0) - len(centers), 1)
        variances = squares / degrees / _VARIANCE_WITHIN_CUTOFF + limits.rounding + LEAST_VARIANCE
        counts = cluster_sizes(snips.labels, len(centers)).astype(float)
        return type(self)(counts, centers, np.tile(variances, (len(centers), 1)))


@dataclass(frozen=True)
class Gaussians(Clusters):
    covariances: Floats
    precisions: Floats
    """Padded for the kernels."""
    log_determinants: Floats

    @classmethod
    def restricted(cls, counts: Floats, centers: Floats, scatters: Floats, ratio: float) -> Self:
        values, axes = decompose(scatters)
        values = bound_ratio(values[None], counts[None], ratio)[0]
        matrices, precisions = covariances(values, axes), padded(covariances(1 / values, axes))
        variances = matrices.diagonal(axis1=1, axis2=2).copy()
        return cls(counts, centers, variances, matrices, precisions, np.log(values).sum(axis=1))

    def loosened(self, snipped_share: float, limits: Limits) -> Self:
        """With few rows for its columns, a budget can snip a cluster flat along some axis. Every
        good cell that it took would then stay far from its expected value."""
        p = self.centers.shape[1]
        ridges = self.variances * (3 * snipped_share * p / np.maximum(self.counts, p))[:, None]
        scatters = self.covariances + ridges[..., None] * np.eye(p)
        return self.restricted(self.counts, self.centers, scatters, limits.ratio)

    def bounded(self, ratio: float) -> Self:
        return self.restricted(self.counts, self.centers, self.covariances, ratio)

    @property
    def log_volumes(self) -> Floats:
        return np.asarray(self.log_determinants / self.centers.shape[1])

    @property
    def precision_diagonals(self) -> Floats:
        return self.precisions[:, -1, : self.centers.shape[1]]

    @property
    def cutoffs(self) -> Floats:
        """A cell is predicted by a regression on the others. With few rows for its columns, that
        understates its own error, and errs more on a cell that it has not seen."""
        p = self.centers.shape[1]
        degrees = np.maximum(self.counts - p, _FEWEST_DEGREES)
        return np.asarray(np.minimum(stdtrit(degrees, 0.9995) * (1 + p / degrees), _HIGHEST_CUTOFF))

    def terms(self, bonuses: Floats, prices: Floats, log_references: Floats) -> Terms:
        constants = bonuses - 0.5 * (self.log_determinants + self.centers.shape[1] * LOG_2PI)
        return Terms(
            self.centers, self.precisions, self.variances, constants, prices, log_references
        )

    def flag(self, cells: Floats, held: Snips | None = None, reach: int = ANYWHERE) -> Snips:
        terms = self.terms(np.log(self.weights), self.cutoffs**2 / 2, NO_REFERENCES)
        found = choose(cells, terms, held, reach)
        return Snips(found.labels, found.snipped)

    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        return conditionals(
            cells, snips.mask, snips.labels, self.centers, self.precisions, self.log_determinants
        )

    def refitted(self, cells: Floats, snips: Snips, found: Conditionals, limits: Limits) -> Self:
        """A step of EM: absent cells count with their expected values and covariances."""
        filled = np.where(snips.mask | np.isnan(cells), found.expected, cells)
        counts, centers, scatters = (
            part[0] for part in moments(tile(filled), snips.labels[None], len(self.counts))
        )
        scatters += found.hidden.sum(axis=0) / np.maximum(counts, 1)[:, None, None]
        return self.restricted(counts, centers, scatters + np.diag(limits.rounding), limits.ratio)
