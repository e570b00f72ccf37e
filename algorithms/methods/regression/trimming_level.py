"""Choosing alpha: fit with little trimming and with much, reweight, and count what stays out."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.fitting.abilities import Choice
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import solution_at
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import discriminate
from trimwatch.algorithms.methods.regression.method import LEAST_WEIGHT, Lines, fit_of_lines
from trimwatch.algorithms.methods.regression.preparation import Design, line_penalty
from trimwatch.algorithms.methods.regression.reweighting import Reweighted, reweighted, sample_for
from trimwatch.algorithms.methods.regression.search import climb_lines
from trimwatch.algorithms.methods.regression.settings import LineSettings
from trimwatch.algorithms.methods.regression.steps import LineSteps

TRIAL_LEVELS = _LIGHT, _HEAVY, _HEAVIEST = 0.05, 0.25, 0.45
# Some outliers lie too near a line to be counted. More costs good rows.
_MARGIN = 1.1
_STEPS_IN_ALL, _CLIMBS = 200, 4
_SQUARED_REACH = 12.0


class _Trial(NamedTuple):
    steps: LineSteps
    state: Moments
    rule: Reweighted
    discriminants: Floats


def choose_alpha(data: Design, grid: Sequence[LineSettings], seed: int) -> Choice[Lines]:
    """Heavy trimming can lose a small line, so it must explain the rows better than light does.
    A single line has nothing to lose by it."""
    counts, ratio = sorted({settings.k for settings in grid}), grid[0].restr_factor
    columns = data.tiles.columns
    tiles = sample_for(data.tiles, counts[-1])
    needed = counts[-1] * (columns + data.intercept)
    most = max(min(1 - (needed + 1) / tiles.rows, 0.5), 0.0)
    trials = []
    for k in counts:
        for alpha in TRIAL_LEVELS[k == 1 :]:
            steps = data.steps(k, min(alpha, most), ratio)
            trials.append(_trial(steps, replace(data, tiles=tiles), grid[0], seed))
            if alpha == _HEAVY and trials[-1].rule.outlying_share(tiles) < 0.8 * _HEAVY:
                break
    best = _likeliest(trials, columns, len(counts) > 1)
    alpha, sample = 0.0, replace(data, tiles=tiles)
    # With less trimming, far rows can draw a line to themselves, and must then be trimmed too.
    for _ in range(_CLIMBS if len(data.far_rows) else 1):
        share = _MARGIN * best.rule.outlying_share(data.tiles)
        alpha = max(alpha, min(math.ceil(share * _STEPS_IN_ALL) / _STEPS_IN_ALL, most))
        best = _trial(replace(best.steps, alpha=alpha), sample, grid[0], seed, best.state)
    if len(counts) > 1:
        return Choice({"alpha": alpha})
    solution = solution_at(best.steps, data, best.state, 0, True)
    return Choice({"alpha": alpha}, fit_of_lines(data, best.steps, solution, 1.0))


def _trial(
    steps: LineSteps,
    data: Design,
    settings: SearchSettings,
    seed: int,
    start: Moments | None = None,
) -> _Trial:
    attempt, tiles = Attempt[Lines](seed, effort=0.0 if start else 0.6), data.tiles
    found = climb_lines(steps, data, settings, attempt, start)
    rule, state = reweighted(steps, data, take(found.states, slice(1)), None)
    return _Trial(steps, state, rule, discriminate(tiles, rule.lines).values[0, : tiles.rows])


def _likeliest(trials: list[_Trial], columns: int, may_drop_lines: bool) -> _Trial:
    """By BIC, with every outlier as likely as a row at the edge of the tightest fit."""
    floor = max(trial.rule.lines.constants.max() for trial in trials) - _SQUARED_REACH / 2
    penalty = line_penalty(len(trials[0].discriminants), columns)

    def merit(trial: _Trial) -> tuple[bool, float]:
        counts = trial.state.counts
        is_sound = not may_drop_lines or counts.min() >= LEAST_WEIGHT * counts.sum()
        return is_sound, np.maximum(trial.discriminants, floor).sum() - trial.steps.k * penalty

    return max(trials, key=merit)
