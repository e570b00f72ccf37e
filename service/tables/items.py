"""A method's verdicts on rows, as the items that callers page through."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trimwatch.algorithms.core.arrays import TRIMMED, Flags, Indices
from trimwatch.algorithms.core.results import Cells, Reasons, Rows
from trimwatch.algorithms.core.table import Table
from trimwatch.service.errors import InvalidRequest

Explain = Callable[[Table, Indices], Reasons | None]

_OPTIONAL = ("flagged", "nearest_cluster", "p_value", "distance", "log_density", "memberships")


def row_items(rows: Rows, table: Table, ids: pa.ChunkedArray | None, explain: Explain) -> pa.Table:
    """A row that could not be used has null for everything but its number, id and status."""
    numbers, unused = np.arange(len(table.values)), ~table.usable
    verdicts = {"label": rows.label, "score": rows.score, "trimmed": rows.label == TRIMMED}
    verdicts |= {name: value for name in _OPTIONAL if (value := getattr(rows, name)) is not None}
    columns = {name: _column(value, unused) for name, value in (verdicts | rows.extras).items()}
    if rows.flagged is not None:
        flagged = rows.flagged & table.usable
        if (reasons := explain(table, np.flatnonzero(flagged))) is not None:
            columns["reasons"] = _reasons(reasons, flagged, table)
    identity = {"row": numbers, "id": numbers if ids is None else ids}
    return pa.table(identity | {"status": _statuses(table, rows)} | columns)


def cell_items(cells: Cells, table: Table, ids: pa.ChunkedArray | None) -> pa.Table:
    return pa.table(
        {
            "row": cells.row,
            "id": cells.row if ids is None else ids.take(cells.row),
            "column": pa.array(table.columns).take(cells.column),
            **{name: getattr(cells, name) for name in ("observed", "expected", "z")},
        }
    )


def _statuses(table: Table, rows: Rows) -> pa.Array:
    codes, unused = np.zeros(len(table.values), np.int8), ~table.usable
    for code, caveat in enumerate(rows.statuses.values(), 3):
        codes[caveat] = code
    codes[unused] = 1 + np.isinf(table.values[unused]).any(axis=1)
    return pa.array(["ok", "missing_cells", "infinite_cell", *rows.statuses]).take(codes)


def _column(values: NDArray[Any], unused: Flags) -> pa.Array:
    if values.ndim > 1:
        offsets = np.arange(len(values) + 1) * values.shape[1]
        return pa.LargeListArray.from_arrays(offsets, values.ravel(), mask=pa.array(unused))
    plain, is_null = np.ma.getdata(values), unused | np.ma.getmask(values)
    return pa.array(
        plain, mask=is_null | ~np.isfinite(plain) if plain.dtype.kind == "f" else is_null
    )


def _reasons(reasons: Reasons, flagged: Flags, table: Table) -> pa.Array:
    given = reasons.column >= 0
    counts = np.zeros(len(flagged) + 1, np.int64)
    counts[1:][flagged] = given.sum(axis=1)
    fields = {"column": pa.array(table.columns).take(reasons.column[given])}
    fields |= {name: getattr(reasons, name)[given] for name in ("observed", "expected", "share")}
    entries = pa.StructArray.from_arrays(list(fields.values()), list(fields))
    return pa.LargeListArray.from_arrays(counts.cumsum(), entries, mask=pa.array(~flagged))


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
