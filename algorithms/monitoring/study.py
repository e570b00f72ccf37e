"""Fitting every point of a grid, each helped by its neighbours.

A random search ends in a slightly different optimum at each point, and along a grid that noise
looks like structure. So points start from their neighbours' fits, and gains spread until no
neighbour has anything better to offer. That also lets most points do with a short search.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from trimwatch.algorithms.core.method import Attempt
from trimwatch.algorithms.core.problems import InvalidInput, Notice
from trimwatch.algorithms.core.results import Fit, Monitoring, Point
from trimwatch.algorithms.core.settings import Settings
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.monitoring.agreement import cluster_count, compare_neighbors
from trimwatch.algorithms.monitoring.choosing import decide
from trimwatch.algorithms.monitoring.evidence import Evidence, has_point_clusters
from trimwatch.algorithms.monitoring.lineages import Lineages, has_small_cluster
from trimwatch.algorithms.monitoring.plan import Plan
from trimwatch.algorithms.monitoring.resampling import Resampler, Stability
from trimwatch.algorithms.monitoring.rivals import Rivals
from trimwatch.algorithms.monitoring.stability import settled, with_refits

_FULL_SEARCHES_PER_GRID = 3
_WITH_SMALL_CLUSTERS = 7
_LEAST_EFFORT = 0.07
_MOST_SWEEPS = 4
_LEAST_GAIN = 1e-7
_GAIN_TO_PASS_ON = 1e-4

Fits = dict[int, Fit[Any]]


class Study:
    """A plan carried out on a table: `walk` each unit, in any order or process, then `finish`."""

    def __init__(self, plan: Plan, table: Table) -> None:
        self.plan, self.table = plan, table
        self._errors = plan.errors(table)

    def run(self, on_point: Callable[[], None] = lambda: None) -> Monitoring[Any]:
        return self.finish(
            [point for unit in self.plan.units for point in self.walk(unit, on_point)]
        )

    def walk(self, unit: range, on_point: Callable[[], None] = lambda: None) -> list[Point[Any]]:
        fits: Fits = {}
        errors, lineages = dict(self._errors), Lineages(self.table)
        for index in unit:
            if index not in errors:
                warm = [fits[other] for other in self._helpers(index) if other in fits]
                effort = self._effort(index, warm[0], lineages) if warm else 1.0
                try:
                    fits[index] = self._fit(index, warm, effort)
                    lineages.add(fits[index], warm)
                except InvalidInput as error:
                    errors[index] = str(error)
            if not self.plan.stability:
                on_point()
        later = ((at, other) for at in fits for other in self._helpers(at) if other > at)
        self._polish(fits, later, lineages)
        points = [self._point(index, fits.get(index), errors.get(index)) for index in unit]
        if self.plan.stability:
            points = self._resampled(points, self.plan.stability)
            for _ in unit:
                on_point()
        return points

    def finish(self, walked: Sequence[Point[Any]]) -> Monitoring[Any]:
        """Polish across the units' borders, and compute what needs every point."""
        fits = {point.index: point.fit for point in walked if point.fit is not None}
        if not fits:
            raise InvalidInput(walked[0].error)
        unit_of = {index: unit for unit in self.plan.units for index in unit}
        borders = (
            (at, other) for at in fits for other in self._helpers(at) if other not in unit_of[at]
        )
        points, lineages = list(walked), Lineages(self.table)
        for index, fit in fits.items():
            lineages.add(
                fit, [fits[at] for at in self._helpers(index) if at < index and at in fits]
            )
        for index in self._polish(fits, borders, lineages):
            points[index] = self._point(index, fits[index], None)
        if options := self.plan.stability:
            points = [
                replace(now, fit=settled(now.fit, before.fit, self.table, options))
                if now.fit and before.fit
                else now
                for now, before in zip(points, walked, strict=True)
            ]
        points = compare_neighbors(points, self.plan.grid)
        fitted = [point for point in points if point.fit is not None]
        method, recommended = self.plan.method, None
        if len(points) > 1:
            recommended = method.recommend(fitted) or decide(method, fitted)
        return Monitoring(self.plan.grid.axes, points, recommended)

    @cached_property
    def _fittable(self) -> list[Settings]:
        return [s for index, s in enumerate(self.plan.settings) if index not in self._errors]

    @cached_property
    def _prepared(self) -> Any:
        return self.plan.method.prepare(self.table, self._fittable, self.plan.seed)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.table)

    def _resampled(self, points: list[Point[Any]], options: Stability) -> list[Point[Any]]:
        plan = self.plan
        fitted = {point.index: plan.settings[point.index] for point in points if point.fit}
        resampler = Resampler(plan.method, self.table, self._fittable, plan.seed)
        refits = resampler.refits(self._prepared, fitted, options)
        return [
            replace(point, fit=point.fit and with_refits(point.fit, refits[point.index], options))
            for point in points
        ]

    def _helpers(self, index: int) -> list[int]:
        return self.plan.grid.neighbors(index) if self.plan.method.uses_warm_starts else []

    def _effort(self, index: int, previous: Fit[Any], lineages: Lineages) -> float:
        """The share of a full search that a point adds to its warm starts."""
        # Optima that no other point has are likeliest at the grid's extremes.
        if self.plan.grid.is_corner(index):
            return 1.0
        if not lineages.is_due_a_search(previous):
            return 0.0
        searches = _WITH_SMALL_CLUSTERS if has_small_cluster(previous) else _FULL_SEARCHES_PER_GRID
        return min(max(searches / len(self.plan.grid), _LEAST_EFFORT), 1.0)

    def _fit(self, index: int, warm: Sequence[Fit[Any]], effort: float) -> Fit[Any]:
        # Each point draws other starts, so that the grid as a whole searches widely.
        attempt = Attempt(self.plan.seed + (index << 64), warm, effort)
        return self.plan.method.fit(self._prepared, self.plan.settings[index], attempt)

    def _polish(
        self, fits: Fits, offers: Iterable[tuple[int, int]], lineages: Lineages
    ) -> set[int]:
        """Refit points from the neighbours offered, and pass each gain on. Returns the improved."""
        pending, improved = set(offers), set()
        for sweep in range(_MOST_SWEEPS):
            for index in sorted(fits, reverse=sweep % 2 == 0):
                others = [other for other in self._helpers(index) if (index, other) in pending]
                pending.difference_update((index, other) for other in others)
                warm = [
                    fits[other]
                    for other in others
                    if other in fits and self._may_help(fits[other], fits[index], lineages)
                ]
                if not warm:
                    continue
                # The point's own fit joins in, to set the pace that drops hopeless starts early.
                rival = self._fit(index, [fits[index], *warm], 0.0)
                gain = self._gain(rival, fits[index])
                if gain > _LEAST_GAIN:
                    lineages.add(rival, [] if gain > _GAIN_TO_PASS_ON else [fits[index]])
                    fits[index] = rival
                    improved.add(index)
                if gain > _GAIN_TO_PASS_ON:
                    pending.update((other, index) for other in self._helpers(index))
        return improved

    def _may_help(self, offer: Fit[Any], holder: Fit[Any], lineages: Lineages) -> bool:
        # More clusters must never fit worse than fewer.
        is_smaller = cluster_count(offer) < cluster_count(holder)
        return lineages.is_due_a_trial(offer, holder) or (
            is_smaller and self._gain(offer, holder) > 0
        )

    def _gain(self, rival: Fit[Any], holder: Fit[Any]) -> float:
        if rival.objective is None or holder.objective is None:
            return 0.0
        gain = (rival.objective - holder.objective) * (1 if self.plan.method.maximizes else -1)
        # A log-likelihood shifts with the units and a sum of squares scales with them.
        size = self.table.usable_rows if self.plan.method.maximizes else abs(holder.objective)
        return gain / size if size else 0.0

    def _point(self, index: int, fit: Fit[Any] | None, error: str | None) -> Point[Any]:
        method, params = self.plan.method, self.plan.settings[index].model_dump()
        if fit is not None:
            if options := self.plan.stability:
                settings, seed = self.plan.settings[index], self.plan.seed
                rivals = Rivals(method, self._prepared, self.table, settings, options.epsilon)
                fit = rivals.best_with_gap(fit, np.random.default_rng([seed, index]))
            fit = replace(fit, method=method.name, params=params, features=self.table.columns)
            is_rivalled = len(self.plan.grid) > 1 and has_point_clusters(fit)
            evidence = self._evidence.of(fit) if is_rivalled else {}
            fit = replace(
                fit,
                statistics=evidence | method.statistics(self._prepared, fit) | fit.statistics,
                warnings=(*self.notices, *fit.warnings, *_unconverged(fit)),
            )
        return Point(index=index, params=params, fit=fit, error=error)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """What there is to know about the table."""
        table, repeats = self.table, self.table.repeated_rows
        if not repeats:
            return table.notices
        share = repeats / table.usable_rows
        message = f"{repeats} of {table.usable_rows} rows ({share:.1%}) are copies of another row."
        return (*table.notices, Notice("duplicate_rows", message))


def _unconverged(fit: Fit[Any]) -> list[Notice]:
    message = f"The fit was still improving after {fit.iterations} steps. Raise max_iterations."
    return [] if fit.converged else [Notice("not_converged", message)]
