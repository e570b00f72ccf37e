"""Finding the centres of fuzzy c-means, and an m at which they do not collapse."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.cluster_steps import KMeansSteps
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.memberships import alone, fuzzy_spheres
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.fuzzy.acceleration import Settled, settle
from trimwatch.algorithms.methods.fuzzy.steps import FuzzySteps, fuzzy_step
from trimwatch.algorithms.monitoring.fuzzifier import USUAL_M

_FALLING_M = (USUAL_M, 1.7, 1.5, 1.35, 1.2, 1.1, 1.0)
_SEARCHED_ROWS, _TRIAL_ROWS = 20_000, 4096
# The objective is smooth, and has many optima only where there are many clusters.
_EFFORT_PER_CLUSTER = 0.03
_ROUGH_SEARCH = {"tolerance": 1e-3, "max_iterations": 6}
_FEW_CLUSTERS, _FEW_ROWS = 4, 2048
_SEEDS_PER_CLUSTER = 4
# The rows that each step sees, and the starts that go on from it.
_STAGES = (256, None), (256, 8), (_FEW_ROWS, 3), (_FEW_ROWS, 1)


class FuzzyFit(NamedTuple):
    settled: Settled
    m: float
    spreads: Floats
    """(k,): each cluster's weighted mean squared radius."""
    top_membership: float
    is_collapsed: bool


def fit_fuzzy(
    tiles: Tiles, k: int, m: float | None, settings: SearchSettings, random: Generator
) -> FuzzyFit:
    """With no m, at the highest that does not collapse.

    Below the usual m, fits start from k-means. Where centres barely keep apart, a fuzzy search
    would rather split a large cluster than give a small one its centre.
    """
    first, *lower = [m] if m else _FALLING_M
    fit = _fit(_rough_centers(tiles, k, first, settings, random), tiles, first, settings, not lower)
    if fit.is_collapsed and lower:
        centers = _rough_centers(tiles, k, 1.0, settings, random)
        for tried in lower:
            if not (fit := _fit(centers, tiles, tried, settings, tried == lower[-1])).is_collapsed:
                break
    return fit


def have_twins(centers: Floats, spreads: Floats) -> bool:
    """Whether two centres (1, k, p) are within a tenth of the smallest cluster's radius."""
    squares = ((centers[0, :, None] - centers[0]) ** 2).sum(axis=2)
    return bool(np.count_nonzero(squares < 0.01 * spreads.min()) > len(squares))


def _rough_centers(
    tiles: Tiles, k: int, m: float, settings: SearchSettings, random: Generator
) -> Floats:
    steps = FuzzySteps(k, m)
    if settings.n_starts is None and k <= _FEW_CLUSTERS and tiles.rows <= _FEW_ROWS:
        # The shared search hardly ever finds better here, and makes the fit a fifth slower.
        centers = steps.draw(tiles, _SEEDS_PER_CLUSTER * k, random).centers
        for rows, survivors in _STAGES:
            objectives, centers = fuzzy_step(tiles.window(rows), m, centers)
            centers = centers[objectives.argsort(kind="stable")[:survivors]]
        return centers
    sample, rough = tiles.window(_SEARCHED_ROWS), settings.model_copy(update=_ROUGH_SEARCH)
    effort = min(_EFFORT_PER_CLUSTER * k, 1.0) if settings.n_starts is None else 1.0
    if m > 1:
        return search(steps, sample, rough, random, None, effort).states.centers[:1]
    # Crisp fits have more optima, and k-means has the better moves between them.
    crisp = search(KMeansSteps(k, 0.0), sample, rough, random, None, min(2 * effort, 1.0))
    return crisp.states.centers[:1].copy()


def _fit(
    centers: Floats, tiles: Tiles, m: float, settings: SearchSettings, is_last: bool
) -> FuzzyFit:
    """First on a sample. A collapse there ends it, unless no other m is left to try."""
    sample = tiles.window(max(_TRIAL_ROWS, 200 * centers.shape[1]))
    if 2 * sample.rows <= tiles.rows:
        trial = _fit_from(centers, sample, m, 1e-4, settings.max_iterations)
        if trial.is_collapsed and not is_last:
            return trial
        centers = trial.settled.centers
    return _fit_from(centers, tiles, m, settings.tolerance or 0.0, settings.max_iterations)


def _fit_from(centers: Floats, tiles: Tiles, m: float, tolerance: float, most: int) -> FuzzyFit:
    settled = settle(partial(fuzzy_step, tiles, m), centers, tolerance, most)
    centers, k = settled.centers, centers.shape[1]
    weights = alone(fuzzy_spheres(tiles, centers, m, raised=True), tiles).by_cluster
    sums = np.einsum("kr,kr->k", weights, squared_distances(tiles, centers[0]))
    spreads = np.maximum(sums / np.maximum(weights.sum(axis=1), 1e-300), LEAST_VARIANCE)
    top = float((weights.max(axis=0) ** (1 / m)).sum()) / tiles.rows
    is_collapsed = k > 1 and (top < 1.1 / k or have_twins(centers, spreads))
    return FuzzyFit(settled, m, spreads, top, is_collapsed)
