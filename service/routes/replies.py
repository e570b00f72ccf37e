"""Writing replies, and declaring them for the OpenAPI document."""

from collections import defaultdict
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from fastapi import Response

from trimwatch.algorithms.core.arrays import Labels
from trimwatch.service.errors import ServiceError

PROBLEM_JSON = "application/problem+json"


def json_reply(content: Any) -> Response:
    """For large replies, which pydantic would take 40 times as long over. NaN becomes null."""
    body = orjson.dumps(content, np.ascontiguousarray, orjson.OPT_SERIALIZE_NUMPY)
    return Response(body, media_type="application/json")


def labels_json(labels: Labels) -> orjson.Fragment:
    """The label of an unused row, -2, is written as null."""
    text = orjson.dumps(np.ascontiguousarray(labels), option=orjson.OPT_SERIALIZE_NUMPY)
    return orjson.Fragment(text.replace(b"-2", b"null"))


def page_reply(items: pa.Table, limit: int, cursor: str | None) -> Response:
    start = int(cursor or 0)
    next_cursor = str(start + limit) if start + limit < len(items) else None
    return json_reply(
        {"items": items[start : start + limit].to_pylist(), "next_cursor": next_cursor}
    )


def problem_reply(error: ServiceError) -> Response:
    return Response(error.problem.model_dump_json(), error.status, error.headers, PROBLEM_JSON)


def problems(*errors: type[ServiceError]) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that can fail in these ways."""
    by_status = defaultdict(list)
    for error in errors:
        by_status[error.status].append(f"`{error.type()}`: {error.__doc__}")
    content = {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {
        status: {"description": "\n\n".join(lines), "content": content}
        for status, lines in by_status.items()
    }


def json_body(schema: str) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its own body."""
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {"requestBody": {"required": True, "content": content}}
