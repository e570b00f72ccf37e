"""Asking for fits, and following them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.monitoring.resampling import Stability
from trimwatch.schemas.common import AlertRate, Problem, Ref, Request, Schema

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Range(Request):
    """Evenly spaced values. `stop` is included."""

    start: float
    stop: float
    step: float


Axis = list[bool | int | float | str] | Range


class Webhook(Request):
    """Where to post once the job has ended. It is never shown again."""

    url: str = Field(max_length=2000)
    """On a host that the operator has listed."""
    secret: str = Field(
        pattern="^whsec_([A-Za-z0-9+/]{4}){8,21}([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$"
    )
    """Signs the call: `whsec_`, and then 24 to 64 random bytes in base64."""


class _AnyJob(Request):
    timeout_seconds: float = Field(3600, gt=0, le=7 * 24 * 3600)
    """Counted from when the job starts running."""


class ScoringJob(_AnyJob):
    """Score a stored table with a model."""

    model: Ref
    """An id, `name@version`, or a name for the version that is current now."""
    dataset_id: Ref
    id_column: str | None = None
    """By default the model's own, or else the table's row ids."""
    alert_rate: AlertRate | None = None


class FitRequest(_AnyJob):
    method: str
    dataset_id: str | None = Field(default=None, pattern="^[^\\x00]*$")
    """A stored data set. Without it, the request holds the table itself."""
    features: list[str] | None = Field(None, min_length=1)
    """The columns to fit; by default the numeric ones, other than the id, response and segment."""
    id_column: str | None = None
    """A column whose values are returned as the rows' ids."""
    params: dict[str, Any] = Field(default_factory=dict)
    grid: dict[str, Axis] = Field(default_factory=dict)
    """Parameters to monitor, each an array of values or an object of `start`, `stop` and `step`.
    Every combination is fitted, with the last axis moving fastest."""
    stability: Stability | None = None
    """Also refit every point to resamples, if the method assigns rows. `{}` takes the defaults."""
    seed: Annotated[StrictInt, Field(ge=0, lt=2**63)] = 0


class JobRequest(FitRequest):
    """A scoring job shows the method, parameters and features of its model."""

    model: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """The id of the model that a scoring job uses."""
    alert_rate: float | None = Field(default=None, exclude_if=lambda value: value is None)


class WebhookField(Request):
    webhook: Webhook | None = None


class Progress(Schema):
    """Grid points, or the rows of a scoring job."""

    done: int
    total: int


class Job(Schema):
    id: str
    status: Status
    progress: Progress
    error: Problem | None
    """Why the job failed."""
    warnings: list[Notice]
    request: JobRequest
    """The request with its defaults filled in, and without the data."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    links: dict[str, str]


class MethodInfo(Schema):
    name: str
    description: str
    params_schema: dict[str, Any]
    """JSON Schema."""
    defaults: dict[str, Any]
    example: dict[str, Any]
    """A request that works as it is at POST /v1/jobs."""
