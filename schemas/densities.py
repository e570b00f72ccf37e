"""The normal log density of rows with missing cells."""

from trimwatch.schemas.common import Schema
from trimwatch.schemas.datasets import TableFields


class DensityRequest(TableFields):
    features: list[str] | None = None
    """The columns that `mean` and `covariance` describe; by default the numeric ones."""
    mean: list[float] | None = None
    """By default 0."""
    covariance: list[list[float]] | None = None
    """Symmetric and positive definite; by default the identity."""
    empty_row: float | None = 0.0
    """The log density to give a row whose cells are all missing."""


class Density(Schema):
    row: int
    id: str | int
    log_density: float | None
    present_cells: int


class Densities(Schema):
    features: list[str]
    items: list[Density]
    """One for each row."""
