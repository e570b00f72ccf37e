"""Reading a finished job."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.data.columns import extract
from trimwatch.algorithms.data.roles import Roles
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import (
    fitted_cells_of,
)
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.models.items import Items, cell_items, fitted_row_items
from trimwatch.algorithms.report.subject import Subject
from trimwatch.schemas.datasets import Dataset
from trimwatch.schemas.jobs import Job
from trimwatch.service.errors import InvalidRequest, JobNotSucceeded
from trimwatch.service.storage import datasets, fits, jobs
from trimwatch.service.work.resolve import method_named


def succeeded(db: sa.Connection, workspace: str, job_id: str) -> Job:
    job = jobs.get(db, workspace, job_id)
    if job.status in jobs.UNENDED:
        raise JobNotSucceeded(f"Job {job_id} is {job.status}. Ask for it with `Prefer: wait=60`.")
    if job.status != "succeeded":
        reason = f"failed: {job.error.detail}" if job.error else "was cancelled."
        raise JobNotSucceeded(f"Job {job_id} {reason}")
    return job


def monitoring(db: sa.Connection, job: Job) -> dict[str, Any]:
    points = fits.summaries(db, job.id)
    return {"axes": job.request.grid, "points": points, "recommended": jobs.recommended(db, job.id)}


@dataclass(frozen=True)
class StoredFit:
    """One fit of a succeeded job. It never changes, so it can be the key of a cache."""

    engine: sa.Engine
    workspace: str
    job_id: str
    method: AnyMethod
    dataset_id: str
    id_column: str | None
    seed: int
    index: int

    def fit(self) -> Fit[Any]:
        with self.engine.connect() as db:
            [point] = fits.load(db, self.job_id, range(self.index, self.index + 1))
        if point.fit is None:
            raise InvalidRequest(f"Point {self.index} could not be fitted: {point.error}")
        return point.fit


def stored_fit(engine: sa.Engine, workspace: str, job_id: str, index: int | None) -> StoredFit:
    """The fit asked for; by default the only one, or the recommended one."""
    with engine.connect() as db:
        job = succeeded(db, workspace, job_id)
        last = job.progress.total - 1
        if index is None and last > 0:
            if (recommended := jobs.recommended(db, job.id)) is None:
                raise InvalidRequest(
                    f"No fit is recommended. Choose one with `fit`, from 0 to {last}."
                )
            index = recommended["index"]
    if index is not None and index > last:
        raise InvalidRequest(f"`fit` is {index}, but this job's fits are numbered 0 to {last}.")
    request = job.request
    method, dataset_id = method_named(request.method), request.dataset_id or ""
    return StoredFit(
        engine, workspace, job_id, method, dataset_id, request.id_column, request.seed, index or 0
    )


@dataclass(frozen=True)
class FitWithTable:
    fit: Fit[Any]
    dataset: Dataset
    roles: Roles
    table: Table
    ids: pa.ChunkedArray | None


@lru_cache(maxsize=1)
def with_table(stored: StoredFit) -> FitWithTable:
    fit = stored.fit()
    roles = Roles.of(fit.features, fit.params, stored.id_column)
    with stored.engine.connect() as db:
        dataset = datasets.get(db, stored.workspace, stored.dataset_id)
        pieces = datasets.pieces(db, dataset)
        table, ids = extract(pieces, dataset.rows, roles, stored.method.accepts)
    return FitWithTable(fit, dataset, roles, table, ids)


@lru_cache(maxsize=2)
def rows_of(stored: StoredFit) -> Items:
    """Recomputed from the fit and not stored; cached, because callers page through them."""
    found = with_table(stored)
    return fitted_row_items(stored.method, found.fit, found.table, found.ids)


@lru_cache(maxsize=2)
def cells_of(stored: StoredFit) -> Items:
    found, method = with_table(stored), stored.method
    if (cells := fitted_cells_of(method, found.fit, found.table)) is None:
        raise InvalidRequest(f"{method.name} judges whole rows, not cells. See this job's /rows.")
    return cell_items(cells, found.table, found.ids)


def subject_of(stored: StoredFit) -> Subject:
    def fit_at(index: int) -> Fit[Any] | None:
        with stored.engine.connect() as db:
            return fits.load(db, stored.job_id, range(index, index + 1))[0].fit

    with stored.engine.connect() as db:
        grid = monitoring(db, succeeded(db, stored.workspace, stored.job_id))
    found, items = with_table(stored), rows_of(stored)
    return Subject(
        stored.method, found.fit, found.table, items, grid, stored.index, fit_at, stored.job_id
    )


def forget_results() -> None:
    for cached in with_table, rows_of, cells_of:
        cached.cache_clear()
