"""The parameters of double k-means."""

from typing import Annotated

from pydantic import Field

from trimwatch.algorithms.fitting.cells import SnippedShare
from trimwatch.algorithms.fitting.settings import MOST_CLUSTERS, Role, Scale, Settings, Starts


class DoubleSettings(Settings):
    k_rows: Annotated[int, Role.BLOCKS] = Field(ge=1, le=MOST_CLUSTERS)
    """The number of groups of rows."""
    k_columns: Annotated[int, Role.BLOCKS] = Field(ge=1, le=MOST_CLUSTERS)
    """The number of groups of columns."""
    scale: Scale = "none"
    n_starts: Starts = Field(None, ge=1, le=100_000)
    """Random starts; by default 96."""
    max_iterations: int = Field(200, ge=1, le=100_000)
    """The most rounds that a start takes."""
    tolerance: float = Field(1e-10, ge=0, le=1)
    """A fit has converged when a round lowers the objective by no more than this share."""

    @property
    def trimmed(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return 0, 0

    @property
    def snipped_share(self) -> float | None:
        return None


class DoubleKMeansSettings(DoubleSettings):
    trim_rows: Annotated[int, Role.FURTHER_TRIMMING, Role.CHOSEN] = Field(0, ge=0)
    """The number of rows left out of the fit. By default those that lie far out."""
    trim_columns: Annotated[int, Role.FURTHER_TRIMMING, Role.CHOSEN] = Field(0, ge=0)
    """The number of columns left out of the fit. By default those that fit far worse than most."""

    @property
    def trimmed(self) -> tuple[int, int]:
        return self.trim_rows, self.trim_columns


class SnippedDoubleKMeansSettings(DoubleSettings):
    alpha: Annotated[SnippedShare, Role.TRIMMING, Role.CHOSEN] = 0.05
    """The share of cells left out of the fit. By default those that lie far out."""

    @property
    def snipped_share(self) -> float:
        return self.alpha
