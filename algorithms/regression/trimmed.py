"""Trimmed clusterwise regression."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple
from zlib import crc32

import numpy as np

from trimwatch.algorithms.core.method import Attempt
from trimwatch.algorithms.core.moments import Moments, moments
from trimwatch.algorithms.core.race import join, take
from trimwatch.algorithms.core.results import Fit, Statistics, cluster_sizes, numbering, renumber
from trimwatch.algorithms.core.scaling import Scaled
from trimwatch.algorithms.core.scoring import Quadratics, score
from trimwatch.algorithms.core.selection import keep_best, kept_rows
from trimwatch.algorithms.core.settings import TrimmedShare
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.core.tiles import Tiles, tile
from trimwatch.algorithms.regression.design import standardized
from trimwatch.algorithms.regression.leverage import Cut, Leverage
from trimwatch.algorithms.regression.lines import (
    LineMethod,
    Lines,
    LineSettings,
    crisp_statistics,
    fit_of_lines,
)
from trimwatch.algorithms.regression.steps import LineSteps
from trimwatch.algorithms.trimming.clusters import (
    Clusters,
    Solution,
    climb,
    dropped_clusters,
    solve,
)

_SAMPLE_ROWS = 8192
_TOLERANCE_PER_ROW = 1e-9


class TrimmedRegressionSettings(LineSettings):
    alpha_x: TrimmedShare = 0.0
    """The share of each cluster that is also left out, for its outlying covariates."""
    equal_weights: bool = False
    """Give every cluster the weight 1 / k, instead of estimating the weights."""


class TrimmedRegression(LineMethod[TrimmedRegressionSettings, Scaled]):
    """Several regression lines, fitted to all but the rows that are least likely under any.

    The objective is the log-likelihood of the kept rows' responses; higher is better. The result
    does not depend on units. García-Escudero, Gordaliza, Mayo-Iscar and San Martín (2010).
    """

    name = "tclustreg"
    settings = TrimmedRegressionSettings
    example: ClassVar = {"response": "amount", "k": 2, "alpha": 0.05}

    def prepare(self, table: Table, grid: Sequence[TrimmedRegressionSettings], seed: int) -> Scaled:
        return standardized(table, grid[0].intercept)

    def fit(
        self, prepared: Scaled, settings: TrimmedRegressionSettings, attempt: Attempt[Lines]
    ) -> Fit[Lines]:
        steps = LineSteps(
            settings.k,
            settings.alpha,
            settings.restr_factor,
            settings.intercept,
            settings.equal_weights,
        )
        unit = float(prepared.scaling.scales[-1])
        if not settings.alpha_x:
            return fit_of_lines(prepared, steps, solve(steps, prepared, settings, attempt), unit)
        solution, reaches = _solve_twice_trimmed(steps, prepared, settings, attempt)
        return fit_of_lines(prepared, steps, solution, unit, reaches=reaches)

    def statistics(self, prepared: Scaled, fit: Fit[Lines]) -> Statistics:
        settings = self.settings.parse(fit.params)
        kept = kept_rows(prepared.tiles.rows, settings.alpha) * (1 - settings.alpha_x)
        return crisp_statistics(prepared, fit, settings, kept)


class _Run(NamedTuple):
    state: Moments
    cut: Cut
    cutoff: float
    score_sum: float
    kept: int
    iterations: int
    converged: bool


def _solve_twice_trimmed(
    steps: LineSteps, data: Scaled, settings: TrimmedRegressionSettings, attempt: Attempt[Lines]
) -> tuple[Solution, Quadratics]:
    """Steps with a second cut can lower the objective, so they cannot race. They start from the
    best fits without it, to all rows and to the rows that are central in the whole table."""
    tiles = data.tiles.window(max(_SAMPLE_ROWS, 20 * steps.k * data.tiles.columns))
    leverage = Leverage.of(tiles, settings.alpha_x, attempt.random())
    central = np.flatnonzero(leverage.cut(np.zeros((1, tiles.rows), np.int16), 1).labels[0] == 0)
    starts = [climb(steps, tiles, settings, attempt).contenders(2)]
    if len(central) >= steps.k * (tiles.columns + 1):
        starts.append(climb(steps, tile(tiles.take(central)), settings, attempt).contenders(2))
    states = join(starts)
    runs = [
        _run(steps, tiles, take(states, slice(at, at + 1)), replace(leverage, cores={}), settings)
        for at in range(len(states.counts))
    ]
    # The rows kept vary with rounding, so the sums themselves cannot be compared.
    best = max(runs, key=lambda run: round(run.score_sum / run.kept, 10))
    if tiles.rows < data.tiles.rows:
        leverage = Leverage.of(data.tiles, settings.alpha_x, attempt.random())
        best = _run(steps, data.tiles, best.state, leverage, settings)
    labels = best.cut.labels[0, : data.tiles.rows]
    order = numbering(cluster_sizes(labels, steps.k), best.state.centers[0])
    state = Moments(*(part.take(order, 1) for part in best.state))
    lines, reaches = (
        Quadratics(*(part.take(order, 1) for part in models))
        for models in (steps.quadratics(best.state), best.cut.reaches)
    )
    solution = Solution(
        Clusters(data.scaling, state, lines, best.cutoff),
        renumber(labels, order),
        best.score_sum,
        best.iterations,
        best.converged,
        dropped_clusters(len(order), steps.k),
        order,
    )
    return solution, reaches


def _run(
    steps: LineSteps, tiles: Tiles, state: Moments, leverage: Leverage, settings: LineSettings
) -> _Run:
    """Step until a labelling comes round again, or the mean score stands still."""
    tolerance = settings.tolerance
    if tolerance is None:
        tolerance = min(_TOLERANCE_PER_ROW * tiles.rows, 1e-4)
    seen, before = set[int](), -np.inf
    while True:
        values, labels, _ = score(tiles, steps.quadratics(state))
        keep_best(values, labels, tiles.rows, kept_rows(tiles.rows, steps.alpha))
        values, cut = values[0, : tiles.rows], leverage.cut(labels, steps.k)
        kept = values[cut.labels[0, : tiles.rows] >= 0]
        mark = crc32(cut.labels[0, : tiles.rows].tobytes())
        converged = bool(mark in seen or abs(kept.mean() - before) <= tolerance)
        if converged or len(seen) == settings.max_iterations:
            break
        seen.add(mark)
        state, before = moments(tiles, cut.labels, steps.k, previous=state), kept.mean()
    cutoff = float(values[labels[0, : tiles.rows] >= 0].min())
    return _Run(state, cut, cutoff, float(kept.sum()), len(kept), len(seen), converged)
