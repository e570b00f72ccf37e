"""Double k-means, with rows and columns trimmed or with single cells snipped."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.abilities import (
    Assigns,
    Choice,
    Chooses,
    Explains,
    JudgesCells,
    Recommends,
)
from trimwatch.algorithms.fitting.cells import CellVerdicts, cell_mask
from trimwatch.algorithms.fitting.cost import Cost, cost_of_centers
from trimwatch.algorithms.fitting.method import Attempt, Method
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Cells, Fit, Point, Reasons, Rows, Statistics
from trimwatch.algorithms.fitting.settings import USUAL_COUNTS
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.methods.double.model import BlockModel
from trimwatch.algorithms.methods.double.preparation import Prepared, prepare_blocks
from trimwatch.algorithms.methods.double.search import fit_blocks
from trimwatch.algorithms.methods.double.settings import (
    DoubleKMeansSettings,
    DoubleSettings,
    SnippedDoubleKMeansSettings,
)
from trimwatch.algorithms.methods.double.statistics import block_statistics
from trimwatch.algorithms.monitoring.choosing import curve_along, decide
from trimwatch.algorithms.monitoring.rules import criterion, statistics_along

D = TypeVar("D", bound=DoubleSettings)


class DoubleMethod(
    Method[D, Prepared, BlockModel],
    Assigns[BlockModel],
    Chooses[D, Prepared, BlockModel],
    Explains[BlockModel],
    Recommends[BlockModel],
    Generic[D],
):
    model = BlockModel
    accepts = Accepts(missing_cells=True, constant_columns=True)
    maximizes = False
    points_per_unit = 250

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return {"k_rows": [*USUAL_COUNTS], "k_columns": [*USUAL_COUNTS]}

    def check(self, table: Table, settings: D) -> None:
        for lines, groups, trimmed, there in (
            ("rows", settings.k_rows, settings.trimmed[0], table.usable_rows),
            ("columns", settings.k_columns, settings.trimmed[1], len(table.columns)),
        ):
            if groups + trimmed > there:
                trimming = f" with trim_{lines} = {trimmed}" if trimmed else ""
                raise InvalidInput(
                    f"k_{lines} = {groups}{trimming} needs at least {groups + trimmed} {lines}, "
                    f"but the table has {there}. Ask for fewer."
                )
        if table.usable_rows > 1 and table.repeated_rows == table.usable_rows - 1:
            raise InvalidInput(
                f"No column varies: the {table.usable_rows} usable rows are all the same."
            )
        table.require_distinct_rows(settings.k_rows, f"k_rows = {settings.k_rows}")

    def prepare(self, table: Table, grid: Sequence[D], seed: int) -> Prepared:
        return prepare_blocks(table, grid)

    def choose(self, prepared: Prepared, grid: Sequence[D], seed: int) -> Choice[BlockModel]:
        return Choice(prepared.outlying())

    def fit(self, prepared: Prepared, settings: D, attempt: Attempt[BlockModel]) -> Fit[BlockModel]:
        return fit_blocks(prepared, settings, attempt)

    def statistics(self, prepared: Prepared, fit: Fit[BlockModel]) -> Statistics:
        return block_statistics(prepared, fit)

    def assign(self, model: BlockModel, table: Table) -> Rows:
        return model.rows(table)

    def rows(self, fit: Fit[BlockModel], table: Table) -> Rows:
        return fit.model.rows(table, fit.labels)

    def reasons(self, model: BlockModel, table: Table, rows: Indices) -> Reasons:
        return _beyond_cutoff(model, table.take(rows)).reasons()

    def recommend(self, points: Sequence[Point[BlockModel]]) -> Recommendation:
        """Each k_rows is judged at its own best k_columns: too few groups of columns average away
        the very differences between the groups of rows."""
        plane: list[Point[BlockModel]] = []
        for k_columns in sorted({point.params["k_columns"] for point in points}):
            line = [point for point in points if point.params["k_columns"] == k_columns]
            plane += curve_along(self, line, "k_rows")
        best: dict[int, Point[BlockModel]] = {}
        for point, _ in sorted(statistics_along(plane, "bic"), key=lambda pair: pair[1]):
            best.setdefault(point.params["k_rows"], point)
        profile, bic = [best[k_rows] for k_rows in sorted(best)], criterion("bic", "BIC")
        return decide(self, points, {"k_rows": lambda _, axis: bic(profile, axis)})


def _beyond_cutoff(model: BlockModel, table: Table) -> CellVerdicts:
    nearest = model.rows(table).nearest_cluster
    assert nearest is not None
    verdicts = model.verdicts(table.values, nearest, cell_mask(table, None))
    return replace(
        verdicts, marked=(np.abs(verdicts.z) > model.cell_cutoff) & table.usable[:, None]
    )


class DoubleKMeans(DoubleMethod[DoubleKMeansSettings]):
    """Groups of rows and groups of columns, with one centre for each block, fitted without the
    worst `trim_rows` rows and `trim_columns` columns.

    The objective is the sum of squares of the cells that are left; lower is better. Farcomeni
    (2009).
    """

    name = "double_kmeans"
    settings = DoubleKMeansSettings
    example: ClassVar = {"k_rows": 3, "k_columns": 2, "trim_rows": 5}

    def cost(self, settings: DoubleKMeansSettings, rows: int, columns: int) -> Cost:
        return (
            cost_of_centers(settings, rows, columns)
            .by_cell(rows, columns)
            .slower(2 + (settings.k_rows + settings.k_columns) / 10)
        )


class SnippedDoubleKMeans(DoubleMethod[SnippedDoubleKMeansSettings], JudgesCells[BlockModel]):
    """Groups of rows and groups of columns, with one centre for each block, fitted without the
    worst share alpha of the cells.

    The objective is the sum of squares of the kept cells; lower is better. Farcomeni and Greco
    (2015).
    """

    name = "snipped_double_kmeans"
    settings = SnippedDoubleKMeansSettings
    example: ClassVar = {"k_rows": 3, "k_columns": 2, "alpha": 0.02}

    def cost(self, settings: SnippedDoubleKMeansSettings, rows: int, columns: int) -> Cost:
        return cost_of_centers(settings, rows, columns).by_cell(rows, columns).slower(4)

    def cells(self, fit: Fit[BlockModel], table: Table) -> Cells:
        snipped = cell_mask(table, fit.snipped_cells)
        return fit.model.verdicts(table.values, fit.labels, snipped).cells()

    def assign_cells(self, model: BlockModel, table: Table) -> Cells:
        return _beyond_cutoff(model, table).cells()
