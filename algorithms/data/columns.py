"""Typed columns, the form that every table takes once read, and the way from there to a Table.

They are an Arrow table of integers, floats, text and timestamps, perhaps with a column of row ids.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.roles import ROW_IDS, ColumnType, Roles
from trimwatch.algorithms.data.table import Accepts, Segments, Table, table_to_assign
from trimwatch.algorithms.data.times import TIMESTAMP, Column, as_times, dates_as_text
from trimwatch.algorithms.kernels.arrays import Floats, Indices

Ids: TypeAlias = pa.ChunkedArray | list[Any] | None

TRUTHS: dict[str, str | None] = {
    "true": "1",
    "false": "0",
    "wahr": "1",
    "falsch": "0",
    "vrai": "1",
    "faux": "0",
}


def column_types(table: pa.Table) -> dict[str, ColumnType]:
    return {field.name: _type(field.type) for field in table.schema if field.name != ROW_IDS}


def _type(kind: pa.DataType) -> ColumnType:
    if kind == TIMESTAMP:
        return "timestamp"
    return "integer" if pa.types.is_integer(kind) else "float" if kind == pa.float64() else "text"


def typed(name: str, column: Column) -> Column:
    """The column in its kind's type. Categories are text, even if they are numbers."""
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        # Arrow cannot pick cells from the views that Polars keeps its text in.
        plain = pa.large_string() if kind.value_type == pa.string_view() else kind.value_type
        found = typed(name, column.cast(pa.dictionary(kind.index_type, plain)).cast(plain))
        return found if found.type == TIMESTAMP else found.cast(pa.large_string())
    if kind == pa.uuid():
        return pa.array([cell and str(cell) for cell in column.to_pylist()], pa.large_string())
    if types.is_decimal(kind):
        return _from_decimal(column)
    if types.is_floating(kind) or types.is_null(kind):
        return column.cast(pa.float64(), safe=False)
    if types.is_integer(kind) or types.is_boolean(kind):
        return column if kind == pa.uint64() else column.cast(pa.int64())
    try:
        is_time = types.is_timestamp(kind) or types.is_date(kind)
        return as_times(column) if is_time else column.cast(pa.large_string())
    except pa.ArrowException:
        raise InvalidInput(
            f"Column {name!r} is of type {kind}. A cell must be a number, text or a date."
        ) from None


def _from_decimal(column: Column) -> Column:
    """Whole numbers stay exact, as they may be ids: as integers, or past 64 bits as text."""
    try:
        whole = column.cast(pa.decimal256(76, 0))
    except pa.ArrowInvalid:  # Only by way of text does Arrow find the nearest float.
        return column.cast(pa.large_string()).cast(pa.float64())
    for kind in pa.int64(), pa.uint64():
        with suppress(pa.ArrowInvalid):
            return whole.cast(kind)
    return whole.cast(pa.large_string())


def extract(
    pieces: Iterable[pa.Table], rows: int, roles: Roles, accepts: Accepts
) -> tuple[Table, pa.ChunkedArray | None]:
    """The method's table and the row ids. Pieces are copied one by one, to keep memory low."""
    values, done = np.empty((rows, len(roles.features))), 0
    asides = []
    for piece in pieces:
        for at, name in enumerate(roles.features):
            values[done : done + len(piece), at] = _floats(piece[name])
        done += len(piece)
        wanted = roles.response, roles.segment_by, roles.ids
        asides.append(piece.select([name for name in piece.column_names if name in wanted]))
    aside = pa.concat_tables(asides).combine_chunks()  # Or each `take` would combine them anew.
    response = None if roles.response is None else _floats(aside[roles.response]).copy()
    segments = (
        None
        if roles.segment_by is None
        else _segments(dates_as_text(aside[roles.segment_by]), roles.segments_are_numbers)
    )
    table = table_to_assign(values[:done], roles.features, accepts, response, segments)
    if roles.ids not in aside.column_names:
        return table, None
    ids = dates_as_text(aside[roles.ids])

    def rank_by_id(rows: Indices) -> Indices:
        return np.asarray(pc.rank(ids.take(rows), tiebreaker="first"), np.int64)

    return replace(table, rank_equal_rows=rank_by_id), ids


def _floats(column: pa.ChunkedArray) -> Floats:
    return np.asarray(column.to_numpy(), np.float64)


def _segments(column: pa.ChunkedArray, are_numbers: bool) -> Segments:
    values = column.unique()
    found = segments_of(values.to_pylist(), are_numbers)
    return Segments(found.names, found.codes[pc.index_in(column, values).to_numpy()])


def segments_of(values: Sequence[Any], are_numbers: bool) -> Segments:
    return Segments.of(map(_as_number, values) if are_numbers else values)


def _as_number(value: Any) -> Any:
    if isinstance(value, str):
        text = TRUTHS.get(value.lower()) or value.replace(",", ".")
        with suppress(ValueError):
            return int(text) if text.lstrip("-").isdecimal() else float(text)
    return value
