import inspect

from fastapi import APIRouter

from trimwatch.algorithms import METHODS
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.settings import Role
from trimwatch.schemas.common import Page
from trimwatch.schemas.jobs import MethodInfo
from trimwatch.service.work.example import example_request

router = APIRouter(tags=["methods"])


@router.get("/methods")
def list_methods() -> Page[MethodInfo]:
    """Every method, with its parameters and a request that works."""
    return Page(items=[_describe(method) for method in METHODS.values()], next_cursor=None)


def _describe(method: AnyMethod) -> MethodInfo:
    fields, schema = dict(method.settings.model_fields), method.settings.model_json_schema()
    for name in method.settings.names(Role.CHOSEN):
        del fields[name], schema["properties"][name]["default"]
    return MethodInfo(
        name=method.name,
        description=inspect.getdoc(method) or "",
        params_schema=schema,
        defaults={name: field.default for name, field in fields.items() if not field.is_required()},
        example=example_request(method),
    )
