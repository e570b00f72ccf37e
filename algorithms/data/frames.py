"""Whatever a caller holds a table in, as typed columns, and results back in that kind of frame."""

import re
from collections.abc import Mapping, Sequence, Set, Sized
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import time, timedelta
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.columns import Ids, column_types, extract, typed
from trimwatch.algorithms.data.identifiers import is_id_name, with_pandas_index, with_row_ids
from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.roles import (
    CONTEXT_ROLES,
    ColumnType,
    Roles,
    check_names,
    matrix_names,
)
from trimwatch.algorithms.data.table import Accepts, Table, as_text, is_missing, table_to_assign
from trimwatch.algorithms.kernels.arrays import Floats, Indices

# Columns are turned into rows in pieces that stay in the processor's cache.
_PIECE_ROWS = 1 << 14
_NOT_ARROW = (pa.ArrowException, TypeError, ValueError, OverflowError)


@dataclass(frozen=True, eq=False)
class FrameKind:
    """The package that a caller's frame came from, and the frame's index if it has one."""

    package: str | None = None
    index: Any = None

    def frame(self, table: pa.Table, rows: Indices | slice | None = slice(None)) -> Any:
        """`rows` are the caller's rows that the table is about, if it is about any."""
        package = self.package or ("pandas" if find_spec("pandas") else "pyarrow")
        if package != "pandas":
            return import_module(package).from_arrow(table) if package == "polars" else table
        frame = table.to_pandas()
        for kind, nullable in (pa.bool_(), "boolean"), (pa.int16(), "Int16"):
            gapped = [n for n in frame if table[n].type == kind and table[n].null_count]
            frame = frame.astype(dict.fromkeys(gapped, nullable))
        return frame if rows is None or self.index is None else frame.set_axis(self.index[rows])


class NoRows(InvalidInput):
    """Nothing can be fitted to an empty table, but a model has an answer for it."""

    def __init__(self, kind: FrameKind | None = None) -> None:
        self.kind = kind

    def __str__(self) -> str:
        return "The table has no rows."


@dataclass(frozen=True, eq=False)
class Frame:
    types: Mapping[str, ColumnType]
    cells: pa.Table | Floats
    """Typed columns, or a matrix, whose columns have no names of their own and are not copied."""
    id_columns: Sequence[str] = ()
    row_ids_from: str | None = None
    kind: FrameKind = field(default_factory=FrameKind)
    left_out: Sequence[str] = ()
    notices: Sequence[Notice] = ()
    """With `left_out`, what the reader of a file has to say."""

    @property
    def width(self) -> int | None:
        """Of a matrix, which nothing else can be checked by."""
        return len(self.types) if isinstance(self.cells, np.ndarray) else None

    def matched(self, roles: Roles) -> "Frame":
        """A matrix must have the fitted matrix's width, or only the needed columns in order."""
        if self.width in (None, roles.width):
            return self
        return replace(self, types=dict.fromkeys(roles.in_order(len(self.types)), "float"))

    def columns(self) -> pa.Table:
        return self.cells if self.width is None else pa.table(list(self.cells.T), list(self.types))

    def take(self, rows: Indices) -> pa.Table:
        if isinstance(self.cells, np.ndarray):
            return replace(self, cells=self.cells[rows]).columns()
        return self.cells.take(rows)

    def table(self, roles: Roles, accepts: Accepts) -> tuple[Table, Ids]:
        is_plain = not (roles.categorical or roles.missing or roles.having(*CONTEXT_ROLES))
        if self.width and list(self.types) == list(roles.features) and is_plain:
            table = table_to_assign(self.cells, roles.features, accepts)
            return replace(table, roles=roles.kinds or {}), None
        columns = self.columns()
        pieces = (columns.slice(at, _PIECE_ROWS) for at in range(0, len(columns), _PIECE_ROWS))
        return extract(pieces, len(columns), roles, accepts)


def frame_of(data: Any, fitted: Roles | None = None) -> Frame:
    """`fitted` are the roles of the fit that the data is to be matched with, if any."""
    if isinstance(data, Frame):
        return data
    if isinstance(data, pa.RecordBatch | pa.RecordBatchReader):
        data = pa.table(data)
    elif (rows := records(data, fitted)) is not None:
        names = {name: None for row in rows for name in row}
        data = {name: [row.get(name) for row in rows] for name in names}
    elif isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        frame = _of_mapping(data)
    else:
        frame = _of_matrix(data) if isinstance(data, np.ndarray | Sequence) else _of_native(data)
    if not frame.types or not len(frame.cells):
        raise NoRows(frame.kind) if frame.types else InvalidInput("The table has no columns.")
    return frame


def records(data: Any, fitted: Roles | None = None) -> list[dict[str, Any]] | None:
    """The rows in plain values, if the data is a list of rows that name their cells, or one."""
    if hasattr(data, "_asdict") or isinstance(data, Mapping):
        data = [] if any(map(_is_column, _named(data).values())) else [data]
    if isinstance(data, list | tuple) and data and all(_has_names(r, fitted) for r in data):
        return [{str(name): _plain(cell) for name, cell in _named(row).items()} for row in data]
    return None


def _has_names(row: Any, fitted: Roles | None) -> bool:
    """A named tuple or a pandas row goes by position if its names, or the fit's, are stand-ins."""
    if isinstance(row, Mapping):
        return True
    is_series = hasattr(row, "iloc") and row.ndim == 1
    names = list(row.index if is_series else getattr(row, "_fields", ()))
    are_real = all(isinstance(name, str) and not re.fullmatch(r"_\d+", name) for name in names)
    if fitted and fitted.needed and set(fitted.needed) <= set(names):
        return True
    return bool(names) and are_real and not (fitted and fitted.width)


