"""The metrics of `trimwatch worker`, which has no API to serve them."""

import ipaddress
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import sqlalchemy as sa
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import Headers

from trimwatch.service.api.access import hash_of_key, require_local
from trimwatch.service.errors import NotLocal, Unauthorized
from trimwatch.service.metrics import SeenBy
from trimwatch.service.storage import keys
from trimwatch.service.storage.database import OUTAGES


def serve_metrics(listener: socket.socket, engine: sa.Engine) -> None:
    """On any path. As at the API, only a workspace's own key shows the names of its models."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            body = generate_latest(SeenBy(self._workspace() if self.path == "/metrics" else None))
            self.send_response(200)
            self.send_header("Content-Type", CONTENT_TYPE_LATEST)
            self.end_headers()
            self.wfile.write(body)

        def _workspace(self) -> str | None:
            headers = Headers(dict(self.headers))
            with suppress(NotLocal, Unauthorized, *OUTAGES), engine.connect() as db:
                if keys.any_made(db):
                    return keys.workspace_of(db, hash_of_key(headers))
                require_local(self.request_version.removeprefix("HTTP/"), headers)
                if ipaddress.ip_address(self.client_address[0]).is_loopback:
                    return keys.DEFAULT_WORKSPACE
            return None

        def log_message(self, *_: object) -> None:
            """It would write lines that are not JSON."""

    server = ThreadingHTTPServer(listener.getsockname()[:2], Handler, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    server.server_activate()
    threading.Thread(target=server.serve_forever, daemon=True).start()
