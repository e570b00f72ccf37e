import numpy as np
from fastapi import APIRouter, Response

from trimwatch.algorithms import log_density
from trimwatch.algorithms.data.columns import column_types, extract
from trimwatch.algorithms.data.roles import Roles, choose_features
from trimwatch.algorithms.data.table import Accepts
from trimwatch.algorithms.models.items import Values, identity
from trimwatch.schemas.densities import Densities, DensityRequest
from trimwatch.service.api.context import App, Body
from trimwatch.service.api.replies import items_json, json_body, problems
from trimwatch.service.errors import MalformedBody, TooLarge, validated
from trimwatch.service.tables.files.reader import unpacked
from trimwatch.service.tables.from_json import read_table
from trimwatch.service.tables.json_body import split_body

router = APIRouter(tags=["densities"])


@router.post(
    "/densities",
    response_model=Densities,
    responses=problems(MalformedBody, TooLarge),
    openapi_extra=json_body("DensityRequest"),
)
def compute_densities(app: App, body: Body) -> Response:
    """Each row's normal log density over its present cells. Nothing is stored."""
    fields, others = split_body(unpacked(body, app.config), app.config.max_json_depth)
    request = validated(DensityRequest, others)
    sent = read_table(fields, app.config)
    features, _ = choose_features(column_types(sent), Roles(request.features or ()))
    table, ids = extract([sent], len(sent), Roles(features), Accepts(missing_cells=True))
    empty_row = np.nan if request.empty_row is None else request.empty_row
    densities = log_density(table.values, request.mean, request.covariance, empty_row=empty_row)
    items = identity(np.arange(len(sent)), ids)
    items["log_density"] = Values(densities)
    items["present_cells"] = Values(np.count_nonzero(~np.isnan(table.values), axis=1))
    return items_json({"features": features}, items)
