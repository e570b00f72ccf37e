"""What a finished job answers. Everything counts from 0, and an undefined number is null."""

from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.models.drift import Drift
from trimwatch.algorithms.report import summary
from trimwatch.schemas.common import Schema, documented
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


@documented
@dataclass(frozen=True)
class Summary(summary.Summary):
    """Its texts are for people, and may change."""

    drift: Drift | None = None
    """Of a scoring job."""
