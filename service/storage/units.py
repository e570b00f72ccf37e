"""The pieces that a job's work is cut into."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from trimwatch.service.storage.database import now
from trimwatch.service.storage.jobs import update_unended
from trimwatch.service.storage.schema import Moment, jobs, units

LAST = -1
"""The unit that ends a job. It fits whatever no other unit has, so a small job needs no other."""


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
    started_at = sa.func.coalesce(jobs.c.started_at, sa.literal(time := now(), Moment))
    if not update_unended(db, job_id, status="running", started_at=started_at):
        return None
    update(db, job_id, unit, attempts=units.c.attempts + 1)
    columns = (
        *jobs.c["workspace", "created_at", "started_at", "request"],
        *units.c["attempts", "is_stored"],
    )
    query = (
        sa.select(*columns).join_from(jobs, units).where(jobs.c.id == job_id, units.c.unit == unit)
    )
    row = db.execute(query).one()
    deadline = row.started_at + timedelta(seconds=row.request["timeout_seconds"])
    waited = time - row.created_at if row.started_at == time else None
    return Begun(
        row.workspace, row.request["method"], deadline, waited, row.attempts, row.is_stored
    )


def update(db: sa.Connection, job_id: str, unit: int, **values: object) -> None:
    db.execute(units.update().where(units.c.job_id == job_id, units.c.unit == unit).values(values))


def stored(db: sa.Connection, job_id: str) -> dict[int, bool]:
    """For each unit of the job so far, whether its results are stored."""
    query = sa.select(units.c.unit, units.c.is_stored).where(units.c.job_id == job_id)
    return {row.unit: row.is_stored for row in db.execute(query)}
