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
from trimwatch.schemas.models import CompareRequest, ForgetRequest, ModelRequest, ScoreRequest
from trimwatch.service.work.example import COLUMNS, example_request, example_rows

_REF = "#/components/schemas/"
_INTRODUCTION = """\
Send a table; learn which rows and cells are suspect, why, and which groups the rest fall into.
To try it without code, use [the page](/).

1. **Upload a file** at `/v1/datasets/file`, or put a small table inside the job.
2. **Submit a job.** Its examples, one for each method, run as they are.
3. **Read the results** with the `id` of that job. Begin with its summary.
4. **Freeze a fit as a model**, and score new rows against it.

If the service has keys, give yours under **Authorize**.
"""
_TAGS = {
    "datasets": "Store a table once, for any number of jobs.",
    "jobs": "Fit a method to a table, and follow its progress.",
    "results": "What a finished job found.",
    "models": "Frozen fits, which score new rows.",
    "methods": "What can be fitted, and with which parameters.",
    "trajectories": "The curves of a forward search.",
    "densities": "Normal densities of rows with missing cells.",
    "health": "For operators.",
}
"""In the order of use."""


def document(app: FastAPI) -> dict[str, Any]:
    found = get_openapi(
        title=app.title,
        version=app.version,
        summary=app.summary,
        description=_INTRODUCTION,
        tags=[{"name": name, "description": text} for name, text in _TAGS.items()],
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
        ForgetRequest,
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
    found["paths"] = dict(sorted(found["paths"].items(), key=lambda item: _place(*item)))
    _add_examples(found["paths"])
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


def _place(path: str, operations: dict[str, Any]) -> tuple[int, int]:
    """By tag. Uploading comes first, and a resource before the routes under it."""
    tag = next(iter(operations.values()))["tags"][0]
    return list(_TAGS).index(tag), 0 if path.endswith("/file") else path.count("/")


def _add_examples(paths: dict[str, Any]) -> None:
    """Each holds its own table, so that it runs as it is. A third of the rows keeps it short."""
    jobs = {name: example_request(method) for name, method in METHODS.items()}
    rows = {"columns": COLUMNS, "data": example_rows()[-8::2]}
    bodies = {
        "JobSubmission": {name: job | {"data": job["data"][2::3]} for name, job in jobs.items()},
        "TableFields": {"payments": {"columns": COLUMNS, "data": example_rows()[2::3]}},
        "ScoreRequest": {"new payments": rows},
        "DensityRequest": {"a missing cell": {"data": [[0.5, None], [1, -1]], "mean": [0, 0]}},
    }
    for operations in paths.values():
        content = operations.get("post", {}).get("requestBody", {}).get("content", {})
        if body := content.get("application/json"):
            named = bodies.get(body["schema"]["$ref"].removeprefix(_REF), {})
            if named:
                body["examples"] = {name: {"value": value} for name, value in named.items()}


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
    own = {"title": title, "description": inspect.getdoc(method)}
    schemas[title] = schemas["FitRequest"] | own | {"properties": properties}
    return _REF + title
