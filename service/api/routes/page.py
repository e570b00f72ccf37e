"""The page at `/`. It holds no data, and calls the public API as any client does."""

import html
import re
from functools import cache
from importlib.resources import files

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import Headers
from starlette.types import Scope

from trimwatch.algorithms.report.page import ASSETS
from trimwatch.service.api.replies import problem_reply
from trimwatch.service.errors import NotFound, ServiceError
from trimwatch.service.work.payments import payments_csv

router = APIRouter(include_in_schema=False)

_OWN = files("trimwatch.service.api") / "page"
_FILES = {file.name: file for file in (*_OWN.iterdir(), ASSETS / "base.css", ASSETS / "dom.js")}
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "html": "text/html"}
_example = cache(payments_csv)
_REPORT = re.compile("/v1/jobs/[^/]+/report")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "frame-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# A report's scripts are inside it. They run with no origin and no network, away from the key.
_FRAME_POLICY = (
    "sandbox allow-scripts allow-downloads; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; form-action 'none'; frame-ancestors 'self'"
)


@router.api_route("/", methods=["GET", "HEAD"])
async def get_page() -> Response:
    return _page()


@router.get("/page/payments.csv")
async def get_example() -> Response:
    return Response(_example(), media_type="text/csv")


@router.get("/page/{name}")
async def get_page_file(name: str) -> Response:
    if name not in _FILES:
        raise NotFound("There is no such route. See /docs.")
    headers = _headers(_FRAME_POLICY if name == "frame.html" else _POLICY)
    return Response(_text(name), media_type=_MEDIA_TYPES[name.split(".")[-1]], headers=headers)


def error_reply(scope: Scope, error: ServiceError) -> Response:
    """A browser at a report's address gets the page, which can ask for a key or await the job."""
    if _REPORT.fullmatch(scope["path"]) and "text/html" in Headers(scope=scope).get("accept", ""):
        reply = _page(error.problem.detail, error.status)
        reply.headers.update(error.headers or {})
        return reply
    return problem_reply(error)


def _page(problem: str = "", status: int = 200) -> Response:
    page = _text("index.html").replace("<!-- problem -->", html.escape(problem))
    return HTMLResponse(page, status, _headers(_POLICY))


def _headers(policy: str) -> dict[str, str]:
    return {"Content-Security-Policy": policy, "Cache-Control": "no-cache"}


@cache
def _text(name: str) -> str:
    return _FILES[name].read_text("utf-8")
