"""A method's verdicts on rows, as the items that callers page through."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trimwatch.algorithms.core.arrays import TRIMMED, Flags
from trimwatch.algorithms.core.results import Rows
from trimwatch.algorithms.core.table import Table
from trimwatch.service.errors import InvalidRequest

_OPTIONAL = ("flagged", "nearest_cluster", "p_value", "distance", "log_density", "memberships")


def row_items(rows: Rows, table: Table, ids: pa.ChunkedArray | None) -> pa.Table:
    """A row that could not be used has null for everything but its number, id and status."""
    numbers, unused = np.arange(len(table.values)), ~table.usable
    verdicts = {"label": rows.label, "score": rows.score, "trimmed": rows.label == TRIMMED}
    verdicts |= {name: value for name in _OPTIONAL if (value := getattr(rows, name)) is not None}
    return pa.table(
        {
            "row": numbers,
            "id": numbers if ids is None else ids,
            "status": _statuses(table),
            **{name: _column(value, unused) for name, value in (verdicts | rows.extras).items()},
        }
    )


def _statuses(table: Table) -> pa.Array:
    codes = (~table.usable).astype(np.int8)
    codes[~table.usable] += np.isinf(table.values[~table.usable]).any(axis=1)
    return pa.array(["ok", "missing_cells", "infinite_cell"]).take(codes)


def _column(values: NDArray[Any], unused: Flags) -> pa.Array:
    if values.ndim == 1:
        return pa.array(
            values, mask=unused | ~np.isfinite(values) if values.dtype.kind == "f" else unused
        )
    offsets = np.arange(len(values) + 1) * values.shape[1]
    return pa.LargeListArray.from_arrays(offsets, values.ravel(), mask=pa.array(unused))


def select_rows(
    items: pa.Table, flagged: bool | None, trimmed: bool | None, by_score: bool
) -> pa.Table:
    if flagged is not None and "flagged" not in items.column_names:
        raise InvalidRequest(
            "This method flags no rows: its trimming level is your choice, not a finding. Use "
            "trimmed=true for the rows that it left out, or the method `screen` to get alerts."
        )
    for name, wanted in ("flagged", flagged), ("trimmed", trimmed):
        if wanted is not None:
            items = items.filter(pc.equal(items[name], wanted))
    return items.sort_by([("score", "descending")]) if by_score else items
