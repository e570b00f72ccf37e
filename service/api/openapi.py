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
    _loosen(found)
    for operations in found["paths"].values():
        for operation in operations.values():
            _declare_headers(operation)
    return found


def _loosen(node: Any) -> None:
    """Generators for typed languages fail on a choice between arrays, and make a class of each
    choice between plain values. So such a choice is declared as what its members have in common.
    """
    if isinstance(node, dict):
        kinds = [member.get("type") for member in node.get("anyOf", ())]
        if len(kinds := [kind for kind in kinds if kind != "null"]) > 1:
            del node["anyOf"]
            node |= {"type": ["array", "null"], "items": {}} if set(kinds) == {"array"} else {}
        if "prefixItems" in node:
            node["items"] = node.pop("prefixItems")[0]
    for part in node.values() if isinstance(node, dict) else node if type(node) is list else ():
        _loosen(part)


def _declare_headers(operation: dict[str, Any]) -> None:
    for status, reply in operation["responses"].items():
        if status in ("201", "202"):
            about = {"description": "The path of what was made.", "schema": {"type": "string"}}
            reply["headers"] = {"Location": about}
        elif status in ("429", "503"):
            about = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
            reply["headers"] = {"Retry-After": about}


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
