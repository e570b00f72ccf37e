"""Many small fits, read as one score: the highest of three views.

The tight view, of nearly round clusters, finds far rows. The loose view, of clusters of any shape
but none small, finds rings and rows between clusters. The relation view finds a cell that the
row's other cells contradict.
"""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.arrays import Floats, Indices
from trimwatch.algorithms.core.compiled import kernel
from trimwatch.algorithms.core.eigen import decompose
from trimwatch.algorithms.core.lanes import WIDTH, fill, if_above, load, store
from trimwatch.algorithms.core.race import join
from trimwatch.algorithms.core.scoring import Quadratics, score, squared_distances
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.screening.members import WIDEST_PANEL, Recipe, one_gaussian
from trimwatch.algorithms.screening.repair import PRICE_OF_BLAME, Guide, learn_guide

_SHAPES = list(product((2, 4, 8), (0.25, 0.5)))
_TIGHT = [Recipe(k, alpha, 4) for k, alpha in _SHAPES]
_LOOSE = [Recipe(k, alpha, 256, least_weight=0.15) for k, alpha in _SHAPES]
_FOLDS, _HELD_OUT_ROWS = 5, 400
_PROBES = 512
_NEAR = 0.2
_LOOSE_WEIGHT, _RELATION_WEIGHT = 1.5, 0.3


@dataclass(frozen=True)
class Panel:
    """The members' clusters on a run of columns. A wide table has several, to stay linear."""

    start: int
    stop: int
    guide: Guide
    clusters: Quadratics
    ends: Indices
    """Where each member's clusters end."""
    relations: Quadratics

    def add_losses(self, cells: Floats, losses: Floats) -> None:
        cells = cells[:, self.start : self.stop]
        tiles = tile(self.guide.fill(cells) if np.isnan(cells).any() else cells)
        _add_losses(score(tiles, self.clusters).values, self.ends, losses)
        losses[-1] -= score(tiles, self.relations).values.min(axis=0)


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
        """The rows as repaired, and the z² of each cell that is to blame."""
        parts = [panel.guide.blame(cells[:, panel.start : panel.stop]) for panel in self.panels]
        expected, blame = map(np.hstack, zip(*parts, strict=True))
        blame[blame < np.minimum(2 * PRICE_OF_BLAME, blame.max(axis=1, keepdims=True) / 2)] = 0.0
        return expected, blame


def learn_ensemble(cells: Floats, amounts: int, random: Generator) -> Ensemble:
    """From a sample of standard cells, of which `amounts` columns are logarithms."""
    cells, p = _thinned(cells, random), cells.shape[1]
    count = -(-p // WIDEST_PANEL)
    runs = pairwise(p * at // count for at in range(count + 1))
    repeats = 2 if count == 1 else 1
    panels = tuple(_learn_panel(cells, *run, repeats, random) for run in runs)
    losses = _losses(panels, cells)[:, : len(cells)]

    # Free shapes give ordinary rows a long tail, so those views take their unit farther out.
    middle, high, higher = np.quantile(losses, [0.5, 0.9, 0.97], axis=1)
    tight, loose = np.split(np.arange(len(losses) - 1), 2)
    weights = np.zeros((3, len(losses)))
    weights[0, tight] = 1 / np.maximum(high - middle, 1)[tight] / len(tight)
    weights[1, loose] = _LOOSE_WEIGHT / np.maximum(higher - middle, 2)[loose] / len(loose)
    weights[2, -1] = _relation_weight(amounts, p) / max((higher - middle)[-1], 2)
    return Ensemble(panels, weights, -(weights * middle).sum(axis=1))


def held_out_scores(cells: Floats, amounts: int, random: Generator) -> Floats:
    """Scores of rows by ensembles that did not see them, from as many folds as it takes."""
    folds, scores = np.arange(len(cells)) % _FOLDS, []
    for fold in range(min(-(-_HELD_OUT_ROWS * _FOLDS // len(cells)), _FOLDS, len(cells))):
        ensemble = learn_ensemble(cells[folds != fold], amounts, random)
        scores.append(ensemble.scores(cells[folds == fold]))
    return np.concatenate(scores)


def _relation_weight(amounts: int, p: int) -> float:
    """In a table of just a few amounts, their ratio matters more than their size."""
    return _RELATION_WEIGHT + 16 * max(amounts - 1, 0) / max(p - 1, 1) / p**2


def _thinned(cells: Floats, random: Generator) -> Floats:
    """The rows without most of those in unusually dense clumps, so that no fit learns a ring."""
    filled = np.nan_to_num(cells)
    distances = squared_distances(tile(filled), filled[:_PROBES])
    neighbors = np.count_nonzero(distances < _NEAR**2 * cells.shape[1], axis=0)
    stays = random.random(len(cells)) * neighbors <= np.quantile(neighbors, 0.75) + 1
    return cells.compress(stays, axis=0)


def _learn_panel(cells: Floats, start: int, stop: int, repeats: int, random: Generator) -> Panel:
    guide, complete = learn_guide(cells[:, start:stop], random)
    tiles = tile(complete)
    members = [fit for recipe in _TIGHT + _LOOSE for fit in recipe.fit(tiles, repeats, random)]
    ends = np.cumsum([len(member.constants) for member in members])
    return Panel(start, stop, guide, join(members), ends, _relations(*one_gaussian(tiles, random)))


def _relations(center: Floats, precision: Floats) -> Quadratics:
    """A model for each column: its z² given the others, times the share that they explain."""
    values, axes = decompose(precision)
    variances, pivots = (axes**2 / values[:, None]).sum(axis=0), precision.diagonal()
    explained = np.maximum(1 - 1 / (variances * pivots), 0)
    directions = precision * np.sqrt(explained / pivots)[:, None]
    p = len(center)
    return Quadratics(np.tile(center, (p, 1, 1)), directions.reshape(p, 1, 1, p), np.zeros((p, 1)))


def _losses(panels: tuple[Panel, ...], cells: Floats) -> Floats:
    """(members, padded rows): minus the log density of each row in its best cluster.

    The last member is the row's most broken relation.
    """
    losses = np.zeros((len(panels[0].ends) + 1, -(-len(cells) // WIDTH) * WIDTH))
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