def _named(row: Any) -> Any:
    return row._asdict() if hasattr(row, "_asdict") else row


def _is_column(values: Any) -> bool:
    return isinstance(values, Sized) and not isinstance(values, str | bytes)


def _plain(cell: Any) -> Any:
    """None, a number or text. NumPy would take one of its own times for a number."""
    if type(cell) in (float, int, str):
        return cell
    if is_missing(cell):
        return None
    if isinstance(cell, np.datetime64):
        return str(cell.astype("M8[us]"))
    if isinstance(cell, np.timedelta64):
        return f"{cell!r}"
    if isinstance(cell, time | timedelta | bytes):
        with suppress(pa.ArrowException):  # As they are spelled in a frame.
            return pa.scalar(cell).cast(pa.string()).as_py()
    return cell.item() if isinstance(cell, np.generic) else cell


def _of_matrix(data: Any) -> Frame:
    try:
        given = np.ma.asarray(data)
        if given.dtype.kind in "mMc":
            raise TypeError
        if given.dtype == object:
            given = np.ma.asarray(np.frompyfunc(_plain, 1, 1)(given))
        matrix = np.ma.filled(given.astype(np.float64, copy=False), np.nan)
    except (TypeError, ValueError, OverflowError):
        raise InvalidInput(
            "The data must hold only numbers, in rows of equal length. Give a table with text or "
            "times as a data frame, and read a file into one first."
        ) from None
    if matrix.ndim not in (1, 2):
        raise InvalidInput(f"The data must be rows by columns, not of shape {matrix.shape}.")
    matrix = np.asarray(matrix[:, None] if matrix.ndim == 1 else matrix)
    return Frame(dict.fromkeys(matrix_names(matrix.shape[1]), "float"), matrix)


def _of_mapping(data: Mapping[Any, Any]) -> Frame:
    """As in JSON, only its name marks a column of ids: a program chose what to send."""
    for name, values in data.items():
        is_flat = getattr(values, "ndim", 1) == 1 and not isinstance(values, Mapping | Set)
        if not (is_flat and _is_column(values) and len(values) == len(next(iter(data.values())))):
            raise InvalidInput(f"Column {name!r} must hold one value for each row.")
    indexes = [v.index for v in data.values() if hasattr(getattr(v, "index", None), "equals")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InvalidInput("The columns have different indexes. Join them in a data frame first.")
    check_names(names := list(map(str, data)))
    table = pa.table(list(map(_column, names, data.values())), names)
    kind = FrameKind("pandas", indexes[0]) if indexes else FrameKind()
    return Frame(column_types(table), table, list(filter(is_id_name, names)), kind=kind)


def _of_native(data: Any) -> Frame:
    import narwhals as nw  # Here, so that a caller with arrays does not wait for it.

    try:
        found = nw.from_native(data, allow_series=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        check_names(list(map(str, getattr(data, "column_names", None) or data.columns)))
        raise
    found = found.collect() if isinstance(found, nw.LazyFrame) else found
    if not isinstance(found, nw.DataFrame | nw.Series):
        return _of_matrix(data)
    kind = FrameKind(str(found.implementation), index := nw.maybe_get_index(found))
    if isinstance(found, nw.Series):
        found = found.alias("x0" if found.name in (None, "") else found.name).to_frame()
    names = list(map(str, found.columns))
    levels = _index_levels(index)
    added = {name: level for name, level in levels.items() if name not in names}
    columns = [*(column.to_native() for column in found.iter_columns()), *added.values()]
    names += added
    metadata = data.schema.metadata if isinstance(data, pa.Table) else None
    table = pa.table(list(map(_column, names, columns)), names, metadata=metadata)
    if not len(table):
        return Frame(column_types(table), table, kind=kind)
    table, index_names = with_pandas_index(table)
    table, source, id_columns = with_row_ids(table, [*levels, *index_names], None)
    return Frame(column_types(table), table, id_columns, source, kind)


def _index_levels(index: Any) -> dict[str, Any]:
    """The columns that a pandas index would have in a Parquet file. The default one has none."""
    if index is None or (index.names == [None] and np.array_equal(index, np.arange(len(index)))):
        return {}
    names = [f"__index_level_{at}__" if n in (None, "") else n for at, n in enumerate(index.names)]
    return {str(name): index.get_level_values(at) for at, name in enumerate(names)}


def _column(name: str, values: Any) -> pa.Array:
    """A column of mixed cells is text."""
    is_loose = isinstance(values, list | tuple) or str(getattr(values, "dtype", "")) == "object"
    with suppress(*_NOT_ARROW):
        # Arrow would take a duration among integers for one of them.
        if not (is_loose and np.timedelta64 in map(type, values)):
            return _typed(name, values.to_arrow() if hasattr(values, "to_arrow") else values)
    cells = list(map(_plain, values.to_pylist() if hasattr(values, "to_pylist") else values))
    with suppress(*_NOT_ARROW):
        return _typed(name, [int(cell) if isinstance(cell, bool) else cell for cell in cells])
    with suppress(UnicodeError):
        return pa.array(list(map(as_text, cells)), pa.large_string())
    raise InvalidInput(f"Column {name!r} holds text that is not valid Unicode.")


def _typed(name: str, values: Any) -> pa.Array:
    has_only_numbers = isinstance(values, np.ndarray) and values.dtype.kind in "fiu"
    if not isinstance(values, pa.Array | pa.ChunkedArray):
        values = pa.array(values, from_pandas=not has_only_numbers)
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    if isinstance(values.type, pa.BaseExtensionType):
        raise TypeError("Its stored form, such as a period's number, is not its value.")
    return typed(name, values)
