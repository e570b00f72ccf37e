"""Fitted blocks, and what they say of rows and cells."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.data.scaling import Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cells import CUTOFF, CellVerdicts, standardized
from trimwatch.algorithms.fitting.results import Rows
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats, Labels
from trimwatch.algorithms.kernels.blocks import Blocks, Rules
from trimwatch.algorithms.kernels.capped import nearest_centers
from trimwatch.algorithms.kernels.tiles import tile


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
    cell_cutoff: float = CUTOFF
    """The |z| beyond which a new row's cell is flagged."""

    @property
    def lines(self) -> Floats:
        """(row groups, columns): each group's expected row, with NaN in a trimmed column."""
        return np.where(self.column_labels >= 0, self.centers[:, self.column_labels], np.nan)

    def rows(self, table: Table, labels: Labels | None = None) -> Rows:
        """A row's score is its root mean squared error in the columns that are not trimmed."""
        cells, lines = standardized(table.values, self.scaling), self.lines
        nearest, loss = nearest_centers(tile(cells), lines, self.cap, self.rules.charge)
        if labels is None:
            labels = np.where(loss <= self.cutoff, nearest, np.int16(TRIMMED))
        nearest = np.where(labels >= 0, labels, nearest)
        errors = (cells - lines[nearest]) ** 2
        squares = np.nansum(errors, axis=1)
        present = np.maximum(np.count_nonzero(errors == errors, axis=1), 1)
        unit = self.scaling.unit
        with np.errstate(over="ignore"):
            score, loss = np.sqrt(squares / present) * unit, loss * unit * unit
        return Rows(label=labels, score=score, loss=loss, nearest_cluster=nearest)

    def verdicts(self, values: Floats, labels: Labels, marked: Flags) -> CellVerdicts:
        with np.errstate(over="ignore"):
            expected = self.scaling.restore_centers(self.lines[np.maximum(labels, 0)])
            return CellVerdicts(values, expected, self.deviation * self.scaling.divisors, marked)
