import numpy as np
import pyarrow as pa
from fastapi import APIRouter, Response

from trimwatch.algorithms import log_density
from trimwatch.algorithms.core.table import Accepts
from trimwatch.schemas.densities import Densities, DensityRequest
from trimwatch.service.errors import MalformedBody, TooLarge
from trimwatch.service.routes.context import App, Body, Workspace
from trimwatch.service.routes.replies import json_reply, problems
from trimwatch.service.tables.features import Roles, choose_features, extract
from trimwatch.service.tables.from_json import read_table
from trimwatch.service.tables.json_body import split_body
from trimwatch.service.tables.typed import column_types, refuse_infinite
from trimwatch.service.validation import validated

router = APIRouter(tags=["densities"])

_CONTENT = {"application/json": {"schema": DensityRequest.model_json_schema()}}


@router.post(
    "/densities",
    response_model=Densities,
    responses=problems(MalformedBody, TooLarge),
    openapi_extra={"requestBody": {"required": True, "content": _CONTENT}},
)
def compute_densities(app: App, workspace: Workspace, body: Body) -> Response:
    """Each row's normal log density over its present cells. Nothing is stored."""
    fields, others = split_body(body, app.config.max_json_depth)
    request = validated(DensityRequest, others)
    refuse_infinite(sent := read_table(fields, app.config))
    features, _ = choose_features(column_types(sent), Roles(request.features or ()))
    table, ids = extract([sent], len(sent), Roles(features), Accepts(missing_cells=True))
    empty_row = np.nan if request.empty_row is None else request.empty_row
    rows = np.arange(len(sent))
    items = {
        "row": rows,
        "id": rows if ids is None else ids,
        "log_density": log_density(
            table.values, request.mean, request.covariance, empty_row=empty_row
        ),
        "present_cells": np.count_nonzero(~np.isnan(table.values), axis=1),
    }
    return json_reply({"features": features, "items": pa.table(items).to_pylist()})
