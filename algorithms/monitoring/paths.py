"""Sparing a grid the work whose outcome its neighbouring points have just shown.

On a large table one solution mostly runs on through many points, changing only at its edges: a
solution path. A search or a warm start that failed at one of its points all but always fails at
the next. Where a rival does beat it, that is likeliest at an end, so the searches go there.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.monitoring.agreement import cross_table, has_same_clusters
from trimwatch.algorithms.monitoring.evidence import has_point_clusters
from trimwatch.algorithms.monitoring.plan import Plan

# In a smaller table, optima a few rows apart differ by enough to matter.
_LEAST_ROWS = 4096
_STRAY_SHARE = 0.002
# Where two paths lie side by side, one is tried on the other at every so many points.
_STARTS_PER_TRIAL = 4
# As a share of an axis: how far along its path a search vouches for the points.
_REACH = 0.3


class SolutionPaths:
    """Of the points in `fits`. There are none unless their clusters are clouds of rows."""

    def __init__(self, plan: Plan, table: Table, fits: Mapping[int, Fit[Any]]) -> None:
        self._applies = plan.method.uses_warm_starts and table.usable_rows >= _LEAST_ROWS
        self._plan, self._grid, self._fits = plan, plan.grid, fits
        self._origins: dict[int, Fit[Any]] = {}
        self._starts = Counter[tuple[Fit[Any], Fit[Any]]]()

    def has(self, index: int) -> bool:
        return index in self._origins

    def add(self, index: int, others: Sequence[int]) -> None:
        """A point's new fit joins the first of these that it continues, or begins a path."""
        fit = self._fits[index]
        if self._applies and has_point_clusters(fit):
            alike = (other for other in others if self._plan.k(other) == self._plan.k(index))
            kin = (self._origins[other] for other in alike if _continues(fit, self._fits[other]))
            origin = next(kin, fit)
            # One path has beaten another, and may well do so at the next point too.
            self._starts.pop((origin, self._origins.get(index, fit)), None)
            self._origins[index] = origin

    def one_of_each(self, indices: Sequence[int]) -> list[int]:
        return list({self._origins[index]: index for index in reversed(indices)}.values())

    def is_due_a_trial(self, other: int, index: int) -> bool:
        """Count a chance to start from another point's fit, and say whether to refit from it."""
        if not self.has(index):
            return True
        pair = self._origins[other], self._origins[index]
        if pair[0] is pair[1] or self._plan.k(other) < self._plan.k(index):
            return False
        self._starts[pair] += 1
        return self._starts[pair] % _STARTS_PER_TRIAL == 1

    def most_in_doubt(self, searched: Sequence[int]) -> int | None:
        """The point farthest from any search in its path, unless all are near one."""

        def doubt(index: int) -> float:
            gaps = [(self._grid.distance(index, at), self._origins.get(at)) for at in searched]
            own = (gap for gap, origin in gaps if origin is self._origins[index])
            return min(own, default=_REACH + min(gap for gap, _ in gaps))

        worst = max(self._origins, key=doubt, default=None)
        return worst if worst is not None and doubt(worst) >= _REACH else None


def _continues(fit: Fit[Any], other: Fit[Any]) -> bool:
    """Whether the clusters match on the rows that both keep, and one fit just trims further."""
    table = cross_table(fit.labels, other.labels)
    strays = min(table[0, 1:].sum(), table[1:, 0].sum())
    return has_same_clusters(table) and strays <= _STRAY_SHARE * table.sum()
