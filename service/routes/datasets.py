from fastapi import APIRouter, Response

from trimwatch.schemas.common import Page, Request
from trimwatch.schemas.datasets import Dataset
from trimwatch.service.errors import DatasetInUse, MalformedBody, NotFound, TooLarge
from trimwatch.service.routes.context import App, Body, Id, IdCursor, Limit, Workspace
from trimwatch.service.routes.replies import json_body, problems
from trimwatch.service.storage import datasets
from trimwatch.service.tables.from_json import read_table, split_body
from trimwatch.service.tables.typed import refuse_infinite
from trimwatch.service.validation import validated

router = APIRouter(prefix="/datasets", tags=["datasets"])


@router.post(
    "",
    status_code=201,
    responses=problems(MalformedBody, TooLarge),
    openapi_extra=json_body("TableFields"),
)
def create_dataset(app: App, workspace: Workspace, body: Body, response: Response) -> Dataset:
    """Store a table, for any number of jobs to use."""
    fields, others = split_body(body)
    validated(Request, others)
    refuse_infinite(table := read_table(fields, app.config))
    dataset, chunks = datasets.describe(table), datasets.encode(table)
    with app.engine.begin() as db:
        datasets.insert(db, workspace, dataset, chunks)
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
    with app.engine.begin() as db:
        datasets.delete(db, workspace, dataset_id)
