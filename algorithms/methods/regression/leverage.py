"""Rows with far covariates. A few can pull a line through themselves, and so escape trimming."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.cluster_steps import McdSteps
from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import Solution, solution_at
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Indices, Labels
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.regression.steps import LineSteps

_MCD_ROWS, _MCD_EFFORT = 2048, 0.1
_ROUGHLY = SearchSettings.parse({"tolerance": 1e-5})
FAR_LEVEL = 1e-4
"""The chance that a normal row is called far, and that sound far rows seem to pull their line."""
_TOLERANCE_PER_ROW = 1e-9


@dataclass
class Leverage:
    """Distances from the half-sample MCDs of groups' covariates, each helped by the one before."""

    tiles: Tiles
    cores: dict[int, Moments] = field(default_factory=dict)

    @cached_property
    def columns(self) -> Indices:
        """The covariates with more than two values: half of a dummy's values have no spread."""
        values = self.tiles.window(_MCD_ROWS).as_rows()[:, :-1]
        return np.flatnonzero(
            ((values > values.min(axis=0)) & (values < values.max(axis=0))).any(0)
        )

    def core(self, rows: Indices, group: int) -> Quadratics | None:
        """Its discriminants are minus half the squared distances. None if it is singular."""
        columns, width = self.columns, self.tiles.columns
        if not len(columns) or len(rows) <= max(width + 2, 2 * len(columns)):
            return None
        sample, warm = tile(self.tiles.take(rows[:_MCD_ROWS])[:, columns]), self.cores.get(group)
        steps, effort = McdSteps(1, 1 - (sample.rows // 2 + 1) / sample.rows), _MCD_EFFORT
        # A fixed stream: which rows are far belongs to the table, not to the caller's seed.
        found = search(steps, sample, _ROUGHLY, np.random.default_rng(0), warm, effort * (not warm))
        state = self.cores[group] = take(found.states, slice(1))
        variances = np.linalg.eigvalsh(state.scatters[0, 0])
        if variances[0] <= 1e-12 * (variances[-1] + 1e-8):
            return None
        own, core = steps.quadratics(state), _everywhere(1, width)
        core.centers[..., columns] = own.centers
        core.whitening[0, 0][np.ix_(columns, columns)] = own.whitening[0, 0]
        return core

    def far_rows(self) -> Indices:
        """Those far out in the table as a whole."""
        if (core := self.core(np.arange(self.tiles.rows), 0)) is None:
            return np.empty(0, np.int64)
        squares, p = nearest_clusters(self.tiles, core)[1], len(self.columns)
        return np.flatnonzero(squares > np.median(squares) * chdtri(p, FAR_LEVEL) / chdtri(p, 0.5))

    def cut(self, labels: Labels, alpha_x: float) -> tuple[Labels, Quadratics]:
        """Without that share of each cluster. The discriminants are below 0 beyond each cut."""
        labels, reaches = labels.copy(), _everywhere(labels.max() + 1, self.tiles.columns)
        for cluster in range(labels.max() + 1):
            rows = np.flatnonzero(labels == cluster)
            if (core := self.core(rows, cluster)) is not None:
                values, own = discriminate(self.tiles, core).values[:, rows], labels[None, rows]
                keep_best(values, own, len(rows), kept_rows(len(rows), alpha_x))
                labels[rows], core.constants[0] = own[0], -values[own >= 0].min() * (1 + 1e-12)
                for part, own_part in zip(reaches, core, strict=True):
                    part[:, cluster] = own_part[:, 0]
        return labels, reaches


def _everywhere(k: int, width: int) -> Quadratics:
    return Quadratics(np.zeros((1, k, width)), np.zeros((1, k, width, width)), np.zeros((1, k)))


def twice_trimmed(
    steps: LineSteps, data: Scaled, solution: Solution, alpha_x: float, settings: SearchSettings
) -> tuple[Solution, Quadratics]:
    """Steps with a second cut can lower the objective, which the search rules out. So they start
    from its solution, and end when a labelling comes round again or the objective stands still."""
    tiles, tolerance = data.tiles, settings.tolerance
    tolerance = min(_TOLERANCE_PER_ROW * tiles.rows, 1e-4) if tolerance is None else tolerance
    leverage, seen, before = Leverage(tiles), set[int](), -np.inf
    while True:
        labels, reaches = leverage.cut(solution.labels, alpha_x)
        kept = discriminate(tiles, solution.clusters.quadratics).values[0, : tiles.rows][
            labels >= 0
        ]
        converged = bool(crc32(labels.tobytes()) in seen or abs(kept.mean() - before) <= tolerance)
        if converged or len(seen) == settings.max_iterations:
            total = float(kept.sum())
            return replace(
                solution, labels=labels, discriminant_sum=total, converged=converged
            ), reaches
        seen.add(crc32(labels.tobytes()))
        state = moments(
            tiles, labels[None], steps.k, previous=steps.warm([solution.clusters.moments])
        )
        solution, before = solution_at(steps, data, state, len(seen), True), kept.mean()
