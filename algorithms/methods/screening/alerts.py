"""From an alert budget to a threshold."""

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.kernels.arrays import Floats

_COMMON_SHARE = 0.1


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
