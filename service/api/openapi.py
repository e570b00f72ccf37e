"""The OpenAPI document, with a typed request for each method."""

import inspect
import json
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import models_json_schema

from trimwatch.algorithms import METHODS
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.schemas.common import Problem
from trimwatch.schemas.datasets import TableFields
from trimwatch.schemas.densities import DensityRequest
from trimwatch.schemas.jobs import FitRequest, ScoringJob, WebhookField
from trimwatch.schemas.models import CompareRequest, ModelRequest, ScoreRequest
from trimwatch.service.work.example import example_request

_REF = "#/components/schemas/"


def document(app: FastAPI) -> dict[str, Any]:
    found = get_openapi(
        title=app.title,
        version=app.version,
        summary=app.summary,
        routes=app.routes,
        separate_input_output_schemas=False,
    )
    schemas = found["components"]["schemas"]
    # Routes read these themselves, for speed, so FastAPI has not seen them.
    unseen: list[Any] = [
        Problem,
        TableFields,
        DensityRequest,
        FitRequest,
        ScoringJob,
        WebhookField,
        CompareRequest,
        ModelRequest,
        ScoreRequest,
        *(method.settings for method in METHODS.values()),
    ]
    _, extra = models_json_schema(
        [(m, "validation") for m in unseen], ref_template=_REF + "{model}"
    )
    schemas |= extra["$defs"]
    webhook = schemas.pop("WebhookField")["properties"]
    for name in "FitRequest", "ScoringJob":
        schemas[name]["properties"] |= webhook
    requests = [_add_request(schemas, method) for method in METHODS.values()]
    schemas["JobSubmission"] = {
        "oneOf": [{"$ref": ref} for ref in (*requests, _REF + "ScoringJob")]
    }
    del schemas["FitRequest"]
    found["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    found["security"] = [{"key": []}, {}]
    found["components"]["schemas"] = dict(sorted(schemas.items()))
    return found


def _add_request(schemas: dict[str, Any], method: AnyMethod) -> str:
    settings, title = method.settings.__name__, method.name.title().replace("_", "") + "Job"
    schemas[settings].pop("required", None)  # Any parameter may be on the grid instead.
    # A generated client would send each default, and a parameter that is sent counts as given.
    for parameter in schemas[settings]["properties"].values():
        if (default := parameter.pop("default", None)) is not None:
            said = parameter.get("description", "")
            parameter["description"] = f"{said} Default: {json.dumps(default)}.".strip()
    typed = {
        "method": {"type": "string", "const": method.name},
        "params": {"$ref": _REF + settings},
    }
    properties = schemas["FitRequest"]["properties"] | schemas["TableFields"]["properties"] | typed
    example = example_request(method) | {"dataset_id": "ID"}
    example = {name: value for name, value in example.items() if name not in ("data", "columns")}
    own = {"title": title, "description": inspect.getdoc(method), "examples": [example]}
    schemas[title] = schemas["FitRequest"] | own | {"properties": properties}
    return _REF + title
