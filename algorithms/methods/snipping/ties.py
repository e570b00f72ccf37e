"""The least variance of a column with tied values.

Snipping all but the ties would leave such a column no variance at all, and then every other value
in it would look outlying.
"""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats

# A cell one step away from a constant column then has a z of 3.16, just inside the cutoff.
_VARIANCE_PER_SQUARED_STEP = 0.1
_RECURRING_SHARE, _HEAPED_SHARE = 0.9, 0.2
# A filled-in value has this share of the cells, and so many times those of the next commonest.
_FILLED_SHARE, _FILLED_LEAD = 0.05, 2
_FEWEST_OTHERS = 12
_MIDDLE_QUARTER_OF_NORMAL = 0.637
_WIDEST = 20.0


def least_variance(cells: Floats) -> float:
    """Of one standardised column: from the step between its levels, or else, if many cells share
    one value, from the spread of the others."""
    levels, counts = np.unique(cells[cells == cells], return_counts=True)
    if len(levels) > _FEWEST_OTHERS and 0 < (mode := counts.argmax()) < len(levels) - 1:
        second, most = np.sort(counts)[-2:]
        # Gaps that were filled with the mean would pass for a cluster.
        if max(_FILLED_SHARE * counts.sum(), _FILLED_LEAD * second) < most < counts.sum() / 2:
            return _local_variance(np.delete(levels, mode).repeat(np.delete(counts, mode)))
    # Only levels that recur count, for a lone cell may be wild.
    recurs = counts > 1
    if np.count_nonzero(recurs) > 1 and counts[recurs].sum() >= _RECURRING_SHARE * counts.sum():
        return _VARIANCE_PER_SQUARED_STEP * min(float(np.diff(levels[recurs]).min()), _WIDEST) ** 2
    if len(levels) <= _FEWEST_OTHERS or counts.max() < _HEAPED_SHARE * counts.sum():
        return 0.0
    return _local_variance(np.delete(levels, counts.argmax()))


def _local_variance(others: Floats) -> float:
    """Of sorted values. Their shortest quarter mostly lies within one cluster."""
    quarter = len(others) // 4
    shortest = float((others[quarter:] - others[:-quarter]).min())
    return min(shortest / _MIDDLE_QUARTER_OF_NORMAL, _WIDEST) ** 2
