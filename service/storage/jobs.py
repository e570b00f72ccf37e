"""Stored jobs and the changes of their status."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from trimwatch.schemas.common import Page
from trimwatch.schemas.jobs import Job, Status
from trimwatch.service.errors import JobEnded, NotFound, ServiceError, TimedOut
from trimwatch.service.storage import webhooks
from trimwatch.service.storage.database import new_id, newest_first, now
from trimwatch.service.storage.schema import datasets, jobs, units

UNENDED = ("queued", "running")
_LINKS = ("summary", "result", "monitoring", "rows", "cells", "report")
_SCORING_LINKS = ("summary", "rows", "report")

_points_done = sa.select(sa.func.sum(units.c.points_done)).where(units.c.job_id == jobs.c.id)
_WITH_PROGRESS = sa.select(jobs, _points_done.scalar_subquery().label("points_done"))
# Every job runs these, and building a statement takes longer than running it.
_IN_WORKSPACE = jobs.c.workspace == sa.bindparam("workspace")
_ONE = _WITH_PROGRESS.where(jobs.c.id == sa.bindparam("id"), _IN_WORKSPACE)
IS_UNENDED = sa.or_(*(jobs.c.status == status for status in UNENDED))
_COUNT_UNENDED = sa.select(sa.func.count()).where(IS_UNENDED, _IN_WORKSPACE)


def insert(db: sa.Connection, **values: Any) -> str:
    job_id = new_id()
    db.execute(jobs.insert(), values | {"id": job_id, "status": "queued", "created_at": now()})
    return job_id


def get(db: sa.Connection, workspace: str, job_id: str) -> Job:
    if (row := db.execute(_ONE, {"id": job_id, "workspace": workspace}).first()) is None:
        raise NotFound(f"There is no job {job_id!r}.")
    return _job(row)


def page(
    db: sa.Connection, workspace: str, status: Status | None, limit: int, cursor: str | None
) -> Page[Job]:
    query = _WITH_PROGRESS.where(jobs.c.workspace == workspace)
    query = query if status is None else query.where(jobs.c.status == status)
    rows, next_cursor = newest_first(db, query, limit, cursor)
    return Page(items=[_job(row) for row in rows], next_cursor=next_cursor)


def room(db: sa.Connection, job_id: str) -> dict[str, Any]:
    """How far the job's grid may grow. It is kept with the request, but is no part of a reply."""
    request = db.scalar(sa.select(jobs.c.request).where(jobs.c.id == job_id))
    return dict((request or {}).get("room", {}))


def recommended(db: sa.Connection, job_id: str) -> Any:
    return db.scalar(sa.select(jobs.c.recommended).where(jobs.c.id == job_id))


def update_unended(db: sa.Connection, job_id: str, **values: Any) -> bool:
    """Change a job unless it has ended or is gone, and say whether it did.

    The row stays locked until the commit, so whatever else the transaction writes cannot cross
    a cancellation, a deletion or a second run of the same work.
    """
    query = jobs.update().where(jobs.c.id == job_id, IS_UNENDED)
    return db.execute(query.values(values or {"status": jobs.c.status})).rowcount == 1


def end(db: sa.Connection, job_id: str, status: Status, **values: Any) -> bool:
    if has_ended := update_unended(db, job_id, status=status, finished_at=now(), **values):
        webhooks.schedule(db, job_id)
    return has_ended


def fail(db: sa.Connection, job_id: str, error: ServiceError) -> bool:
    return end(db, job_id, "failed", error=error.problem.model_dump())


def deadline_of(started_at: datetime, request: dict[str, Any]) -> datetime:
    return started_at + timedelta(seconds=request["timeout_seconds"])


def timed_out() -> TimedOut:
    return TimedOut("The job ran past `timeout_seconds`. Allow more, or ask for less.")


def fail_overdue(db: sa.Connection) -> None:
    running = sa.select(*jobs.c["id", "started_at", "request"]).where(jobs.c.status == "running")
    # In order, so that two processes which do this at once cannot deadlock.
    for job in db.execute(running.order_by(jobs.c.id)).all():
        if deadline_of(job.started_at, job.request) <= now():
            fail(db, job.id, timed_out())


def is_unended(db: sa.Connection, job_id: str) -> bool:
    return db.scalar(sa.select(jobs.c.status).where(jobs.c.id == job_id)) in UNENDED


def count_unended(db: sa.Connection, workspace: str) -> int:
    return db.execute(_COUNT_UNENDED, {"workspace": workspace}).scalar_one()


def queue_depths(db: sa.Connection) -> dict[str, int]:
    query = sa.select(jobs.c.status, sa.func.count().label("jobs")).where(IS_UNENDED)
    found = {row.status: row.jobs for row in db.execute(query.group_by(jobs.c.status))}
    return dict.fromkeys(UNENDED, 0) | found


def expire(db: sa.Connection, before: datetime) -> None:
    """Remove some of the jobs that ended before a time, and of the unused data sets as old."""
    old = sa.select(jobs.c.workspace, jobs.c.id).where(jobs.c.finished_at < before).limit(100)
    for workspace, job_id in db.execute(old).all():
        with suppress(NotFound):
            delete(db, workspace, job_id)
    unused = ~sa.exists().where(jobs.c.dataset_id == datasets.c.id)
    stale = sa.select(datasets.c.id).where(datasets.c.created_at < before, unused).limit(100)
    db.execute(datasets.delete().where(datasets.c.id.in_(db.scalars(stale).all())))


def cancel(db: sa.Connection, workspace: str, job_id: str) -> Job:
    get(db, workspace, job_id)
    end(db, job_id, "cancelled")
    job = get(db, workspace, job_id)
    if job.status != "cancelled":
        raise JobEnded(f"Job {job_id} has already {job.status}, so it cannot be cancelled.")
    return job


def delete(db: sa.Connection, workspace: str, job_id: str) -> None:
    """Remove a job with its results, and its table if that came inside a job and is now unused."""
    dataset_id = get(db, workspace, job_id).request.dataset_id
    db.execute(jobs.delete().where(jobs.c.id == job_id))
    unused = ~sa.exists().where(jobs.c.dataset_id == dataset_id)
    db.execute(
        datasets.delete().where(datasets.c.id == dataset_id, datasets.c.belongs_to_job, unused)
    )


def _job(row: sa.Row[Any]) -> Job:
    done = row.point_count if row.status == "succeeded" else row.points_done or 0
    path = f"/v1/jobs/{row.id}"
    names = _SCORING_LINKS if row.request.get("model") else _LINKS
    links = {"self": path} | {name: f"{path}/{name}" for name in names}
    progress = {"done": done, "total": row.point_count}
    request = {name: value for name, value in row.request.items() if name != "room"}
    derived = {"request": request, "progress": progress, "links": links}
    return Job.model_validate({**row._mapping, **derived})
