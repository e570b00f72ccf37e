"""Many small fits, read as one score: the highest of three views.

The tight view, of nearly round clusters, finds far rows. The loose view, of clusters of any shape
but none small, finds rings and rows between clusters. The relation view finds a cell that the
row's other cells contradict.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate, squared_distances
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.screening.block_diagonal import fit_bulk, gaussians_of, split
from trimwatch.algorithms.methods.screening.members import REPEATS, fit_batch, ordinary_labels
from trimwatch.algorithms.methods.screening.projection import Projection, projection
from trimwatch.algorithms.methods.screening.regulars import Regular, find_regular
from trimwatch.algorithms.methods.screening.repair import Imputer, imputer_of, with_plausible_gaps

_MOST_MAJOR_AXES = 10
# With fewer, the members fit their own rows so closely that new rows raise too many alerts.
_ROWS_PER_MAJOR_AXIS = 50
_PROBES, _PROBED_COLUMNS = 256, 24
_NEAR, _CLEARLY = 0.2, 0.3
_MOST_REGULARS = 3
_LOOSE_WEIGHT, _RELATION_WEIGHT = 1.3, 0.33


@dataclass(frozen=True)
class Views:
    major: Projection
    members: tuple[Quadratics, ...]
    """Batches of clusters on the major axes."""
    minor: Projection
    minor_precisions: Floats
    """(2, minor axes): the mean of the tight members', and of the loose ones'."""
    relations: Projection

    def losses(self, cells: Tiles) -> Floats:
        """(3, rows). Up to a constant: minus the mean log density in the tight members, the same
        in the loose ones, and half the z² of the row's most broken relation."""
        major, repeats = self.major.of(cells), len(self.members[0].constants) // 2
        sums = np.reshape(
            sum(discriminate(major, batch).values for batch in self.members), (2, repeats, -1)
        )
        losses = self.minor.squares(cells, self.minor_precisions) / 2
        losses[:2] -= sums.sum(axis=1) / (repeats * len(self.members))
        losses[2] = self.relations.squares(cells, np.zeros((2, cells.columns)))[2] / 2
        return losses[:, : cells.rows]


@dataclass(frozen=True)
class Ensemble:
    imputer: Imputer
    views: Views
    middles: Floats
    """(3, 1): each view's median loss."""
    weights: Floats
    regulars: tuple[Regular, ...] | None = None

    def scores(self, cells: Tiles) -> Floats:
        cells = self.imputer.filled(cells)
        scores: Floats = ((self.views.losses(cells) - self.middles) * self.weights).max(axis=0)
        for regular in self.regulars or ():
            scores = np.minimum(scores, regular.scores(cells))
        return scores

    def mended(self, cells: Tiles) -> Floats:
        """The rows with their gaps filled so as to score low. The bulk's Gaussian, which is first
        in each mixture, knows relations best but may put a cell between two clusters."""
        imputers = (
            Imputer(tuple(take(mixture, part) for mixture in self.imputer.blocks))
            for part in (slice(1), slice(1, None))
        )
        both = np.vstack([imputer.filled(cells).as_rows() for imputer in imputers])
        first, second = self.scores(tile(both)).reshape(2, -1)
        return np.asarray(both[np.arange(cells.rows) + cells.rows * (second < first - _CLEARLY)])


def learn_ensemble(sample: Tiles, relation_weight: float, random: Generator) -> Ensemble:
    """From a sample of standard cells. A regular segment is set aside, and the rest fitted anew."""
    regulars, segments = list[Regular](), list[list[Gaussians]]()
    while True:
        found = _fit(sample, relation_weight, segments, random)
        filled = found.imputer.filled(sample)
        if len(regulars) == _MOST_REGULARS or not (
            one := find_regular(filled, found.scores(filled))
        ):
            return replace(found, regulars=tuple(regulars))
        regulars.append(one[0])
        segments.append(one[2])
        sample = tile(sample.take(np.flatnonzero(~one[1])))


def _fit(
    sample: Tiles, relation_weight: float, segments: list[list[Gaussians]], random: Generator
) -> Ensemble:
    cells = _thinned(sample, random)
    views, mixtures = _learn(with_plausible_gaps(cells, random), random)
    imputer = imputer_of(*mixtures, *segments)
    middle, high, higher = np.quantile(
        views.losses(imputer.filled(cells)), [0.5, 0.9, 0.97], axis=1
    )
    # Free shapes give ordinary rows a long tail, so those views take their unit farther out.
    units = np.maximum(np.append(high[0], higher[1:]) - middle, [1, 2, 2])
    weights = np.array([1, _LOOSE_WEIGHT, relation_weight]) / units
    return Ensemble(imputer, views, middle[:, None], weights[:, None])


def _learn(cells: Tiles, random: Generator) -> tuple[Views, list[list[Gaussians]]]:
    blocks = split(cells)
    bulk = fit_bulk(blocks)
    centers = [fitted.centers[0] for fitted in bulk]
    axes = projection(centers, [fitted.axes[0] for fitted in bulk])
    variances = np.concatenate([fitted.variances[0] for fitted in bulk])
    count = min(max(cells.rows // _ROWS_PER_MAJOR_AXIS, 2), _MOST_MAJOR_AXES)
    major, minor = np.split((-variances).argsort(kind="stable"), [count])

    along = take(axes, major).of(cells)
    batch = fit_batch(along, variances[minor], random)
    views = Views(
        take(axes, major),
        (batch.clusters,),
        take(axes, minor),
        (1 / batch.minor_variances).reshape(2, REPEATS, len(minor)).mean(axis=1),
        projection(centers, [_relations(fitted) for fitted in bulk]),
    )
    labels = ordinary_labels(along, batch)
    return views, [bulk, [gaussians_of(block, labels) for block in blocks]]


def _relations(bulk: Gaussians) -> Floats:
    """For each column, what gives its z given the others, shrunk by the share unexplained."""
    precision, variances = bulk.precisions[0], (bulk.axes[0].T ** 2 * bulk.variances).sum(axis=1)
    explained = np.maximum(1 - 1 / (variances * precision.diagonal()), 0)
    return np.asarray(precision * np.sqrt(explained / precision.diagonal())[:, None])


def relation_weight_of(amounts: int, p: int) -> float:
    """In a table of just a few amounts, their ratio matters more than their size."""
    return _RELATION_WEIGHT + 16 * max(amounts - 1, 0) / max(p - 1, 1) / p**2


def _thinned(cells: Tiles, random: Generator) -> Tiles:
    """The rows without most of those in unusually dense clumps, so that no fit learns a ring."""
    probed = cells.values[:, :: -(-cells.columns // _PROBED_COLUMNS)]
    few = Tiles(np.where(np.isnan(probed), 0.0, probed), cells.rows)
    distances = squared_distances(few, few.take(np.arange(min(_PROBES, few.rows))))
    neighbors = np.count_nonzero(distances < _NEAR**2 * few.columns, axis=0)
    stays = random.random(few.rows) * neighbors <= np.quantile(neighbors, 0.75) + 1
    return cells if stays.all() else tile(cells.take(np.flatnonzero(stays)))
