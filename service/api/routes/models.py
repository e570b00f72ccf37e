from typing import Annotated

from fastapi import APIRouter, Query, Response

from trimwatch.schemas.common import Page
from trimwatch.schemas.models import Model, ModelRequest
from trimwatch.service import errors
from trimwatch.service.api.context import App, Body, Id, IdCursor, Limit, Once, Workspace
from trimwatch.service.api.replies import json_body, problems
from trimwatch.service.scoring.freeze import freeze
from trimwatch.service.storage import models, schema
from trimwatch.service.storage.database import deleting
from trimwatch.service.tables.json_body import decode_object
from trimwatch.service.validation import validated

router = APIRouter(prefix="/models", tags=["models"], responses=problems(errors.NotFound))


@router.post(
    "",
    status_code=201,
    responses=problems(
        errors.MalformedBody, errors.JobNotSucceeded, errors.KeyReused, errors.TooLarge
    ),
    openapi_extra=json_body("ModelRequest"),
)
def create_model(
    app: App, workspace: Workspace, body: Body, once: Once, response: Response
) -> Model:
    """Freeze a fit as the next version of a name."""
    request = validated(ModelRequest, decode_object(body, app.config))
    model = once.create(
        schema.models, models.get, lambda key: freeze(app.engine, workspace, request, **key)
    )
    app.registry.forget(model.id)
    response.headers["Location"] = f"/v1/models/{model.id}"
    return model


@router.get("")
def list_models(
    app: App,
    workspace: Workspace,
    name: Annotated[
        str | None, Query(pattern=r"^[^\x00]*$", description="Its versions only.")
    ] = None,
    limit: Limit = 100,
    cursor: IdCursor = None,
) -> Page[Model]:
    """Newest first."""
    with app.engine.connect() as db:
        return models.page(db, workspace, name, limit, cursor)


@router.get("/{ref}")
def get_model(app: App, workspace: Workspace, ref: Id) -> Model:
    """`ref` is an id, `name@version`, or a name for its current version."""
    with app.engine.connect() as db:
        return models.get(db, workspace, ref)


@router.post("/{ref}/promote")
def promote_model(app: App, workspace: Workspace, ref: Id) -> Model:
    """Point a model's name at this version, which also rolls a name back."""
    with app.engine.begin() as db:
        model = models.promote(db, workspace, ref)
    app.registry.forget(model.id)
    return model


@router.delete("/{ref}", status_code=204)
def delete_model(app: App, workspace: Workspace, ref: Id) -> None:
    """Remove one version. If it was current, its name falls back to the latest that is left."""
    with deleting(app.engine) as db:
        model = models.get(db, workspace, ref)
        models.delete(db, workspace, model)
    app.registry.forget(model.id)
