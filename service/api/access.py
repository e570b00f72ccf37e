"""Who may call, as which workspace, and how often."""

import ipaddress
import re
import time
from contextlib import suppress
from functools import lru_cache

import sqlalchemy as sa
from cachetools import TTLCache
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import Scope

from trimwatch.service.errors import NotLocal, TooManyRequests, Unauthorized
from trimwatch.service.storage import keys
from trimwatch.service.storage.database import OUTAGES

_KEY_SECONDS = 1
_OPEN_SECONDS = 0.1
_BURST_SECONDS = 2
_FORWARDING = frozenset(
    {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}
)


class Access:
    """Use it from the event loop only."""

    def __init__(self, engine: sa.Engine, has_keys: bool, requests_per_second: float) -> None:
        self._engine, self._has_keys, self._rate = engine, has_keys, requests_per_second
        self._open_until = 0.0
        self._workspaces: TTLCache[str, str] = TTLCache(10_000, _KEY_SECONDS)
        self._busy_until: dict[str, float] = {}

    async def workspace(self, scope: Scope) -> str:
        workspace, headers = keys.DEFAULT_WORKSPACE, Headers(scope=scope)
        if await self._is_keyed():
            workspace = await self._workspace_of_key(headers)
        else:
            require_local(scope["http_version"], headers)
        self._count_request(workspace)
        return workspace

    async def visitor(self, scope: Scope) -> str | None:
        """The workspace, if any, at a route that needs no key and works without the database."""
        with suppress(Unauthorized, TooManyRequests, *OUTAGES):
            if scope["path"] == "/metrics":
                return await self.workspace(scope)
        if not self._has_keys:
            try:
                require_local(scope["http_version"], Headers(scope=scope))
            except NotLocal:
                with suppress(*OUTAGES):
                    await self._is_keyed()  # The first key may have been made since the last look.
                if not self._has_keys:
                    raise
        return None

    async def _is_keyed(self) -> bool:
        def any_made() -> bool:
            with self._engine.connect() as db:
                return keys.any_made(db)

        if not self._has_keys and (asked_at := time.monotonic()) >= self._open_until:
            self._has_keys |= await run_in_threadpool(any_made)
            self._open_until = asked_at + _OPEN_SECONDS
        return self._has_keys

    async def _workspace_of_key(self, headers: Headers) -> str:
        def look_up() -> str | None:
            with self._engine.connect() as db:
                return keys.workspace_of(db, key_hash)

        key_hash = hash_of_key(headers)
        if (workspace := self._workspaces.get(key_hash)) is None:
            if (workspace := await run_in_threadpool(look_up)) is None:
                raise Unauthorized("The API key is unknown or has been revoked.")
            self._workspaces[key_hash] = workspace
        return workspace

    def _count_request(self, workspace: str) -> None:
        """Each request books 1 / rate seconds; a workspace may book a short burst ahead."""
        now = time.monotonic()
        busy_until = max(self._busy_until.get(workspace, now), now)
        if busy_until - now >= _BURST_SECONDS:
            raise TooManyRequests(f"The limit is {self._rate:g} requests a second.")
        self._busy_until[workspace] = busy_until + 1 / self._rate


def hash_of_key(headers: Headers) -> str:
    scheme, _, key = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthorized("Send `Authorization: Bearer KEY`. `trimwatch keys create` makes one.")
    return keys.hashed(key.strip())


def require_local(http_version: str, headers: Headers) -> None:
    """Listening on loopback is not enough: a web page or a proxy can reach it for a stranger."""
    remedy = "Make a key with `trimwatch keys create` to serve others."
    if http_version == "1.0":
        raise NotLocal(f"The request is HTTP/1.0, as from a proxy such as nginx. {remedy}")
    if forwarded := _FORWARDING.intersection(headers.keys()):
        raise NotLocal(f"The request was forwarded ({min(forwarded)}). {remedy}")
    host = headers.get("host", "localhost")
    if not _is_loopback(host):
        raise NotLocal(f"The Host header names another machine. {remedy}")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        raise NotLocal(f"The request comes from a page of another origin. {remedy}")


@lru_cache(maxsize=64)
def _is_loopback(host: str) -> bool:
    name = re.sub(r":[0-9]+$", "", host).strip("[]").lower()
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
