"""The search for crisp lines.

With many lines or many covariates, random rows all but never share a line, and crisp steps stall in
slices of the table. The soft steps of a mixture go on, and are helped by splitting its widest lines
and dropping its least needed ones.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.climbing import Found, climb_each, climb_together
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import Solution, best_solution
from trimwatch.algorithms.fitting.steps import join, take
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.starts import random_subsets
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.regression.preparation import Design
from trimwatch.algorithms.methods.regression.reweighting import unsteered
from trimwatch.algorithms.methods.regression.steps import LEAST_SHARE, LineSteps, residuals

_FEW_COEFFICIENTS, _COLUMNS_AT_FULL_EFFORT = 12, 8
_LEAST_ROWS, _ROWS_PER_COEFFICIENT = 1024, 16
_RATIO = 20.0
_STEPS, _LEAST_GAIN = 20, 1e-3
_MOST_CYCLES = 8
_SURVIVORS = 6, 6, 4, 3, 2, 2
_SPLIT_SHARE, _SPLIT_DEVIATIONS = 0.3, 0.7


def has_many_coefficients(k: int, tiles: Tiles) -> bool:
    return k > 1 and k * tiles.columns > _FEW_COEFFICIENTS


def solve_lines(
    steps: LineSteps, data: Design, settings: SearchSettings, attempt: Attempt[Any]
) -> Solution:
    return best_solution(steps, data, climb_lines(steps, data, settings, attempt))


def climb_lines(
    steps: LineSteps,
    data: Design,
    settings: SearchSettings,
    attempt: Attempt[Any],
    start: Moments | None = None,
) -> Found[Moments]:
    """For many coefficients, a full or a cold search also starts from a mixture."""
    tiles, random, effort = data.tiles, attempt.random(), attempt.effort
    warm = [steps.warm([fit.model.moments]) for fit in attempt.warm_starts]
    warm += [start] if start else []
    is_brief = settings.n_starts == 1 or steps.m > 1 or (warm and effort < 1)
    if not is_brief and has_many_coefficients(steps.k, tiles):
        warm.insert(0, _mixture_starts(steps, tiles, random))
        # The more covariates, the less there is to hope for from random starts.
        effort *= 1.0 if settings.n_starts else min(_COLUMNS_AT_FULL_EFFORT / tiles.columns, 1.0)
    found = search(steps, tiles, settings, random, join(warm) if warm else None, effort)
    # Lines through far rows can have the best objective, so the climb from others must stand.
    if other := unsteered(steps, data, take(found.states, slice(1))):
        return search(steps, tiles, settings, random, other, 0.0)
    return found


def _mixture_starts(crisp: LineSteps, tiles: Tiles, random: Generator) -> Moments:
    """The best of two lineages: slices suit lines that lie apart, and random rows crossing ones."""
    k, steps = crisp.k, replace(crisp.as_mixture(), restr_factor=_RATIO)
    sample = tiles.window(max(_LEAST_ROWS, _ROWS_PER_COEFFICIENT * k * tiles.columns))
    drawn = moments(sample, random_subsets(sample, 1, k, 3 * sample.columns, random), k)
    whole = moments(sample, np.zeros((1, sample.padded_rows), np.int16), 1)
    climbed = partial(climb_each, most_steps=_STEPS, tolerance=_LEAST_GAIN)
    single = climbed(replace(crisp, k=1), sample, whole)
    found = [climbed(steps, sample, join([_slices(crisp, sample, single), drawn]))]
    grown = replace(steps, k=k + max(int(_SPLIT_SHARE * k), 1))
    for _ in range(min(k - 2, _MOST_CYCLES)):
        more = climbed(grown, sample, _split(steps, found[-1], grown.k - k, random))
        shares = grown.discriminants(sample, grown.quadratics(more)).by_cluster[..., : sample.rows]
        fewer = _chosen(more, np.array([_most_needed(each, k) for each in shares]))
        found.append(steps.refit(sample, fewer, steps.assign(sample, fewer)))
    best = climb_together(crisp, sample, join(found[-3:]), _SURVIVORS, _LEAST_GAIN).contenders(1)
    # Where there is only one line, a sample flatters its slices.
    return join([best, crisp.warm([single])])


def _slices(steps: LineSteps, tiles: Tiles, single: Moments) -> Moments:
    """The rows in k equal runs of their residuals from a single line."""
    line, labels = steps.quadratics(single), np.full((1, tiles.padded_rows), TRIMMED, np.int16)
    order, spare = (
        residuals(line, tiles)[0].argsort(kind="stable"),
        int(steps.alpha * tiles.rows / 2),
    )
    middle = order[spare : tiles.rows - spare]
    labels[0, middle] = np.arange(len(middle)) * steps.k // len(middle)
    return moments(tiles, labels, steps.k)


def _split(steps: LineSteps, states: Moments, count: int, random: Generator) -> Moments:
    """With `count` more lines: each of some wide ones becomes one above it and one below."""
    variances, models = steps.lines(states).free_variances, np.arange(len(states.counts))[:, None]
    widths = variances * states.counts * np.sqrt(random.random(variances.shape))
    widest = (-widths).argsort(kind="stable")[:, :count]
    grown = _chosen(states, np.hstack([np.tile(np.arange(steps.k), (len(widest), 1)), widest]))
    shifts = _SPLIT_DEVIATIONS * np.sqrt(variances[models, widest])
    grown.centers[models, widest, -1] -= shifts
    grown.centers[:, steps.k :, -1] += shifts
    return grown


def _most_needed(shares: Floats, k: int) -> Indices:
    """Of lines with these shares (lines, rows), drop in turn the one that the rows miss least."""
    lines = np.arange(len(shares))
    while len(lines) > k:
        left = shares[lines] + 1e-30
        rests = np.maximum(1 - left / left.sum(axis=0), LEAST_SHARE)
        lines = np.delete(lines, np.log(rests).sum(axis=1).argmax())
    return lines


def _chosen(states: Moments, lines: Indices) -> Moments:
    return Moments(*(part[np.arange(len(lines))[:, None], lines] for part in states))
