"""What snipping asks of its clusters, whether round or Gaussian."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from trimwatch.algorithms.data.robust import column_medians
from trimwatch.algorithms.fitting.cells import CUTOFF
from trimwatch.algorithms.fitting.results import cluster_sizes, renumber
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.conditional import Conditionals
from trimwatch.algorithms.methods.snipping.choice import ANYWHERE, Effort, Snips

APART = 4.5
"""In `separations`: farther than the halves of one cluster are from each other."""


class Limits(NamedTuple):
    """What keeps a variance from collapsing."""

    ratio: float
    """The most that the clusters' eigenvalues may differ by."""
    rounding: Floats
    """(p,): a variance that is added to a column with tied values."""


class Flagging(NamedTuple):
    """The rule by which clusters flag cells."""

    cutoffs: Floats
    """(k,): the |z| beyond which each cluster flags a cell."""
    normal_cutoff: float = CUTOFF
    """What that would be with no error in the estimates."""
    effort: Effort = Effort()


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

    @property
    def precision_diagonals(self) -> Floats:
        """(k, p): one over each column's variance given the others."""
        return 1 / self.variances

    @property
    def separations(self) -> Floats:
        """(k, k): the Mahalanobis distance of each centre from each cluster."""
        logs = self.log_densities(self.centers, np.zeros(self.centers.shape, bool))
        return np.asarray(np.sqrt(2 * np.abs(logs.diagonal() - logs)))

    @property
    def is_noise(self) -> Flags:
        """For each cluster, whether its rows are bad throughout."""
        return np.zeros(len(self.counts), bool)

    def take(self, order: Indices) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[order] for f in fields(self)})

    def begun_again(self, at: int, cells: Floats, limits: Limits) -> Self:
        """With one cluster moved to the median of these rows."""
        moved = self.take(np.arange(len(self.counts)))
        moved.counts[at], moved.centers[at] = len(cells), column_medians(cells)
        return moved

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
    def flag(
        self,
        cells: Floats,
        held: Snips | None = None,
        reach: int = ANYWHERE,
        rule: Flagging | None = None,
    ) -> Snips:
        """Each row's best cluster, with the cells beyond its cutoff. `held` is a head start."""

    @abstractmethod
    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        """Each row under its own cluster."""

    @abstractmethod
    def refitted(
        self, cells: Floats, snips: Snips, limits: Limits, found: Conditionals | None = None
    ) -> Self:
        """The next clusters; none may be empty. `found` spares finding the conditionals again."""


C = TypeVar("C", bound=Clusters)


@dataclass(frozen=True)
class Solution(Generic[C]):
    clusters: C
    snips: Snips | None = None
    """None for a start that has not seen these rows."""
    objective: float = -np.inf
    """Higher is better. It is minus infinity until the snips meet the budget."""
    price: float | None = None
    """The gain of the best cell that the budget did not reach."""
    iterations: int = 0
    converged: bool = False


def without_empty(clusters: C, snips: Snips) -> tuple[C, Snips]:
    sizes = cluster_sizes(snips.labels, len(clusters.counts))
    if sizes.all():
        return clusters, snips
    alive = np.flatnonzero(sizes)
    return clusters.take(alive), Snips(renumber(snips.labels, alive), snips.mask)


def mostly_snipped(snips: Snips) -> Flags:
    """(k, p): where over half of a cluster's cells are snipped."""
    clusters = range(snips.labels.max() + 1)
    return np.array([snips.mask[snips.labels == at].mean(axis=0) > 0.5 for at in clusters])
