"""A method's signature and help, derived from its Settings."""

import inspect
import textwrap
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_type_hints

from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.settings import Role, SearchSettings


def signature_of(method: AnyMethod, call: Callable[..., Any]) -> inspect.Signature:
    """That of `call`, with the method's parameters for its `**params`. `...` is left open."""
    fields, on_grid = method.settings.model_fields, method.default_axes({})
    annotations = {name: field.annotation for name, field in fields.items()}
    types = get_type_hints(SimpleNamespace(__annotations__=annotations))  # Less their bounds.
    defaults = {
        n: f.get_default(call_default_factory=True)
        for n, f in fields.items()
        if not f.is_required()
    }
    defaults |= dict.fromkeys([*on_grid, *method.settings.names(Role.CHOSEN)], ...)
    kind, required = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.empty
    own = [
        inspect.Parameter(name, kind, default=defaults.get(name, required), annotation=types[name])
        for name in sorted(fields, key=SearchSettings.model_fields.__contains__)  # Tuning last.
    ]
    shared = inspect.signature(call)
    data, *options, _ = shared.parameters.values()
    return shared.replace(parameters=[data, *own, *options], return_annotation=required)


def help_of(method: AnyMethod, call: Callable[..., Any], signature: inspect.Signature) -> str:
    """The method's docstring, and its parameters before the ones in the docstring of `call`."""
    lines = [inspect.getdoc(method) or "", "", "Parameters", "----------"]
    fields = method.settings.model_fields
    for name in filter(fields.__contains__, signature.parameters):
        words = " ".join((fields[name].description or "").split())
        if signature.parameters[name].default is ...:
            words += " If it is left out, it is chosen from the data."
        lines.append(str(signature.parameters[name]).replace("Ellipsis", "..."))
        lines += textwrap.wrap(words, 92, initial_indent="    ", subsequent_indent="    ")
    return "\n".join([*lines, (inspect.getdoc(call) or "").partition("----------\n")[2]])
