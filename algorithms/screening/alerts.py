"""From scores to p-values and flags."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.problems import Notice

_RANK_PRECISION = 1e-3
_COMMON_SHARE = 0.1


@dataclass(frozen=True)
class Reference:
    """Scores to rank against: each of the top thousand, and below them one in 0.1% of rank."""

    levels: Floats
    """Rising, and ending in infinity."""
    at_least: Floats
    """How many rows score at least each level."""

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


def budget_of(rows: int, alert_rate: float) -> tuple[int, list[Notice]]:
    """How many rows have a p-value within the rate; but at least one."""
    if budget := int(alert_rate * (rows + 1) + 1e-9):
        return min(budget, rows), []
    message = (
        f"{rows} rows are too few for an alert rate of {alert_rate:g}: no p-value can be below "
        f"1/{rows + 1}. The highest score is flagged, and new rows will be at about that rate."
    )
    return 1, [Notice("too_few_rows", message)]


def threshold_for(ordered: Floats, budget: int) -> tuple[float, list[Notice]]:
    """The least flagged score, of scores in rising order.

    A tie across the budget is left out, unless it takes most of the budget and is itself rare:
    repeating a fraud must not hide it.
    """
    rows, level = len(ordered), float(ordered[-budget])
    with_tie = rows - int(ordered.searchsorted(level))
    above = rows - int(ordered.searchsorted(level, "right"))
    if with_tie == budget:
        return level, []
    is_flagged = 2 * above < budget and with_tie - above <= _COMMON_SHARE * rows
    if not is_flagged:
        level = float(ordered[-above] if above else np.nextafter(level, np.inf))
    message = (
        f"{with_tie - above} rows tie at the end of the budget of {budget} and are flagged all or "
        f"none, so {with_tie if is_flagged else above} rows are flagged."
    )
    return level, [Notice("tied_scores", message)]
