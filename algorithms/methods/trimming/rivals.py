"""The best local optima that group the rows otherwise than a fit does."""

from dataclasses import replace

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.climbing import climb_each
from trimwatch.algorithms.fitting.clusters import Clusters
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.ranking import distinct_best
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.search import sample_rows
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.monitoring.agreement import are_alike, cross_tables

_STARTS = 64
_MOST_STEPS = 25
_MOST_RIVALS = 4


def rival_starts(
    steps: Concentration,
    data: Scaled,
    fit: Fit[Clusters],
    epsilon: float,
    random: np.random.Generator,
) -> list[Fit[Clusters]]:
    """Unlike the search, this lets every start reach its own optimum, however poor."""
    sample = data.tiles.window(sample_rows(steps.k, data.tiles.columns))
    own = fit.labels[data.table.order[: sample.rows]]
    states = climb_each(steps, sample, steps.draw(sample, _STARTS, random), _MOST_STEPS, 1e-6)
    objectives, labels, _ = steps.assign(sample, states)
    left, labels = distinct_best(objectives), labels[:, : sample.rows].astype(np.int8)
    left = left[~are_alike(cross_tables(own, labels[left]), epsilon)]
    # On all rows a near rival can climb back to the fit, so the starts are unlike each other too.
    starts: list[Fit[Clusters]] = []
    while len(left) and len(starts) < _MOST_RIVALS:
        starts.append(replace(fit, model=replace(fit.model, moments=take(states, left[:1]))))
        left = left[~are_alike(cross_tables(labels[left[0]], labels[left]), 2 * epsilon)]
    return starts
