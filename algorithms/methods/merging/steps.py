"""EM for a mixture of Student's t components, with a uniform one for the outliers.

The uniform component is that of Banfield and Raftery (1993). Its weight is the share of the rows
that the others' counts leave over, so a state is just their moments.
"""

import math
from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.distances import by_distance
from trimwatch.algorithms.fitting.steps import Assignment
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.cholesky import whiten
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.elementary import exp, log
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store, total

SHARED = 1e12
"""The pooling at which all components have one scatter."""
FREEDOM = 10.0
"""Of every component. Fewer degrees resist heavy tails better, and blur close clusters."""
# The pooled correlations are shrunk towards 0 with the weight of so many rows.
_RIDGE = 5.0
# What an entry of a scatter counts for in the BIC. At 1, a small table gets many components of one
# shape where a few of their own shapes are truer.
_ENTRY_COST = 0.5
_LEAST_ROWS = 2.5
# In log-likelihood: what several components must gain over one, beyond their BIC. More splits fewer
# small tables of one skewed or flat group, and misses more small pairs of groups that overlap.
_SPLIT_COST = 3.0
# A smaller membership counts as none, which spares most of the work on the moments.
_LOG_NEGLIGIBLE = -8.0


@dataclass(frozen=True)
class MixtureSteps(Concentration):
    floors: Floats
    """Added to each column's variance."""
    log_uniform: Floats
    """The uniform component's log density at each row."""
    pooling: float
    """Each scatter is shrunk towards the pooled shape with the weight of so many rows."""
    most_noise: float = 0.4
    """The greatest weight of the uniform component."""

    @property
    def rows(self) -> int:
        return len(self.log_uniform)

    def quadratics(self, states: Moments) -> Quadratics:
        """Their constants are each component's weighted log density at its centre."""
        counts, centers, scatters = states
        counts, p = np.maximum(counts, 1e-9), centers.shape[-1]
        whitening, constants = np.zeros(scatters.shape), np.empty(counts.shape)
        _factor(counts, scatters, self.floors, self.pooling, whitening, constants)
        shares = (1 - self.noise(states)) / counts.sum(axis=1)
        constants += np.log(shares)[:, None] + log_peak(FREEDOM, p)
        return Quadratics(centers, whitening, constants)

    def noise(self, states: Moments) -> Floats:
        """The weight of the uniform component."""
        left: Floats = 1 - states.counts.sum(axis=1) / self.rows
        return left.clip(0.1 / self.rows, self.most_noise)

    def assign(self, tiles: Tiles, states: Moments) -> Assignment:
        """The objective is minus half the BIC, and memberships are weighted as the t needs."""
        found = self._weighed(tiles, states, plain=False)
        penalties = 0.5 * math.log(self.rows) * self._parameters(states)
        penalties += _SPLIT_COST * ((states.counts >= _LEAST_ROWS).sum(axis=1) > 1)
        return found._replace(objectives=found.objectives - penalties)

    def memberships(self, tiles: Tiles, state: Moments) -> Floats:
        """(k, rows), of one state."""
        return self._weighed(tiles, state, plain=True).memberships[0, :, : tiles.rows]

    def _weighed(self, tiles: Tiles, states: Moments, *, plain: bool) -> Assignment:
        """Unless `plain`, a component's memberships are shifted towards its central rows."""
        models, uniform = self.quadratics(states), np.zeros(tiles.padded_rows)
        uniform[: tiles.rows] = self.log_uniform
        _, labels, halves = discriminate(tiles, by_distance(models), by_cluster=True)
        sums = np.empty(len(labels))
        arguments = (
            tiles.rows,
            tiles.columns,
            plain,
            models.constants,
            np.log(self.noise(states)),
            uniform,
        )
        spread(_weigh, len(sums), 30 * halves.size, *arguments, halves, labels, sums)
        return Assignment(sums, labels, halves)

    def refit(self, tiles: Tiles, states: Moments, assignment: Assignment) -> Moments:
        return self.fitted(tiles, assignment.labels & 0, assignment.memberships, states)

    def _parameters(self, states: Moments) -> Floats:
        p = states.centers.shape[-1]
        own = states.counts / (states.counts + self.pooling)
        each = p + 1 + own * p * (p + 1) / 2 * _ENTRY_COST
        shared = (1 - own.max(axis=1)) * p * (p + 1) / 2 * _ENTRY_COST
        return np.asarray(each.sum(axis=1, where=states.counts >= _LEAST_ROWS) + shared)


