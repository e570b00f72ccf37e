from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from trimwatch.schemas.common import Page
from trimwatch.schemas.datasets import Dataset, ReadOptions
from trimwatch.service.api.context import (
    App,
    Body,
    Id,
    IdCursor,
    Limit,
    Once,
    Workspace,
    media_type_of,
)
from trimwatch.service.api.replies import FILE_BODY, json_body, problems
from trimwatch.service.errors import (
    DatasetInUse,
    KeyReused,
    MalformedBody,
    NotFound,
    TooLarge,
    UnsupportedMediaType,
)
from trimwatch.service.storage import datasets, schema
from trimwatch.service.storage.database import deleting
from trimwatch.service.storage.idempotency import KeyColumns
from trimwatch.service.tables.any_body import read_dataset

router = APIRouter(prefix="/datasets", tags=["datasets"])


_REFUSALS = problems(MalformedBody, KeyReused, TooLarge, UnsupportedMediaType)


@router.post(
    "/file",
    name="upload_dataset",
    description="Store a file. `POST /v1/datasets` takes one too, but a generated client knows "
    "only one type of body for a route.",
    status_code=201,
    responses=_REFUSALS,
    openapi_extra=FILE_BODY,
)
@router.post(
    "",
    status_code=201,
    responses=_REFUSALS,
    openapi_extra=json_body("TableFields", or_a_file=True),
)
def create_dataset(
    app: App,
    workspace: Workspace,
    body: Body,
    once: Once,
    options: Annotated[ReadOptions, Query()],
    request: Request,
    response: Response,
) -> Dataset:
    """Store a table, for any number of jobs to use: JSON, or a file as the raw body."""

    def store(key_columns: KeyColumns) -> Dataset:
        file = read_dataset(body, media_type_of(request), options, app.config)
        dataset, chunks = datasets.describe(file.table, file.reading), datasets.encode(file.table)
        with app.engine.begin() as db:
            datasets.insert(db, workspace, dataset, chunks, key_columns)
        return dataset

    dataset = once.create(schema.datasets, datasets.get, store)
    response.headers["Location"] = f"/v1/datasets/{dataset.id}"
    return dataset


@router.get("")
def list_datasets(
    app: App, workspace: Workspace, limit: Limit = 100, cursor: IdCursor = None
) -> Page[Dataset]:
    """Newest first. Tables that came inside a job are not listed."""
    with app.engine.connect() as db:
        return datasets.page(db, workspace, limit, cursor)


@router.get("/{dataset_id}", responses=problems(NotFound))
def get_dataset(app: App, workspace: Workspace, dataset_id: Id) -> Dataset:
    with app.engine.connect() as db:
        return datasets.get(db, workspace, dataset_id)


@router.delete("/{dataset_id}", status_code=204, responses=problems(NotFound, DatasetInUse))
def delete_dataset(app: App, workspace: Workspace, dataset_id: Id) -> None:
    with deleting(app.engine) as db:
        datasets.delete(db, workspace, dataset_id)
