"""A method's part in the search.

A start is a state, and a batch of them is a named tuple of arrays with one entry per start.
All starts of a batch step together, so a method's steps are whole-array operations.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.tiles import Tiles

B = TypeVar("B", bound=tuple[Any, ...])


class Assignment(NamedTuple):
    objectives: Floats
    """(starts,) on the scale of a log-likelihood: higher is better, and no step lowers it."""
    labels: Labels
    """(starts, padded rows)"""
    memberships: Floats
    """(starts, k, padded rows), or empty."""


class Steps(ABC, Generic[B]):
    k: int
    effort = 1.0
    """The method's default amount of search, against that of tclust."""

    def share_of_search(self, tiles: Tiles) -> float:
        """How much of the usual search this table is worth. At 0 the objective cannot rank
        solutions, so the first that is drawn stands."""
        return 1.0

    @abstractmethod
    def draw(self, tiles: Tiles, count: int, random: np.random.Generator) -> B:
        """Random starts."""

    @abstractmethod
    def assign(self, tiles: Tiles, states: B) -> Assignment:
        """Assign the rows, and keep the best."""

    @abstractmethod
    def refit(self, tiles: Tiles, states: B, assignment: Assignment) -> B:
        """The best states for an assignment."""

    def labels_decide(self, assignment: Assignment) -> bool:
        """Whether the refitted states depend on the labels alone."""
        return False

    def refit_again(self, tiles: Tiles, states: B, assignment: Assignment, earlier: Labels) -> B:
        """As `refit`, where the labels decide, and `states` were refitted to `earlier` ones."""
        return self.refit(tiles, states, assignment)

    @abstractmethod
    def vary(self, tiles: Tiles, parents: B, count: int, random: np.random.Generator) -> B:
        """Starts near good solutions, which come best first."""


def spherical_log_likelihood(sums_of_squares: Floats, cells: float) -> Floats:
    """Least squares as an objective: up to a constant, that of normal errors with one variance."""
    return np.asarray(-0.5 * cells * np.log(LEAST_VARIANCE + sums_of_squares / cells))


def take(batch: B, which: Indices | Flags | slice) -> B:
    """Some starts of a batch. A part that the batch leaves empty stays empty."""
    return type(batch)(*[part[which] if len(part) else part for part in batch])


def join(batches: Sequence[B]) -> B:
    if len(batches) == 1:
        return batches[0]
    return type(batches[0])(*map(np.concatenate, zip(*batches, strict=True)))


def take_clusters(batch: B, clusters: Indices) -> B:
    """Some clusters of every model in a batch."""
    return type(batch)(*[part.take(clusters, 1) for part in batch])
