"""Fitting lines with a second cut, of the rows whose covariates are far out."""

from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.cautions import dropped_clusters
from trimwatch.algorithms.fitting.clusters import Clusters, numbered
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.ranking import distinct_best
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import Solution
from trimwatch.algorithms.fitting.steps import join, take, take_clusters
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.regression.leverage import Cut, Leverage
from trimwatch.algorithms.methods.regression.method import Lines
from trimwatch.algorithms.methods.regression.search import climb_lines
from trimwatch.algorithms.methods.regression.steps import LineSteps

_SAMPLE_ROWS = 8192
_TOLERANCE_PER_ROW = 1e-9


class _Run(NamedTuple):
    state: Moments
    cut: Cut
    cutoff: float
    discriminant_sum: float
    kept: int
    iterations: int
    converged: bool


def solve_twice_trimmed(
    steps: LineSteps,
    data: Scaled,
    alpha_x: float,
    settings: SearchSettings,
    attempt: Attempt[Lines],
) -> tuple[Solution, Quadratics]:
    """Steps with a second cut can lower the objective, which the search rules out. They start from
    the best fits without it, to all rows and to the rows that are central in the whole table."""
    tiles = data.tiles.window(max(_SAMPLE_ROWS, 20 * steps.k * data.tiles.columns))
    leverage = Leverage.of(tiles, alpha_x, attempt.random())
    central = np.flatnonzero(leverage.cut(np.zeros((1, tiles.rows), np.int16), 1).labels[0] == 0)
    starts = [climb_lines(steps, tiles, settings, attempt).contenders(2)]
    if len(central) >= steps.k * (tiles.columns + 1):
        starts.append(
            climb_lines(steps, tile(tiles.take(central)), settings, attempt).contenders(2)
        )
    states = join(starts)
    runs = [
        _run(steps, tiles, take(states, slice(at, at + 1)), replace(leverage, cores={}), settings)
        for at in range(len(states.counts))
    ]
    # The rows kept vary with rounding, so the sums themselves cannot be compared.
    best = runs[distinct_best(np.array([run.discriminant_sum / run.kept for run in runs]))[0]]
    if tiles.rows < data.tiles.rows:
        leverage = Leverage.of(data.tiles, alpha_x, attempt.random())
        best = _run(steps, data.tiles, best.state, leverage, settings)
    order, labels = numbered(best.cut.labels[0, : data.tiles.rows], best.state.centers[0])
    lines = take_clusters(steps.quadratics(best.state), order)
    solution = Solution(
        Clusters(data.scaling, take_clusters(best.state, order), lines, best.cutoff),
        labels,
        best.discriminant_sum,
        best.iterations,
        best.converged,
        dropped_clusters(len(order), steps.k),
        order,
    )
    return solution, take_clusters(best.cut.reaches, order)


def _run(
    steps: LineSteps, tiles: Tiles, state: Moments, leverage: Leverage, settings: SearchSettings
) -> _Run:
    """Step until a labelling comes round again, or the mean discriminant stands still."""
    tolerance = settings.tolerance
    if tolerance is None:
        tolerance = min(_TOLERANCE_PER_ROW * tiles.rows, 1e-4)
    seen, before = set[int](), -np.inf
    while True:
        values, labels, _ = discriminate(tiles, steps.quadratics(state))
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
