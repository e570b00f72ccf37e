"""What a finished job answers. Everything counts from 0, and an undefined number is null."""

from typing import Any

from pydantic import ConfigDict

from trimwatch.schemas.common import Notice, Schema
from trimwatch.schemas.trajectories import Trajectories

Vector = list[float | None]
Matrix = list[Vector]


class Fit(Schema):
    """One grid point's fit, in the caller's units. Parts that a method lacks are absent."""

    model_config = ConfigDict(extra="allow")

    index: int
    method: str
    params: dict[str, Any]
    features: list[str]
    objective: float | None
    converged: bool
    iterations: int
    warnings: list[Notice]
    statistics: dict[str, float | None]
    labels: list[int | None]
    """Each row's cluster, numbered by falling size; -1 if trimmed; null if it could not be used."""
    sizes: list[int] | None = None
    centers: Matrix | None = None
    covariances: list[Matrix] | None = None
    weights: Vector | None = None
    scales: Vector | None = None
    """What each feature was divided by."""
    coefficients: Matrix | None = None
    """Each cluster's regression line, intercept first."""
    column_labels: list[int | None] | None = None
    snipped_cells: list[list[int]] | None = None
    """Pairs of a row and a position in `features`."""
    trajectories: Trajectories | None = None
    tentative_clusters: list[list[int]] | None = None
    """The rows of each peak of a forward search. They may overlap; `labels` is the partition."""


class Reason(Schema):
    column: str
    observed: float | str | None
    """A number, the value of a category, or a time. For a burst, the entity's recent rows."""
    expected: float | str | None
    """The value that the row's other cells would lead one to expect."""
    share: float | None
    """This column's part of what makes the row outlying."""
    text: str | None = None
    """The reason in words, which may change."""


class FlaggedCell(Schema):
    column: str
    observed: float | None
    expected: float | None
    z: float | None


class Row(Schema):
    """What a fit says of one row. Fields that a method lacks are absent."""

    model_config = ConfigDict(extra="allow")

    row: int
    id: str | int | float | None
    status: str
    """`ok`, why the row was not used, or a doubt about its score, such as `partial`."""
    label: int | None
    score: float | None
    """Higher is more outlying."""
    trimmed: bool | None = None
    """Left out of the fit. This follows from alpha, and is no finding."""
    flagged: bool | None = None
    """Reported as an outlier."""
    nearest_cluster: int | None = None
    """The row's best cluster, even if it is trimmed."""
    p_value: float | None = None
    distance: float | None = None
    log_density: float | None = None
    memberships: Vector | None = None
    reasons: list[Reason] | None = None
    """Of a flagged row, the weightiest first."""
    cells: list[FlaggedCell] | None = None
    """When a snipping model scores a row: the cells that it flags."""
    rows: int | None = None
    """With `group_by`, this row is the worst of so many."""
    flagged_rows: int | None = None


class Cell(FlaggedCell):
    """A cell that a fit snipped or flagged."""

    row: int
    id: str | int | float | None


class TopRow(Schema):
    row: int
    id: str | int | float | None
    score: float
    why: str


class Estimates(Schema):
    """A small table of what a fit estimated, as text. A fit's result has the numbers."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str


class MovedColumn(Schema):
    column: str
    stability_index: float
    """The population stability index: over 0.1 is a shift, and over 0.25 a large one."""
    observed_median: float | None
    """Null in the drift of a job or of days, for which only counts are kept."""
    expected_median: float | None
    category: str | None = None
    """Of a category: the value whose share moved most, or null for its rarer and new values."""
    observed_share: float | None = None
    expected_share: float | None = None


class Drift(Schema):
    rows: int
    scored_rows: int
    flagged_rows: int
    observed_alert_rate: float | None
    expected_alert_rate: float
    moved_columns: list[MovedColumn]
    """Judged in batches of 20 rows or more."""


class Summary(Schema):
    """Its texts are for people, and may change."""

    fit: int
    finding: str
    choice: str | None
    """Which grid point this is, and why it is recommended if it is."""
    warnings: list[Notice]
    estimates: list[Estimates]
    top_rows_are: str
    top_rows: list[TopRow]
    drift: Drift | None = None
    """Of a scoring job."""
