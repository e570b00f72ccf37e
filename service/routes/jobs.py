import asyncio
import logging
import re
import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.concurrency import run_in_threadpool

from trimwatch.schemas.common import Page
from trimwatch.schemas.jobs import Job, Status
from trimwatch.service.errors import (
    JobEnded,
    KeyReused,
    MalformedBody,
    NotFound,
    QueueFull,
    TooLarge,
)
from trimwatch.service.routes.context import App, Body, Id, IdCursor, Limit, Services, Workspace
from trimwatch.service.routes.replies import json_body, problems
from trimwatch.service.storage import jobs
from trimwatch.service.work.results import forget_results
from trimwatch.service.work.submit import submit

log = logging.getLogger(__name__)
router = APIRouter(prefix="/jobs", tags=["jobs"])

_LONGEST_WAIT = 60
_POLL_SECONDS = 0.1
_WAIT = re.compile(r'(?:^|,)\s*wait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', re.IGNORECASE)

Prefer = Annotated[
    str | None,
    Header(description="`wait=SECONDS` holds the reply until the job ends, for at most 60 s."),
]
IdempotencyKey = Annotated[
    str | None,
    Header(min_length=1, max_length=255, description="Makes a retry return the first job."),
]


@router.post(
    "",
    status_code=202,
    responses=problems(MalformedBody, NotFound, KeyReused, TooLarge, QueueFull),
    openapi_extra=json_body("JobSubmission"),
)
async def create_job(
    app: App,
    workspace: Workspace,
    body: Body,
    response: Response,
    idempotency_key: IdempotencyKey = None,
    prefer: Prefer = None,
) -> Job:
    """Queue a fit, or a grid of fits."""
    arguments = (app.engine, app.queue, app.config, workspace, body, idempotency_key)
    job = await run_in_threadpool(submit, *arguments)
    log.info("Job accepted", extra={"job_id": job.id})
    response.headers["Location"] = job.links["self"]
    return await _wait(app, workspace, job, _seconds_to_wait(prefer))


@router.get("")
def list_jobs(
    app: App,
    workspace: Workspace,
    status: Status | None = None,
    limit: Limit = 100,
    cursor: IdCursor = None,
) -> Page[Job]:
    """Newest first."""
    with app.engine.connect() as db:
        return jobs.page(db, workspace, status, limit, cursor)


@router.get("/{job_id}", responses=problems(NotFound))
async def get_job(app: App, workspace: Workspace, job_id: Id, prefer: Prefer = None) -> Job:
    job = await run_in_threadpool(_read, app, workspace, job_id)
    return await _wait(app, workspace, job, _seconds_to_wait(prefer))


@router.post("/{job_id}/cancel", responses=problems(NotFound, JobEnded))
def cancel_job(app: App, workspace: Workspace, job_id: Id) -> Job:
    """Stop a job. Its fits are killed within a second."""
    with app.engine.begin() as db:
        return jobs.cancel(db, workspace, job_id)


@router.delete("/{job_id}", status_code=204, responses=problems(NotFound))
def delete_job(app: App, workspace: Workspace, job_id: Id) -> None:
    """Remove a job, its results and any table that came inside it. A running job is stopped."""
    with app.engine.begin() as db:
        jobs.delete(db, workspace, job_id)
    forget_results()


def _seconds_to_wait(prefer: str | None) -> float:
    found = _WAIT.search(prefer or "")
    return min(float(found[1]), _LONGEST_WAIT) if found else 0


async def _wait(app: Services, workspace: str, job: Job, seconds: float) -> Job:
    deadline = time.monotonic() + seconds
    with app.waiting.on(job.id) as changed:
        while job.status in jobs.UNENDED and (left := deadline - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), min(left, _POLL_SECONDS))
            changed.clear()
            job = await run_in_threadpool(_read, app, workspace, job.id)
    return job


def _read(app: Services, workspace: str, job_id: str) -> Job:
    with app.engine.connect() as db:
        return jobs.get(db, workspace, job_id)
