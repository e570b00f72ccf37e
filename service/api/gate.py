"""What every request passes through: an id, the access check, a log line and a count."""

import logging
import secrets
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from trimwatch.service import metrics
from trimwatch.service.api.access import Access
from trimwatch.service.api.failures import as_service_error
from trimwatch.service.api.routes.page import error_reply
from trimwatch.service.logs import REQUEST_ID
from trimwatch.service.tables.uploads import Share, Uploads

log = logging.getLogger(__name__)

WORKSPACE = "trimwatch.workspace"
_PUBLIC = (
    "/healthz",
    "/readyz",
    "/metrics",
    "/docs",
    "/openapi.json",
    "/static-offline-docs/",
    "/page/",
)


class Gate:
    """It stands before the routes, so none can forget it and no stranger's body is read."""

    def __init__(self, app: ASGIApp, access: Access, uploads: Uploads) -> None:
        self._app, self._access, self._uploads = app, access, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = time.perf_counter(), 0
        REQUEST_ID.set(request_id := secrets.token_hex(8))
        own_headers = [
            (b"x-request-id", request_id.encode()),
            (b"x-content-type-options", b"nosniff"),
        ]

        async def send_noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *own_headers]
            await send(message)

        try:
            if scope["path"] == "/" or scope["path"].startswith(_PUBLIC):
                scope[WORKSPACE] = await self._access.visitor(scope)
            else:
                scope[WORKSPACE] = await self._access.workspace(scope)
            with Share(self._uploads):
                await self._app(scope, receive, send_noted)
        except Exception as error:
            if not status:
                await error_reply(scope, as_service_error(error))(scope, receive, send_noted)
            elif status < 400:  # A download broke off, and must not look complete.
                raise
        metrics.REQUESTS.labels(status).inc()
        # Scoring can come a thousand times a second, and its metrics say all that a line would.
        if status == 200 and scope["path"].endswith("/score"):
            return
        # Neither the query nor the body is logged: they can hold cell values.
        milliseconds = round((time.perf_counter() - began) * 1e3, 2)
        facts = {"method": scope["method"], "path": scope["path"], "status": status}
        log.info("Request", extra=facts | {"ms": milliseconds, "workspace": scope.get(WORKSPACE)})
