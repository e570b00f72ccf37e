"""What a route can ask for. These are coroutines so that FastAPI does not send each to a thread."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

import sqlalchemy as sa
from fastapi import Depends, Header, Path, Query, Request, params
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute

from trimwatch.algorithms.data.problems import listed
from trimwatch.service.api.gate import WORKSPACE
from trimwatch.service.api.replies import Form
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.storage.idempotency import Idempotency
from trimwatch.service.storage.registry import Registry
from trimwatch.service.storage.tallies import Tallies
from trimwatch.service.tables.uploads import hold
from trimwatch.service.work.queue import Queue
from trimwatch.service.work.waiting import Waiting

_NOT_QUERY = (params.Path, params.Header)


@dataclass(frozen=True)
class Services:
    config: Config
    engine: sa.Engine
    queue: Queue
    waiting: Waiting
    registry: Registry
    tallies: Tallies


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


def workspace_of(request: Request) -> str:
    """The gate has let the request in, and noted whose it is."""
    workspace: str = request.scope[WORKSPACE]
    return workspace


def media_type_of(request: Request) -> str:
    return request.headers.get("content-type", "").lower()


async def body_of(request: Request) -> bytearray:
    config, body = services_of(request).config, bytearray()
    limit, patience = config.max_body_bytes, config.max_upload_pause_seconds
    if int(request.headers.get("content-length", 0)) <= limit:
        try:
            # A stalled upload would keep its share of the memory from all the others.
            async with asyncio.timeout(patience) as pause:
                async for chunk in request.stream():
                    hold(len(chunk))
                    body += chunk
                    if len(body) > limit:
                        break
                    pause.reschedule(asyncio.get_running_loop().time() + patience)
                else:
                    return body
        except TimeoutError:
            raise MalformedBody(f"The body stopped arriving for {patience:g} seconds.") from None
    raise TooLarge(f"The body is over the limit of {limit} bytes.")


async def refuse_unknown_query(request: Request) -> None:
    """A misspelt filter would otherwise return every row."""
    if request.query_params:
        known = _query_names(request.scope["route"])
        if unknown := [name for name in request.query_params if name not in known]:
            takes = f"takes {listed(known)}" if known else "takes none"
            raise InvalidRequest(f"Unknown query parameter {listed(unknown)}. This route {takes}.")


def _query_names(route: APIRoute) -> list[str]:
    fields = get_flat_params(route.dependant)
    return [field.alias for field in fields if not isinstance(field.field_info, _NOT_QUERY)]


async def _services(request: Request) -> Services:
    return services_of(request)


async def _workspace(request: Request) -> str:
    return workspace_of(request)


async def _idempotency(
    request: Request,
    body: Annotated[bytearray, Depends(body_of)],
    idempotency_key: Annotated[
        str | None,
        Header(min_length=1, max_length=255, description="A retry returns what the first made."),
    ] = None,
) -> Idempotency:
    engine, query = services_of(request).engine, request.query_params.multi_items()
    return Idempotency(engine, workspace_of(request), idempotency_key, body, query)


App = Annotated[Services, Depends(_services)]
Workspace = Annotated[str, Depends(_workspace)]
Body = Annotated[bytearray, Depends(body_of)]
Once = Annotated[Idempotency, Depends(_idempotency)]
Format = Annotated[
    Form, Query(alias="format", description="`csv` and `parquet` hold every item, not a page.")
]
Id = Annotated[str, Path(pattern=r"^[^\x00]+$", max_length=200)]
Limit = Annotated[int, Query(ge=1, le=100_000, description="The most items in a page.")]
IdCursor = Annotated[
    str | None, Query(pattern="^[0-9a-f]{32}$", description="`next_cursor` of the page before.")
]
RowCursor = Annotated[
    str | None, Query(pattern="^[0-9]{1,12}$", description="`next_cursor` of the page before.")
]
