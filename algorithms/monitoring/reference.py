"""Tables with no clusters, whose stability shows what a method reaches by cutting up a cloud."""

import numpy as np

from trimwatch.algorithms.data.table import Table

_SAMPLE_ROWS = 2048
_WILD_SHARE = 0.02


def without_clusters(table: Table, random: np.random.Generator) -> Table:
    """Uniform rows with the table's size, spreads and correlations.

    Of all shapes with one mode, the uniform is the likeliest to pass for clusters (Tibshirani,
    Walther and Hastie, 2001): its corners hold the centres in place.
    """
    values, p = table.values, len(table.columns)
    if table.response is not None:
        values = np.column_stack([values, table.response])
    cells = values[table.order[:_SAMPLE_ROWS]]
    cells = np.where(np.isnan(cells).all(axis=0), 0.0, cells)
    low, middle, high = np.nanquantile(cells, [_WILD_SHARE, 0.5, 1 - _WILD_SHARE], axis=0)
    ranges = np.where(high > low, high - low, 1.0)
    cells = np.nan_to_num((cells.clip(low, high) - middle) / ranges)
    # A column that is all but constant still has to vary.
    spreads = np.where(high > low, cells.std(axis=0), 1.0)
    _, sizes, axes = np.linalg.svd((cells - cells.mean(axis=0)) / spreads, full_matrices=False)
    cube = random.uniform(-1, 1, (table.usable_rows, values.shape[1])) * np.sqrt(3)
    shaped = np.where(high > low, (cube @ axes.T * sizes / np.sqrt(len(cells))) @ axes, cube)
    drawn = middle + shaped * spreads * ranges
    response = None if table.response is None else drawn[:, p].copy()
    values, usable = drawn[:, :p].copy(), np.ones(len(drawn), bool)
    return Table(values, table.columns, usable, response, constant_at=table.constant_at)
