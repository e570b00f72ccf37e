"""A file's dates, as timestamps. The whole file says whether the day or the month comes first."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.columns import with_column
from trimwatch.algorithms.data.identifiers import holds_dates, is_id_name
from trimwatch.algorithms.data.problems import listed, notices_of
from trimwatch.algorithms.data.times import Column, DateOrder, as_times, looks_like_time
from trimwatch.algorithms.models.model import Model
from trimwatch.schemas.datasets import Reading
from trimwatch.service.errors import InvalidRequest

# Higher takes a column with more cells such as "pending", but also more that are not of dates.
_MOST_ODD_CELLS = 0.1
_REMEDY = "To use dates such as 01/02/2026, set the option `dates` to `dmy` or `mdy`."
_MARKED = "^[^0-9]*{}[-/]{}[-/][0-9]{{2}}"
_DAY, _MONTH = "(?:1[3-9]|2[0-9]|3[01])", "(?:0?[1-9]|1[0-2])"
_PROOFS: dict[DateOrder, str] = {
    "dmy": _MARKED.format(_DAY, _MONTH),
    "mdy": _MARKED.format(_MONTH, _DAY),
}


def _may_be_dates(name: str, column: Column) -> bool:
    if column.type != pa.large_string():
        return holds_dates(name, column)
    cells = column.drop_null()[:100].to_pylist() if name and not is_id_name(name) else []
    return 2 * sum(map(looks_like_time, cells)) > len(cells)


def _proven_order(table: pa.Table, names: list[str]) -> DateOrder | None:
    """If some cell proves one order, and none the other."""
    texts = [table[name] for name in names if table[name].type == pa.large_string()]
    proven = [
        order
        for order, proof in _PROOFS.items()
        if any(pc.any(pc.match_substring_regex(text, proof)).as_py() for text in texts)
    ]
    return proven[0] if len(proven) == 1 else None


def with_dates(table: pa.Table, as_text: list[str], reading: Reading) -> tuple[pa.Table, Reading]:
    """Columns as timestamps, if nearly all their cells are surely dates."""
    names = [n for n in table.column_names if n not in as_text and _may_be_dates(n, table[n])]
    unclear, gapped, orders = [], [], []
    for name in names:
        column = table[name]
        order = reading.dates or _proven_order(table, [name]) or _proven_order(table, names)
        times, is_text = as_times(column, order or "dmy"), column.type == pa.large_string()
        odd = times.null_count - column.null_count
        if is_text and not order and not times.equals(as_times(column, "mdy")):
            unclear.append(name)
        elif odd <= max(_MOST_ODD_CELLS * (len(column) - column.null_count), is_text):
            table = with_column(table, name, times)
            gapped += [name] * bool(odd)
            orders += [order] * bool(order)
    left_out = f"Left out, as day and month cannot be told apart: {listed(unclear)}. {_REMEDY}"
    notices = notices_of(
        unclear_dates=left_out * bool(unclear),
        odd_dates=f"In {listed(gapped)}, the cells that hold no date are missing." * bool(gapped),
    )
    found = {
        "dates": orders[0] if orders else None,
        "id_columns": [n for n in reading.id_columns if not pa.types.is_timestamp(table[n].type)],
        "left_out": reading.left_out + unclear,
        "warnings": reading.warnings + notices,
    }
    return table, reading.model_copy(update=found)


def with_fitted_dates(table: pa.Table, model: Model[Any], given: DateOrder | None) -> pa.Table:
    """For a model. A cell that is no date is missing, as it was in the model's own file."""
    names = [name for name in table.column_names if model.types.get(name) == "timestamp"]
    usual = given or _proven_order(table, names) or model.roles.dates
    for name in names:
        order = given or _proven_order(table, [name]) or usual
        times = as_times(table[name], order)
        if not order and times.null_count > as_times(table[name], "dmy").null_count:
            raise InvalidRequest(f"In {name!r}, day and month cannot be told apart. {_REMEDY}")
        table = with_column(table, name, times)
    return table
