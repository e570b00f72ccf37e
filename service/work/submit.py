"""Accepting a job: whatever can be seen to be wrong is refused before anything is queued."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.roles import Roles, choose_features
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.monitoring.plan import Plan, Room
from trimwatch.schemas.datasets import Dataset
from trimwatch.schemas.jobs import Job, JobRequest
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, NotFound, QueueFull, validated
from trimwatch.service.storage import datasets, jobs, units
from trimwatch.service.storage.idempotency import KeyColumns
from trimwatch.service.tables.files.reader import unpacked
from trimwatch.service.tables.from_json import read_table, reading_of
from trimwatch.service.tables.json_body import split_body
from trimwatch.service.work.footprint import check_footprint
from trimwatch.service.work.queue import Queue, QueueName
from trimwatch.service.work.resolve import plan_of, table_of

_QUICK_SECONDS = 1.0


@dataclass(frozen=True)
class _Checked:
    """A request that nothing is seen to be wrong with, and with its defaults filled in."""

    request: JobRequest
    plan: Plan
    dataset: Dataset
    chunks: list[pa.Buffer]
    """Of a table that came inside the request."""
    notices: tuple[Notice, ...]


def submit(
    engine: sa.Engine,
    queue: Queue,
    config: Config,
    workspace: str,
    body: bytearray,
    key_columns: KeyColumns,
) -> Job:
    with engine.connect() as db:
        if jobs.count_unended(db, workspace) >= config.max_queued_jobs:
            raise QueueFull(
                f"The limit is {config.max_queued_jobs}. Wait for some, or cancel them."
            )
    checked = _check(engine, config, workspace, body)
    name, tasks = _units(checked)
    with engine.connect() as db:
        try:
            job_id = _insert(db, workspace, checked, key_columns)
        except sa.exc.IntegrityError:
            raise NotFound(f"Data set {checked.dataset.id!r} has just been deleted.") from None
        queue.add(db, name, job_id, tasks)
        job = jobs.get(db, workspace, job_id)
        db.commit()
    queue.wake(name)
    return job


def _check(engine: sa.Engine, config: Config, workspace: str, body: bytearray) -> _Checked:
    """No connection is held while the body is read, which can take a minute."""
    fields, others = split_body(unpacked(body, config), config.max_json_depth)
    request = validated(JobRequest, others)
    plan = plan_of(request, config.max_grid_points)
    if (request.dataset_id is None) != bool(fields):
        raise InvalidRequest("Give either `dataset_id` or a table in `data`, and not both.")
    if request.dataset_id is None:
        inline = read_table(fields, config)
        dataset = datasets.describe(inline, reading_of(inline))
    else:
        with engine.connect() as db:
            inline, dataset = None, datasets.get(db, workspace, request.dataset_id)
    asked = Roles.of(request.features or (), request.params, request.id_column)
    features, notices = choose_features(dataset.types, asked, dataset.reading.id_columns)
    resolved = {"features": features, "params": plan.fixed_params, "grid": plan.grid.axes}
    request = request.model_copy(update=resolved | {"dataset_id": dataset.id})
    check_footprint(plan, dataset.rows, len(features), config)
    limits = config.max_grid_points, config.max_job_memory_bytes, config.max_job_stored_bytes
    plan = replace(plan, room=Room(plan.room.axes, *limits))
    if inline is None:
        with engine.connect() as db:
            table = _enough_of_stored(db, request, plan, dataset)
    else:
        plan.errors(table := table_of(request, [inline], dataset.rows))
    if len(table.values) == dataset.rows:
        notices += table.notices
    chunks = [] if inline is None else datasets.encode(inline)
    return _Checked(request, plan, dataset, chunks, notices)


def _enough_of_stored(
    db: sa.Connection, request: JobRequest, plan: Plan, dataset: Dataset
) -> Table:
    """Enough of the table to show that some point can be fitted. Mostly its first chunk is."""
    first = next(datasets.pieces(db, dataset))
    with suppress(InvalidInput):
        plan.errors(table := table_of(request, [first], len(first)))
        return table
    plan.errors(table := table_of(request, datasets.pieces(db, dataset), dataset.rows))
    return table


def _units(checked: _Checked) -> tuple[QueueName, Mapping[int, units.Task]]:
    """The queue that the job joins, and the units that it begins with."""
    plan, columns = checked.plan, len(checked.request.features or ())
    if plan.cost(checked.dataset.rows, columns).seconds <= _QUICK_SECONDS:
        return "quick", units.FINISH
    if len(plan.units) == 1:
        return "bulk", units.FINISH
    return "bulk", dict(enumerate(units.FitPoints(kind="fit", points=p) for p in plan.units))


def _insert(db: sa.Connection, workspace: str, checked: _Checked, key_columns: KeyColumns) -> str:
    if checked.chunks:
        datasets.insert(db, workspace, checked.dataset, checked.chunks, {}, belongs_to_job=True)
    return jobs.insert(
        db,
        workspace=workspace,
        dataset_id=checked.dataset.id,
        request=checked.request.model_dump() | {"room": asdict(checked.plan.room)},
        point_count=len(checked.plan.grid),
        warnings=[asdict(notice) for notice in checked.notices],
        **key_columns,
    )
