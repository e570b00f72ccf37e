"""The pieces that a job's work is cut into."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypedDict

import sqlalchemy as sa

from trimwatch.service.storage.database import now
from trimwatch.service.storage.jobs import IS_UNENDED, deadline_of
from trimwatch.service.storage.schema import Moment, jobs, units


class FitPoints(TypedDict):
    kind: Literal["fit"]
    points: list[int]
    """Their places in the grid that is stored with the job."""


class Finish(TypedDict):
    """End the job. A small job has no other unit, and this one then fits every point."""

    kind: Literal["finish"]


Task = FitPoints | Finish
"""What a unit is to do. It is stored, so a change to a kind needs a migration."""

LAST = -1
"""The number of the unit that is queued once all the others of its job are stored."""
FINISH: Mapping[int, Task] = {LAST: Finish(kind="finish")}

_STARTED_AT = sa.func.coalesce(jobs.c.started_at, sa.bindparam("time", type_=Moment))
_START = (
    jobs.update()
    .where(jobs.c.id == sa.bindparam("job"), IS_UNENDED)
    .values(status="running", started_at=_STARTED_AT)
    .returning(*jobs.c["workspace", "created_at", "started_at", "request"])
)
_COUNT_ATTEMPT = (
    units.update()
    .where(units.c.job_id == sa.bindparam("job"), units.c.unit == sa.bindparam("number"))
    .values(attempts=units.c.attempts + sa.bindparam("more"))
    .returning(units.c.attempts, units.c.is_stored)
)


@dataclass(frozen=True)
class Begun:
    workspace: str
    method: str
    deadline: datetime
    waited: timedelta | None
    """How long the job was queued, if this attempt is what started it."""
    attempts: int
    is_stored: bool


def add(db: sa.Connection, job_id: str, tasks: Mapping[int, Task]) -> None:
    fresh = {"job_id": job_id, "attempts": 0, "points_done": 0, "is_stored": False}
    db.execute(units.insert(), [fresh | {"unit": n, "task": task} for n, task in tasks.items()])


def begin(db: sa.Connection, job_id: str, unit: int, is_new_attempt: bool = True) -> Begun | None:
    """Count an attempt and mark the job running. None if the job has ended or is gone."""
    if (job := db.execute(_START, {"job": job_id, "time": (time := now())}).first()) is None:
        return None
    values = {"job": job_id, "number": unit, "more": int(is_new_attempt)}
    attempts, is_stored = db.execute(_COUNT_ATTEMPT, values).one()
    deadline = deadline_of(job.started_at, job.request)
    waited = time - job.created_at if job.started_at == time else None
    return Begun(job.workspace, job.request["method"], deadline, waited, attempts, is_stored)


def update(db: sa.Connection, job_id: str, unit: int, **values: object) -> None:
    db.execute(units.update().where(units.c.job_id == job_id, units.c.unit == unit).values(values))


def tasks(db: sa.Connection, job_id: str) -> dict[int, Task]:
    query = sa.select(units.c.unit, units.c.task).where(units.c.job_id == job_id)
    return {row.unit: row.task for row in db.execute(query.order_by(units.c.unit))}


def stored(db: sa.Connection, job_id: str) -> dict[int, bool]:
    """For each unit of the job so far, whether its results are stored."""
    query = sa.select(units.c.unit, units.c.is_stored).where(units.c.job_id == job_id)
    return {row.unit: row.is_stored for row in db.execute(query)}
