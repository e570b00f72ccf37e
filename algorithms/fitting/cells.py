"""What the methods that judge single cells share."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from trimwatch.algorithms.data.scaling import Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.results import Cells, Reasons
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.tiles import FARTHEST

MOST_SNIPPED = 0.25
SnippedShare = Annotated[
    float, Field(ge=0, le=MOST_SNIPPED, description="The share of cells left out of the fit.")
]
CUTOFF = 3.2905267314919255
"""The |z| that one normal cell in a thousand exceeds."""
_MOST_REASONS = 5


def standardized(values: Floats, scaling: Scaling) -> Floats:
    with np.errstate(over="ignore"):
        cells = (values - scaling.offsets) / scaling.divisors
    return cells.clip(-FARTHEST, FARTHEST, out=cells)


def cell_pairs(table: Table, mask: Flags) -> Indices:
    """The marked cells of rows in canonical order, as the caller's sorted (row, column) pairs."""
    rows, columns = mask.nonzero()
    places = np.sort(table.order[rows] * mask.shape[1] + columns)
    return np.stack(np.divmod(places, mask.shape[1]), axis=1)


def cell_mask(table: Table, pairs: Indices | None) -> Flags:
    """The marked cells, with the rows in the caller's order."""
    mask = np.zeros(table.values.shape, bool)
    if pairs is not None:
        mask[pairs[:, 0], pairs[:, 1]] = True
    return mask


@dataclass(frozen=True)
class CellVerdicts:
    """What a model says of every cell of some rows, in the caller's units."""

    observed: Floats
    expected: Floats
    deviations: Floats
    """The standard deviation of each cell about its expected value."""
    marked: Flags

    @property
    def z(self) -> Floats:
        """0 for a missing cell."""
        with np.errstate(over="ignore", invalid="ignore"):
            z = (self.observed - self.expected) / self.deviations
        return np.asarray(np.where(z == z, z, 0.0).clip(-1e300, 1e300))

    def cells(self) -> Cells:
        at = self.marked.nonzero()
        observed, expected = self.observed[at], self.expected[at]
        return Cells(row=at[0], column=at[1], observed=observed, expected=expected, z=self.z[at])

    def reasons(self) -> Reasons:
        """The marked cells, with their shares of the row's squared z. A row with none names its
        worst cell."""
        sizes = np.abs(self.z)
        squares = (sizes / np.maximum(sizes.max(axis=1, keepdims=True), 1e-300)) ** 2
        shares = squares / np.maximum(squares.sum(axis=1, keepdims=True), 1.0)
        columns = np.lexsort((-sizes, ~self.marked))[:, :_MOST_REASONS]
        at = np.arange(len(columns))[:, None], columns
        is_given = self.marked[at] | (np.arange(columns.shape[1]) == 0)
        return Reasons(
            column=np.where(is_given, columns, -1),
            observed=self.observed[at],
            expected=self.expected[at],
            share=shares[at],
        )
