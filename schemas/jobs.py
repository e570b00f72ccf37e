"""Asking for fits, and following them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt

from trimwatch.algorithms.monitoring.resampling import Stability
from trimwatch.schemas.common import Notice, Problem, Request, Schema

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Range(Request):
    """Evenly spaced values. `stop` is included."""

    start: float
    stop: float
    step: float


Axis = list[bool | int | float | str] | Range


class JobRequest(Request):
    method: str
    dataset_id: str | None = Field(default=None, pattern="^[^\\x00]*$")
    """A stored data set. Without it, the request holds the table itself."""
    features: list[str] | None = Field(None, min_length=1)
    """The columns to fit; by default the numeric ones, other than the id, response and segment."""
    id_column: str | None = None
    """A column whose values are returned as the rows' ids."""
    params: dict[str, Any] = Field(default_factory=dict)
    grid: dict[str, Axis] = Field(default_factory=dict)
    """Parameters to monitor. Every combination is fitted, with the last axis moving fastest."""
    stability: Stability | None = None
    """Also refit every point to resamples, if the method assigns rows. `{}` takes the defaults."""
    seed: Annotated[StrictInt, Field(ge=0, lt=2**63)] = 0
    timeout_seconds: float = Field(3600, gt=0, le=7 * 24 * 3600)
    """Counted from when the job starts running."""


class Progress(Schema):
    """Grid points."""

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
