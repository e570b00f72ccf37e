"""Stored models, and scoring new rows against them."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.models import comparison
from trimwatch.algorithms.models.drift import Drift
from trimwatch.schemas.common import AlertRate, Include, Ref, Request, Schema, documented
from trimwatch.schemas.datasets import ReadOptions, TableFields
from trimwatch.schemas.results import Row

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)]
_Tag = Annotated[str, Field(max_length=500)]
Tags = Annotated[
    dict[_Tag, _Tag], Field(max_length=50, description="Your own notes, such as a commit.")
]


class NewVersion(Request):
    name: Name
    """A name in use gets a new version."""
    promote: bool = True
    """Whether the version becomes the name's current one."""
    tags: Tags = Field(default_factory=dict)


class ModelRequest(NewVersion):
    job_id: Ref
    fit: Annotated[StrictInt, Field(ge=0)] | None = None
    """By default the job's only fit, or its recommended one."""


class ForgetRequest(Request):
    column: str
    """A category, such as the customer, or the model's `segment_by`."""
    values: list[str | int | float] = Field(min_length=1, max_length=1_000_000)
    promote: bool | None = None
    """By default the new version becomes current if the one that it comes from is."""


class Model(Schema):
    """It never changes, outlives its job and data, and holds no training rows."""

    id: str
    name: str
    version: int
    is_current: bool
    """Whether the name points at this version."""
    method: str
    params: dict[str, Any]
    features: list[str]
    types: dict[str, str]
    """Of the columns that a new row needs, as they were in the fitted table."""
    id_column: str | None
    seed: int
    data_hash: str
    """SHA-256 of the names and values that it was fitted to, whatever the order of the rows."""
    training_rows: int
    job_id: str | None = None
    """Null, as is `fit`, if the model was imported."""
    fit: int | None = None
    tags: Tags = Field(default_factory=dict)
    created_at: datetime


class ScoreOptions(Request):
    alert_rate: AlertRate | None = None


class ScoreRequest(TableFields, ScoreOptions):
    pass


class ScoreQuery(ScoreOptions, ReadOptions):
    format: Literal["json", "csv", "parquet"] = "json"
    flagged: bool | None = None
    """`true` returns only the alerts. `drift` still counts every row."""
    include: Include = Field(default_factory=list)


class CompareOptions(ScoreOptions):
    baseline: Ref | None = None
    """The model to compare with. It must be given, in the body or the query."""
    dataset_id: Ref | None = None
    label_column: str | None = None
    """Analysts' verdicts: 1 for a true alert, 0 for a false one, and blank if not reviewed."""


class CompareRequest(TableFields, CompareOptions):
    pass


class CompareQuery(CompareOptions, ReadOptions):
    pass


@dataclass(frozen=True)
class Performance(comparison.Performance):
    """Of one of the two models."""

    model_id: str


@documented
@dataclass(frozen=True)
class ModelComparison(comparison.Comparison):
    """Two models' verdicts on the same rows."""

    candidate: Performance
    baseline: Performance


@dataclass(frozen=True)
class DayDrift(Drift):
    """Of one day, in UTC."""

    day: date


@documented
@dataclass(frozen=True)
class DriftHistory(Drift):
    """The sums over all the days, and each day's own."""

    model_id: str
    since: date
    history: list[DayDrift]


class Scores(Schema):
    model_id: str
    items: list[Row]
    drift: Drift
    warnings: list[Notice]
