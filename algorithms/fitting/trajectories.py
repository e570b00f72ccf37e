"""Curves along searches that grow a subset of the rows, as a part of a result.

A step is named by the size of the subset. Searches that hold the same subset at one step agree
ever after, so each search is kept only until it joins an earlier one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices


@dataclass(frozen=True, kw_only=True, eq=False)
class Search:
    min_distances: Floats
    """Of the nearest row outside the subset, from the first step up to and including `joins_at`.
    NaN where the subset is singular."""
    joins: int | None
    """The earlier search that this one follows from step `joins_at` on."""
    joins_at: int | None
    moved_rows: Indices
    """Every row that enters or leaves, in order. A row's moves alternate, beginning with entry."""
    moved_at: Indices
    """The first step at which each move has been made."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Envelopes:
    """Quantiles of the minimum distance if all rows came from one normal population."""

    levels: Floats
    values: Floats
    """(levels, steps)"""
    simulations: int = 0
    """The samples that they rest on; 0 for the formula."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Curve:
    steps: Indices
    min_distances: Floats
    envelopes: Envelopes


@dataclass(frozen=True, kw_only=True, eq=False)
class Snapshots:
    """The fit of a search at a few of its steps."""

    steps: Indices
    covariances: Floats
    """(steps, p, p)"""
    rows: Indices
    scaled_distances: Floats
    """(rows, steps)"""


@dataclass(frozen=True, kw_only=True, eq=False)
class Trajectories:
    steps: Indices
    rows: int
    """How many rows were searched."""
    columns: int
    approximate: bool
    """Whether a large table was sampled, or searched several rows at a step."""
    searches: list[Search]
    distinct: Indices
    """The number of different subsets at each step."""
    envelopes: Envelopes
    simulated_envelopes: Envelopes | None = None
    confirmation: Curve | None = None
    """The search that fits all clusters at once."""

    # A lone search is watched more closely.
    scaled_min_distances: Floats | None = None
    log_determinants: Floats | None = None
    traces: Floats | None = None
    snapshots: Snapshots | None = None

    def min_distances(self, search: int = 0) -> Floats:
        """A search's whole curve, one value for each of `steps`."""
        curve = np.empty(len(self.steps))
        for part in reversed(_lineage(self.searches, search)):
            curve[: len(part.min_distances)] = part.min_distances
        return curve

    def frequencies(self, step: int) -> tuple[Indices, Indices, Floats]:
        """For each subset at one of `steps`: a search that holds it, how many do, and its minimum
        distance. The largest distance comes first."""
        leaders = [leader(self.searches, search, step) for search in range(len(self.searches))]
        searches, counts = np.unique(leaders, return_counts=True)
        at = np.searchsorted(self.steps, step)
        distances = np.array([self.searches[search].min_distances[at] for search in searches])
        order = np.argsort(-distances, kind="stable")
        return searches[order], counts[order], distances[order]

    def stays(self, search: int = 0) -> Indices:
        """The entry plot, (stays, 3) by row: a row, its first step in the subset, and its first
        step out again. A row that stays for good has `rows + 1` there."""
        moved_rows, moved_at, since = [], [], 0
        for part in _lineage(self.searches, search):
            later = part.moved_at > since
            moved_rows.append(part.moved_rows[later])
            moved_at.append(part.moved_at[later])
            since = max(since, part.joins_at or 0)
        everyone = np.unique(np.concatenate(moved_rows))
        rows = np.concatenate([*moved_rows, everyone])
        steps = np.concatenate([*moved_at, np.full(len(everyone), self.rows + 1)])
        order = rows.argsort(kind="stable")
        return np.column_stack([rows[order][::2], steps[order].reshape(-1, 2)])

    def entry_order(self, search: int = 0) -> tuple[Indices, Indices]:
        """The rows in the order in which they enter for good, and the steps at which they do."""
        stays = self.stays(search)
        rows, steps, _ = stays[stays[:, 2] > self.rows].T
        order = steps.argsort(kind="stable")
        return rows[order], steps[order]


def leader(searches: Sequence[Search], search: int, step: int) -> int:
    """The first search that holds the same subset as this one at a step."""
    while (part := searches[search]).joins is not None and step >= (part.joins_at or 0):
        search = part.joins
    return search


def subset(searches: Sequence[Search], search: int, step: int) -> Indices:
    """The rows that a search holds at a step, in increasing order."""
    part = searches[leader(searches, search, step)]
    moved = part.moved_rows[: np.searchsorted(part.moved_at, step, "right")]
    return np.flatnonzero(np.bincount(moved) & 1)


def _lineage(searches: Sequence[Search], search: int) -> list[Search]:
    """A search, the one that it joins, the one that that joins, and so on."""
    lineage = [searches[search]]
    while (joins := lineage[-1].joins) is not None:
        lineage.append(searches[joins])
    return lineage
