"""Reading a finished job."""

from typing import Any

import sqlalchemy as sa

from trimwatch.algorithms.fitting.results import Fit
from trimwatch.schemas.jobs import Job
from trimwatch.service.errors import InvalidRequest, JobNotSucceeded
from trimwatch.service.storage import fits, jobs


def readable(db: sa.Connection, workspace: str, job_id: str) -> Job:
    """A job that has succeeded, or a grid that stopped after it had stored some points."""
    job = jobs.get(db, workspace, job_id)
    if job.status in jobs.UNENDED:
        raise JobNotSucceeded(f"Job {job_id} is {job.status}. Ask for it with `Prefer: wait=60`.")
    if job.status != "succeeded" and not fits.indices(db, job_id):
        raise stopped(job)
    return job


def stopped(job: Job, advice: str = "") -> JobNotSucceeded:
    reason = f"failed: {job.error.detail}" if job.error else "was cancelled."
    return JobNotSucceeded(f"Job {job.id} {reason} {advice}".rstrip())


def require_fits(job: Job) -> None:
    if job.request.model:
        raise InvalidRequest("A scoring job fits nothing. See its /rows, /summary and /report.")


def monitoring(db: sa.Connection, job: Job) -> dict[str, Any]:
    require_fits(job)
    points = fits.summaries(db, job.id)
    return {"axes": job.request.grid, "points": points, "recommended": jobs.recommended(db, job.id)}


def chosen(db: sa.Connection, workspace: str, job_id: str, index: int | None) -> tuple[Job, int]:
    """An ended job and the fit asked for; by default the only one, or the recommended one."""
    job = readable(db, workspace, job_id)
    if job.status != "succeeded" and index not in fits.indices(db, job_id):
        raise stopped(job, "Its /monitoring lists the points that it kept. Choose one with `fit`.")
    last = 0 if job.request.model else job.progress.total - 1
    if index is None and last > 0:
        if (recommended := jobs.recommended(db, job.id)) is None:
            raise InvalidRequest(f"No fit is recommended. Choose one with `fit`, from 0 to {last}.")
        index = recommended["index"]
    if index is not None and index > last:
        raise InvalidRequest(f"`fit` is {index}, but this job's fits are numbered 0 to {last}.")
    return job, index or 0


def fit(db: sa.Connection, job: Job, index: int) -> Fit[Any]:
    require_fits(job)
    [point] = fits.load(db, job.id, range(index, index + 1))
    if point.fit is None:
        raise InvalidRequest(f"Point {index} could not be fitted: {point.error}")
    return point.fit