def log_peak(freedom: float, columns: int) -> float:
    """The log density of a standard t at its centre."""
    gammas = math.lgamma((freedom + columns) / 2) - math.lgamma(freedom / 2)
    return gammas - columns / 2 * math.log(freedom * math.pi)


@kernel
def _weigh(
    rows: int,
    p: int,
    plain: bool,
    constants: Floats,
    log_noises: Floats,
    log_uniform: Floats,
    values: Floats,
    labels: Labels,
    sums: Floats,
    first: int,
    last: int,
) -> None:
    """`values` come as minus half the squared distances, and leave as memberships."""
    _, k, padded = values.shape
    logs, places = np.empty((k, WIDTH)), np.arange(WIDTH).astype(np.float64)
    for model in range(first, last):
        counts, pulls, likelihood = np.zeros((k, WIDTH)), np.zeros((k, WIDTH)), fill(0.0)
        for at in range(0, padded, WIDTH):
            level = log_noises[model] + load(log_uniform, (at,))
            best, label = level, fill(float(TRIMMED))
            for one in range(k):
                stretch = 1.0 - load(values, (model, one, at)) * (2 / FREEDOM)
                value = constants[model, one] - (FREEDOM + p) / 2 * log(stretch)
                store(values, (model, one, at), stretch)
                store(logs, (one, 0), value)
                label, best = if_above(value, best, one, label), if_above(value, best, value, best)
            store(labels, (model, at), label)
            shares = exp(level - best)
            for one in range(k):
                gap = load(logs, (one, 0)) - best
                counted = if_above(gap, _LOG_NEGLIGIBLE, 1.0, 0.0)
                share = (
                    counted * exp(if_above(gap, _LOG_NEGLIGIBLE, gap, 0.0))
                    if total(counted)
                    else counted
                )
                store(logs, (one, 0), share)
                shares += share
            is_row = if_above(float(rows - at), load(places, (0,)), 1.0, 0.0)
            likelihood += if_above(is_row, 0.0, best + log(shares), 0.0)
            unit = 1.0 / shares
            for one in range(k):
                share = if_above(is_row, 0.0, load(logs, (one, 0)) * unit, 0.0)
                pull = share if plain else share / load(values, (model, one, at))
                store(values, (model, one, at), pull)
                store(counts, (one, 0), load(counts, (one, 0)) + share)
                store(pulls, (one, 0), load(pulls, (one, 0)) + pull)
        sums[model] = total(likelihood)
        # Rescaled to sum to the count, they give the quicker step of Kent, Tyler and Vardi (1994).
        for one in range(k):
            factor = total(load(counts, (one, 0))) / max(total(load(pulls, (one, 0))), 1e-300)
            for at in range(0, padded, WIDTH):
                store(values, (model, one, at), load(values, (model, one, at)) * factor)


@kernel
def _factor(
    counts: Floats,
    scatters: Floats,
    floors: Floats,
    pooling: float,
    whitening: Floats,
    constants: Floats,
) -> None:
    """Shrink and whiten each scatter. Its constant is the log of its count over its volume."""
    models, k, p, _ = scatters.shape
    pooled, matrix, unpool = np.empty((p, p)), np.empty((p, p)), np.zeros((p, p))
    line = np.empty(p)
    for model in range(models):
        rows, least = counts[model].sum(), min(counts[model].max(), _LEAST_ROWS)
        for i in range(p):
            for j in range(i + 1):
                entry = 0.0
                for one in range(k):
                    entry += counts[model, one] * scatters[model, one, i, j]
                pooled[i, j] = entry / rows + floors[i] if i == j else entry / (rows + _RIDGE)
        pooled_height = -0.5 * whiten(pooled, unpool, line, 0)
        for one in range(k):
            count, size = counts[model, one], 0.0
            if pooling >= SHARED or count < least:
                for i in range(p):
                    for j in range(i + 1):
                        whitening[model, one, i, j] = unpool[i, j]
                constants[model, one] = np.log(count * (count >= least)) + pooled_height
                continue
            for i in range(p):
                for j in range(i + 1):
                    matrix[i, j] = scatters[model, one, i, j] + (floors[i] if i == j else 0.0)
                    for other in range(j + 1):
                        twice = 1.0 if other == j else 2.0
                        size += twice * unpool[i, j] * unpool[i, other] * matrix[j, other]
            own, size = count / (count + pooling), (count * size / p + 1) / (count + 1)
            for i in range(p):
                for j in range(i + 1):
                    matrix[i, j] = own * matrix[i, j] + (1 - own) * size * pooled[i, j]
            height = -0.5 * whiten(matrix, whitening[model, one], line, 0)
            constants[model, one] = np.log(count) + height
