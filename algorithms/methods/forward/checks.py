"""What a search needs of a table."""

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, listed
from trimwatch.algorithms.data.scaling import column_spreads
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.methods.forward.rule import fewest_rows

_SAMPLE_ROWS = 2048
_LEAST_OWN_SHARE = 1e-10


def check_table(table: Table) -> None:
    rows, columns = table.usable_rows, len(table.columns)
    if rows < fewest_rows(columns):
        raise InvalidInput(
            f"A forward search of p = {columns} columns needs at least {fewest_rows(columns)} "
            f"rows, but the table has {rows} usable rows. Send more rows, or fewer features."
        )
    if _collinear(table, _SAMPLE_ROWS) and (names := _collinear(table, rows)):
        raise InvalidInput(
            f"Column {names[-1]!r} is collinear with {listed(names[:-1])}, so the covariance is "
            "singular. Leave one of them out of features."
        )


def _collinear(table: Table, rows: int) -> list[str]:
    """The first column that earlier ones determine, after those that do; or nothing."""
    scaling = column_spreads(table)[0]
    with np.errstate(over="ignore"):
        values = (table.values[table.order[:rows]] - scaling.offsets) / scaling.scales
    # With a constant beside it, a row may be shrunk at will, so that no wild one owns the sums.
    values = np.column_stack([np.ones(len(values)), np.clip(values, -1e300, 1e300)])
    values /= np.abs(values).max(axis=1, keepdims=True)
    values /= np.maximum(np.linalg.norm(values, axis=0), 1e-300)
    triangle = np.asarray(np.linalg.qr(values, "r"))
    for column in np.flatnonzero(triangle.diagonal()[1:] ** 2 < _LEAST_OWN_SHARE)[:1] + 1:
        weights = np.linalg.lstsq(triangle[:column, :column], triangle[:column, column])[0]
        return [table.columns[at] for at in (*np.flatnonzero(abs(weights[1:]) > 1e-4), column - 1)]
    return []
