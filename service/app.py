"""The HTTP application."""

from functools import cache, partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from trimwatch import __version__
from trimwatch.algorithms import InvalidInput
from trimwatch.service import errors
from trimwatch.service.failures import as_service_error
from trimwatch.service.openapi import document
from trimwatch.service.routes import (
    datasets,
    densities,
    health,
    jobs,
    methods,
    models,
    reports,
    results,
    trajectories,
)
from trimwatch.service.routes.replies import problem_reply, problems
from trimwatch.service.storage.database import OUTAGES


def create_app() -> FastAPI:
    """Before it serves, `app.state.services` must be set, and a Gate put in front of it."""
    app = FastAPIOffline(
        title="Trimwatch",
        summary="Robust clustering and outlier screening.",
        version=__version__,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},
    )
    anywhere = (errors.Unauthorized, errors.NotLocal, errors.TooManyRequests, errors.Unavailable)
    # Routes are tried in order, and scoring is the one that must be quick.
    for resource in models, jobs, results, reports, trajectories, datasets, densities, methods:
        app.include_router(
            resource.router, prefix="/v1", responses=problems(errors.InvalidRequest, *anywhere)
        )
    app.include_router(health.router, responses=problems(errors.NotLocal))
    for kind in errors.ServiceError, InvalidInput, RequestValidationError, HTTPException, *OUTAGES:
        app.add_exception_handler(kind, _answer)
    app.add_exception_handler(Exception, _answer)
    app.openapi = cache(partial(document, app))  # type: ignore[method-assign]
    return app


async def _answer(request: Request, error: Exception) -> Response:
    reply = problem_reply(as_service_error(error))
    if isinstance(error, HTTPException):
        reply.headers.update(error.headers or {})
    return reply
