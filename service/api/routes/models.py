from typing import Annotated

import orjson
from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool

from trimwatch.schemas.common import Page
from trimwatch.schemas.models import Model, ModelRequest
from trimwatch.service import errors
from trimwatch.service.api.context import App, Body, Id, IdCursor, Limit, Once, Workspace
from trimwatch.service.api.replies import json_body, problems
from trimwatch.service.api.waiting import outputs_of
from trimwatch.service.errors import validated
from trimwatch.service.storage import models, schema
from trimwatch.service.storage.database import deleting, now
from trimwatch.service.storage.idempotency import KeyColumns
from trimwatch.service.tables.json_body import decode_object

router = APIRouter(prefix="/models", tags=["models"], responses=problems(errors.NotFound))


@router.post(
    "",
    status_code=201,
    responses=problems(
        errors.MalformedBody, errors.JobNotSucceeded, errors.KeyReused, errors.TooLarge
    ),
    openapi_extra=json_body("ModelRequest"),
)
async def create_model(
    app: App, workspace: Workspace, body: Body, once: Once, response: Response
) -> Model:
    """Freeze a fit as the next version of a name."""
    request = validated(ModelRequest, await run_in_threadpool(decode_object, body, app.config))
    if models.ID.fullmatch(request.name):
        raise errors.InvalidRequest("`name` looks like an id. Choose another.")

    def store(key_columns: KeyColumns) -> Model:
        source = {"job_id": job.id, "fit": index, "created_at": now().isoformat()}
        facts = orjson.loads(outputs.document("description")) | source
        payload = outputs.document("model")
        with app.engine.begin() as db:
            return models.insert(db, workspace, request.name, facts, payload, **key_columns)

    # A retry finds its model even if the job has been deleted since.
    if (model := await run_in_threadpool(once.earlier, schema.models, models.get)) is None:
        job, index, outputs = await outputs_of(app, workspace, request.job_id, request.fit, "model")
        model = await run_in_threadpool(once.create, schema.models, models.get, store)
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
