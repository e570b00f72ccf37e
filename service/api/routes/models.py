from dataclasses import replace
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool

from trimwatch.algorithms.models.model import decode_model, encode_model, imported
from trimwatch.schemas.common import Page
from trimwatch.schemas.models import ForgetRequest, Model, ModelRequest, Name, NewVersion
from trimwatch.service import errors
from trimwatch.service.api.context import App, Body, Id, IdCursor, Limit, Once, Services, Workspace
from trimwatch.service.api.replies import ANY_FILE, BINARY, FILE_BODY, json_body, problems
from trimwatch.service.api.waiting import outputs_of
from trimwatch.service.errors import validated
from trimwatch.service.storage import models, schema
from trimwatch.service.storage.database import deleting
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
    """Freeze a fit as the next version of a name. `job_id` is the `id` of a job of yours."""
    request = validated(ModelRequest, await run_in_threadpool(decode_object, body, app.config))

    def store(key_columns: KeyColumns) -> Model:
        facts = orjson.loads(outputs.document("description")) | {"job_id": job.id, "fit": index}
        return _add(app, workspace, request, facts, outputs.document("model"), key_columns)

    # A retry finds its model even if the job has been deleted since.
    if (model := await run_in_threadpool(once.earlier, schema.models, models.get)) is None:
        job, index, outputs = await outputs_of(app, workspace, request.job_id, request.fit, "model")
        model = await run_in_threadpool(once.create, schema.models, models.get, store)
    return _located(model, response)


@router.post(
    "/import",
    status_code=201,
    responses=problems(errors.MalformedBody, errors.KeyReused, errors.TooLarge),
    openapi_extra=FILE_BODY,
)
def import_model(
    app: App,
    workspace: Workspace,
    body: Body,
    once: Once,
    response: Response,
    name: Annotated[Name, Query()],
    promote: bool = True,
) -> Model:
    """Check a model file, from another service or the library, and add it as a name's version."""

    def store(key_columns: KeyColumns) -> Model:
        model, version = imported(bytes(body)), NewVersion(name=name, promote=promote)
        facts = models.description_of(model)
        return _add(app, workspace, version, facts, encode_model(model), key_columns)

    return _located(once.create(schema.models, models.get, store), response)


@router.post(
    "/{ref}/forget",
    status_code=201,
    responses=problems(errors.MalformedBody, errors.KeyReused, errors.TooLarge),
    openapi_extra=json_body("ForgetRequest"),
)
def forget_values(
    app: App, workspace: Workspace, ref: Id, body: Body, once: Once, response: Response
) -> Model:
    """Add a version that holds nothing of some values, and takes them as unseen."""

    def store(key_columns: KeyColumns) -> Model:
        with app.engine.connect() as db:
            source = models.get(db, workspace, ref)
            payload = models.payload(db, source)
        request = validated(ForgetRequest, decode_object(body, app.config))
        payload = encode_model(decode_model(payload).forget(request.column, request.values))
        promote = source.is_current if request.promote is None else request.promote
        version = NewVersion(name=source.name, promote=promote, tags=source.tags)
        facts = source.model_dump(exclude={"id", "name", "version", "is_current"})
        return _add(app, workspace, version, facts, payload, key_columns)

    for_ref = replace(once, query=[("ref", ref)])
    return _located(for_ref.create(schema.models, models.get, store), response)


def _add(
    app: Services,
    workspace: str,
    version: NewVersion,
    facts: dict[str, Any],
    payload: bytes,
    key_columns: KeyColumns,
) -> Model:
    if models.ID.fullmatch(version.name):
        raise errors.InvalidRequest("`name` looks like an id. Choose another.")
    facts = facts | {"tags": version.tags}
    with app.engine.begin() as db:
        model = models.insert(db, workspace, version.name, facts, payload, **key_columns)
        model = models.promote(db, workspace, model.id) if version.promote else model
    app.registry.forget(model.id)
    return model


def _located(model: Model, response: Response) -> Model:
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


@router.get(
    "/{ref}/file", response_class=Response, responses={200: {"content": {ANY_FILE: BINARY}}}
)
def get_model_file(app: App, workspace: Workspace, ref: Id) -> Response:
    """The model as a file, for `trimwatch.load`, `trimwatch score` or another service."""
    with app.engine.connect() as db:
        payload = models.payload(db, model := models.get(db, workspace, ref))
    headers = {
        "Content-Disposition": f'attachment; filename="{model.name}-{model.version}.trimwatch"',
        "Trimwatch-Model-Id": model.id,
    }
    return Response(payload, headers=headers, media_type=ANY_FILE)


@router.post("/{ref}/promote")
def promote_model(app: App, workspace: Workspace, ref: Id) -> Model:
    """Point a model's name at this version, which also rolls a name back."""
    with app.engine.begin() as db:
        model = models.promote(db, workspace, ref)
    app.registry.forget(model.id)
    return model


@router.delete("/{ref}", status_code=204)
def delete_model(app: App, workspace: Workspace, ref: Id) -> None:
    """Remove one version. Its name never falls back to one that was rolled back or only staged."""
    with deleting(app.engine) as db:
        model = models.get(db, workspace, ref)
        models.delete(db, workspace, model)
    app.registry.forget(model.id)
