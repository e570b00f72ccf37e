from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
import sqlalchemy as sa
from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import point_items
from trimwatch.schemas.common import Include, Page
from trimwatch.schemas.jobs import Job
from trimwatch.schemas.monitoring import Monitoring
from trimwatch.schemas.results import Cell, Fit, Row, Summary
from trimwatch.service.api.context import App, Format, Id, Limit, RowCursor, Services, Workspace
from trimwatch.service.api.replies import (
    OR_A_FILE,
    Listing,
    as_json,
    download,
    in_turn,
    json_reply,
    labels_json,
    problems,
    shared_reply,
)
from trimwatch.service.api.waiting import outputs_of
from trimwatch.service.errors import InvalidRequest, JobNotSucceeded, NotFound
from trimwatch.service.storage import datasets, results
from trimwatch.service.tables.alerts import beside, cases, included
from trimwatch.service.tables.downloads import slices

router = APIRouter(
    prefix="/jobs/{job_id}", tags=["results"], responses=problems(NotFound, JobNotSucceeded)
)

_LEAST_RUN_CELLS = 1 << 18

FitIndex = Annotated[
    int | None,
    Query(ge=0, description="A grid point's index. By default the only or the recommended one."),
]


@router.get("/result", response_model=Fit)
async def get_result(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Response:
    """One fit."""

    def reply() -> Response:
        with app.engine.connect() as db:
            job, index = results.chosen(db, workspace, job_id, fit)
            make = partial(_result, db, job, index)
            return shared_reply((job.id, index, "result"), make, "application/json")

    return await in_turn(reply, is_page=True)


def _result(db: sa.Connection, job: Job, index: int) -> bytes:
    found = results.fit(db, job, index)
    parts = vars(found) | {"index": index, "labels": labels_json(found.labels)}
    fields = Fit.model_fields.items()
    given = {n: parts[n] for n, field in fields if field.is_required() or parts[n] is not None}
    found.details.pop("held_refits", None)  # A grid that was stopped never used them up.
    return as_json(given | found.details)


@router.get("/monitoring", response_model=Monitoring, responses=OR_A_FILE)
def get_monitoring(app: App, workspace: Workspace, job_id: Id, form: Format = "json") -> Response:
    """The statistics of every grid point."""
    with app.engine.connect() as db:
        found = results.monitoring(db, results.readable(db, workspace, job_id))
    if form == "json":
        return json_reply(found)
    return download(iter([point_items(found["points"], found["axes"])]), form, "monitoring", {})


@router.get("/rows", response_model=Page[Row], responses=OR_A_FILE)
async def list_rows(
    app: App,
    workspace: Workspace,
    job_id: Id,
    fit: FitIndex = None,
    flagged: bool | None = None,
    trimmed: bool | None = None,
    order: Annotated[Literal["row", "score"], Query(description="`score`: highest first.")] = "row",
    include: Annotated[Include, Query()] = [],  # noqa: B006
    group_by: Annotated[
        str | None,
        Query(description="A column. Each of its values gives its worst row, the worst first."),
    ] = None,
    limit: Limit = 1000,
    cursor: RowCursor = None,
    form: Format = "json",
) -> Response:
    """What one fit, or a scoring job's model, says of each row."""
    job, _, outputs = await outputs_of(app, workspace, job_id, fit, "rows")

    def reply() -> Response:
        chosen = outputs.select(
            f"rows by {'row' if group_by else order}", flagged=flagged, trimmed=trimmed
        )
        if flagged is not None and "flagged" not in chosen.filters:
            raise InvalidRequest(
                "This method flags no rows: its trimming level is your choice, not a finding. Use "
                "trimmed=true for the rows that it left out, or the method `screen` to get alerts."
            )
        listing = Listing(len(chosen), chosen.pieces, chosen.lengths)
        if include or group_by is not None:
            listing = _with_own_columns(app, workspace, job, listing, include, group_by)
        return listing.reply(form, limit, cursor, "rows")

    return await in_turn(reply, is_page=group_by is None)


def _with_own_columns(
    app: Services,
    workspace: str,
    job: Job,
    listing: Listing,
    include: list[str],
    group_by: str | None,
) -> Listing:
    with app.engine.connect() as db:
        dataset = datasets.of(db, workspace, job.request)
    group = [] if group_by is None else included([group_by], dataset.types, "group_by")
    if group_by is not None and len(group) != 1:
        raise InvalidRequest("`group_by` takes one column.")
    names = included([*group, *include], dataset.types)

    def own(rows: Indices, columns: list[str]) -> pa.Table:
        with app.engine.connect() as db:
            return datasets.take(db, dataset, rows, columns)

    if group:
        every = listing.pieces(0, listing.count)
        found = cases((rows, own(rows["row"].to_numpy(), group)[0]) for rows in every)
        listing = Listing(len(found), partial(slices, found), listing.lengths)

    def cells_beside(verdicts: Iterator[pa.Table]) -> list[pa.Table]:
        numbers = [rows["row"].to_numpy() for rows in verdicts]
        cells, ends = own(np.concatenate(numbers), names), accumulate(map(len, numbers), initial=0)
        return [cells[start:stop] for start, stop in pairwise(ends)]

    def pieces(start: int, stop: int) -> Iterator[pa.Table]:
        # Rows by score lie all over the table. So a long run of their cells is read in one pass.
        step = max(_LEAST_RUN_CELLS, dataset.rows // 4) // len(names) + 1
        for first in range(start, max(stop, start + 1), step):
            run = partial(listing.pieces, first, min(first + step, stop))
            # The verdicts are read twice, as those of a whole run would take far more memory.
            yield from map(beside, run(), cells_beside(run()))

    return replace(listing, pieces=pieces) if names else listing


@router.get("/cells", response_model=Page[Cell], responses=OR_A_FILE)
async def list_cells(
    app: App,
    workspace: Workspace,
    job_id: Id,
    fit: FitIndex = None,
    limit: Limit = 1000,
    cursor: RowCursor = None,
    form: Format = "json",
) -> Response:
    """The cells that one fit snipped or flagged."""
    job, _, outputs = await outputs_of(app, workspace, job_id, fit, "rows")

    def reply() -> Response:
        if job.request.model:
            raise InvalidRequest("A scoring job lists any flagged cells with its /rows.")
        if not outputs.has("cells"):
            raise InvalidRequest(
                f"{job.request.method} judges whole rows, not cells. See this job's /rows."
            )
        cells = outputs.select("cells")
        return Listing(len(cells), cells.pieces, cells.lengths).reply(form, limit, cursor, "cells")

    return await in_turn(reply, is_page=True)


@router.get("/summary", response_model=Summary)
async def get_summary(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Response:
    """What one fit found, in plain words, with its top rows."""
    *_, outputs = await outputs_of(app, workspace, job_id, fit, "rows")
    summary = await run_in_threadpool(outputs.document, "summary")
    return Response(summary, media_type="application/json")


@router.get("/report", response_class=HTMLResponse)
async def get_report(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Response:
    """The summary and the plots, as one HTML page that needs no network."""
    job, index, outputs = await outputs_of(app, workspace, job_id, fit, "report")
    make = partial(outputs.document, "report")
    return await in_turn(lambda: shared_reply((job.id, index, "report"), make, "text/html"))
