"""The pieces that a job's work is cut into."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, TypedDict, get_args

import sqlalchemy as sa

from trimwatch.service.errors import ServiceError
from trimwatch.service.storage.database import now, upsert
from trimwatch.service.storage.jobs import IS_UNENDED, deadline_of, is_unended
from trimwatch.service.storage.schema import Moment, jobs, units


class FitPoints(TypedDict):
    kind: Literal["fit"]
    points: list[int]
    """Their places in the grid that is stored with the job."""


class ScoreRows(TypedDict):
    kind: Literal["score"]
    start: int
    stop: int


class Finish(TypedDict):
    """End the job. A small job has no other unit, and this one then fits every point."""

    kind: Literal["finish"]


OutputName = Literal["rows", "report", "model"]
"""With the rows come the cells and the summary. Add to the end: a unit's number depends on it."""


class MakeOutput(TypedDict):
    """Store what is read from one fit of an ended job."""

    kind: Literal["output"]
    fit: int
    output: OutputName
    is_small: bool


Task = FitPoints | ScoreRows | Finish | MakeOutput
"""What a unit is to do. It is stored, so a change to a kind needs a migration."""

LAST = -1
"""The number of the unit that is queued once all the others of its job are stored."""
FINISH: Mapping[int, Task] = {LAST: Finish(kind="finish")}

_NUMBERS_PER_FIT = 16
_OUTPUT_TIME = timedelta(hours=1)
_FRESH: dict[str, Any] = {"attempts": 0, "points_done": 0, "is_stored": False}
_IS_ONE = (units.c.job_id == sa.bindparam("job")) & (units.c.unit == sa.bindparam("number"))
_STATE = sa.select(units.c.is_stored, units.c.error).where(_IS_ONE)
_JOB = sa.select(*jobs.c["workspace", "request"]).where(jobs.c.id == sa.bindparam("job"))
_IS_AWAITED = ~units.c.is_stored & units.c.error.is_(None)
_AWAITED = sa.select(units.c.unit, units.c.task).where(
    units.c.job_id == sa.bindparam("job"), units.c.unit < LAST, _IS_AWAITED
)
_MARK_STORED = units.update().where(_IS_ONE, ~units.c.is_stored).values(is_stored=True, error=None)
_STARTED_AT = sa.func.coalesce(jobs.c.started_at, sa.bindparam("time", type_=Moment))
_START = (
    jobs.update()
    .where(jobs.c.id == sa.bindparam("job"), IS_UNENDED)
    .values(status="running", started_at=_STARTED_AT)
    .returning(*jobs.c["workspace", "created_at", "started_at", "request"])
)
_COUNT_ATTEMPT = (
    units.update()
    .where(_IS_ONE, ~units.c.is_stored)
    .values(attempts=units.c.attempts + sa.bindparam("more"))
    .returning(units.c.attempts)
)


@dataclass(frozen=True)
class Begun:
    workspace: str
    method: str
    model: str | None
    deadline: datetime
    waited: timedelta | None
    """How long the job was queued, if this attempt is what started it."""
    attempts: int


def add(db: sa.Connection, job_id: str, tasks: Mapping[int, Task]) -> None:
    rows = [_FRESH | {"job_id": job_id, "unit": n, "task": task} for n, task in tasks.items()]
    db.execute(units.insert(), rows)


def output_unit(fit: int, output: OutputName) -> int:
    """Each output has its own number, so that all who ask for it share one unit."""
    return LAST - 1 - fit * _NUMBERS_PER_FIT - get_args(OutputName).index(output)


def makes_output(unit: int) -> bool:
    return unit < LAST


def add_output(db: sa.Connection, job_id: str, task: MakeOutput) -> bool:
    """Add the unit, or renew it if it has failed. Whoever is told True must see that it runs."""
    key = {"job_id": job_id, "unit": output_unit(task["fit"], task["output"])}
    statement = upsert(db, units).on_conflict_do_update(
        index_elements=list(key), set_=_FRESH | {"error": None}, where=units.c.error.is_not(None)
    )
    return bool(db.scalar(statement.returning(units.c.unit), key | _FRESH | {"task": task}))


def awaited_outputs(db: sa.Connection, job_id: str) -> dict[int, MakeOutput]:
    return {row.unit: row.task for row in db.execute(_AWAITED, {"job": job_id})}


def state(db: sa.Connection, job_id: str, unit: int) -> sa.Row[Any, Any] | None:
    """`is_stored` and `error`, if there is such a unit."""
    return db.execute(_STATE, {"job": job_id, "number": unit}).first()


def mark_stored(db: sa.Connection, job_id: str, unit: int) -> bool:
    """False if an earlier run of the unit has stored its results, or its job is gone."""
    # The job is locked before its unit, as by a deletion, or the two could deadlock.
    db.execute(_JOB.with_for_update(read=True, key_share=True), {"job": job_id})
    return db.execute(_MARK_STORED, {"job": job_id, "number": unit}).rowcount == 1


def fail(db: sa.Connection, job_id: str, unit: int, error: ServiceError) -> None:
    failed = units.update().where(_IS_ONE, _IS_AWAITED).values(error=error.problem.model_dump())
    db.execute(failed, {"job": job_id, "number": unit})


def is_wanted(db: sa.Connection, job_id: str, unit: int) -> bool:
    """A fit is wanted until its job ends, and an output until its job is deleted."""
    return state(db, job_id, unit) is not None if makes_output(unit) else is_unended(db, job_id)


def begin(db: sa.Connection, job_id: str, unit: int, is_new_attempt: bool = True) -> Begun | None:
    """Count an attempt, and mark a queued job running. None if it is stored or not wanted."""
    query = _JOB if makes_output(unit) else _START
    if (job := db.execute(query, {"job": job_id, "time": (time := now())}).first()) is None:
        return None
    values = {"job": job_id, "number": unit, "more": int(is_new_attempt)}
    if (counted := db.execute(_COUNT_ATTEMPT, values).first()) is None:
        return None
    if makes_output(unit):
        deadline, waited = max(deadline_of(time, job.request), time + _OUTPUT_TIME), None
    else:
        deadline = deadline_of(job.started_at, job.request)
        waited = time - job.created_at if job.started_at == time else None
    return Begun(
        job.workspace, job.request["method"], job.request.get("model"), deadline, waited, *counted
    )


def update(db: sa.Connection, job_id: str, unit: int, **values: object) -> None:
    db.execute(units.update().where(units.c.job_id == job_id, units.c.unit == unit).values(values))


def tasks(db: sa.Connection, job_id: str) -> dict[int, Task]:
    query = sa.select(units.c.unit, units.c.task).where(units.c.job_id == job_id)
    return {row.unit: row.task for row in db.execute(query.order_by(units.c.unit))}


def stored(db: sa.Connection, job_id: str) -> dict[int, bool]:
    """For each unit of the job so far, whether its results are stored."""
    query = sa.select(units.c.unit, units.c.is_stored).where(units.c.job_id == job_id)
    return {row.unit: row.is_stored for row in db.execute(query)}
