"""Accepting a job: whatever can be seen to be wrong is refused before anything is queued."""

import hashlib
from contextlib import suppress
from dataclasses import asdict
from itertools import islice

import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.core.problems import InvalidInput
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.monitoring.plan import Plan
from trimwatch.schemas.datasets import Dataset, Reading
from trimwatch.schemas.jobs import Job, JobRequest
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, NotFound, QueueFull
from trimwatch.service.storage import datasets, jobs, schema, units
from trimwatch.service.storage.database import new_id, now
from trimwatch.service.tables.features import Roles, choose_features
from trimwatch.service.tables.files.reader import unpacked
from trimwatch.service.tables.from_json import read_table
from trimwatch.service.tables.json_body import split_body
from trimwatch.service.tables.typed import refuse_infinite
from trimwatch.service.validation import validated
from trimwatch.service.work.footprint import check_footprint
from trimwatch.service.work.queue import Queue, QueueName
from trimwatch.service.work.resolve import plan_of, table_of

_QUICK_SECONDS = 1.0


def submit(
    engine: sa.Engine,
    queue: Queue,
    config: Config,
    workspace: str,
    body: bytearray,
    key: str | None,
) -> Job:
    request_hash = hashlib.sha256(body).hexdigest() if key else ""
    with engine.connect() as db:
        if key and (earlier := jobs.with_key(db, workspace, key, request_hash)):
            return earlier
        if jobs.count_unended(db, workspace) >= config.max_queued_jobs:
            raise QueueFull(
                f"The limit is {config.max_queued_jobs}. Wait for some, or cancel them."
            )
        fields, others = split_body(unpacked(body, config), config.max_json_depth)
        request = validated(JobRequest, others)
        plan = plan_of(request, config.max_grid_points)
        if (request.dataset_id is None) != bool(fields):
            raise InvalidRequest("Give either `dataset_id` or a table in `data`, and not both.")
        if request.dataset_id is None:
            refuse_infinite(inline := read_table(fields, config))
            dataset = datasets.describe(inline, Reading(format="json"))
        else:
            inline, dataset = None, datasets.get(db, workspace, request.dataset_id)
        asked = Roles.of(request.features or (), request.params, request.id_column)
        features, notices = choose_features(dataset.types, asked, dataset.reading.id_columns)
        resolved = {"features": features, "params": plan.fixed_params, "grid": plan.grid.axes}
        request = request.model_copy(update=resolved | {"dataset_id": dataset.id})
        check_footprint(plan, dataset.rows, len(features), config)
        table = _checked_table(db, request, plan, dataset, inline)
        if len(table.values) == dataset.rows:
            notices += table.notices

        is_quick = plan.estimated_seconds(dataset.rows, len(features)) <= _QUICK_SECONDS
        name: QueueName = "quick" if is_quick else "bulk"
        numbers = [units.LAST] if is_quick or len(plan.units) == 1 else list(range(len(plan.units)))
        row = {
            "id": (job_id := new_id()),
            "workspace": workspace,
            "dataset_id": dataset.id,
            "idempotency_key": key,
            "request_hash": request_hash,
            "request": request.model_dump(),
            "status": "queued",
            "point_count": len(plan.grid),
            "warnings": [asdict(notice) for notice in notices],
            "created_at": now(),
        }
        try:
            if inline is not None:
                datasets.insert(
                    db, workspace, dataset, datasets.encode(inline), belongs_to_job=True
                )
            db.execute(schema.jobs.insert(), row)
        except sa.exc.IntegrityError:
            db.rollback()
            if key and (earlier := jobs.with_key(db, workspace, key, request_hash)):
                return earlier
            raise NotFound(f"Data set {dataset.id!r} has just been deleted.") from None
        queue.add(db, name, job_id, numbers)
        job = jobs.get(db, workspace, job_id)
        db.commit()
    queue.wake(name)
    return job


def _checked_table(
    db: sa.Connection, request: JobRequest, plan: Plan, dataset: Dataset, inline: pa.Table | None
) -> Table:
    """Enough of the table to show that some point can be fitted. Mostly its first chunk is."""
    if inline is None:
        [first] = islice(datasets.pieces(db, dataset), 1)
        with suppress(InvalidInput):
            plan.errors(table := table_of(request, [first], len(first)))
            return table
    table = table_of(
        request, datasets.pieces(db, dataset) if inline is None else [inline], dataset.rows
    )
    plan.errors(table)
    return table
