"""How unusual an entity's recent count of rows is."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammainc, gammaln

from trimwatch.algorithms.data.order import stable_order
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.methods.screening.variables import Codes

_WINDOWS = np.array([600.0, 3600.0, 21_600.0])
_PRIOR_ROWS = 5
_ALLOWANCE = 3.0


class Bursts(NamedTuple):
    variable: int
    windows: Floats
    """In seconds."""
    rates: Floats
    """The usual count of earlier rows in each window, for an entity of activity 1."""
    activities: Floats
    """By code. An unseen entity has 1."""
    allowance: float

    def judge(self, counts: Indices, codes: Codes) -> tuple[Floats, Floats]:
        """In each window: minus the log of the Poisson tail, past the allowance; and the mean."""
        means = np.where(codes < 0, 1.0, self.activities[codes])[:, None] * self.rates
        found, high = np.zeros(counts.shape), counts > means
        count, mean = counts[high], means[high]
        # Where the tail underflows, its first term is all of it.
        first = count * np.log(mean) - mean - gammaln(count + 1)
        found[high] = -np.where(first < -600, first, np.log(gammainc(count, mean).clip(1e-300)))
        return np.maximum(found - self.allowance, 0), means

    def without(self, variable: int, kept: Flags) -> "Bursts":
        return (
            self._replace(activities=self.activities[kept]) if variable == self.variable else self
        )


def learn_bursts(variable: int, codes: Codes, size: int, clock: Floats) -> Bursts:
    counts = recent_counts(np.where(codes > 0, codes, np.nan), clock, _WINDOWS)
    activities = np.bincount(codes, minlength=size).astype(np.float64) + _PRIOR_ROWS
    activities /= activities[codes[codes > 0]].mean()
    rates = (counts.sum(axis=0) + 1) / np.count_nonzero(codes)
    return Bursts(variable, _WINDOWS, rates, activities, _ALLOWANCE)


def recent_counts(entities: Floats, clock: Floats, windows: Floats) -> Indices:
    """(rows, windows): the entity's other rows in each window that ends at the row's time."""
    order = clock.argsort()
    order = order[np.isfinite(entities + clock)[order]]
    order = order[stable_order(entities[order].astype(np.int64))]
    counts = np.zeros((len(clock), len(windows)), np.int64)
    _count(entities[order], clock[order], order, windows, counts)
    return counts


@kernel
def _count(
    entities: Floats, clock: Floats, rows: Indices, windows: Floats, counts: Indices
) -> None:
    firsts, end = np.zeros(len(windows), np.int64), 0
    for at, entity in enumerate(entities):
        end = max(end, at)
        while end < len(rows) and entities[end] == entity and clock[end] <= clock[at]:
            end += 1
        for which, window in enumerate(windows):
            first = firsts[which]
            while entities[first] != entity or clock[first] < clock[at] - window:
                first += 1
            firsts[which], counts[rows[at], which] = first, end - first - 1
