"""The one rule for when two solutions are equally good.

Objectives are on the scale of a log-likelihood. Of equal ones the first stands, so that rounding,
which changes with the columns' units, never picks the winner.
"""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.compiled import inlined, kernel

# Above the rounding in a sum over millions of rows, and far below what one row's move changes.
_RELATIVE, _ABSOLUTE = 1e-11, 1e-9


@inlined
def is_better(objective: float, other: float) -> bool:
    return objective - other > _RELATIVE * abs(objective) + _ABSOLUTE


def distinct_best(objectives: Floats) -> Indices:
    """Positions by falling objective, with only the first of those that are equal."""
    order = (-objectives).argsort()
    return order[: _drop_ties(objectives, order)]


def as_objectives(sums_of_squares: Floats) -> Floats:
    """On this scale, sums of squares are equal if their ratio is 1 but for rounding."""
    return np.asarray(-np.log(sums_of_squares + 1e-300))


@kernel
def _drop_ties(objectives: Floats, order: Indices) -> int:
    count, above = 0, np.inf
    for start in order:
        if count == 0 or is_better(above, objectives[start]):
            order[count] = start
            count += 1
        else:
            order[count - 1] = min(order[count - 1], start)
        above = objectives[start]
    return count
