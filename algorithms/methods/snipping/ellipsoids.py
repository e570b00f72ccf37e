"""Gaussian clusters of any shape, in standardised units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import stdtrit

from trimwatch.algorithms.data.robust import robust_scales
from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.kernels.conditional import Conditionals, conditionals
from trimwatch.algorithms.kernels.gaussians import LOG_2PI, Gaussians
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.sweep import padded
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.snipping.choice import (
    ANYWHERE,
    NO_REFERENCES,
    Snips,
    Terms,
    choose,
)
from trimwatch.algorithms.methods.snipping.clusters import Clusters, Flagging, Limits

_FEWEST_DEGREES, _HIGHEST_CUTOFF = 4, 20.0
# Lower flags the rows of more true clusters, and higher lets more noise pass for a cluster.
_NOISE_VARIANCE, _MOST_NOISE = 6.0, 1 / 3


@dataclass(frozen=True)
class Ellipsoids(Clusters):
    """Gaussians as a snipped model stores them: by their precisions, which the sweep reads."""

    covariances: Floats
    precisions: Floats
    log_determinants: Floats

    @classmethod
    def restricted(cls, counts: Floats, centers: Floats, scatters: Floats, ratio: float) -> Self:
        fitted = Gaussians.of(counts, centers, scatters).bounded(ratio)
        matrices = fitted.covariances
        variances = matrices.diagonal(axis1=1, axis2=2).copy()
        return cls(counts, centers, variances, matrices, fitted.precisions, fitted.log_determinants)

    @classmethod
    def along_axes(cls, clusters: Clusters, ratio: float) -> Self:
        """With no correlation."""
        scatters = clusters.variances[..., None] * np.eye(clusters.centers.shape[1])
        return cls.restricted(clusters.counts, clusters.centers, scatters, ratio)

    def begun_again(self, at: int, cells: Floats, limits: Limits) -> Self:
        moved = super().begun_again(at, cells, limits)
        variances = robust_scales(cells - moved.centers[at]) ** 2 + limits.rounding
        moved.covariances[at] = np.diag(variances)
        return moved.bounded(limits.ratio)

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
    def is_noise(self) -> Flags:
        """Such a cluster is a thin scatter of rows all around the largest one."""
        largest = self.counts.argmax()
        # By its columns, since the snips can leave a scatter of noise flat in some direction.
        widths = np.log(self.variances).mean(axis=1)
        is_wide = widths > widths[largest] + np.log(_NOISE_VARIANCE)
        is_around = ((self.centers - self.centers[largest]) ** 2 / self.variances).mean(axis=1) < 1
        return np.asarray(is_wide & is_around & (self.weights[is_wide].sum() < _MOST_NOISE))

    @cached_property
    def _padded_precisions(self) -> Floats:
        return padded(self.precisions)

    @property
    def precision_diagonals(self) -> Floats:
        return self.precisions.diagonal(axis1=1, axis2=2)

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
            self.centers,
            self._padded_precisions,
            self.variances,
            constants,
            prices,
            net,
            log_references,
        )

    def flag(
        self,
        cells: Floats,
        held: Snips | None = None,
        reach: int = ANYWHERE,
        rule: Flagging | None = None,
    ) -> Snips:
        rule = rule or Flagging(self.cutoffs)
        terms = self.terms(np.log(self.weights), rule.cutoffs**2 / 2, NO_REFERENCES)
        found = choose(cells, terms._replace(effort=rule.effort), held, reach)
        return Snips(found.labels, found.snipped)

    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        return conditionals(
            cells,
            snips.mask,
            snips.labels,
            self.centers,
            self._padded_precisions,
            self.log_determinants,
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
