"""What a model says of new rows."""

from dataclasses import dataclass

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.models.drift import Drift
from trimwatch.algorithms.models.items import Items


@dataclass(frozen=True, eq=False)
class Scores:
    items: Items
    drift: Drift
    warnings: list[Notice]
