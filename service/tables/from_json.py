"""A JSON table, into typed columns."""

from collections.abc import Sequence
from contextlib import suppress
from types import NoneType
from typing import Any

import pyarrow as pa

from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.roles import ROW_IDS, check_names, matrix_names
from trimwatch.schemas.datasets import Reading
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.json_body import Fields, JsonRows
from trimwatch.service.tables.typed import (
    check_size,
    refuse_infinite,
    with_left_out,
    with_times,
)


def reading_of(table: pa.Table) -> Reading:
    """In JSON, only its name marks a column of ids: a program chose what to send."""
    id_columns = list(filter(is_id_name, table.column_names))
    return with_left_out(Reading(format="json", id_columns=id_columns), table)


def read_table(fields: Fields, config: Config) -> pa.Table:
    rows = JsonRows(fields, config)
    columns = {name: _Column(name) for name in rows.columns or ()}
    for start, batch in rows.batches():
        if not start:
            are_objects = isinstance(batch[0], dict)
        if are_objects:
            _add_objects(columns, batch, start, rows.columns is None, config)
        else:
            _add_arrays(columns, batch, start, config)
    if not columns:
        raise InvalidRequest("The table has no columns.")
    check_names(list(columns))
    if (ids := rows.row_ids) is not None:
        columns[ROW_IDS] = _Column("row_ids")
        columns[ROW_IDS].add(ids if len(set(map(type, ids))) == 1 else list(map(str, ids)), 0)
    refuse_infinite(table := pa.table({name: column.finish() for name, column in columns.items()}))
    return with_times(table)


def _add_arrays(
    columns: dict[str, "_Column"], batch: list[Any], start: int, config: Config
) -> None:
    _require_kind(batch, list, start)
    width = len(columns) or len(batch[0])
    check_size(start + len(batch), width, config)
    if not columns:
        columns.update({name: _Column(name) for name in matrix_names(width)})
    if set(map(len, batch)) != {width}:
        at = next(at for at, row in enumerate(batch) if len(row) != width)
        raise InvalidRequest(
            f"Row {start + at} has {len(batch[at])} cells, but the table has {width} columns. "
            "Write null for a missing cell."
        )
    for column, cells in zip(columns.values(), zip(*batch, strict=True), strict=True):
        column.add(cells, start)


def _add_objects(
    columns: dict[str, "_Column"], batch: list[Any], start: int, is_open: bool, config: Config
) -> None:
    """A key that a row lacks is a missing cell. Given `columns`, only those keys are read."""
    _require_kind(batch, dict, start)
    new = [
        name
        for name in {key: None for row in batch for key in row}
        if is_open and name not in columns
    ]
    check_size(start + len(batch), len(columns) + len(new), config)
    for name in new:
        columns[name] = _Column(name)
        columns[name].chunks.append(pa.nulls(start))
    for name, column in columns.items():
        column.add([row.get(name) for row in batch], start)


def _require_kind(batch: list[Any], kind: type, start: int) -> None:
    if set(map(type, batch)) != {kind}:
        at = next(at for at, row in enumerate(batch) if type(row) is not kind)
        raise InvalidRequest(
            f"Row {start + at} is not an {'array' if kind is list else 'object'}. The rows of "
            "`data` must be all arrays or all objects."
        )


class _Column:
    """Collects a column's cells, and settles its type once it has seen them all."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.chunks: list[pa.Array] = []
        self.first_rows: dict[type, int] = {}

    def add(self, cells: Sequence[Any], start: int) -> None:
        kinds = set(map(type, cells)) - {NoneType}
        for kind in kinds - self.first_rows.keys():
            self.first_rows[kind] = start + list(map(type, cells)).index(kind)
        self._refuse_mixed()
        if bool in kinds:
            cells = [int(cell) if isinstance(cell, bool) else cell for cell in cells]
        kind = pa.large_string() if str in kinds else pa.float64() if float in kinds else pa.int64()
        try:
            self.chunks.append(pa.array(cells, kind) if kinds else pa.nulls(len(cells)))
        except (OverflowError, pa.ArrowInvalid):  # An integer too long for the type.
            self.chunks.append(
                pa.array([c if c is None else str(c) for c in cells], pa.large_string())
            )

    def finish(self) -> pa.ChunkedArray:
        """Integers too long for 64 bits become text, which keeps an id exact."""
        kinds = self.first_rows.keys()
        if float in kinds or not kinds:
            return pa.chunked_array([chunk.cast(pa.float64(), safe=False) for chunk in self.chunks])
        for kind in () if str in kinds else (pa.int64(), pa.uint64()):
            with suppress(pa.ArrowInvalid):
                return pa.chunked_array([chunk.cast(kind) for chunk in self.chunks])
        return pa.chunked_array([chunk.cast(pa.large_string()) for chunk in self.chunks])

    def _refuse_mixed(self) -> None:
        rows = self.first_rows
        for kind in rows.keys() & {list, dict}:
            raise InvalidRequest(
                f"Row {rows[kind]}, column {self.name!r} holds an array or an object. A cell is a "
                "number, text or null."
            )
        if str in rows and len(rows) > 1:
            number = min(row for kind, row in rows.items() if kind is not str)
            raise InvalidRequest(
                f"Row {rows[str]}, column {self.name!r} holds text, but row {number} holds a "
                "number there. Write numbers without quotes, and null for a missing cell."
            )
