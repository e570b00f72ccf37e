"""From a job's request to its plan and its table."""

from collections.abc import Iterable

import pyarrow as pa

from trimwatch.algorithms import METHODS
from trimwatch.algorithms.data.columns import extract
from trimwatch.algorithms.data.table import Table, table_to_fit
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.monitoring.grid import Grid
from trimwatch.algorithms.monitoring.plan import Plan, Room, plan
from trimwatch.schemas.jobs import JobRequest
from trimwatch.service.errors import InvalidRequest


def method_named(name: str) -> AnyMethod:
    if name not in METHODS:
        raise InvalidRequest(f"Unknown method {name!r}. The methods are: {', '.join(METHODS)}.")
    return METHODS[name]


def plan_of(request: JobRequest, most_points: int) -> Plan:
    axes = request.model_dump(include={"grid"})["grid"]
    method = method_named(request.method)
    return plan(method, request.params, axes, request.seed, most_points, request.stability)


def stored_plan(request: JobRequest, units: list[list[int]], room: Room) -> Plan:
    """The plan of an accepted job. Today's default axes and limits have no say in it."""
    method = method_named(request.method)
    grid = Grid(request.model_dump(include={"grid"})["grid"])
    settings = [method.settings.parse(request.params | point) for point in grid]
    return Plan(method, grid, settings, request.seed, request.stability, units, room)


def table_of(request: JobRequest, pieces: Iterable[pa.Table], rows: int) -> Table:
    accepts, settings = (method := method_named(request.method)).accepts, method.settings
    roles = settings.roles(request.features or (), request.params, request.id_column)
    return table_to_fit(extract(pieces, rows, roles, accepts)[0], accepts)
