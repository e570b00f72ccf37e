"""A choice at the edge of its range extends the range, or is not decisive."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Monitoring, Point
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.monitoring.glance import clearer_count, far_share
from trimwatch.algorithms.monitoring.grid import Grid
from trimwatch.algorithms.monitoring.plan import Plan
from trimwatch.algorithms.monitoring.rules import LEAST_RISE, setting, statistic_of

# Each extension fits the whole grid again, so the steps are few and long.
_MOST_COUNTS = (12, 24, 40)
_HEAVY_TRIMMING = (0.25, 0.3, 0.35, 0.4)
# A glance sees a sample, and takes some of a long tail for outliers.
_SLACK = 0.02


def doubted_at_edges(
    found: Recommendation, point: Point[Any], plan: Plan, table: Table
) -> Recommendation:
    if not found.is_decisive or (edge := next(_edges(point, plan, table), None)) is None:
        return found
    reason = f"{found.reason.removesuffix('.')}, but the grid ends at {setting(point, edge)}."
    return replace(found, reason=reason, is_decisive=False)


def extension(
    plan: Plan, found: Monitoring[Any], table: Table, run: Callable[[Plan], Monitoring[Any]]
) -> tuple[Plan, Monitoring[Any]] | None:
    """A plan with longer open axes and its result, if a choice at an edge gains by them.

    More clusters always fit a skewed cloud a little better. So a range grows only while the
    clusters get more distinct, or if that ends in a decisive choice.
    """
    best, wider = None, _extended(plan, found, table, glances=table.response is None)
    while wider:
        before = found.fit.statistics.get("silhouette") or 0
        try:
            found = run(plan := wider)
        except InvalidInput:
            break
        wider, rise = (
            _extended(plan, found, table),
            (found.fit.statistics.get("silhouette") or 0) - before,
        )
        if rise < LEAST_RISE and (
            wider or not (found.recommended and found.recommended.is_decisive)
        ):
            break
        best = plan, found
    return best


def _extended(
    plan: Plan, found: Monitoring[Any], table: Table, *, glances: bool = False
) -> Plan | None:
    """The plan with more values on each open axis whose end the choice has reached, if any."""
    if not (choice := found.recommended):
        return None
    settings, axes = plan.settings[choice.index], dict(plan.grid.axes)
    for axis in plan.room.axes:
        last = max(axes[axis])
        if axis in settings.names(Role.CLUSTERS, Role.BLOCKS):
            count = getattr(settings, axis)
            if glances and axis == settings.name_of(Role.CLUSTERS):
                count = clearer_count(table, count)
            # With too few clusters a criterion is ragged, so a doubtful choice near the end counts.
            is_last = count >= (last if choice.is_decisive else last - 1)
            if is_last and _can_fit(plan, table, settings, axis, last + 1):
                most = next((most for most in _MOST_COUNTS if most > max(last, count)), last)
                axes[axis] = [*axes[axis], *range(last + 1, most + 1)]
        elif axis in settings.names(Role.TRIMMING):
            far = found.fit.statistics.get("outlying_share") or 0
            if glances:
                far = max(far, far_share(table, settings.clusters, _HEAVY_TRIMMING[-1]) - _SLACK)
            axes[axis] = axes[axis] + [level for level in _HEAVY_TRIMMING if min(far, level) > last]
    if axes == plan.grid.axes or len(grid := Grid(axes)) > plan.room.points:
        return None
    given = settings.model_dump(exclude_unset=True)
    wider = replace(
        plan, grid=grid, settings=[settings.parse(given | at) for at in grid], given_units=None
    )
    return wider if plan.room.holds(wider.cost(table.usable_rows, len(table.columns))) else None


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
