"""Climbing from many starts at once, and dropping those that cannot win.

A start is a state, and a batch of them is a named tuple of arrays with one entry per start.
All starts of a batch step together, so a method's steps are whole-array operations.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from trimwatch.algorithms.core.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.core.tiles import Tiles

B = TypeVar("B", bound=tuple[Any, ...])

# Climbs slow down roughly geometrically, so this many more gains like the last one are a
# generous bound on what a start can still reach.
_HOPE = 25
_RANKED = 32
_COMPARED_ROWS = 512
_ALIKE, _ALL_BUT_EQUAL = 0.85, 0.96
_LEVEL = 2e-3


class Assignment(NamedTuple):
    merits: Floats
    """(starts,) on the scale of a log-likelihood: higher is better, and no step lowers it."""
    labels: Labels
    """(starts, padded rows)"""
    memberships: Floats
    """(starts, k, padded rows), or empty."""


class Steps(ABC, Generic[B]):
    """A method's part in the search."""

    k: int
    effort = 1.0
    """The method's default amount of search, against that of tclust."""

    @abstractmethod
    def draw(self, tiles: Tiles, count: int, random: np.random.Generator) -> B:
        """Random starts."""

    @abstractmethod
    def assign(self, tiles: Tiles, states: B) -> Assignment:
        """Score the rows, and keep the best."""

    @abstractmethod
    def refit(self, tiles: Tiles, states: B, assignment: Assignment) -> B:
        """The best states for an assignment."""

    def vary(self, tiles: Tiles, parents: B, count: int, random: np.random.Generator) -> B:
        """Starts near good solutions, which come best first."""
        return self.draw(tiles, count, random)


class _Runs(NamedTuple):
    merits: Floats
    iterations: Indices
    converged: Flags
    heads: Labels
    ended: Flags


@dataclass(frozen=True)
class Found(Generic[B]):
    """Distinct solutions, best first. Each merit belongs to its state: no refit came after it."""

    states: B
    merits: Floats
    iterations: Indices
    converged: Flags
    heads: Labels
    """(solutions, rows): the labels of the first rows."""
    support: float
    """The share of the starts that ended level with the winner."""

    def contenders(self, most: int) -> B:
        """The best solutions that are unlike each other.

        The top of a ranking is mostly one solution in small variations, and a sample can easily
        rank the true optimum below them.
        """
        return take(self.states, _unlike(self.heads, _ALIKE)[:most])

    def varied(self, count: int) -> B:
        """Contenders, and then the next best."""
        chosen = _unlike(self.heads, _ALIKE)[: count - count // 3].tolist()
        chosen += [at for at in range(len(self.merits)) if at not in chosen]
        return take(self.states, np.array(chosen[:count]))


def race(
    steps: Steps[B],
    tiles: Tiles,
    states: B,
    places: Sequence[int],
    tolerance: float,
    *,
    merge: bool = False,
) -> Found[B]:
    """Climb from every state; after step i at most places[i] go on.

    A start stops when it gains no more than `tolerance` per row. It is dropped when it has met
    another (with `merge`, when it has come close to a better one), or cannot catch the leader.
    """
    batches, records, lead = [], [], -np.inf
    before = np.full(len(states[0]), -np.inf)
    for step, room in enumerate([*places, 0]):
        assignment = steps.assign(tiles, states)
        merits, heads = assignment.merits, assignment.labels[:, : min(tiles.rows, _COMPARED_ROWS)]
        gains = merits - before
        converged = gains <= tolerance * tiles.rows
        lead = max(lead, merits.max())
        running = _distinct_best(merits)
        if merge and step and len(running) > 1:
            running = running[_unlike(heads[running], _ALL_BUT_EQUAL)]
        running = running[(~converged & (merits + _HOPE * gains >= lead))[running]][:room]
        if len(running) < len(merits):
            ended = np.ones(len(merits), bool)
            ended[running] = False
            batches.append(states)
            records.append(
                _Runs(merits, np.full(len(merits), step), converged, heads.copy(), ended)
            )
            if not len(running):
                break
            states, assignment = take(states, running), take(assignment, running)
        before = assignment.merits
        states = steps.refit(tiles, states, assignment)

    runs = join(records)
    # Of the same solution reached twice, report the run that converged on it.
    finished = np.flatnonzero(runs.ended)
    finished = finished[(~runs.converged[finished]).argsort(kind="stable")]
    support = np.mean(runs.merits[finished] >= lead - _LEVEL * tiles.rows)
    best = finished[_distinct_best(runs.merits[finished])[:_RANKED]]
    return Found(take(join(batches), best), *take(runs, best)[:4], float(support))


def _distinct_best(merits: Floats) -> Indices:
    """Positions by falling merit. Merits equal up to rounding are one solution: the first stays."""
    if len(merits) == 1:
        return np.zeros(1, np.int64)
    order = (-merits).argsort()
    ranked = merits[order]
    is_new = np.ones(len(order), bool)
    is_new[1:] = ranked[:-1] - ranked[1:] > 1e-11 * np.abs(ranked[1:]) + 1e-9
    return np.minimum.reduceat(order, is_new.nonzero()[0])


def _unlike(labels: Labels, likeness: float) -> Indices:
    """The labellings that are unlike every one before them.

    Likeness is the Jaccard index of the sampled pairs of rows that share a label.
    """
    half = labels.shape[1] // 2
    together = (labels[:, :half] == labels[:, : -half - 1 : -1]).astype(np.float32)
    shared = together @ together.T
    pairs = shared.diagonal()
    is_alike = shared >= likeness / (1 + likeness) * (pairs + pairs[:, None])
    return np.flatnonzero(is_alike.argmax(axis=0) == np.arange(len(labels)))


def take(batch: B, which: Indices | Flags | slice) -> B:
    """Some starts of a batch. A part that the batch leaves empty stays empty."""
    return type(batch)(*[part[which] if len(part) else part for part in batch])


def join(batches: Sequence[B]) -> B:
    if len(batches) == 1:
        return batches[0]
    return type(batches[0])(*map(np.concatenate, zip(*batches, strict=True)))
