"""Accepting a job: whatever can be seen to be wrong is refused before anything is queued."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.roles import choose_features, require_column
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.models.model import decode_model
from trimwatch.algorithms.monitoring.plan import Plan, Room
from trimwatch.schemas.datasets import Dataset
from trimwatch.schemas.jobs import FitRequest, Job, JobRequest, ScoringJob, WebhookField
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, NotFound, QueueFull, validated
from trimwatch.service.storage import datasets, jobs, models, units, webhooks
from trimwatch.service.storage.idempotency import KeyColumns
from trimwatch.service.tables.files.reader import unpacked
from trimwatch.service.tables.from_json import read_table, reading_of
from trimwatch.service.tables.json_body import Fields, split_body
from trimwatch.service.work.footprint import check_footprint
from trimwatch.service.work.queue import Queue, QueueName
from trimwatch.service.work.resolve import plan_of, table_of
from trimwatch.service.work.scoring import batch_of_stored, scoring_tasks
from trimwatch.service.work.webhooks import allowed_url

_QUICK_SECONDS = 1.0


@dataclass(frozen=True)
class _Checked:
    """A request that nothing is seen to be wrong with, and with its defaults filled in."""

    request: JobRequest
    queue: QueueName
    tasks: Mapping[int, units.Task]
    """The units that the job begins with."""
    total: int
    """What its progress counts up to."""
    dataset: Dataset
    chunks: list[pa.Buffer]
    """Of a table that came inside the request."""
    notices: tuple[Notice, ...]
    room: Room | None = None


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
    # No connection is held while the body is read, which can take a minute.
    fields, others = split_body(unpacked(body, config), config.max_json_depth)
    if webhook := validated(WebhookField, {"webhook": others.pop("webhook", None)}).webhook:
        allowed_url(webhook.url, config)
    if others.get("model") is None:
        checked = _check_fit(engine, config, workspace, fields, others)
    else:
        checked = _check_scoring(engine, workspace, others | dict.fromkeys(fields))
    with engine.connect() as db:
        try:
            job_id = _insert(db, workspace, checked, key_columns)
        except sa.exc.IntegrityError:
            raise NotFound(f"Data set {checked.dataset.id!r} has just been deleted.") from None
        if webhook:
            webhooks.insert(db, job_id, webhook)
        queue.add(db, checked.queue, job_id, checked.tasks)
        job = jobs.get(db, workspace, job_id)
        db.commit()
    if checked.queue == "quick" and checked.tasks == units.FINISH:
        queue.begin(job_id)
    else:
        queue.wake(checked.queue)
    return job


def _check_scoring(engine: sa.Engine, workspace: str, fields: dict[str, Any]) -> _Checked:
    if others := [name for name in ("method", "params", "grid", "data") if name in fields]:
        raise InvalidRequest(
            f"A job with `model` scores the stored table `dataset_id`, and takes no `{others[0]}`."
        )
    asked = validated(ScoringJob, fields)
    with engine.connect() as db:
        stored = models.get(db, workspace, asked.model)
        dataset = datasets.get(db, workspace, asked.dataset_id)
        model = decode_model(models.payload(db, stored))
        require_column(dataset.types, "id_column", asked.id_column)
        id_column = asked.id_column or (
            model.id_column if model.id_column in dataset.types else None
        )
        facts = stored.model_dump(include={"method", "params", "features", "seed"})
        request = validated(
            JobRequest, vars(asked) | facts | {"model": stored.id, "id_column": id_column}
        )
    # A model's words for a missing cell may have made text of a column of numbers.
    model.roles.require(dict.fromkeys(dataset.types, "") if model.roles.missing else dataset.types)
    batch_of_stored(engine, workspace, model, request, range(1), with_context=False)
    tasks = scoring_tasks(dataset.rows, model)
    queue: QueueName = "bulk" if len(tasks) > 1 else "quick"
    # The model says whether the day or the month comes first, so no dates are left out.
    notices = tuple(n for n in dataset.reading.warnings if n.code != "unclear_dates")
    return _Checked(request, queue, tasks, dataset.rows, dataset, [], notices)


def _check_fit(
    engine: sa.Engine, config: Config, workspace: str, fields: Fields, others: dict[str, Any]
) -> _Checked:
    request = JobRequest(**vars(validated(FitRequest, others)))
    plan = plan_of(request, config.max_grid_points)
    if (request.dataset_id is None) != bool(fields):
        raise InvalidRequest("Give either `dataset_id` or a table in `data`, and not both.")
    if request.dataset_id is None:
        inline = read_table(fields, config)
        dataset = datasets.describe(inline, reading_of(inline))
    else:
        with engine.connect() as db:
            inline, dataset = None, datasets.get(db, workspace, request.dataset_id)
    asked = plan.method.settings.roles(request.features or (), plan.fixed_params, request.id_column)
    features, notices = choose_features(
        dataset.types,
        asked,
        dataset.reading.id_columns,
        dataset.reading.left_out,
        takes_any=plan.method.accepts.categories,
        row_ids_from=dataset.reading.row_ids_from,
    )
    notices = (*dataset.reading.warnings, *notices)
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
    queue, tasks = _units(plan, dataset.rows, len(features))
    return _Checked(request, queue, tasks, len(plan.grid), dataset, chunks, notices, plan.room)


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


def _units(plan: Plan, rows: int, columns: int) -> tuple[QueueName, Mapping[int, units.Task]]:
    if plan.cost(rows, columns).seconds <= _QUICK_SECONDS:
        return "quick", units.FINISH
    if len(plan.units) == 1:
        return "bulk", units.FINISH
    return "bulk", dict(enumerate(units.FitPoints(kind="fit", points=p) for p in plan.units))


def _insert(db: sa.Connection, workspace: str, checked: _Checked, key_columns: KeyColumns) -> str:
    if checked.chunks:
        datasets.insert(db, workspace, checked.dataset, checked.chunks, {}, belongs_to_job=True)
    room = {"room": asdict(checked.room)} if checked.room else {}
    return jobs.insert(
        db,
        workspace=workspace,
        dataset_id=checked.dataset.id,
        request=checked.request.model_dump() | room,
        point_count=checked.total,
        warnings=[asdict(notice) for notice in checked.notices],
        **key_columns,
    )
