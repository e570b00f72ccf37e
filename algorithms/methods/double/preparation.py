"""Standardising a matrix, and a pilot fit that shows how much of it lies far out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from trimwatch.algorithms.data.robust import robust_scales
from trimwatch.algorithms.data.scaling import Scaling, column_spreads, pooled_scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.block_search import Sheet, run_blocks, search_blocks, snip_budget
from trimwatch.algorithms.fitting.cells import MOST_SNIPPED, standardized
from trimwatch.algorithms.fitting.reach import reach_of
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.blocks import Blocks, Rules
from trimwatch.algorithms.kernels.capped import nearest_centers
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.double.settings import DoubleSettings

_PILOT_STARTS, _RELAXATIONS, _LEAST_GROUP = 24, 4, 3
# Starts are ranked on so many rows. More rank them more truly, and take that much longer.
SAMPLE_ROWS, _SPREAD_ROWS = 384, 8192
# In robust deviations. Lower leaves out more of a table whose errors are not quite normal.
_FAR_CELL, _LEAST_FAR_ROW, _WIDEST_COLUMN = 4.5, 2.0, 3.0
# Some bad cells lie too near their centres to be counted. More costs good cells.
_MARGIN = 1.2
# Any more wide columns differ in their unit, and are no outliers.
_MOST_BAD_COLUMNS = 0.2


@dataclass(frozen=True)
class Prepared:
    table: Table
    scaling: Scaling
    sheet: Sheet
    pilot: DoubleSettings
    """The grid's most groups."""

    @cached_property
    def _pilot_residuals(self) -> Floats:
        """From a fit that snips all it may, so that no kind of outlier can sway it."""
        sample, shape = self.sheet.head(SAMPLE_ROWS), (self.pilot.k_rows, self.pilot.k_columns)
        rules = Rules(0, 0, snip_budget(sample, MOST_SNIPPED), 0.0, 200, 1e-4)
        # A fixed stream: the outliers belong to the table, not to the caller's seed.
        blocks, _ = search_blocks(sample, shape, rules, _PILOT_STARTS, np.random.default_rng(0))
        # So many snips let spare groups fit the others too tightly.
        for _ in range(_RELAXATIONS):
            errors = _residuals(sample, blocks).reshape(-1, 1)
            snips = np.count_nonzero(np.abs(errors) > _FAR_CELL * robust_scales(errors))
            blocks, _ = run_blocks(sample, rules._replace(snips=int(snips)), take(blocks, slice(1)))
        return _residuals(self.sheet, blocks)

    @cached_property
    def charge(self) -> float:
        """A missing cell is charged what a present one typically costs."""
        if self.sheet.present == self.sheet.values.size:
            return 0.0
        return float(robust_scales(self._pilot_residuals.reshape(-1, 1))[0]) ** 2

    def outlying(self) -> dict[str, Any]:
        """How many columns and rows, or else what share of the cells, lie far from the pilot."""
        residuals = self._pilot_residuals
        spreads = np.maximum(robust_scales(residuals[:_SPREAD_ROWS]), 1e-9)
        is_bad = spreads > _WIDEST_COLUMN * np.median(spreads)
        is_bad &= is_bad.mean() <= _MOST_BAD_COLUMNS
        # Groups can fit the ties of one column closely, which makes no outliers of the rest.
        usual = np.maximum(spreads * ~is_bad, np.median(spreads))
        squares = np.fmax((residuals / usual) ** 2, 0)
        present = np.count_nonzero(residuals[:, ~is_bad] == residuals[:, ~is_bad], axis=1)
        distances = np.sqrt(squares[:, ~is_bad].sum(axis=1) / np.maximum(present, 1))
        is_far = distances > max(reach_of(distances, 0.5), _LEAST_FAR_ROW)
        far_rows, is_far_cell = int(is_far.sum()), squares > _FAR_CELL**2
        # A row or column that is mostly far is bad throughout.
        is_far_cell[is_far_cell.mean(axis=1) > 0.5] = is_far_cell[:, is_bad] = True
        far_cells = round(_MARGIN * np.count_nonzero(is_far_cell))
        return {
            "trim_columns": int(is_bad.sum()),
            "trim_rows": min(far_rows, len(distances) - self.pilot.k_rows),
            "alpha": min(-(-10_000 * far_cells // self.sheet.present) / 10_000, MOST_SNIPPED),
        }


def _residuals(sheet: Sheet, blocks: Blocks) -> Floats:
    """From the nearest group, of those that are more than a stray row or two."""
    tiles, lines = tile(sheet.values), blocks.centers[0][:, blocks.column_labels[0]]
    sizes = cluster_sizes(nearest_centers(tiles, lines, blocks.caps[0])[0], len(lines))
    lines = lines[sizes >= min(_LEAST_GROUP, sizes.mean() / 4)]
    return np.asarray(sheet.values - lines[nearest_centers(tiles, lines, blocks.caps[0])[0]])


def prepare_blocks(table: Table, grid: Sequence[DoubleSettings]) -> Prepared:
    scaling = column_spreads(table)[0] if grid[0].scale == "auto" else pooled_scaling(table)
    sheet = Sheet(standardized(table.values[table.order], scaling), moves_columns=True)
    return Prepared(table, scaling, sheet, max(grid, key=lambda one: (one.k_rows, one.k_columns)))
