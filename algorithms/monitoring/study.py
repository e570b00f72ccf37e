"""Carrying out a plan: a fit at every point of its grid, with its statistics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice, Recommends, choice_of
from trimwatch.algorithms.fitting.results import Fit, Monitoring, Point
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.monitoring.choosing import decide
from trimwatch.algorithms.monitoring.edges import doubted_at_edges, extension
from trimwatch.algorithms.monitoring.evidence import Evidence, has_point_clusters
from trimwatch.algorithms.monitoring.joint_search import JointSearch
from trimwatch.algorithms.monitoring.neighbors import compare_neighbors
from trimwatch.algorithms.monitoring.plan import Plan
from trimwatch.algorithms.monitoring.resampling import Resampler, Stability
from trimwatch.algorithms.monitoring.rivals import Rivals
from trimwatch.algorithms.monitoring.stability import settled, with_refits

# Whether a longer axis ends in a clear choice is tried on so many rows, before it is on all.
_TRIAL_ROWS = 4096

OnPoint = Callable[[Callable[[], Point[Any]]], None]
"""Is called as each point is first fitted, with a function that makes the point as it then stands.
Its neighbours may yet improve it, and it lacks the statistics that compare it with them."""


class Study:
    """A plan carried out on a table: each `fit_unit`, in any order or process, then `finish`."""

    def __init__(self, plan: Plan, table: Table) -> None:
        self._asked, self.table = plan, table
        self._errors = plan.errors(table)

    @cached_property
    def plan(self) -> Plan:
        """With the parameters that were left open filled in."""
        return replace(self._asked, settings=[*map(self._choice.fill, self._asked.settings)])

    def run(self, on_point: OnPoint = lambda _: None) -> Monitoring[Any]:
        return self.finish(self._first_pass(on_point))

    def fit_unit(self, unit: Sequence[int], on_point: OnPoint = lambda _: None) -> list[Point[Any]]:
        errors, search = dict(self._errors), self._search()
        for index in search.order(unit):
            if index not in errors:
                try:
                    search.fit(index)
                except InvalidInput as error:
                    errors[index] = str(error)
            if not self.plan.stability:
                on_point(partial(self._point, index, search.fits.get(index), errors.get(index)))
        search.polish(search.untried_starts())
        search.restart()
        points = [self._point(index, search.fits.get(index), errors.get(index)) for index in unit]
        if self.plan.stability:
            points = self._resampled(points, self.plan.stability)
            for point in points:
                on_point(partial(replace, point))
        return points

    def finish(self, first_pass: Sequence[Point[Any]]) -> Monitoring[Any]:
        """The result. Its grid is larger than the plan's if a choice fell on an open edge."""
        found = self._concluded(first_pass)
        if not (wider := extension(self._asked, found, self.table, self._tried)):
            return found
        plan, found = wider
        is_final = self.table.usable_rows <= _TRIAL_ROWS and not plan.stability
        return found if is_final else Study(plan, self.table)._unextended()

    def _tried(self, plan: Plan) -> Monitoring[Any]:
        table = self.table
        if table.usable_rows > _TRIAL_ROWS:
            table = table.take(table.order[:_TRIAL_ROWS])
        return Study(replace(plan, stability=None), table)._unextended()

    def _unextended(self) -> Monitoring[Any]:
        return self._concluded(self._first_pass(lambda _: None))

    def _first_pass(self, on_point: OnPoint) -> list[Point[Any]]:
        return [point for unit in self.plan.units for point in self.fit_unit(unit, on_point)]

    def _concluded(self, first_pass: Sequence[Point[Any]]) -> Monitoring[Any]:
        """Polish across the units' borders, and compute what needs every point."""
        first_pass = sorted(first_pass, key=lambda point: point.index)
        if not any(point.fit for point in first_pass):
            raise InvalidInput(first_pass[0].error)
        points = self._polished(first_pass) if len(self.plan.units) > 1 else first_pass
        if options := self.plan.stability:
            points = [
                replace(now, fit=settled(now.fit, before.fit, self.table, options))
                if now.fit and before.fit
                else now
                for now, before in zip(points, first_pass, strict=True)
            ]
        method, recommended = self.plan.method, None
        points = compare_neighbors(points, self.plan.grid, method.settings.name_of(Role.CLUSTERS))
        fitted = [point for point in points if point.fit is not None]
        if len(points) > 1:
            own = method.recommend(fitted) if isinstance(method, Recommends) else None
            best = own or decide(method, fitted)
            recommended = doubted_at_edges(best, points[best.index], self.plan, self.table)
        return Monitoring(self.plan.grid.axes, points, recommended)

    def _fittable(self, plan: Plan) -> list[Settings]:
        return [s for index, s in enumerate(plan.settings) if index not in self._errors]

    @cached_property
    def _prepared(self) -> Any:
        plan = self._asked
        return plan.method.prepare(self.table, self._fittable(plan), plan.seed)

    @cached_property
    def _choice(self) -> Choice[Any]:
        plan = self._asked
        return choice_of(plan.method, self._prepared, self._fittable(plan), plan.seed)

    def _search(self) -> JointSearch:
        return JointSearch(self.plan, self.table, self._prepared, self._choice.start)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.table)

    def _resampled(self, points: list[Point[Any]], options: Stability) -> list[Point[Any]]:
        # A resample may hold more outliers than the table, so it chooses its own trimming.
        trimming = self.plan.method.settings.name_of(Role.TRIMMING)
        again = trimming if self._choice.params.get(trimming) else ""
        plan = replace(
            self.plan, settings=[self._choice.fill(s, again) for s in self._asked.settings]
        )
        fitted = {point.index: plan.settings[point.index] for point in points if point.fit}
        resampler = Resampler(plan.method, self.table, self._fittable(plan), plan.seed)
        refits = resampler.refits(self._prepared, fitted, options)
        references = resampler.references(fitted)
        return [
            replace(
                p, fit=p.fit and with_refits(p.fit, refits[p.index], references[p.index], options)
            )
            for p in points
        ]

    def _polished(self, first_pass: list[Point[Any]]) -> list[Point[Any]]:
        search = self._search()
        for point in first_pass:
            if point.fit is not None:
                search.adopt(point.index, point.fit)
        unit_of = {index: number for number, unit in enumerate(self.plan.units) for index in unit}
        search.polish(
            (at, other) for at, other in search.untried_starts() if unit_of[at] != unit_of[other]
        )
        return [
            point if (fit := search.fits.get(at)) is point.fit else self._point(at, fit, None)
            for at, point in enumerate(first_pass)
        ]

    def _point(self, index: int, fit: Fit[Any] | None, error: str | None) -> Point[Any]:
        method, params = self.plan.method, self.plan.settings[index].model_dump()
        if fit is not None:
            if options := self.plan.stability:
                settings, seed = self.plan.settings[index], self.plan.seed
                rivals = Rivals(method, self._prepared, self.table, settings, options.epsilon)
                fit = rivals.best_with_gap(fit, np.random.default_rng([seed, index]))
            fit = replace(fit, method=method.name, params=params, features=self.table.columns)
            if chosen := self._asked.settings[index].left_open:
                fit = replace(fit, details=fit.details | {"chosen_params": list(chosen)})
            is_rivalled = len(self.plan.grid) > 1 and has_point_clusters(fit)
            evidence = self._evidence.of(fit) if is_rivalled else {}
            fit = replace(
                fit,
                statistics=evidence | method.statistics(self._prepared, fit) | fit.statistics,
                warnings=(*self.notices, *self._choice.notices, *fit.warnings, *_unconverged(fit)),
            )
        return Point(index=index, params=params, fit=fit, error=error)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """What there is to know about the table."""
        table, repeats = self.table, self.table.repeated_rows
        if not repeats:
            return table.notices
        share = repeats / table.usable_rows
        message = (
            f"{repeats} of {table.usable_rows} rows ({share:.1%}) have the same features as "
            "another row. They may differ in other columns."
        )
        return (*table.notices, Notice("duplicate_rows", message))


def _unconverged(fit: Fit[Any]) -> list[Notice]:
    message = f"The fit was still improving after {fit.iterations} steps. Raise max_iterations."
    return [] if fit.converged else [Notice("not_converged", message)]
