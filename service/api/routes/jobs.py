import logging
import re
import time
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.concurrency import run_in_threadpool

from trimwatch.schemas.common import Page
from trimwatch.schemas.jobs import Job, Status
from trimwatch.service.api.context import (
    App,
    Body,
    Id,
    IdCursor,
    Limit,
    Once,
    Services,
    Workspace,
)
from trimwatch.service.api.replies import json_body, problems
from trimwatch.service.api.waiting import poll
from trimwatch.service.errors import (
    JobEnded,
    KeyReused,
    MalformedBody,
    NotFound,
    QueueFull,
    TooLarge,
)
from trimwatch.service.storage import jobs, schema
from trimwatch.service.storage.database import deleting
from trimwatch.service.work.submit import submit

log = logging.getLogger(__name__)
router = APIRouter(prefix="/jobs", tags=["jobs"])

_LONGEST_WAIT = 55  # Proxies commonly give up at 60 s, and the job's id would then be lost.
_WAIT = re.compile(r'(?:^|,)\s*wait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', re.IGNORECASE)


async def _seconds_to_wait(
    request: Request,
    prefer: Annotated[
        str | None,
        Header(
            description="`wait=SECONDS` holds the reply until the job ends, for at most 55 s.",
            openapi_examples={"wait": {"summary": "Wait for the end", "value": "wait=55"}},
        ),
    ] = None,
) -> float:
    """`prefer` documents the header, but holds only the first of its lines."""
    found = _WAIT.search(",".join(request.headers.getlist("prefer")))
    return min(float(found[1]), _LONGEST_WAIT) if found else 0


Wait = Annotated[float, Depends(_seconds_to_wait)]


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
    once: Once,
    wait: Wait,
) -> Job:
    """Queue a fit, or a grid of fits."""
    deadline = time.monotonic() + wait
    make = partial(submit, app.engine, app.queue, app.config, workspace, body)
    job = await run_in_threadpool(once.create, schema.jobs, jobs.get, make)
    log.info("Job accepted", extra={"job_id": job.id})
    response.headers["Location"] = job.links["self"]
    return await _wait(app, workspace, job, deadline)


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
async def get_job(app: App, workspace: Workspace, job_id: Id, wait: Wait) -> Job:
    deadline = time.monotonic() + wait
    job = await run_in_threadpool(_read, app, workspace, job_id)
    return await _wait(app, workspace, job, deadline)


@router.post("/{job_id}/cancel", responses=problems(NotFound, JobEnded))
def cancel_job(app: App, workspace: Workspace, job_id: Id) -> Job:
    """Stop a job. Its fits are killed within a second."""
    with app.engine.begin() as db:
        return jobs.cancel(db, workspace, job_id)


@router.delete("/{job_id}", status_code=204, responses=problems(NotFound))
def delete_job(app: App, workspace: Workspace, job_id: Id) -> None:
    """Remove a job, its results and any table that came inside it. A running job is stopped."""
    with deleting(app.engine) as db:
        jobs.delete(db, workspace, job_id)


async def _wait(app: Services, workspace: str, job: Job, deadline: float) -> Job:
    def look() -> Job | None:
        nonlocal job
        job = _read(app, workspace, job.id)
        return None if job.status in jobs.UNENDED else job

    if job.status in jobs.UNENDED:
        await poll(app, job.id, deadline, look)
    return job


def _read(app: Services, workspace: str, job_id: str) -> Job:
    with app.engine.connect() as db:
        return jobs.get(db, workspace, job_id)
