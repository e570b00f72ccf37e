"""The HTTP application."""

import re
from functools import cache, partial
from http import HTTPMethod

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from trimwatch import __version__
from trimwatch.algorithms import InvalidInput
from trimwatch.service import errors
from trimwatch.service.api.context import refuse_unknown_query
from trimwatch.service.api.failures import as_service_error
from trimwatch.service.api.openapi import document
from trimwatch.service.api.replies import problems
from trimwatch.service.api.routes import (
    datasets,
    densities,
    health,
    jobs,
    methods,
    models,
    page,
    results,
    scoring,
    trajectories,
    watching,
)
from trimwatch.service.storage.database import OUTAGES

_SCORE_PATH = re.compile("/v1/models/(?P<ref>[^/]+)/score")


def create_app() -> FastAPI:
    """Before it serves, `app.state.services` must be set, and a Gate put in front of it."""
    app = FastAPIOffline(
        title="Trimwatch",
        summary="Robust clustering and outlier screening.",
        version=__version__,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={
            "validatorUrl": None,
            "tryItOutEnabled": True,
            "defaultModelsExpandDepth": 0,
        },
    )
    anywhere = (errors.Unauthorized, errors.NotLocal, errors.TooManyRequests, errors.Unavailable)
    shared = problems(errors.InvalidRequest, *anywhere, errors.Busy, errors.NotReady)
    app.include_router(scoring.router, prefix="/v1", responses=shared)
    for resource in jobs, results, trajectories, models, watching, datasets, densities, methods:
        checks = [Depends(refuse_unknown_query)]
        app.include_router(resource.router, prefix="/v1", responses=shared, dependencies=checks)
    app.include_router(health.router, responses=problems(errors.NotLocal))
    app.include_router(page.router)
    for kind in errors.ServiceError, InvalidInput, RequestValidationError, HTTPException, *OUTAGES:
        app.add_exception_handler(kind, _answer)
    app.add_exception_handler(Exception, _answer)
    app.openapi = cache(partial(document, app))  # type: ignore[method-assign]
    return app


def with_quick_scoring(app: FastAPI) -> ASGIApp:
    """FastAPI's layers take a third of a one-row request. The Gate answers this route's errors."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        reply: ASGIApp = app
        if scope["method"] == "POST" and (found := _SCORE_PATH.fullmatch(scope["path"])):
            scope.update(app=app, path_params=found.groupdict())
            reply = await scoring.score_rows(Request(scope, receive))
        await reply(scope, receive, send)

    return serve


async def _answer(request: Request, error: Exception) -> Response:
    reply = page.error_reply(request.scope, as_service_error(error))
    if isinstance(error, HTTPException):
        reply.headers.update(error.headers or {})
        if error.status_code == 405 and (allowed := _allowed_methods(request)):
            reply.headers["Allow"] = ", ".join(allowed)
    return reply


def _allowed_methods(request: Request) -> list[str]:
    """Starlette names only those of the first route that has the path."""
    return [
        method
        for method in HTTPMethod
        if any(
            route.matches({**request.scope, "method": method})[0] is Match.FULL
            for route in request.app.routes
        )
    ]
