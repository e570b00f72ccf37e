"""Empirical p-values: a score's rank among those of the fitted rows."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats

_RANK_PRECISION = 1e-3


@dataclass(frozen=True)
class Reference:
    """Scores to rank against: each of the top thousand, and below them one in 0.1% of rank."""

    levels: Floats
    """Rising, and ending in infinity."""
    at_least: Floats
    """How many rows score at least each level."""

    @property
    def least_p_value(self) -> float:
        return float(1 / (self.at_least[0] + 1))

    def p_values(self, scores: Floats) -> Floats:
        """A row's rank over n + 1. A new row ranks just after the fitted rows that exceed it."""
        at = self.levels[:-1].searchsorted(scores)
        ranks = self.at_least[at] + (self.levels[at] != scores)
        return np.where(np.isnan(scores), np.nan, ranks / (self.at_least[0] + 1))


def reference_of(ordered: Floats, threshold: float) -> Reference:
    """Of scores in rising order. The threshold is a level, so that flags and p-values agree."""
    steps = int(np.log(len(ordered)) / _RANK_PRECISION) + 2
    ranks = np.geomspace(1, len(ordered), steps).round().astype(np.int64)
    levels = np.unique([*ordered[-ranks], threshold, np.inf])
    return Reference(levels, (len(ordered) - ordered.searchsorted(levels)).astype(float))
