"""Making a model from a fit."""

import hashlib

import numpy as np
import sqlalchemy as sa

from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.detection.detector import detector
from trimwatch.schemas.models import Model, ModelRequest
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.storage import models
from trimwatch.service.storage.database import now
from trimwatch.service.storage.packing import pack
from trimwatch.service.work.results import stored_fit, with_table


def freeze(engine: sa.Engine, workspace: str, request: ModelRequest, **key_columns: str) -> Model:
    if models.ID.fullmatch(request.name):
        raise InvalidRequest("`name` looks like an id. Choose another.")
    stored = stored_fit(engine, workspace, request.job_id, request.fit)
    found = with_table(stored)
    fit, table, dataset = found.fit, found.table, found.dataset
    payload = pack(detector(stored.method, fit, table))
    description = {
        "method": fit.method,
        "params": fit.params,
        "features": fit.features,
        "types": {name: dataset.types[name] for name in found.roles.needed},
        "id_column": stored.id_column or dataset.reading.row_ids_from or None,
        "seed": stored.seed,
        "data_hash": _data_hash(table),
        "training_rows": table.usable_rows,
        "job_id": stored.job_id,
        "fit": stored.index,
        "created_at": now().isoformat(),
    }
    with engine.begin() as db:
        return models.insert(db, workspace, request.name, description, payload, **key_columns)


def _data_hash(table: Table) -> str:
    segments = table.segments
    digest = hashlib.sha256(repr((table.columns, segments and segments.names)).encode())
    for part in table.values, table.response, segments and segments.codes:
        for start in range(0, table.usable_rows if part is not None else 0, 1 << 16):
            digest.update(np.asarray(part)[table.order[start : start + (1 << 16)]].data)
    return digest.hexdigest()
