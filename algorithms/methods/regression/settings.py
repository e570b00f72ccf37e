"""The parameters that trimmed and fuzzy regression share."""

from typing import Annotated

from pydantic import Field

from trimwatch.algorithms.fitting.settings import (
    ClusterCount,
    RestrictionFactor,
    Role,
    Scale,
    SearchSettings,
    TrimmedShare,
)


class LineSettings(SearchSettings):
    response: Annotated[str, Role.RESPONSE, Role.PER_JOB] = Field(min_length=1)
    """The column to predict. The features are the covariates."""
    k: ClusterCount
    alpha: Annotated[TrimmedShare, Role.CHOSEN] = 0.05
    """The share of rows left out of the fit. By default just enough for those that lie far out."""
    restr_factor: RestrictionFactor = 5.0
    """The most that the lines' residual variances may differ by, as a factor."""
    intercept: Annotated[bool, Role.PER_JOB] = True
    """Without it, every line passes through the origin."""
    noise_power: Annotated[float | None, Role.PER_JOB] = Field(None, ge=0, le=2)
    """The noise grows as this power of the amount: 0 is constant noise, and 1 an error in percent.
    By default it is chosen from the data."""
    scale: Scale = "auto"
    """`none` is the published estimator: it allows neither for rounding nor for growing noise, and
    takes the response in its own unit."""
