"""The pieces that a job's work is cut into."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from trimwatch.service.storage.database import now
from trimwatch.service.storage.jobs import IS_UNENDED
from trimwatch.service.storage.schema import Moment, jobs, units

LAST = -1
"""The unit that ends a job. A small job has no other, and this one then fits every point."""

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
    .values(attempts=units.c.attempts + 1)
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


def add(db: sa.Connection, job_id: str, numbers: list[int]) -> None:
    fresh = {"job_id": job_id, "attempts": 0, "points_done": 0, "is_stored": False}
    db.execute(units.insert(), [fresh | {"unit": number} for number in numbers])


def begin(db: sa.Connection, job_id: str, unit: int) -> Begun | None:
    """Count an attempt and mark the job running. None if the job has ended or is gone."""
    if (job := db.execute(_START, {"job": job_id, "time": (time := now())}).first()) is None:
        return None
    attempts, is_stored = db.execute(_COUNT_ATTEMPT, {"job": job_id, "number": unit}).one()
    deadline = job.started_at + timedelta(seconds=job.request["timeout_seconds"])
    waited = time - job.created_at if job.started_at == time else None
    return Begun(job.workspace, job.request["method"], deadline, waited, attempts, is_stored)


def update(db: sa.Connection, job_id: str, unit: int, **values: object) -> None:
    db.execute(units.update().where(units.c.job_id == job_id, units.c.unit == unit).values(values))


def stored(db: sa.Connection, job_id: str) -> dict[int, bool]:
    """For each unit of the job so far, whether its results are stored."""
    query = sa.select(units.c.unit, units.c.is_stored).where(units.c.job_id == job_id)
    return {row.unit: row.is_stored for row in db.execute(query)}
