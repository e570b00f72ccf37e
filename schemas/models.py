"""Stored models, and scoring new rows against them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt

from trimwatch.schemas.common import Notice, Request, Schema
from trimwatch.schemas.datasets import ReadOptions, TableFields
from trimwatch.schemas.results import Row

AlertRate = Annotated[
    float, Field(gt=0, lt=1, description="The share of rows like the training ones to flag.")
]


class ModelRequest(Request):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)
    """A name in use gets a new version, which becomes its current one."""
    job_id: str = Field(pattern="^[^\\x00]*$")
    fit: Annotated[StrictInt, Field(ge=0)] | None = None
    """By default the job's only fit, or its recommended one."""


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
    job_id: str
    fit: int
    created_at: datetime


class ScoreOptions(Request):
    alert_rate: AlertRate | None = None


class ScoreRequest(TableFields, ScoreOptions):
    pass


class ScoreQuery(ScoreOptions, ReadOptions):
    format: Literal["json", "csv", "parquet"] = "json"


class MovedColumn(Schema):
    column: str
    stability_index: float
    """The population stability index: over 0.1 is a shift, and over 0.25 a large one."""
    observed_median: float | None
    expected_median: float


class Drift(Schema):
    rows: int
    scored_rows: int
    observed_alert_rate: float | None
    expected_alert_rate: float
    moved_columns: list[MovedColumn]
    """Judged in batches of 20 rows or more."""


class Scores(Schema):
    model_id: str
    items: list[Row]
    drift: Drift
    warnings: list[Notice]
