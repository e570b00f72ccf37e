from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from trimwatch.algorithms.models.items import every, select_rows
from trimwatch.schemas.common import Page
from trimwatch.schemas.monitoring import Monitoring
from trimwatch.schemas.results import Cell, Fit, Row
from trimwatch.service.api.context import App, Format, Id, Limit, RowCursor, Workspace
from trimwatch.service.api.replies import (
    OR_A_FILE,
    download,
    items_reply,
    json_reply,
    labels_json,
    problems,
)
from trimwatch.service.errors import JobNotSucceeded, NotFound
from trimwatch.service.tables.downloads import point_items
from trimwatch.service.work import results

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
    stored = results.stored_fit(app.engine, workspace, job_id, fit)
    found = stored.fit()
    parts = vars(found) | {"index": stored.index, "labels": labels_json(found.labels)}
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
def list_rows(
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
    items = results.rows_of(results.stored_fit(app.engine, workspace, job_id, fit))
    chosen = select_rows(items, flagged, trimmed, order == "score")
    return items_reply(items, chosen, form, limit, cursor, "rows")


@router.get("/cells", response_model=Page[Cell], responses=OR_A_FILE)
def list_cells(
    app: App,
    workspace: Workspace,
    job_id: Id,
    fit: FitIndex = None,
    limit: Limit = 1000,
    cursor: RowCursor = None,
    form: Format = "json",
) -> Response:
    """The cells that one fit snipped or flagged."""
    items = results.cells_of(results.stored_fit(app.engine, workspace, job_id, fit))
    return items_reply(items, every(items), form, limit, cursor, "cells")
