"""Many small fits, read as one score."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats, Indices
from trimwatch.algorithms.core.compiled import kernel
from trimwatch.algorithms.core.lanes import WIDTH, fill, if_above, load, store
from trimwatch.algorithms.core.race import join
from trimwatch.algorithms.core.scoring import Quadratics, score
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.screening.members import Recipe
from trimwatch.algorithms.screening.repair import Guide, learn_guide

_WIDEST_PANEL = 40
_SHAPES = list(product((2, 4, 8), (0.25, 0.5)))
_VIEWS = (
    (1.0, [Recipe(k, alpha, 4) for k, alpha in _SHAPES]),
    (0.75, [Recipe(k, alpha, 256, least_weight=0.15) for k, alpha in _SHAPES]),
)


@dataclass(frozen=True)
class Panel:
    """The members' clusters on a run of columns. A wide table has several, to stay linear."""

    start: int
    stop: int
    guide: Guide
    clusters: Quadratics
    ends: Indices
    """Where each member's clusters end."""

    def add_losses(self, cells: Floats, losses: Floats) -> None:
        cells = cells[:, self.start : self.stop]
        if (gaps := np.isnan(cells)).any():
            cells, rows = cells.copy(), gaps.any(axis=1)
            cells[rows] = self.guide.fill(cells[rows])
        _add_losses(score(tile(cells), self.clusters).values, self.ends, losses)


@dataclass(frozen=True)
class Ensemble:
    panels: tuple[Panel, ...]
    weights: Floats
    """(views, members)"""
    offsets: Floats
    """(views,)"""

    def scores(self, cells: Floats) -> Floats:
        losses = _losses(self.panels, cells)
        scores = np.empty(losses.shape[1])
        _combine(losses, self.weights, self.offsets, scores)
        return scores[: len(cells)]

    def blame(self, cells: Floats) -> tuple[Floats, Floats]:
        parts = [panel.guide.blame(cells[:, panel.start : panel.stop]) for panel in self.panels]
        expected, blame = map(np.hstack, zip(*parts, strict=True))
        return expected, blame


def learn_ensemble(cells: Floats, random: Generator) -> Ensemble:
    count = -(-cells.shape[1] // _WIDEST_PANEL)
    edges = [cells.shape[1] * at // count for at in range(count + 1)]
    repeats = 2 if count == 1 else 1
    panels = tuple(_learn_panel(cells, *run, repeats, random) for run in pairwise(edges))
    middle, high = np.quantile(_losses(panels, cells)[:, : len(cells)], [0.5, 0.9], axis=1)
    shares = np.diag([weight / (len(recipes) * repeats) for weight, recipes in _VIEWS])
    shares = shares.repeat([len(recipes) * repeats for _, recipes in _VIEWS], axis=1)
    weights = shares / np.maximum(high - middle, 1)
    return Ensemble(panels, weights, -(weights * middle).sum(axis=1))


def _learn_panel(cells: Floats, start: int, stop: int, repeats: int, random: Generator) -> Panel:
    guide, complete = learn_guide(cells[:, start:stop], random)
    tiles = tile(complete)
    recipes = [recipe for _, recipes in _VIEWS for recipe in recipes]
    members = [member for recipe in recipes for member in recipe.fit(tiles, repeats, random)]
    ends = np.cumsum([len(member.constants) for member in members])
    return Panel(start, stop, guide, join(members), ends)


def _losses(panels: tuple[Panel, ...], cells: Floats) -> Floats:
    """(members, padded rows): minus the log density of each row in its best cluster."""
    losses = np.zeros((len(panels[0].ends), -(-len(cells) // WIDTH) * WIDTH))
    for panel in panels:
        panel.add_losses(cells, losses)
    return losses


@kernel
def _add_losses(values: Floats, ends: Indices, losses: Floats) -> None:
    for member in range(len(ends)):
        for row in range(0, values.shape[1], WIDTH):
            best = fill(-np.inf)
            for cluster in range(ends[member - 1] if member else 0, ends[member]):
                value = load(values, (cluster, row))
                best = if_above(value, best, value, best)
            store(losses, (member, row), load(losses, (member, row)) - best)


@kernel
def _combine(losses: Floats, weights: Floats, offsets: Floats, scores: Floats) -> None:
    for row in range(0, len(scores), WIDTH):
        highest = fill(-np.inf)
        for view in range(len(weights)):
            value = fill(offsets[view])
            for member in range(len(losses)):
                value += weights[view, member] * load(losses, (member, row))
            highest = if_above(value, highest, value, highest)
        store(scores, (row,), highest)
