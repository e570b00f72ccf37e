"""Rows in the terms of one model."""

from typing import NamedTuple

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.screening.variables import Codes


class Encoded(NamedTuple):
    values: Floats
    """(rows, numbers), as `Numbers` reads them."""
    segments: Indices
    clock: Floats
    codes: Codes
    """(rows, variables)"""
    excesses: Floats
    """(rows, flags): the surprise of lying far from the flag's usual value."""
    bursts: Floats
    """(rows, entities): the surprise of each recent count."""

    def take(self, rows: Indices | slice) -> "Encoded":
        # On a large table, `take` is twice as quick as indexing.
        parts = (part[rows] if isinstance(rows, slice) else part.take(rows, 0) for part in self)
        return Encoded(*parts)  # type: ignore[arg-type]
