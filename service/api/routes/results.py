from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from trimwatch.algorithms.models.items import point_items
from trimwatch.schemas.common import Page
from trimwatch.schemas.monitoring import Monitoring
from trimwatch.schemas.results import Cell, Fit, Row, Summary
from trimwatch.service.api.context import App, Format, Id, Limit, RowCursor, Workspace
from trimwatch.service.api.replies import (
    OR_A_FILE,
    download,
    json_reply,
    labels_json,
    problems,
    stored_reply,
)
from trimwatch.service.api.waiting import outputs_of
from trimwatch.service.errors import InvalidRequest, JobNotSucceeded, NotFound
from trimwatch.service.storage import results

router = APIRouter(
    prefix="/jobs/{job_id}", tags=["results"], responses=problems(NotFound, JobNotSucceeded)
)

FitIndex = Annotated[
    int | None,
    Query(ge=0, description="A grid point's index. By default the only or the recommended one."),
]


@router.get("/result", response_model=Fit)
def get_result(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Response:
    """One fit."""
    with app.engine.connect() as db:
        job, index = results.chosen(db, workspace, job_id, fit)
        found = results.fit(db, job, index)
    parts = vars(found) | {"index": index, "labels": labels_json(found.labels)}
    fields = Fit.model_fields.items()
    given = {n: parts[n] for n, field in fields if field.is_required() or parts[n] is not None}
    return json_reply(given | found.details)


@router.get("/monitoring", response_model=Monitoring, responses=OR_A_FILE)
def get_monitoring(app: App, workspace: Workspace, job_id: Id, form: Format = "json") -> Response:
    """The statistics of every grid point."""
    with app.engine.connect() as db:
        found = results.monitoring(db, results.succeeded(db, workspace, job_id))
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
    limit: Limit = 1000,
    cursor: RowCursor = None,
    form: Format = "json",
) -> Response:
    """What one fit says of each row."""
    *_, outputs = await outputs_of(app, workspace, job_id, fit, "rows")

    def reply() -> Response:
        chosen = outputs.select(f"rows by {order}", flagged=flagged, trimmed=trimmed)
        if flagged is not None and "flagged" not in chosen.filters:
            raise InvalidRequest(
                "This method flags no rows: its trimming level is your choice, not a finding. Use "
                "trimmed=true for the rows that it left out, or the method `screen` to get alerts."
            )
        return stored_reply(chosen, form, limit, cursor, "rows")

    return await run_in_threadpool(reply)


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
        if not outputs.has("cells"):
            raise InvalidRequest(
                f"{job.request.method} judges whole rows, not cells. See this job's /rows."
            )
        return stored_reply(outputs.select("cells"), form, limit, cursor, "cells")

    return await run_in_threadpool(reply)


@router.get("/summary", response_model=Summary)
async def get_summary(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Response:
    """What one fit found, in plain words, with its top rows."""
    *_, outputs = await outputs_of(app, workspace, job_id, fit, "rows")
    summary = await run_in_threadpool(outputs.document, "summary")
    return Response(summary, media_type="application/json")


@router.get("/report", response_class=HTMLResponse)
async def get_report(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Response:
    """The summary and the plots, as one HTML page that needs no network."""
    *_, outputs = await outputs_of(app, workspace, job_id, fit, "report")
    return HTMLResponse(await run_in_threadpool(outputs.document, "report"))
