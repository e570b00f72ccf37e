"""What a route can ask for. These are coroutines so that FastAPI does not send each to a thread."""

from dataclasses import dataclass
from typing import Annotated

import sqlalchemy as sa
from fastapi import Depends, Path, Query, Request

from trimwatch.service.config import Config
from trimwatch.service.errors import TooLarge
from trimwatch.service.work.queue import Queue
from trimwatch.service.work.waiting import Waiting


@dataclass(frozen=True)
class Services:
    config: Config
    engine: sa.Engine
    queue: Queue
    waiting: Waiting


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _workspace() -> str:
    return "default"


App = Annotated[Services, Depends(_services)]
Workspace = Annotated[str, Depends(_workspace)]


async def _body(request: Request, app: App) -> bytearray:
    limit = app.config.max_body_bytes
    too_large = TooLarge(f"The body is over the limit of {limit} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return body


Body = Annotated[bytearray, Depends(_body)]
Id = Annotated[str, Path(pattern=r"^[^\x00]+$", max_length=200)]
Limit = Annotated[int, Query(ge=1, le=100_000, description="The most items in a page.")]
IdCursor = Annotated[
    str | None, Query(pattern="^[0-9a-f]{32}$", description="`next_cursor` of the page before.")
]
RowCursor = Annotated[
    str | None, Query(pattern="^[0-9]{1,12}$", description="`next_cursor` of the page before.")
]
