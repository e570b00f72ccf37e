"""The HTTP application: its routes, and how each kind of failure is answered."""

import logging
from functools import cache, partial

import sqlalchemy as sa
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from trimwatch import __version__
from trimwatch.algorithms import InvalidInput
from trimwatch.service import errors
from trimwatch.service.openapi import document
from trimwatch.service.routes import (
    datasets,
    densities,
    health,
    jobs,
    methods,
    results,
    trajectories,
)
from trimwatch.service.routes.replies import problem_reply, problems
from trimwatch.service.validation import invalid

log = logging.getLogger(__name__)


def create_app() -> FastAPI:
    """Before it serves, `app.state.services` must be set."""
    app = FastAPIOffline(
        title="Trimwatch",
        summary="Robust clustering and outlier screening.",
        version=__version__,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.include_router(health.router)
    for resource in methods, datasets, jobs, results, trajectories, densities:
        shared = problems(errors.InvalidRequest, errors.Unavailable)
        app.include_router(resource.router, prefix="/v1", responses=shared)
    for kind in (
        errors.ServiceError,
        InvalidInput,
        RequestValidationError,
        HTTPException,
        ClientDisconnect,
        sa.exc.OperationalError,
        Exception,
    ):
        app.add_exception_handler(kind, _answer)
    app.openapi = cache(partial(document, app))  # type: ignore[method-assign]
    return app


async def _answer(request: Request, error: Exception) -> Response:
    reply = problem_reply(_as_service_error(request, error))
    if isinstance(error, HTTPException):
        reply.headers.update(error.headers or {})
    return reply


def _as_service_error(request: Request, error: Exception) -> errors.ServiceError:
    match error:
        case errors.ServiceError():
            return error
        case InvalidInput():
            return errors.InvalidRequest(str(error))
        case RequestValidationError():
            return invalid(error.errors())
        case HTTPException(status_code=405):
            return errors.MethodNotAllowed(f"{request.method} is not allowed here. See /docs.")
        case HTTPException():
            return errors.NotFound("There is no such route. See /docs.")
        case ClientDisconnect():
            return errors.MalformedBody("The connection closed before the body ended.")
        case sa.exc.OperationalError():
            log.warning("The database failed: %s", error.orig)
            return errors.Unavailable("The database is down, full or busy. Try again shortly.")
    return errors.InternalError("The service failed on this request. Its log has the cause.")
