"""Telling a table's ids from its measurements."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.roles import ROW_IDS, check_names
from trimwatch.algorithms.data.times import DATE_NUMBERS
from trimwatch.algorithms.kernels.arrays import Indices

_INDEX_NAME = re.compile(r"|Unnamed: 0|\.\.\.1|__index_level_0__|row\.?_?names?")
_ID_NAME = re.compile(
    r"(?i:(^|[\s_.-])(id|uuid|guid|key|iban|zip|zipcode|postcode|plz|ean|isbn|sku)$|^id[\s_.-]|^#$)"
    r"|[a-z](Id|ID)$"
)
# Narrower than the names of codes in kinds.py, and of periods in roles.py: those give a column
# another role in `screen`, and these may take it for the rows' ids or for dates.
_NUMBERING_NAME = re.compile(
    r"(?i)(^|[\s_.-])(no|nr|number|nummer|code|ref)\.?$|^(index|idx|row|x)$"
)
_DATE_NAME = re.compile(
    r"(?i)(^|[\s_.-])(date|datetime|timestamp)($|[\s_.-])|datum$|^day$|(?-i:[a-z]Date$)"
)
_FEWEST_ROWS = 10
# Higher keeps the ids of a more careless export, but takes a customer's id for the row's.
_MOST_ODD_IDS = 0.1


def is_id_name(name: str) -> bool:
    return _ID_NAME.search(name) is not None


def with_pandas_index(table: pa.Table) -> tuple[pa.Table, list[str]]:
    """The table without its metadata, and the columns that were a data frame's index.

    An index that is a range is in the metadata alone. It gets a column, unless it is the default.
    """
    names = []
    with suppress(TypeError, KeyError, ValueError, OverflowError):
        for index in table.schema.pandas_metadata["index_columns"]:
            if type(index) is str:
                names.append(index)
                continue
            ids = range(index["start"], index["stop"], index["step"])
            name = "__index_level_0__" if index["name"] is None else str(index["name"])
            is_default = index["name"] is None and ids == range(len(table))
            if len(ids) == len(table) and not is_default and name not in table.column_names:
                table = table.append_column(name, [np.arange(ids.start, ids.stop, ids.step)])
                names.append(name)
    return table.replace_schema_metadata(), names


def with_row_ids(
    table: pa.Table, index_names: Sequence[str], places: Indices | None
) -> tuple[pa.Table, str | None, list[str]]:
    """The table with its row ids, the column that gave them, and every column of ids.

    An index that has no name of its own becomes the row ids and nothing else. With no ids in the
    file, the rows' `places` among its records serve.
    """
    first, *others = table.column_names
    check_names([first or "\0", *others])
    if first == ROW_IDS and (not others or table[0].type == pa.float64()):
        table = table.rename_columns(["x0", *others])
        check_names(table.column_names)
    names = table.column_names
    index = next((n for n in (names[0], names[-1]) if _INDEX_NAME.fullmatch(n)), None)
    if index is not None and len(names) > 1 and table[index].type != pa.float64():
        ids, table = table[index], table.drop_columns(index)
    else:
        ids = index = None
    columns = dict(zip(table.column_names, map(_whole, table.columns), strict=True))
    first = table.column_names[0]
    found = [n for n, c in columns.items() if n in index_names or _holds_ids(n, c, n == first)]
    if len(found) == len(columns):
        found = [name for name in found if is_id_name(name) or name in index_names]
    is_label = columns[first].type == pa.large_string() or pa.types.is_temporal(columns[first].type)
    labels = [first] if ids is None and is_label else []
    source = next((name for name in found + labels if _is_unique(columns[name])), None)
    if source is None and ids is None:
        source = next((name for name in found + labels if _is_nearly_unique(columns[name])), None)
    if source is not None:
        ids = columns[source]
    if ids is not None or places is not None:
        table = table.append_column(ROW_IDS, [places] if ids is None else ids)
    return table, source if source is not None or index is None else "", found


def _whole(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """One gap makes a program write a counter as 1001.0. Vast floats are whole anyway."""
    with suppress(pa.ArrowInvalid):
        if column.type == pa.float64() and column[:100].cast(pa.int64()).drop_null():
            whole = column.cast(pa.int64())
            return whole if pc.max(pc.abs(whole)).as_py() < 1e14 else column
    return column


def holds_dates(name: str, column: pa.ChunkedArray) -> bool:
    """Whether its name and its range show that a column's numbers are dates."""
    is_numeric = pa.types.is_integer(column.type) or column.type == pa.float64()
    if not is_numeric or not _DATE_NAME.search(name) or column.null_count == len(column):
        return False
    least, most = (bound.as_py() for bound in pc.min_max(column).values())
    return any(low <= least and most <= high for low, high in DATE_NUMBERS)


def _holds_ids(name: str, column: pa.ChunkedArray, is_first: bool) -> bool:
    if is_id_name(name) or holds_dates(name, column):
        return True
    if not pa.types.is_integer(column.type) or len(column) - column.null_count < _FEWEST_ROWS:
        return False
    least, most = (bound.as_py() for bound in pc.min_max(column).values())
    if least >= 10**14:
        return not column.null_count or _is_nearly_unique(column)
    is_dense = most - least < len(column)
    counts_up = is_first and is_dense and np.isin(np.diff(column.drop_null()), (0, 1)).all()
    is_named = _NUMBERING_NAME.search(name) is not None and (is_dense or name.lower() != "x")
    return bool(counts_up or is_named) and _is_nearly_unique(column)


def _is_nearly_unique(column: pa.ChunkedArray) -> bool:
    """All but a few cells, which are repeated or missing, tell their rows apart."""
    if column.type == pa.float64():
        return False
    odd = len(column) - int(pc.count_distinct(column).as_py())
    return odd <= max(_MOST_ODD_IDS * len(column), len(column) > 2)


def _is_unique(column: pa.ChunkedArray) -> bool:
    if column.null_count or column.type == pa.float64():
        return False
    return all(pc.count_distinct(part).as_py() == len(part) for part in (column[:1000], column))
