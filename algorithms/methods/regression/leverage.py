"""Second-level trimming: leaving out the rows whose covariates are far from their cluster's."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.cluster_steps import McdSteps
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile

_MCD_EFFORT = 0.1
_ROUGHLY = SearchSettings.parse({"tolerance": 1e-5})


class Cut(NamedTuple):
    labels: Labels
    """(1, padded rows)"""
    reaches: Quadratics
    """These are below 0 for the rows beyond each cluster's cut."""


@dataclass
class Leverage:
    """Cuts one labelling after another, each helped by the MCDs of the one before."""

    covariates: Floats
    """(rows, the columns below)"""
    columns: Indices
    """The covariates with more than two values: half of a dummy's values have no spread."""
    width: int
    alpha_x: float
    random: Generator
    cores: dict[int, Moments] = field(default_factory=dict)

    @classmethod
    def of(cls, tiles: Tiles, alpha_x: float, random: Generator) -> "Leverage":
        values = tiles.as_rows()[:, :-1]
        is_between = (values > values.min(axis=0)) & (values < values.max(axis=0))
        columns = np.flatnonzero(is_between.any(axis=0))
        return cls(values[:, columns], columns, tiles.columns, alpha_x, random)

    def cut(self, labels: Labels, k: int) -> Cut:
        labels, shape = labels.copy(), (1, k, self.width)
        reaches = Quadratics(np.zeros(shape), np.zeros((*shape, self.width)), np.zeros((1, k)))
        for cluster in range(k if len(self.columns) else 0):
            rows = np.flatnonzero(labels[0, : len(self.covariates)] == cluster)
            if len(rows) <= max(self.width + 2, 2 * len(self.columns)):
                continue
            tiles = tile(self.covariates, rows)
            if (core := self._core(tiles, cluster)) is None:
                continue
            values, within, _ = discriminate(tiles, core._replace(constants=np.zeros((1, 1))))
            keep_best(values, within, len(rows), kept_rows(len(rows), self.alpha_x))
            is_far = within[0, : len(rows)] == TRIMMED
            labels[0, rows[is_far]] = TRIMMED
            reaches.centers[0, cluster, self.columns] = core.centers[0, 0]
            reaches.whitening[0, cluster][np.ix_(self.columns, self.columns)] = core.whitening[0, 0]
            reaches.constants[0, cluster] = -values[0, : len(rows)][~is_far].min() * (1 + 1e-12)
        return Cut(labels, reaches)

    def _core(self, tiles: Tiles, cluster: int) -> Quadratics | None:
        """The half-sample MCD, or None if it is singular."""
        half = tiles.rows // 2 + 1
        steps = McdSteps(1, 1 - half / tiles.rows)
        if tiles.columns == 1:
            state = _tightest_run(np.sort(tiles.values.ravel()[: tiles.rows]), half)
        else:
            warm = self.cores.get(cluster)
            effort = _MCD_EFFORT if warm is None else 0.0
            state = take(search(steps, tiles, _ROUGHLY, self.random, warm, effort).states, slice(1))
            self.cores[cluster] = state
        variances = np.linalg.eigvalsh(state.scatters[0, 0])
        return steps.quadratics(state) if variances[0] > 1e-12 * (variances[-1] + 1e-8) else None


def _tightest_run(ordered: Floats, length: int) -> Moments:
    """Every run of over half the values holds the middle one. Summing outwards from that keeps a
    wild value out of the sums of the runs that lack it."""
    middle = len(ordered) - length
    gaps = np.stack([ordered - ordered[middle], (ordered - ordered[middle]) ** 2])
    below = gaps[:, middle::-1].cumsum(axis=1)[:, ::-1]
    above = gaps[:, middle:].cumsum(axis=1)[:, length - 1 - middle :]
    means, squares = (below + above) / length
    best = (variances := squares - means**2).argmin()
    center, variance = ordered[middle] + means[best], variances[best]
    return Moments(np.ones((1, 1)), np.full((1, 1, 1), center), np.full((1, 1, 1, 1), variance))
