"""Waiting for the workers, while holding neither a thread nor a connection."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

import sqlalchemy as sa
from fastapi.concurrency import run_in_threadpool

from trimwatch.schemas.common import Problem
from trimwatch.schemas.jobs import Job
from trimwatch.service.api.context import Services
from trimwatch.service.errors import NotFound, NotReady, error_of
from trimwatch.service.storage import datasets, results, units, workers
from trimwatch.service.storage.database import check_room, new_id
from trimwatch.service.storage.outputs import Outputs
from trimwatch.service.work.outputs import output_task
from trimwatch.service.work.scoring import scored_outputs

T = TypeVar("T")

_POLL_SECONDS = 0.1
_LONGEST_OUTPUT_WAIT = 600
_LEASES_OF_SILENCE = 3  # A long write can hold up a live worker's heartbeat.


async def poll(
    app: Services, job_id: str, deadline: float, look: Callable[[], T | None]
) -> T | None:
    """Call `look` whenever the job may have changed, until it finds something or time is up."""
    with app.waiting.on(job_id) as changed:
        while (left := deadline - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), min(left, _POLL_SECONDS))
            changed.clear()
            if (found := await run_in_threadpool(look)) is not None:
                return found
    return None


async def outputs_of(
    app: Services, workspace: str, job_id: str, fit: int | None, name: units.OutputName
) -> tuple[Job, int, Outputs]:
    """A job, a fit's index and its outputs, which a worker makes if they are not yet stored."""

    def ask() -> tuple[Job, int, bool]:
        with app.engine.connect() as db:
            job, index = results.chosen(db, workspace, job_id, fit)
            if job.request.model and name == "rows":
                return job, index, True
            if name != "rows" and job.status != "succeeded":
                raise results.stopped(job, f"A {name} needs a job that has succeeded.")
            if name == "model":
                results.require_fits(job)
            state = units.state(db, job_id, units.output_unit(index, name))
            if state is None or state.error:
                _order(app, db, workspace, job, index, name)
            return job, index, bool(state and state.is_stored)

    def look() -> bool | None:
        with app.engine.connect() as db:
            if (state := units.state(db, job_id, unit)) is None:
                raise NotFound(f"Job {job_id} has been deleted.")
            if state.error:
                raise error_of(Problem(**state.error))
            if state.is_stored:
                return True
            _check_workers(app, db)
            return None

    job, index, is_stored = await run_in_threadpool(ask)
    if job.request.model and name == "rows":
        return job, index, await run_in_threadpool(scored_outputs, app.engine, job_id)
    unit, deadline = units.output_unit(index, name), time.monotonic() + _LONGEST_OUTPUT_WAIT
    if not is_stored and not await poll(app, job_id, deadline, look):
        raise NotReady(f"The workers are still to make this fit's {name}. Ask again shortly.")
    return job, index, Outputs(app.engine, job_id, [unit])


def _order(
    app: Services, db: sa.Connection, workspace: str, job: Job, fit: int, name: units.OutputName
) -> None:
    check_room(app.engine)
    rows = datasets.of(db, workspace, job.request).rows
    try:
        is_first = units.add_output(db, job.id, task := output_task(job, rows, fit, name))
    except sa.exc.IntegrityError:
        raise NotFound(f"Job {job.id} has been deleted.") from None
    if is_first:
        queue = app.queue.add_output(db, job.id, task, new_id())
        db.commit()
        app.queue.wake(queue)


def _check_workers(app: Services, db: sa.Connection) -> None:
    check_room(app.engine)
    silence = timedelta(seconds=_LEASES_OF_SILENCE * app.config.lease_seconds)
    if not app.config.workers and not workers.alive(db, workers.clock(db), silence):
        raise NotReady(
            "A worker must make this answer once, and none is running. Start `trimwatch worker`."
        )
