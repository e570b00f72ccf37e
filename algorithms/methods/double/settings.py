"""The parameters of double k-means."""

from pydantic import Field

from trimwatch.algorithms.fitting.cells import SnippedShare
from trimwatch.algorithms.fitting.settings import MOST_CLUSTERS, Scale, Settings


class DoubleSettings(Settings):
    k_rows: int = Field(ge=1, le=MOST_CLUSTERS)
    """The number of groups of rows."""
    k_columns: int = Field(ge=1, le=MOST_CLUSTERS)
    """The number of groups of columns."""
    scale: Scale = "none"
    n_starts: int | None = Field(None, ge=1, le=100_000)
    """Random starts; by default 96."""
    max_iterations: int = Field(200, ge=1, le=100_000)
    """The most rounds that a start takes."""
    tolerance: float = Field(1e-10, ge=0, le=1)
    """A fit has converged when a round lowers the objective by no more than this share."""

    @property
    def trimmed(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return getattr(self, "trim_rows", 0), getattr(self, "trim_columns", 0)

    @property
    def snipped_share(self) -> float | None:
        return getattr(self, "alpha", None)


class DoubleKMeansSettings(DoubleSettings):
    trim_rows: int = Field(0, ge=0)
    """The number of rows left out of the fit."""
    trim_columns: int = Field(0, ge=0)
    """The number of columns left out of the fit."""


class SnippedDoubleKMeansSettings(DoubleSettings):
    alpha: SnippedShare = 0.05
