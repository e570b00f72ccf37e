"""Sparing a grid the work whose outcome its neighbouring points have just shown.

On a large table one solution mostly runs on through many points, changing only at its edges: a
lineage. A search or an offer that failed at one of its points all but always fails at the next,
so it is repeated only now and then. When it does succeed, polishing carries the gain back.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from trimwatch.algorithms.core.results import Fit
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.monitoring.agreement import cross_table
from trimwatch.algorithms.monitoring.evidence import has_point_clusters

# In a smaller table, optima a few rows apart differ by enough to matter.
_LEAST_ROWS = 4096
_LEAST_OVERLAP = 0.95
_STRAY_SHARE = 0.002
_SMALL_SHARE = 0.2
_POINTS_PER_SEARCH = 3
_OFFERS_PER_TRIAL = 4


class Lineages:
    def __init__(self, table: Table) -> None:
        self._is_large = table.usable_rows >= _LEAST_ROWS
        self._founders: dict[Fit[Any], Fit[Any]] = {}
        self._sizes = Counter[Fit[Any]]()
        self._offers = Counter[tuple[Fit[Any], Fit[Any]]]()

    def add(self, fit: Fit[Any], neighbors: Sequence[Fit[Any]]) -> None:
        """The fit joins the first of these added fits that it continues, or founds a lineage."""
        if self._is_large and has_point_clusters(fit):
            kin = (self._founders[other] for other in neighbors if _continues(fit, other))
            self._founders[fit] = founder = next(kin, fit)
            self._sizes[founder] += 1

    def is_due_a_search(self, previous: Fit[Any]) -> bool:
        """Whether the point after this fit should try random starts too."""
        if previous not in self._founders or has_small_cluster(previous):
            return True
        size = self._sizes[self._founders[previous]]
        return size == 1 or size % _POINTS_PER_SEARCH == 0

    def is_due_a_trial(self, offer: Fit[Any], holder: Fit[Any]) -> bool:
        """Count an offer, and say whether to refit from it."""
        if holder not in self._founders:
            return True
        pair = self._founders[offer], self._founders[holder]
        self._offers[pair] += 1
        return pair[0] is not pair[1] and self._offers[pair] % _OFFERS_PER_TRIAL == 1


def has_small_cluster(fit: Fit[Any]) -> bool:
    """A spare cluster can sit in many places, and it takes many searches to find the best."""
    sizes = fit.sizes if has_point_clusters(fit) else None
    return sizes is not None and bool(
        len(sizes) and sizes.min() * len(sizes) < _SMALL_SHARE * sizes.sum()
    )


def _continues(fit: Fit[Any], other: Fit[Any]) -> bool:
    """Whether the clusters match on the rows that both keep, and one fit just trims further."""
    table = cross_table(fit.labels, other.labels)
    kept = table[1:, 1:]
    if not kept.size or kept.shape[0] != kept.shape[1]:
        return False
    strays = min(table[0, 1:].sum(), table[1:, 0].sum())
    return strays <= _STRAY_SHARE * table.sum() and all(
        (kept.max(axis=axis) > _LEAST_OVERLAP * kept.sum(axis=axis)).all() for axis in (0, 1)
    )
