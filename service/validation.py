"""Pydantic's findings as one plain message."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from trimwatch.service.errors import InvalidRequest

T = TypeVar("T", bound=BaseModel)


def validated(schema: type[T], fields: Mapping[str, Any]) -> T:
    try:
        return schema.model_validate(fields)
    except ValidationError as error:
        raise invalid(error.errors()) from None


def invalid(errors: Sequence[Mapping[str, Any]]) -> InvalidRequest:
    first = errors[0]
    place = [str(part) for part in first["loc"] if part not in ("query", "path", "header")]
    if place[:1] == ["grid"] and len(place) > 2:
        return InvalidRequest(
            f"`grid.{place[1]}` must be an array of values, or an object of start, stop and step."
        )
    name = ".".join(place)
    if first["type"] == "extra_forbidden":
        return InvalidRequest(f"Unknown field `{name}`. Check its spelling and its place.")
    return InvalidRequest(f"`{name}`: {first['msg'][:1].lower()}{first['msg'][1:]}.")
