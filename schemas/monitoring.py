"""A job's statistics along its grid."""

from typing import Any

from trimwatch.schemas.common import Notice, Schema


class Point(Schema):
    index: int
    params: dict[str, Any]
    objective: float | None
    statistics: dict[str, float | None]
    cluster_map: list[int]
    """For each cluster, a number that follows it along the grid."""
    warnings: list[Notice]
    error: str | None
    """Why this point could not be fitted."""


class RunnerUp(Schema):
    index: int
    reason: str


class StableSolution(Schema):
    """A partition that holds over a range of restr_factor. Ranges give their two ends."""

    index: int
    best_range: tuple[float, float]
    """Where it beats every later solution with another k."""
    stable_range: tuple[float, float]
    is_spurious: bool
    """It all but repeats an earlier solution."""


class Recommendation(Schema):
    index: int
    reason: str
    is_decisive: bool
    """False where the evidence does not decide, and this point is only a sensible default."""
    runners_up: list[RunnerUp]
    solutions: list[StableSolution]
    """Of a grid of k and restr_factor, by rising BIC."""


class Monitoring(Schema):
    axes: dict[str, list[Any]]
    points: list[Point]
    recommended: Recommendation | None
