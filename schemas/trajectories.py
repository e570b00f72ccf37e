"""Curves along a search."""

from trimwatch.schemas.common import Schema


class Trajectories(Schema):
    steps: list[int]
