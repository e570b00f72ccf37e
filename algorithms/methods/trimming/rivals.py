"""The best local optima that group the rows otherwise than a fit does."""

from dataclasses import replace

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.clusters import Clusters
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.ranking import distinct_best
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.search import sample_rows
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.monitoring.agreement import cross_tables
from trimwatch.algorithms.monitoring.distances import are_alike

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
    states = steps.draw(sample, _STARTS, random)
    before = np.full(_STARTS, -np.inf)
    for step in range(_MOST_STEPS):
        assignment = steps.assign(sample, states)
        labels = assignment.labels[:, : sample.rows].astype(np.int8)
        unlike = np.flatnonzero(~are_alike(cross_tables(own, labels), epsilon))
        best = unlike[distinct_best(assignment.objectives[unlike])]
        states, assignment = take(states, best), take(assignment, best)
        if step + 1 == _MOST_STEPS or (assignment.objectives <= before[best] + 1e-6).all():
            break
        states, before = steps.refit(sample, states, assignment), assignment.objectives
    # On all rows a near rival can climb back to the fit, so the starts are unlike each other too.
    starts: list[Fit[Clusters]] = []
    labels, left = labels[best], np.arange(len(best))
    while len(left) and len(starts) < _MOST_RIVALS:
        starts.append(replace(fit, model=replace(fit.model, moments=take(states, left[:1]))))
        left = left[~are_alike(cross_tables(labels[left[0]], labels[left]), 2 * epsilon)]
    return starts
