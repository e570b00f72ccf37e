"""Refusing a job that would not fit in memory or in the database."""

from collections.abc import Callable
from dataclasses import replace

from trimwatch.algorithms.data.problems import listed
from trimwatch.algorithms.fitting.cost import Cost
from trimwatch.algorithms.fitting.settings import Role
from trimwatch.algorithms.monitoring.plan import Plan
from trimwatch.service.config import Config
from trimwatch.service.errors import TooLarge

Size = Callable[[Cost], int]


def check_footprint(plan: Plan, rows: int, columns: int, config: Config) -> None:
    cost = plan.cost(rows, columns)
    limits: list[tuple[str, Size, int]] = [
        ("memory", lambda cost: cost.working_bytes, config.max_job_memory_bytes),
        ("storage", lambda cost: cost.stored_bytes, config.max_job_stored_bytes),
    ]
    for kind, size, limit in limits:
        if size(cost) > limit:
            raise TooLarge(
                f"The job would need about {size(cost):,} bytes of {kind}; the limit is {limit:,}. "
                + _cause(plan, rows, columns, size, limit)
            )


def _cause(plan: Plan, rows: int, columns: int, size: Size, limit: int) -> str:
    """The number of fits if any one would pass, or else the side of the table that weighs most."""
    largest = max(plan.settings, key=lambda settings: settings.clusters)
    one, fits = replace(plan, settings=[largest]), len(plan.settings)
    if size(one.cost(rows, columns)) <= limit:
        if plan.room.axes:
            left_open = listed(plan.room.axes)
            return f"It compares {fits:,} fits in order to choose {left_open}. Set that in params."
        return f"It keeps a fit for each of {fits:,} grid points. Use fewer."
    is_wide = size(one.cost(rows, columns // 2)) < size(one.cost(rows // 2, columns))
    count, side = (columns, "columns") if is_wide else (rows, "rows")
    advice = f"Use fewer {side}"
    if (name := largest.name_of(Role.CLUSTERS, Role.BLOCKS)) and largest.clusters > 1:
        advice += f", or set {name} below {largest.clusters}"
    return f"{count:,} {side} are too many for {plan.method.name}. {advice}."
