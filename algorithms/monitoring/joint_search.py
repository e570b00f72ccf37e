"""Fitting the points of a grid together, each helped by its neighbours.

A random search ends in a slightly different optimum at each point, and along a grid that noise
looks like structure. So points start from their neighbours' fits, and gains spread until no
neighbour has anything better to give. That also lets most points do with little or no search.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.method import Attempt, NoGain
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.monitoring.paths import SolutionPaths
from trimwatch.algorithms.monitoring.plan import Plan

_FULL_SEARCHES_PER_GRID = 3
_LEAST_EFFORT = 0.07
# With no fitted neighbour of the same k.
_EFFORT_ALONE = 0.4
# More leaves fewer points worse than their own fit would be, and takes longer.
_RESTART_EFFORT = 0.2
_POINTS_PER_RESTART = 3
_MOST_SWEEPS = 4
_LEAST_GAIN = 1e-7
_GAIN_TO_PASS_ON = 1e-4

WarmStart = tuple[int, int]
"""A point, and the neighbour whose fit it may start from."""


class JointSearch:
    def __init__(self, plan: Plan, table: Table, prepared: Any, start: Fit[Any] | None) -> None:
        self.fits: dict[int, Fit[Any]] = {}
        """The best fit so far at each point."""
        self._plan, self._grid, self._table, self._prepared = plan, plan.grid, table, prepared
        self._start = start
        self._paths = SolutionPaths(plan, table, self.fits)
        self._searched: list[int] = []
        self._taken: set[WarmStart] = set()

    def order(self, unit: Sequence[int]) -> Iterator[int]:
        """The points, each to be fitted before the next is asked for.

        Paths grow from both ends, so that few points are first fitted from the wrong one.
        """
        for first, *rest in self._plan.by_k(unit):
            yield first
            if rest and self._paths.has(first):
                ends = first, rest[-1]
                rest.sort(key=lambda index: min(self._grid.steps(index, end) for end in ends))
            yield from rest

    def fit(self, index: int) -> None:
        """Fit a point for the first time."""
        fitted = [other for other in self._neighbors(index) if other in self.fits]
        alike = [other for other in fitted if self._plan.k(other) == self._plan.k(index)]
        if self._start:
            attempt = Attempt(self._plan.seed, [self._start], effort=0.0)
            fit = self._plan.method.fit(self._prepared, self._plan.settings[index], attempt)
        elif alike and self._paths.has(alike[0]):
            fitted, fit = alike, self._attempt(index, self._paths.one_of_each(alike), 0.0)
        else:
            fit = self._attempt(index, fitted, self._effort(index, alike))
        self._taken.update((index, other) for other in fitted)
        self.adopt(index, fit)

    def adopt(self, index: int, fit: Fit[Any]) -> None:
        self.fits[index] = fit
        self._paths.add(index, [at for at in self._neighbors(index) if at in self.fits])

    def untried_starts(self) -> list[WarmStart]:
        """All that the first fits did not take up."""
        pairs = ((index, other) for index in self.fits for other in self._neighbors(index))
        return [pair for pair in pairs if pair not in self._taken]

    def polish(self, starts: Iterable[WarmStart]) -> None:
        """Try the warm starts, and pass each gain on."""
        pending = set(starts)
        for sweep in range(_MOST_SWEEPS):
            for index in sorted(self.fits, reverse=sweep % 2 == 0):
                others = [other for other in self._neighbors(index) if (index, other) in pending]
                pending.difference_update((index, other) for other in others)
                others = [other for other in others if self._may_help(other, index)]
                if others and self._improves(index, others, 0.0):
                    pending.update((other, index) for other in self._neighbors(index))

    def restart(self) -> None:
        """Search at the points of paths that no search has come near."""
        for _ in range(0 if self._start else -(-len(self.fits) // _POINTS_PER_RESTART)):
            if (index := self._paths.most_in_doubt(self._searched)) is None:
                return
            if self._improves(index, [], _RESTART_EFFORT):
                self.polish((other, index) for other in self._neighbors(index))

    def _neighbors(self, index: int) -> list[int]:
        return self._grid.neighbors(index) if self._plan.method.uses_warm_starts else []

    def _effort(self, index: int, alike: Sequence[int]) -> float:
        """The share of a full search that a point adds to its warm starts."""
        # Optima that no other point has are likeliest at the grid's extremes.
        if not self.fits or not self._neighbors(index) or self._grid.is_corner(index):
            return 1.0
        least = _LEAST_EFFORT if alike else _EFFORT_ALONE
        return min(max(_FULL_SEARCHES_PER_GRID / len(self._grid), least), 1.0)

    def _improves(self, index: int, others: Sequence[int], effort: float) -> bool:
        """Refit a point, and say whether it gained enough to tell its neighbours."""
        try:
            # The point's own fit joins in, to set the pace that drops hopeless starts early.
            rival = self._attempt(index, [index, *others], effort)
        except NoGain:
            return False
        gain = self._gain(rival, self.fits[index])
        if gain > _LEAST_GAIN:
            self.fits[index] = rival
        if gain > _GAIN_TO_PASS_ON:
            self._paths.add(index, others)
        return gain > _GAIN_TO_PASS_ON

    def _attempt(self, index: int, starts: Sequence[int], effort: float) -> Fit[Any]:
        if effort:
            self._searched.append(index)
        # Each point draws other starts, so that the grid as a whole searches widely.
        seed, warm = self._plan.seed + (index << 64), [self.fits[at] for at in starts]
        attempt = Attempt(seed, warm, effort, has_incumbent=index in starts)
        return self._plan.method.fit(self._prepared, self._plan.settings[index], attempt)

    def _may_help(self, other: int, index: int) -> bool:
        if other not in self.fits:
            return False
        neighbor, incumbent = self.fits[other], self.fits[index]
        # More clusters must never fit worse than fewer.
        if neighbor.cluster_count < incumbent.cluster_count and self._gain(neighbor, incumbent) > 0:
            return True
        return self._paths.is_due_a_trial(other, index)

    def _gain(self, rival: Fit[Any], incumbent: Fit[Any]) -> float:
        if rival.objective is None or incumbent.objective is None:
            return 0.0
        maximizes = self._plan.method.maximizes
        gain = (rival.objective - incumbent.objective) * (1 if maximizes else -1)
        # A log-likelihood shifts with the units and a sum of squares scales with them.
        size = self._table.usable_rows if maximizes else abs(incumbent.objective)
        return gain / size if size else 0.0
