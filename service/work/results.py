"""Reading a finished job."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.core.method import AnyMethod
from trimwatch.algorithms.core.results import Fit
from trimwatch.algorithms.core.table import Table
from trimwatch.schemas.jobs import Job
from trimwatch.service.errors import InvalidRequest, JobNotSucceeded
from trimwatch.service.storage import datasets, fits, jobs, schema
from trimwatch.service.tables.features import Roles, extract
from trimwatch.service.tables.items import Items, cell_items, row_items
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
    return {"axes": job.request.grid, "points": points, "recommended": _recommended(db, job)}


def _recommended(db: sa.Connection, job: Job) -> Any:
    return db.scalar(sa.select(schema.jobs.c.recommended).where(schema.jobs.c.id == job.id))


@dataclass(frozen=True)
class StoredFit:
    """One fit of a succeeded job. It never changes, so it can be the key of a cache."""

    engine: sa.Engine
    workspace: str
    job_id: str
    method: AnyMethod
    dataset_id: str
    id_column: str | None
    index: int

    def fit(self) -> Fit[Any]:
        with self.engine.connect() as db:
            point = fits.load(db, self.job_id, self.index, self.method)
        if point.fit is None:
            raise InvalidRequest(f"Point {self.index} could not be fitted: {point.error}")
        return point.fit

    def table(self, fit: Fit[Any]) -> tuple[Table, pa.ChunkedArray | None]:
        roles = Roles.of(fit.features, fit.params, self.id_column)
        with self.engine.connect() as db:
            dataset = datasets.get(db, self.workspace, self.dataset_id)
            return extract(datasets.pieces(db, dataset), dataset.rows, roles, self.method.accepts)


def stored_fit(engine: sa.Engine, workspace: str, job_id: str, index: int | None) -> StoredFit:
    """The fit asked for; by default the only one, or the recommended one."""
    with engine.connect() as db:
        job = succeeded(db, workspace, job_id)
        last = job.progress.total - 1
        if index is None and last > 0:
            if (recommended := _recommended(db, job)) is None:
                raise InvalidRequest(
                    f"No fit is recommended. Choose one with `fit`, from 0 to {last}."
                )
            index = recommended["index"]
    if index is not None and index > last:
        raise InvalidRequest(f"`fit` is {index}, but this job's fits are numbered 0 to {last}.")
    request = job.request
    method, dataset_id = method_named(request.method), request.dataset_id or ""
    return StoredFit(engine, workspace, job_id, method, dataset_id, request.id_column, index or 0)


@lru_cache(maxsize=2)
def rows_of(stored: StoredFit) -> Items:
    """Recomputed from the fit and not stored; cached, because callers page through them."""
    fit = stored.fit()
    table, ids = stored.table(fit)
    return row_items(
        stored.method.rows(fit, table), table, ids, partial(stored.method.reasons, fit.model)
    )


@lru_cache(maxsize=2)
def cells_of(stored: StoredFit) -> Items:
    fit = stored.fit()
    table, ids = stored.table(fit)
    if (cells := stored.method.cells(fit, table)) is None:
        raise InvalidRequest(f"{fit.method} judges whole rows, not cells. See this job's /rows.")
    return cell_items(cells, table, ids)


def forget_items() -> None:
    rows_of.cache_clear()
    cells_of.cache_clear()
