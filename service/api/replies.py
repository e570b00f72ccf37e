"""Writing replies, and declaring them for the OpenAPI document."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import orjson
import pyarrow as pa
from fastapi import Response
from fastapi.responses import StreamingResponse

from trimwatch.algorithms.kernels.arrays import Indices, Labels
from trimwatch.algorithms.models.items import Items, as_objects, every
from trimwatch.machine import usable_cores
from trimwatch.service.errors import ServiceError
from trimwatch.service.tables.downloads import (
    JSON_ROWS,
    file_pieces,
    json_pieces,
    list_lengths,
    object_lists,
    pieces,
)
from trimwatch.service.tables.files.reader import MEDIA_TYPES

PROBLEM_JSON = "application/problem+json"
Form = Literal["json", "csv", "parquet"]

T = TypeVar("T")

_SENT_BYTES = 1 << 18  # The server copies what a slow reader has not yet taken.
# Each thread that reads results keeps some 30 MB, so all readers take turns on a few. Pages have
# their own, so as not to wait for downloads.
_LONG_READS, _PAGE_READS = (ThreadPoolExecutor(min(usable_cores(), 4)) for _ in range(2))
_BEING_SENT = WeakValueDictionary[Hashable, memoryview]()
_FILE_TYPES = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}
BINARY = {"schema": {"type": "string", "format": "binary"}}
ANY_FILE = "application/octet-stream"
FILE_BODY = {"requestBody": {"required": True, "content": {ANY_FILE: BINARY}}}
OR_A_FILE: dict[int | str, dict[str, Any]] = {
    200: {"content": dict.fromkeys(_FILE_TYPES.values(), BINARY)}
}


def json_reply(content: Any) -> Response:
    return Response(as_json(content), media_type="application/json")


def as_json(content: Any) -> bytes:
    """For large replies, which pydantic would take 40 times as long over. NaN becomes null."""
    return orjson.dumps(content, np.ascontiguousarray, orjson.OPT_SERIALIZE_NUMPY)


def shared_reply(key: Hashable, make: Callable[[], bytes], media_type: str) -> Response:
    """A body that never changes for its key. All who are reading it hold the one copy."""
    if (body := _BEING_SENT.get(key)) is None:
        body = _BEING_SENT[key] = memoryview(make())
    if len(body) <= _SENT_BYTES:
        return Response(body, media_type=media_type)
    length = {"Content-Length": str(len(body))}
    return StreamingResponse(_streamed(iter([body])), headers=length, media_type=media_type)


def labels_json(labels: Labels) -> orjson.Fragment:
    """The label of an unused row, -2, is written as null."""
    text = orjson.dumps(np.ascontiguousarray(labels), option=orjson.OPT_SERIALIZE_NUMPY)
    return orjson.Fragment(text.replace(b"-2", b"null"))


@dataclass(frozen=True)
class Listing:
    count: int
    pieces: Callable[[int, int], Iterator[pa.Table]]
    """The items from a start to a stop."""
    lengths: Mapping[str, int]

    def reply(self, form: Form, limit: int, cursor: str | None, name: str) -> Response:
        """A page of the items as JSON, or all of them as a file."""
        if form != "json":
            return download(self.pieces(0, self.count), form, name, self.lengths)
        start = min(int(cursor or 0), self.count)
        stop = min(start + limit, self.count)
        fields = {"next_cursor": str(stop) if stop < self.count else None}
        return _listing(fields, object_lists(self.pieces(start, stop)), stop - start)


def items_json(fields: Mapping[str, Any], items: Items, rows: Indices | None = None) -> Response:
    rows = every(items) if rows is None else rows
    lists = (as_objects(items, rows[at : at + JSON_ROWS]) for at in range(0, len(rows), JSON_ROWS))
    return _listing(fields, lists, len(rows))


def _listing(fields: Mapping[str, Any], lists: Iterator[list[Any]], count: int) -> Response:
    """An object of some fields and `items`, which is streamed if it is long."""
    parts = chain([orjson.dumps(fields)[:-1] + b',"items":['], json_pieces(lists), [b"]}"])
    if count <= JSON_ROWS:
        return Response(b"".join(parts), media_type="application/json")
    return StreamingResponse(_streamed(parts), media_type="application/json")


def items_file(items: Items, rows: Indices, form: Form, name: str) -> Response:
    return download(pieces(items, rows), form, name, list_lengths(items))


def download(
    tables: Iterator[pa.Table], form: Form, name: str, lengths: Mapping[str, int]
) -> Response:
    content = file_pieces(tables, form, lengths)
    headers = {"Content-Disposition": f'attachment; filename="{name}.{form}"'}
    return StreamingResponse(_streamed(content), headers=headers, media_type=_FILE_TYPES[form])


async def in_turn(work: Callable[[], T], *, is_page: bool = False) -> T:
    threads = _PAGE_READS if is_page else _LONG_READS
    return await asyncio.wrap_future(threads.submit(copy_context().run, work))


async def _streamed(parts: Iterator[bytes | memoryview]) -> AsyncIterator[bytes]:
    while (part := await in_turn(lambda: next(parts, None))) is not None:
        for start in range(0, len(part), _SENT_BYTES):
            yield bytes(part[start : start + _SENT_BYTES])
        del part  # It would be held while this reader waits for its next turn.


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


def json_body(schema: str, *, or_a_file: bool = False) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its own body."""
    content: dict[str, Any] = {
        "application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}
    }
    content |= dict.fromkeys(MEDIA_TYPES if or_a_file else (), BINARY)
    return {"requestBody": {"required": True, "content": content}}
