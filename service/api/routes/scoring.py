import json
import time
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from trimwatch.schemas.models import ScoreQuery, Scores
from trimwatch.service import errors
from trimwatch.service.api.context import body_of, media_type_of, services_of, workspace_of
from trimwatch.service.api.replies import OR_A_FILE, items_file, items_json, json_body, problems
from trimwatch.service.errors import query_of
from trimwatch.service.metrics import SCORE_SECONDS, count_rows
from trimwatch.service.tables.scoring import chosen_rows, counts_of, score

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

    def answer() -> Response:
        scored = score(model.model, body, media_type, query, app.config)
        SCORE_SECONDS.observe(time.perf_counter() - began)
        count_rows(key[0], model.name, scored.tally.scored_rows, scored.tally.flagged_rows)
        app.tallies.add(model.id, scored.tally)
        rows = chosen_rows(scored, query.flagged)
        if query.format == "json":
            fields = {"model_id": model.id, "drift": scored.drift, "warnings": scored.warnings}
            return items_json(fields, scored.items, rows)
        reply = items_file(scored.items, rows, query.format, "scores")
        reply.headers["Trimwatch-Model-Id"] = model.id
        reply.headers["Trimwatch-Counts"] = orjson.dumps(counts_of(scored)).decode()
        # A header must be ASCII, and orjson does not escape a column's name to that.
        reply.headers["Trimwatch-Warnings"] = json.dumps([*map(vars, scored.warnings)])
        return reply

    is_small = len(body) <= _INLINE_BYTES and body.startswith(b"{")
    return answer() if is_small else await run_in_threadpool(answer)


def _query(request: Request) -> ScoreQuery:
    if not request.scope["query_string"]:
        return _NO_QUERY
    return query_of(ScoreQuery, request.query_params.multi_items())
