"""Flagged rows that sit close together, so that a ring is one case to review."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.compiled import kernel

ALONE = -1

_RADIUS = 0.35
_REMEMBERED_GROUPS = 512


def find_groups(cells: Floats, scores: Floats) -> Indices:
    """Each row's group, numbered by falling size and then score; ALONE if no row is near it."""
    order = np.lexsort((*cells.T, -scores))
    found = np.empty(len(cells), np.int64)
    _gather(np.nan_to_num(cells[order]), found)
    sizes = np.bincount(found)
    numbers = np.argsort(np.argsort(-sizes, kind="stable"))
    groups = np.empty_like(found)
    groups[order] = np.where(sizes > 1, numbers, ALONE)[found]
    return groups


@kernel
def _gather(cells: Floats, groups: Indices) -> None:
    """Each row joins the nearest group whose mean is within the radius, or opens a new one.

    Rows come by score, where near rows are near too. So forgetting the group that has waited
    longest costs little, and keeps the time linear.
    """
    p = cells.shape[1]
    means, sizes = np.empty((_REMEMBERED_GROUPS, p)), np.empty(_REMEMBERED_GROUPS)
    latest = np.empty(_REMEMBERED_GROUPS, np.int64)
    opened = 0
    for row in range(len(cells)):
        chosen, least, stalest = -1, _RADIUS**2 * p, 0
        for slot in range(min(opened, _REMEMBERED_GROUPS)):
            distance = 0.0
            for column in range(p):
                distance += (cells[row, column] - means[slot, column]) ** 2
            if distance < least:
                chosen, least = slot, distance
            if latest[slot] < latest[stalest]:
                stalest = slot
        if chosen < 0:
            chosen = opened if opened < _REMEMBERED_GROUPS else stalest
            groups[row], sizes[chosen] = opened, 0.0
            opened += 1
            for column in range(p):
                means[chosen, column] = 0.0
        else:
            groups[row] = groups[latest[chosen]]
        latest[chosen] = row
        sizes[chosen] += 1
        for column in range(p):
            means[chosen, column] += (cells[row, column] - means[chosen, column]) / sizes[chosen]
