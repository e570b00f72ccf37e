"""A job's statistics along its grid."""

from typing import Any

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.fitting.recommendation import RunnerUp, StableSolution
from trimwatch.schemas.common import Schema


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
