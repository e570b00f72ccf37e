"""Gaussians on runs of neighbouring columns, so that the work stays linear in a table's width."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.gaussians import covariances, gaussians
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, score, spheres
from trimwatch.algorithms.kernels.restriction import bound_ratio
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles

WIDEST_PANEL = 40
LEAST_VARIANCE = 1e-3
"""In standard cells. No relation between columns counts as tighter than this."""

_RATIO = 1000
_BULK_ALPHA = 0.1
_BULK_STEPS, _FEWEST_BULK_STEPS = 8, 2


class Shapes(NamedTuple):
    """The k clusters of one panel."""

    weights: Floats
    centers: Floats
    variances: Floats
    """(k, p), along the axes."""
    axes: Floats
    """(k, p, p), as rows."""

    @property
    def precisions(self) -> Floats:
        return covariances(1 / self.variances, self.axes)

    @property
    def quadratics(self) -> Quadratics:
        return gaussians(*(part[None] for part in self))


def panels_of(columns: int) -> list[slice]:
    count = -(-columns // WIDEST_PANEL)
    return [slice(*run) for run in pairwise(columns * at // count for at in range(count + 1))]


def split(tiles: Tiles) -> list[Tiles]:
    return [Tiles(tiles.values[:, run].copy(), tiles.rows) for run in panels_of(tiles.columns)]


def fit_bulk(panels: Sequence[Tiles]) -> list[Shapes]:
    """One Gaussian on each panel, all fitted to the same nine tenths of the rows."""
    rows, bulk = panels[0].rows, list[Shapes]()
    # Many columns make the first, spherical, trimming nearly right.
    for _ in range(max(_BULK_STEPS // len(panels), _FEWEST_BULK_STEPS)):
        models = [shapes.quadratics for shapes in bulk] or [
            spheres(np.zeros((1, 1, panel.columns))) for panel in panels
        ]
        values = np.sum([score(*pair).values for pair in zip(panels, models, strict=True)], axis=0)
        labels = np.zeros(values.shape, np.int16)
        keep_best(values, labels, rows, max(kept_rows(rows, _BULK_ALPHA), 1))
        bulk = [shapes_of(panel, labels) for panel in panels]
    return bulk


def shapes_of(panel: Tiles, labels: Labels) -> Shapes:
    """Of the clusters that have rows under the labels (1, padded rows)."""
    found = moments(panel, labels, int(labels.max()) + 1)
    counts, centers, scatters = (part[found.counts > 0] for part in found)
    variances, axes = decompose(scatters)
    variances = np.maximum(bound_ratio(variances[None], counts[None], _RATIO)[0], LEAST_VARIANCE)
    return Shapes(counts / counts.sum(), centers, _evened(variances, counts), axes)


def _evened(variances: Floats, counts: Floats) -> Floats:
    """Average the eigenvalues that differ by chance alone, which is about sqrt(p / n) in their
    logarithms. A fit that believed such differences would find new rows odder than its own."""
    logs, chance = np.log(variances), variances.shape[1] / counts[:, None, None]
    likeness = np.exp(-((logs[:, :, None] - logs[:, None]) ** 2) / (8 * chance))
    return np.asarray((likeness * variances[:, None]).sum(axis=2) / likeness.sum(axis=2))
