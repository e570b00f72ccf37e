"""Whether a model is better than another, and whether it still fits the rows that it meets."""

from datetime import UTC, date, datetime, timedelta
from functools import reduce
from operator import add
from typing import Annotated, Any

import pyarrow as pa
from fastapi import APIRouter, Query, Request

from trimwatch.algorithms.data.roles import require_column
from trimwatch.algorithms.models.comparison import compare, labels_of
from trimwatch.schemas.datasets import Reading
from trimwatch.schemas.models import (
    CompareOptions,
    CompareQuery,
    DayDrift,
    DriftHistory,
    ModelComparison,
    Performance,
)
from trimwatch.service import errors
from trimwatch.service.api.context import App, Body, Id, Services, Workspace, media_type_of
from trimwatch.service.api.replies import json_body, problems
from trimwatch.service.errors import InvalidRequest, validated
from trimwatch.service.storage import datasets, tallies
from trimwatch.service.storage.database import now
from trimwatch.service.tables.files.reader import is_json, read_file, unpacked
from trimwatch.service.tables.json_body import JsonRows, split_body
from trimwatch.service.tables.scoring import as_told, batch_of_file, batch_of_json, json_columns
from trimwatch.service.tables.stored import batch_of_table
from trimwatch.service.tables.uploads import hold

router = APIRouter(prefix="/models/{ref}", tags=["models"], responses=problems(errors.NotFound))

_USUAL_SPAN = timedelta(days=30)
_BYTES_PER_COMPARED_ROW = 300  # Both models' verdicts, and their ranks.


@router.post(
    "/compare",
    responses=problems(errors.MalformedBody, errors.TooLarge, errors.UnsupportedMediaType),
    openapi_extra=json_body("CompareRequest", or_a_file=True),
)
def compare_models(
    app: App,
    workspace: Workspace,
    ref: Id,
    body: Body,
    query: Annotated[CompareQuery, Query()],
    request: Request,
) -> ModelComparison:
    """Score one table with this model and a baseline. With a file, the options go in the query."""
    candidate = app.registry.load(workspace, ref)
    content, media_type = bytearray(unpacked(body, app.config)), media_type_of(request)
    rows, given = None, query.model_dump(include=set(CompareOptions.model_fields))
    if not content or is_json(content, media_type):
        fields, others = split_body(content or b"{}", app.config.max_json_depth)
        given, rows = given | others, JsonRows(fields, app.config) if fields else None
        content = bytearray()
    options = validated(CompareOptions, given)
    if options.baseline is None:
        raise InvalidRequest("Give `baseline`, the model to compare with.")
    if (rows is None and not content) == (options.dataset_id is None):
        raise InvalidRequest("Give either `dataset_id` or a table, and not both.")
    baseline = app.registry.load(workspace, options.baseline)
    if options.dataset_id:
        table, reading = _stored(app, workspace, options.dataset_id)
    verdicts = []
    for model in as_told(candidate.model, query), as_told(baseline.model, query):
        if rows:
            batch = batch_of_json(rows, model, app.config)
            if batch.notices:  # Of absent keys. A comparison has no warnings to give.
                raise InvalidRequest(batch.notices[0].message)
            if name := options.label_column:
                table = json_columns(rows, model, [name], seen := set[str]())
                require_column(sorted(seen), "label_column", name)
        elif content:
            file = read_file(content, media_type, query, app.config, model)
            table, batch = file.table, batch_of_file(file, model)
        else:
            batch = batch_of_table(table, reading, model, model.roles.ids)
        hold(_BYTES_PER_COMPARED_ROW // 2 * len(batch.table.values))
        verdicts.append(model.score_batch(batch, options.alert_rate))
    labels = labels_of(table, options.label_column) if options.label_column else None
    found = compare(verdicts[0], verdicts[1], labels)
    both: dict[str, Any] = {
        "candidate": Performance(**vars(found.candidate), model_id=candidate.id),
        "baseline": Performance(**vars(found.baseline), model_id=baseline.id),
    }
    return ModelComparison(**vars(found) | both)


def _stored(app: Services, workspace: str, dataset_id: str) -> tuple[pa.Table, Reading]:
    pieces = []
    with app.engine.connect() as db:
        for piece in datasets.pieces(db, dataset := datasets.get(db, workspace, dataset_id)):
            hold(2 * piece.nbytes)  # Once more as the model's matrix.
            pieces.append(piece)
    return pa.concat_tables(pieces), dataset.reading


@router.get("/drift")
def get_drift(
    app: App,
    workspace: Workspace,
    ref: Id,
    since: Annotated[
        str | None,
        Query(description="The first day, such as 2026-03-01, in UTC. By default 30 days ago."),
    ] = None,
) -> DriftHistory:
    """What this version has scored on each day, and the columns that have moved over those days."""
    try:
        start = now() - _USUAL_SPAN if since is None else datetime.fromisoformat(since)
        first: date = (start.astimezone(UTC) if start.tzinfo else start).date()
    except (ValueError, OverflowError):
        raise InvalidRequest("`since` must be a date, such as 2026-03-01.") from None
    loaded = app.registry.load(workspace, ref)
    with app.engine.connect() as db:
        days = tallies.history(db, loaded.id, first)
    history = [DayDrift(**vars(loaded.model.drift(tally)), day=day) for day, tally in days.items()]
    total = loaded.model.drift(reduce(add, days.values()) if days else None)
    return DriftHistory(**vars(total), model_id=loaded.id, since=first, history=history)
