"""Typed columns, the form that every table takes once read, and the way from there to a Table.

They are an Arrow table of integers, floats, text and timestamps, perhaps with a column of row ids.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.kinds import calendar_parts, role_of
from trimwatch.algorithms.data.problems import InvalidInput, Notice, left_out_as, notices_of
from trimwatch.algorithms.data.roles import CONTEXT_ROLES, ROW_IDS, ColumnType, Roles
from trimwatch.algorithms.data.table import Accepts, Segments, Table, as_text, table_to_assign
from trimwatch.algorithms.data.times import TIMESTAMP, Column, DateOrder, as_times, dates_as_text
from trimwatch.algorithms.kernels.arrays import Floats, Indices

Ids: TypeAlias = pa.ChunkedArray | list[Any] | None

TRUTHS: dict[str, str | None] = dict.fromkeys(("true", "wahr", "vrai"), "1")
TRUTHS |= dict.fromkeys(("false", "falsch", "faux"), "0")
# In syntax that both re and Arrow's RE2 read.
MISSING = (
    r"(?i)^(?:[-–—_.:*?/ …]*|[(\[][a-z]{1,2}[)\]]|#[^ ]+[!?]"
    r"|#?n[/.]?a\.?|#nv|<na>|-?nan|nat|null|none|missing|\\n)$"
)
"""What stands for a missing cell among numbers."""
_TRIED_FIRST = 500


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
        if found.type == pa.float64():  # Arrow would write a long code as 1.5e+10.
            names = pa.array(map(as_text, found.unique().to_pylist()), pa.large_string())
            return names.take(pc.index_in(found, found.unique()))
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
    return first_cast(whole, [pa.int64(), pa.uint64(), pa.large_string()])


def first_cast(column: Column, kinds: Iterable[pa.DataType]) -> Column | None:
    """The column in the first of these types that holds all its cells exactly, if any does."""
    for kind in kinds:
        with suppress(pa.ArrowInvalid):
            column[:_TRIED_FIRST].cast(kind)  # Arrow fails slowly, with a message for each cell.
            return column.cast(kind)
    return None


def with_column(table: pa.Table, name: str, cells: Any) -> pa.Table:
    """With other cells in place of a column's own."""
    return table.set_column(table.column_names.index(name), name, cells)


def extract(
    pieces: Iterable[pa.Table], rows: int, roles: Roles, accepts: Accepts
) -> tuple[Table, pa.ChunkedArray | None]:
    """The method's table and the row ids, which are the table's own if it lacks those asked for.

    Pieces are copied one by one, to keep memory low.
    """
    notices: tuple[Notice, ...] = ()
    if accepts.categories and roles.kinds is None:
        pieces = list(pieces)
        roles, notices = _with_kinds(pa.concat_tables(pieces), roles)
    values, done = np.empty((rows, len(roles.features))), 0
    places = {name: at for at, name in enumerate(roles.features)}
    numbers, times = roles.having("number", "period", "constant"), roles.times
    asides, wanted = [], {roles.response, roles.ids, ROW_IDS, *roles.named, *times}
    for piece in pieces:
        given = set(piece.column_names)
        for name in numbers:
            cells = _floats(piece[name]) if name in given else np.nan
            values[done : done + len(piece), places[name]] = cells
        done += len(piece)
        asides.append(piece.select([name for name in piece.column_names if name in wanted]))
    aside = pa.concat_tables(asides).combine_chunks()  # Or each `take` would combine them anew.
    source = next((name for name in (roles.ids, ROW_IDS) if name in aside.column_names), None)
    absent = dict.fromkeys((*roles.named, *times), pa.nulls(done, pa.string()))
    aside = pa.table(absent | dict(zip(aside.column_names, aside.columns, strict=True)))
    for name in times:
        values[:done, places[name]] = seconds_of(aside[name], roles.dates)
    response = None if roles.response is None else _floats(aside[roles.response]).copy()
    named = {n: _segments(dates_as_text(aside[n]), roles, n) for n in roles.named}
    table = replace(table_of_parts(values[:done], response, named, roles, accepts), notices=notices)
    if source is None:
        return table, None
    ids = dates_as_text(aside[source])

    def rank_by_id(rows: Indices) -> Indices:
        return np.asarray(pc.rank(ids.take(rows), tiebreaker="first"), np.int64)

    return replace(table, rank_equal_rows=rank_by_id), ids


