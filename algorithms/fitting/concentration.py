"""The steps shared by every method whose clusters are fitted from their moments.

Assign the rows, keep the best, take each cluster's moments: the concentration step of Rousseeuw
and Van Driessen (1999). A method says only how moments become discriminants.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.moves import reseated, shaken, swapped
from trimwatch.algorithms.fitting.steps import Assignment, Steps, join, take
from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.moments import NO_MEMBERSHIPS, Moments, moments
from trimwatch.algorithms.kernels.quadratics import Discriminants, Quadratics, discriminate, spheres
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.starts import random_subsets, seeding_rows, spread_centers
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.updates import updated

_LEAST_CELLS_TO_UPDATE = 2048
# A smaller table has so many starts that the other moves find the right merges.
_LEAST_ROWS_TO_SWAP = 1024


@dataclass(frozen=True)
class Concentration(Steps[Moments]):
    k: int
    alpha: float

    diagonal = False
    """Whether the method needs the variances alone."""

    @abstractmethod
    def quadratics(self, states: Moments) -> Quadratics:
        """The best models for these moments."""

    def subset_size(self, columns: int) -> int:
        """The fewest rows that determine a cluster."""
        return columns + 1

    def discriminants(self, tiles: Tiles, models: Quadratics) -> Discriminants:
        return discriminate(tiles, models)

    def objectives(self, sums: Floats, tiles: Tiles) -> Floats:
        """The sums of the kept rows' discriminants, as log-likelihoods."""
        return sums

    def assign(self, tiles: Tiles, states: Moments) -> Assignment:
        return self._trimmed(tiles, self.discriminants(tiles, self.quadratics(states)))

    def refit(self, tiles: Tiles, states: Moments, assignment: Assignment) -> Moments:
        return self.fitted(tiles, assignment.labels, assignment.memberships, states)

    def fitted(
        self, tiles: Tiles, labels: Labels, memberships: Floats, previous: Moments | None
    ) -> Moments:
        return moments(
            tiles, labels, self.k, memberships, diagonal=self.diagonal, previous=previous
        )

    def labels_decide(self, assignment: Assignment) -> bool:
        return not len(assignment.memberships)

    def refit_again(
        self, tiles: Tiles, states: Moments, assignment: Assignment, earlier: Labels
    ) -> Moments:
        if tiles.values.size < _LEAST_CELLS_TO_UPDATE:
            return self.refit(tiles, states, assignment)
        found, failed = updated(tiles, states, earlier, assignment.labels)
        if len(failed):
            afresh = self.refit(tiles, take(states, failed), take(assignment, failed))
            for part, values in zip(found, afresh, strict=True):
                part[failed] = values
        return found

    def draw(self, tiles: Tiles, count: int, random: Generator) -> Moments:
        """Half of the starts from spread-out centres, and half from random subsets."""
        few = seeding_rows(tiles, self.k)
        centers = spread_centers(few, -(-count // 2), self.k, self.alpha, random)
        labels = self._trimmed(few, discriminate(few, spheres(centers))).labels
        centers = moments(few, labels, self.k, diagonal=True).centers
        labels = self._trimmed(tiles, discriminate(tiles, spheres(centers))).labels
        subsets = random_subsets(tiles, count // 2, self.k, self.subset_size(tiles.columns), random)
        return self._moments(tiles, np.concatenate([labels, subsets]))

    def vary(self, tiles: Tiles, parents: Moments, count: int, random: Generator) -> Moments:
        """Children have every cluster nudged, or one moved, or two merged and one cut."""
        chosen = (len(parents.counts) * random.random(count) ** 2).astype(np.int64)
        labels, parents = self.assign(tiles, parents).labels[chosen], take(parents, chosen)
        size = self.subset_size(tiles.columns) + 1
        swaps = count // 4 if self.k > 2 and tiles.rows >= _LEAST_ROWS_TO_SWAP else 0
        last = count - swaps
        first = last // 2 if self.k > 1 else last
        labels[:first] = shaken(labels[:first], min(size * self.k / tiles.rows, 0.5), random)
        if first < last:
            labels[first:last] = reseated(tiles, labels[first:last], self.k, size, random)
        if swaps:
            labels[last:] = swapped(tiles, labels[last:], take(parents, slice(last, None)), random)
        return self._moments(tiles, labels, parents)

    def warm(self, solutions: Sequence[Moments]) -> Moments:
        """Starts from solutions with any number of clusters, which come largest first.

        Spare clusters are dropped. Missing ones are added empty, so that more clusters never
        give a worse fit than fewer.
        """
        starts = []
        for counts, centers, scatters in solutions:
            clusters = np.minimum(np.arange(self.k), counts.shape[1] - 1)
            counts = counts.take(clusters, 1) * (np.arange(self.k) == clusters)
            starts.append(Moments(counts, centers.take(clusters, 1), scatters.take(clusters, 1)))
        return join(starts)

    def _trimmed(self, tiles: Tiles, found: Discriminants) -> Assignment:
        kept = max(kept_rows(tiles.rows, self.alpha), 1)
        sums = keep_best(found.values, found.labels, tiles.rows, kept)
        return Assignment(self.objectives(sums, tiles), found.labels, found.by_cluster)

    def _moments(self, tiles: Tiles, labels: Labels, previous: Moments | None = None) -> Moments:
        """Moments to start from. Every cluster gets some weight, so that none begins dead."""
        found = self.fitted(tiles, labels, NO_MEMBERSHIPS, previous)
        np.maximum(found.counts, 1.0, out=found.counts)
        return found
