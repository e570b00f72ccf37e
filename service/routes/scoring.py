import time
from itertools import chain
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from trimwatch.schemas.models import ScoreQuery, Scores
from trimwatch.service import errors
from trimwatch.service.metrics import SCORE_SECONDS
from trimwatch.service.routes.context import (
    body_of,
    media_type_of,
    services_of,
    workspace_of,
)
from trimwatch.service.routes.replies import OR_A_FILE, download, json_body, json_reply, problems
from trimwatch.service.scoring.score import score
from trimwatch.service.tables.downloads import json_pieces, list_lengths, pieces
from trimwatch.service.tables.items import as_objects, every
from trimwatch.service.validation import validated

router = APIRouter(prefix="/models", tags=["models"], responses=problems(errors.NotFound))

# Handing a few rows to a thread would take longer than scoring them.
_INLINE_BYTES = 4096
_NO_QUERY = ScoreQuery()
_REF = {"name": "ref", "in": "path", "required": True, "schema": {"type": "string"}}


def _query_parameters() -> list[dict[str, Any]]:
    fields = ScoreQuery.model_json_schema()["properties"].items()
    return [{"name": name, "in": "query", "schema": schema} for name, schema in fields]


@router.post(
    "/{ref}/score",
    response_model=Scores,
    responses=OR_A_FILE
    | problems(errors.MalformedBody, errors.TooLarge, errors.UnsupportedMediaType),
    openapi_extra=json_body("ScoreRequest", or_a_file=True)
    | {"parameters": [_REF, *_query_parameters()]},
)
async def score_rows(request: Request) -> Response:
    """Score new rows at once. Columns are matched by name, and every row gets a status."""
    # This route reads its own parameters: FastAPI would take longer over them than a row takes.
    began, app, query = time.perf_counter(), services_of(request), _query(request)
    key = workspace_of(request), request.path_params["ref"].replace("\0", "")
    model = app.registry.cached(*key) or await run_in_threadpool(app.registry.load, *key)
    body, media_type = await body_of(request), media_type_of(request)
    arguments = (model, body, media_type, query.alert_rate, query, app.config)
    is_small = len(body) <= _INLINE_BYTES and body.startswith(b"{")
    scored = score(*arguments) if is_small else await run_in_threadpool(score, *arguments)
    SCORE_SECONDS.observe(time.perf_counter() - began)

    items, chosen = scored.items, every(scored.items)
    if query.format != "json":
        reply = download(pieces(items, chosen), query.format, "scores", list_lengths(items))
        reply.headers["Trimwatch-Model-Id"] = model.id
        return reply
    head = {"model_id": model.id, "drift": scored.drift, "warnings": scored.warnings}
    if is_small:
        return json_reply(head | {"items": as_objects(items, chosen)})
    parts = chain([orjson.dumps(head)[:-1] + b',"items":['], json_pieces(items, chosen), [b"]}"])
    return StreamingResponse(parts, media_type="application/json")


def _query(request: Request) -> ScoreQuery:
    if not request.scope["query_string"]:
        return _NO_QUERY
    given = request.query_params
    lists = {name: given.getlist(name) for name in ("missing", "text") if name in given}
    return validated(ScoreQuery, {**given, **lists})