def table_of_parts(
    values: Floats,
    response: Floats | None,
    named: Mapping[str, Segments],
    roles: Roles,
    accepts: Accepts,
) -> Table:
    """The categories among the `named` columns are written into `values`."""
    levels = {}
    if roles.missing:
        codes = missing_codes(roles.missing)
        for cells in (values,) if response is None else (values, response):
            cells[np.isin(cells, codes)] = np.nan
        words = [*roles.missing, *Segments.of(codes).names]
        named = {name: column.without(words) for name, column in named.items()}
    for at, name in enumerate(roles.features):
        if name in named:
            levels[name] = named[name].names
            values[:, at] = np.where(named[name].codes < 0, np.nan, named[name].codes)
    segments = named.get(roles.segment_by or "")
    table = table_to_assign(values, roles.features, accepts, response, segments)
    return replace(table, levels=levels, roles=roles.kinds) if roles.kinds else table


def missing_codes(words: Iterable[str]) -> list[float]:
    """Those of the words for a missing cell that are numbers."""
    return [code for code in map(_as_number, words) if isinstance(code, int | float)]


def _with_kinds(table: pa.Table, roles: Roles) -> tuple[Roles, tuple[Notice, ...]]:
    """Each column's role by its name and values. Those that tell nothing cease to be features."""
    kinds: dict[str, str] = {
        name: "id" if name == roles.ids or is_id_name(name) else "unused"
        for name in column_types(table)
    }
    kinds |= {
        name: role_of(name, table[name], roles.categorical.get(name)) for name in roles.features
    }
    numbers = [n for n in roles.features if kinds[n] == "number" and n not in roles.categorical]
    for clock in [name for name in roles.features if kinds[name] == "time"]:
        kinds |= dict.fromkeys(calendar_parts(table, clock, numbers), "period")
    if roles.segment_by and roles.segment_by not in roles.features:
        kinds[roles.segment_by] = "segment"
    roles = replace(roles, kinds=kinds)
    notices = notices_of(
        text_columns=left_out_as("ids or free text", roles.having("id", "text")),
        constant_text_columns=left_out_as("constant", roles.having("constant")),
        empty_columns=left_out_as("empty", roles.having("empty")),
    )
    return replace(roles, features=roles.having("number", *CONTEXT_ROLES)), tuple(notices)


def seconds_of(column: Column, order: DateOrder | None) -> Floats:
    """Since 1970, and NaN for a cell that is no time."""
    micros = as_times(column, order).cast(pa.int64()).to_numpy(zero_copy_only=False)
    return np.asarray(micros / 1e6)


def _floats(column: pa.ChunkedArray) -> Floats:
    return np.asarray(column.to_numpy(), np.float64)


def _segments(column: pa.ChunkedArray, roles: Roles, name: str) -> Segments:
    encoded = pc.dictionary_encode(column, null_encoding="encode").combine_chunks()
    values, are_numbers = encoded.dictionary, roles.were_numbers(name)
    if pa.types.is_integer(values.type) or (values.type == pa.large_string() and not are_numbers):
        # Arrow names and sorts these as Python does, and a table may have a million.
        text = values.cast(pa.large_string())
        names = text.drop_null().sort()
        codes = np.asarray(pc.index_in(text, names).fill_null(-1), np.int64)
        found = Segments(tuple(names.to_numpy(zero_copy_only=False)), codes)
    else:
        found = segments_of(values.to_pylist(), roles, name)
    return Segments(found.names, found.codes[np.asarray(encoded.indices)])


def segments_of(values: Iterable[Any], roles: Roles, name: str) -> Segments:
    if not roles.were_numbers(name):
        return Segments.of(values)
    if name != roles.segment_by:  # A segment is looked up as written, so NA is an unseen one.
        values = (_as_code(v, roles.types[name]) if isinstance(v, str) else v for v in values)
    return Segments.of(map(_as_number, values))


def _as_code(text: str, kind: str) -> str | None:
    """A spreadsheet may write the code 5411 as 5,411."""
    if kind == "integer" and re.fullmatch(r"[1-9]\d{0,2}([,. \xa0']\d{3})+", text):
        return text if text.endswith(".000") else re.sub(r"\D", "", text)
    return None if re.match(MISSING, text) else text


def _as_number(value: Any) -> Any:
    if isinstance(value, str):
        text = TRUTHS.get(value.lower()) or value.replace(",", ".")
        with suppress(ValueError):
            return int(text) if text.lstrip("-").isdecimal() else float(text)
    return value
