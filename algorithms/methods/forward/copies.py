"""Rows that repeat. A copy is no new evidence, and a handful of copied rows peak like a cluster."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Indices

OFTEN = 0.15
"""The share of repeated rows from which they are not taken for chance."""
_FEWEST_PER_COLUMN = 10
_HEAP = 20


def without_copies(table: Table) -> Table:
    """The table with one usable row of each kind, if many repeat and rounding is not the cause.

    A row that repeats far more often than is usual keeps its weight, as a population would.
    """
    distinct = table.usable_rows - table.repeated_rows
    is_short = distinct < _FEWEST_PER_COLUMN * len(table.columns)
    if is_short or table.repeated_rows <= OFTEN * table.usable_rows:
        return table
    kinds = _kinds(table)
    rows, counts = table.order[kinds.argsort(kind="stable")], np.bincount(kinds)
    firsts = counts.cumsum() - counts
    if sum(2 * len(np.unique(column)) > distinct for column in table.values[rows[firsts]].T) < 2:
        return table
    weights = counts // np.median(counts)
    kept = np.where(weights >= _HEAP, weights, 1)
    usable = table.usable.copy()
    usable[rows] = np.arange(len(rows)) < (firsts + kept).repeat(counts)
    return replace(table, usable=usable)


def highest_of_copies(table: Table, numbers: NDArray[Any]) -> NDArray[Any]:
    """For each row in canonical order, the highest number that any row equal to it has."""
    if not table.repeated_rows:
        return numbers
    kinds, highest = _kinds(table), np.full_like(numbers, numbers.min())
    np.maximum.at(highest, kinds, numbers)
    return highest[kinds]


def _kinds(table: Table) -> Indices:
    """A number for each row in canonical order, which equal rows share."""
    values = np.ascontiguousarray(table.values[table.order] + 0.0)
    return np.unique(values.view(f"V{values.strides[0]}").ravel(), return_inverse=True)[1]
