"""Curves along a search, as a part of a result."""

from dataclasses import dataclass

from trimwatch.algorithms.core.arrays import Indices


@dataclass(frozen=True, kw_only=True, eq=False)
class Trajectories:
    steps: Indices
