"""A choice at the edge of its range extends the range, or is not decisive."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Point
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.monitoring.grid import Grid
from trimwatch.algorithms.monitoring.plan import Plan
from trimwatch.algorithms.monitoring.rules import setting, statistic_of

# Each extension fits the whole grid again, so the steps are few and long.
_MOST_COUNTS = (12, 24, 40)
_HEAVY_TRIMMING = (0.25, 0.3, 0.35, 0.4)


def doubted_at_edges(
    found: Recommendation, point: Point[Any], plan: Plan, table: Table
) -> Recommendation:
    if not found.is_decisive or (edge := next(_edges(point, plan, table), None)) is None:
        return found
    reason = f"{found.reason.removesuffix('.')}, but the grid ends at {setting(point, edge)}."
    return replace(found, reason=reason, is_decisive=False)


def extended(plan: Plan, point: Point[Any], table: Table) -> Plan | None:
    """The plan with more values on each open axis whose end the point has reached, if any."""
    settings, axes = plan.settings[point.index], dict(plan.grid.axes)
    for axis in plan.room.axes:
        last = max(axes[axis])
        if axis in settings.names(Role.CLUSTERS, Role.BLOCKS):
            # With too few clusters a criterion is ragged, so the last but one counts as the end.
            if point.params[axis] >= last - 1 and _can_fit(plan, table, settings, axis, last + 1):
                most = next((most for most in _MOST_COUNTS if most > last), last)
                axes[axis] = [*axes[axis], *range(last + 1, most + 1)]
        elif axis in settings.names(Role.TRIMMING) and _lacks_trimming(point, last):
            axes[axis] = [*axes[axis], *(level for level in _HEAVY_TRIMMING if level > last)]
    if axes == plan.grid.axes or len(grid := Grid(axes)) > plan.room.points:
        return None
    given = settings.model_dump(exclude_unset=True)
    wider = replace(
        plan, grid=grid, settings=[settings.parse(given | at) for at in grid], given_units=None
    )
    return wider if plan.room.holds(wider.cost(table.usable_rows, len(table.columns))) else None


def _lacks_trimming(point: Point[Any], heaviest: float) -> bool:
    return (statistic_of(point, "outlying_share") or 0) > heaviest


def _edges(point: Point[Any], plan: Plan, table: Table) -> Iterator[str]:
    settings = plan.settings[point.index]
    for axis, values in plan.grid.axes.items():
        value = point.params[axis]
        if len(values) == 1:
            continue
        if axis in settings.names(Role.CLUSTERS, Role.BLOCKS):
            is_last = value == max(values) and _can_fit(plan, table, settings, axis, value + 1)
            if is_last or value == min(values) > 2:
                yield axis
        is_loosest = axis in settings.names(Role.RESTRICTION) and value == max(values)
        if is_loosest and statistic_of(point, "restriction_active"):
            yield axis


def _can_fit(plan: Plan, table: Table, settings: Settings, axis: str, value: int) -> bool:
    try:
        plan.method.check(table, settings.parse(settings.model_dump() | {axis: value}))
    except InvalidInput:
        return False
    return True
