"""The two kinds of cluster, round and Gaussian, in standardised units."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from trimwatch.algorithms.core.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.core.capped import nearest
from trimwatch.algorithms.core.cells import CUTOFF
from trimwatch.algorithms.core.compiled import kernel
from trimwatch.algorithms.core.eigen import decompose
from trimwatch.algorithms.core.gaussians import LOG_2PI, covariances
from trimwatch.algorithms.core.lanes import WIDTH
from trimwatch.algorithms.core.moments import moments
from trimwatch.algorithms.core.restriction import LEAST_VARIANCE, bound_ratio
from trimwatch.algorithms.core.results import cluster_sizes
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.snipping.choice import (
    ANYWHERE,
    NO_REFERENCES,
    Choices,
    Snips,
    Terms,
    choose,
)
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
    def refitted(
        self, cells: Floats, snips: Snips, limits: Limits, found: Conditionals | None = None
    ) -> Self:
        """The next clusters; none may be empty. `found` spares finding the conditionals again."""


@dataclass(frozen=True)
class Spheres(Clusters):
    """The clusters of k-means. To judge cells, they share one variance for each column."""

    def flag(self, cells: Floats, held: Snips | None = None, reach: int = ANYWHERE) -> Snips:
        deviations, costs, labels = np.sqrt(self.variances[0]), *np.empty((2, len(cells) + WIDTH))
        tiles = tile(cells, scales=deviations).values
        nearest(tiles, self.centers / deviations, CUTOFF**2, 0.0, costs, labels)
        own = labels[: len(cells)].astype(np.int16)
        gaps = cells - self.centers.take(own, axis=0)
        return Snips(own, np.abs(gaps, out=gaps) > CUTOFF * deviations)

    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        expected, variances = self.centers.take(snips.labels, axis=0), self.variances[0]
        costs = (cells - expected) ** 2 / variances + (np.log(variances) + LOG_2PI)
        costs[snips.mask | np.isnan(cells)] = 0.0
        spread = np.broadcast_to(variances, cells.shape)
        return Conditionals(-0.5 * costs.sum(axis=1), expected, spread, np.empty(0))

    def refitted(
        self, cells: Floats, snips: Snips, limits: Limits, found: Conditionals | None = None
    ) -> Self:
        counts, sums, squares = self.kept_moments(cells, snips)
        centers, squares = self.centers + sums / np.maximum(counts, 1), squares.sum(axis=0)
        degrees = np.maximum(counts.sum(axis=0) - len(centers), 1)
        variances = squares / degrees / _VARIANCE_WITHIN_CUTOFF + limits.rounding + LEAST_VARIANCE
        counts = cluster_sizes(snips.labels, len(centers)).astype(float)
        return type(self)(counts, centers, np.tile(variances, (len(centers), 1)))

    def kept_moments(self, cells: Floats, snips: Snips) -> Floats:
        """(3, k, p): the number of kept cells, and the sums of their gaps and squared gaps."""
        sums = np.zeros((3, *self.centers.shape))
        _add_kept(cells, snips.labels, snips.mask, self.centers, sums)
        return sums


@kernel
def _add_kept(cells: Floats, labels: Labels, mask: Flags, centers: Floats, sums: Floats) -> None:
    for row, label in enumerate(labels):
        for column in range(cells.shape[1] if label >= 0 else 0):
            gap = cells[row, column] - centers[label, column]
            if gap == gap and not mask[row, column]:
                sums[0, label, column] += 1
                sums[1, label, column] += gap
                sums[2, label, column] += gap * gap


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
        net = np.full(len(prices), prices.min())
        if len(log_references):
            net += (np.log(self.precision_diagonals) + log_references).min(axis=1) / 2
        return Terms(
            self.centers, self.precisions, self.variances, constants, prices, net, log_references
        )

    def flag(self, cells: Floats, held: Snips | None = None, reach: int = ANYWHERE) -> Snips:
        found = self.judged(cells, held, reach)
        return Snips(found.labels, found.snipped)

    def judged(self, cells: Floats, held: Snips | None = None, reach: int = ANYWHERE) -> Choices:
        terms = self.terms(np.log(self.weights), self.cutoffs**2 / 2, NO_REFERENCES)
        return choose(cells, terms, held, reach)

    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        return conditionals(
            cells, snips.mask, snips.labels, self.centers, self.precisions, self.log_determinants
        )

    def refitted(
        self, cells: Floats, snips: Snips, limits: Limits, found: Conditionals | None = None
    ) -> Self:
        """A step of EM: absent cells count with their expected values and covariances."""
        found = found or self.conditionals(cells, snips)
        filled = np.where(snips.mask | np.isnan(cells), found.expected, cells)
        counts, centers, scatters = (
            part[0] for part in moments(tile(filled), snips.labels[None], len(self.counts))
        )
        scatters += found.hidden.sum(axis=0) / np.maximum(counts, 1)[:, None, None]
        return self.restricted(counts, centers, scatters + np.diag(limits.rounding), limits.ratio)
