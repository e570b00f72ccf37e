"""Fitted blocks, and what they say of rows and cells."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.core.arrays import TRIMMED, Flags, Floats, Labels
from trimwatch.algorithms.core.blocks import Blocks, Rules
from trimwatch.algorithms.core.cells import CellVerdicts, standardized
from trimwatch.algorithms.core.results import Rows
from trimwatch.algorithms.core.scaling import Scaling
from trimwatch.algorithms.core.table import Table


@dataclass(frozen=True)
class BlockModel:
    """In standardised units."""

    scaling: Scaling
    centers: Floats
    """(row groups, column groups)"""
    column_labels: Labels
    rules: Rules
    cost: float
    cap: float
    """The largest squared error that is not snipped."""
    cutoff: float
    """The highest cost of a kept row."""
    deviation: float
    """The robust standard deviation of the cells about their blocks' centres."""
    contenders: Blocks
    """The best few solutions, for neighbours on a grid: one that is second here may win there."""

    def expected(self, labels: Labels) -> Floats:
        """The cells of rows with these labels; NaN in a trimmed column."""
        lines = np.where(self.column_labels >= 0, self.centers[:, self.column_labels], np.nan)
        return lines.take(labels, axis=0)

    def rows(self, table: Table, labels: Labels | None = None) -> Rows:
        """A row's score is its root mean squared error in the columns that are not trimmed."""
        counted = self.column_labels >= 0
        cells = np.ascontiguousarray(standardized(table.values, self.scaling)[:, counted])
        lines = self.centers[:, self.column_labels[counted]]
        costs = np.array([np.fmin((cells - line) ** 2, self.cap) for line in lines])
        is_missing = np.isnan(cells)
        costs[:, is_missing] = self.rules.charge
        costs = costs.sum(axis=2)
        nearest, loss = costs.argmin(axis=0).astype(np.int16), costs.min(axis=0)
        if labels is None:
            labels = np.where(loss <= self.cutoff, nearest, np.int16(TRIMMED))
        nearest = np.where(labels >= 0, labels, nearest)
        squares = np.where(is_missing, 0.0, (cells - lines[nearest]) ** 2).sum(axis=1)
        present = np.maximum(np.count_nonzero(~is_missing, axis=1), 1)
        unit = self.scaling.unit
        with np.errstate(over="ignore"):
            score, loss = np.sqrt(squares / present) * unit, loss * unit * unit
        return Rows(label=labels, score=score, loss=loss, nearest_cluster=nearest)

    def verdicts(self, values: Floats, labels: Labels, marked: Flags) -> CellVerdicts:
        with np.errstate(over="ignore"):
            expected = self.scaling.restore_centers(self.expected(np.maximum(labels, 0)))
            return CellVerdicts(values, expected, self.deviation * self.scaling.divisors, marked)
