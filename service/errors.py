"""Every way a request or a job can fail. A class's name gives its stable `type`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ValidationError

from trimwatch.schemas.common import Problem

T = TypeVar("T", bound=BaseModel)


class ServiceError(Exception):
    """Raised with the detail: what is at fault, and the remedy. The docstring is the title."""

    status: ClassVar[int]
    headers: ClassVar[dict[str, str]] = {}

    @classmethod
    def type(cls) -> str:
        return "urn:trimwatch:" + re.sub(r"\B(?=[A-Z])", "-", cls.__name__).lower()

    @property
    def problem(self) -> Problem:
        title = (self.__doc__ or "").rstrip(".")
        return Problem(type=self.type(), title=title, status=self.status, detail=str(self))


class MalformedBody(ServiceError):
    """The body cannot be read."""

    status = 400


class Unauthorized(ServiceError):
    """The request has no valid API key."""

    status = 401
    headers: ClassVar = {"WWW-Authenticate": "Bearer"}


class NotLocal(ServiceError):
    """A service without keys answers only its own machine."""

    status = 403


class NotFound(ServiceError):
    """There is no such resource."""

    status = 404


class MethodNotAllowed(ServiceError):
    """The route does not take this HTTP method."""

    status = 405


class JobNotSucceeded(ServiceError):
    """The job has no results."""

    status = 409


class JobEnded(ServiceError):
    """The job has already ended."""

    status = 409


class DatasetInUse(ServiceError):
    """A job refers to the data set."""

    status = 409


class KeyReused(ServiceError):
    """The idempotency key belongs to another request."""

    status = 409


class TooLarge(ServiceError):
    """The request is over a size limit."""

    status = 413


class UnsupportedMediaType(ServiceError):
    """The body is in a format that this route does not read."""

    status = 415


class InvalidRequest(ServiceError):
    """The table or a parameter cannot be used."""

    status = 422


class TooManyRequests(ServiceError):
    """The workspace is over its request rate."""

    status = 429
    headers: ClassVar = {"Retry-After": "1"}


class QueueFull(ServiceError):
    """The workspace has too many unfinished jobs."""

    status = 429
    headers: ClassVar = {"Retry-After": "10"}


class InternalError(ServiceError):
    """The service failed."""

    status = 500


class FitCrashed(ServiceError):
    """The process that ran the fit died."""

    status = 500


class Unavailable(ServiceError):
    """The database cannot be used."""

    status = 503
    headers: ClassVar = {"Retry-After": "5"}

    def __init__(self, detail: str = "The database is down, full or busy. Try again shortly."):
        super().__init__(detail)


class Busy(ServiceError):
    """Other large uploads hold the memory that this one needs."""

    status = 503
    headers: ClassVar = {"Retry-After": "5"}


class NotReady(ServiceError):
    """No worker has made this answer yet."""

    status = 503
    headers: ClassVar = {"Retry-After": "5"}


class TimedOut(ServiceError):
    """The job ran past its time limit."""

    status = 504


def error_of(problem: Problem) -> ServiceError:
    """The error that a stored problem came from."""
    kinds = {kind.type(): kind for kind in ServiceError.__subclasses__()}
    return kinds[problem.type](problem.detail)


def validated(schema: type[T], fields: Mapping[str, Any]) -> T:
    try:
        return schema.model_validate(fields)
    except ValidationError as error:
        raise invalid(error.errors()) from None


def query_of(schema: type[T], pairs: Sequence[tuple[str, str]]) -> T:
    """A name may repeat if its field is a list."""
    lists = {name for name, field in schema.model_fields.items() if field.default_factory is list}
    given = {
        n: [v for other, v in pairs if other == n] if n in lists else text for n, text in pairs
    }
    return validated(schema, given)


def invalid(errors: Sequence[Mapping[str, Any]]) -> InvalidRequest:
    """Pydantic's findings as one plain message."""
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
