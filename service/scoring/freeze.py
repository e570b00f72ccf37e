"""Making a model from a fit."""

import sqlalchemy as sa

from trimwatch.algorithms.models.model import encode_model, model_of
from trimwatch.schemas.models import Model, ModelRequest
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.storage import models
from trimwatch.service.storage.database import now
from trimwatch.service.work.results import stored_fit, with_table


def freeze(engine: sa.Engine, workspace: str, request: ModelRequest, **key_columns: str) -> Model:
    if models.ID.fullmatch(request.name):
        raise InvalidRequest("`name` looks like an id. Choose another.")
    stored = stored_fit(engine, workspace, request.job_id, request.fit)
    found = with_table(stored)
    fit, table, dataset = found.fit, found.table, found.dataset
    types = {name: dataset.types[name] for name in found.roles.needed}
    id_column = stored.id_column or dataset.reading.row_ids_from or None
    model = model_of(stored.method, fit, table, dict(types), id_column, stored.seed)
    source = {"job_id": stored.job_id, "fit": stored.index, "created_at": now().isoformat()}
    description = {n: v for n, v in vars(model).items() if n in Model.model_fields} | source
    payload = encode_model(model)
    with engine.begin() as db:
        return models.insert(db, workspace, request.name, description, payload, **key_columns)
