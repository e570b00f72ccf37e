"""Reading a JSON body, and the table in it, a few thousand cells at a time."""

import json
import re
from collections.abc import Iterator, Sequence
from types import NoneType
from typing import Any

import msgspec
import pyarrow as pa

from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.tables.typed import ROW_IDS, check_names, check_size

Fields = dict[str, msgspec.Raw]

MOST_DEPTH = 16
_TABLE_FIELDS = ("data", "columns", "row_ids")
_CELLS_PER_BATCH = 50_000
_STRING_OR_NONFINITE = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|NaN|Infinity')
_STRICT = {b"NaN": b"null", b"Infinity": b"1e999"}
_NULL = msgspec.Raw(b"null")
_TOO_DEEP = f"The JSON is nested too deeply; the limit is {MOST_DEPTH} levels."


def split_body(body: bytes | bytearray) -> tuple[Fields, dict[str, Any]]:
    """The table's fields, still as text, and the other fields decoded."""
    try:
        fields = _top_level(body)
        others = {name: _decode(raw) for name, raw in fields.items() if name not in _TABLE_FIELDS}
    except RecursionError:
        raise InvalidRequest(_TOO_DEEP) from None
    except msgspec.ValidationError:
        raise InvalidRequest(
            'The body must be a JSON object, such as {"data": [[1, 2]]}.'
        ) from None
    except ValueError as error:
        raise MalformedBody(f"The body is not valid JSON: {error}.") from None
    level: list[Any] = [others]
    for _ in range(MOST_DEPTH):
        level = [inner for outer in level for inner in _members(outer)]
    if level:
        raise InvalidRequest(_TOO_DEEP)
    given = {name: fields[name] for name in _TABLE_FIELDS if name in fields}
    return {name: raw for name, raw in given.items() if raw != _NULL}, others


def _top_level(body: bytes | bytearray) -> Fields:
    text = memoryview(body)[3:] if body.startswith(b"\xef\xbb\xbf") else body
    try:
        return msgspec.json.decode(text, type=Fields)
    except msgspec.DecodeError:
        # Python's own encoder writes these two words. Read on, to name the cell.
        if b"NaN" not in body and b"Infinity" not in body:
            raise
        strict = _STRING_OR_NONFINITE.sub(lambda found: _STRICT.get(found[0], found[0]), text)
        return msgspec.json.decode(strict, type=Fields)


def _decode(text: bytes | msgspec.Raw) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.ValidationError:  # A number beyond the floats, which json reads as infinite.
        return json.loads(bytes(text))


def _members(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def read_table(fields: Fields, config: Config) -> pa.Table:
    if "data" not in fields:
        raise InvalidRequest("The table is missing: give `data`, an array of rows.")
    # Every cell but the last is followed by a comma, so this bounds the memory of what follows.
    if len(fields["data"]) > 2 * config.max_cells:
        cells = bytes(fields["data"]).count(b",")
        if cells > 2 * config.max_cells:
            raise TooLarge(f"The table is over the limit of {config.max_cells} cells.")
    rows = _field(fields, "data", list[msgspec.Raw], "an array of rows")
    if not rows:
        raise InvalidRequest("The table has no rows.")
    names = _field(fields, "columns", list[str], "an array of names")
    columns = {name: _Column(name) for name in names or ()}
    check_names(names or ())
    try:
        for start, batch in _batches(rows):
            if isinstance(batch[0] if not start else _decode(rows[0]), dict):
                _add_objects(columns, batch, start, len(rows), names is None, config)
            else:
                _add_arrays(columns, batch, start, len(rows), config)
    except ValueError:
        raise MalformedBody("`data` holds text that is not UTF-8, or an endless number.") from None
    if not columns:
        raise InvalidRequest("The table has no columns.")
    check_names(list(columns))
    table = {name: column.finish() for name, column in columns.items()}
    if (
        ids := _field(fields, "row_ids", list[str | int], "an array of strings or integers")
    ) is not None:
        if len(ids) != len(rows):
            raise InvalidRequest(f"`row_ids` has {len(ids)} entries for {len(rows)} rows.")
        row_ids = _Column("row_ids")
        row_ids.add(ids if len(set(map(type, ids))) == 1 else list(map(str, ids)), 0)
        table[ROW_IDS] = row_ids.finish()
    return pa.table(table)


def _field(fields: Fields, name: str, kind: Any, shape: str) -> Any:
    try:
        return msgspec.json.decode(fields[name], type=kind) if name in fields else None
    except ValueError:
        raise InvalidRequest(f"`{name}` must be {shape}.") from None


def _batches(rows: Sequence[msgspec.Raw]) -> Iterator[tuple[int, list[Any]]]:
    size = max(_CELLS_PER_BATCH // (bytes(rows[0]).count(b",") + 1), 1)
    for start in range(0, len(rows), size):
        yield start, _decode(b"[" + b",".join(rows[start : start + size]) + b"]")


def _add_arrays(
    columns: dict[str, "_Column"], batch: list[Any], start: int, rows: int, config: Config
) -> None:
    _require_kind(batch, list, start)
    width = len(columns) or len(batch[0])
    check_size(rows, width, config)
    if not columns:
        columns.update({f"x{at}": _Column(f"x{at}") for at in range(width)})
    if set(map(len, batch)) != {width}:
        at = next(at for at, row in enumerate(batch) if len(row) != width)
        raise InvalidRequest(
            f"Row {start + at} has {len(batch[at])} cells, but the table has {width} columns. "
            "Write null for a missing cell."
        )
    for column, cells in zip(columns.values(), zip(*batch, strict=True), strict=True):
        column.add(cells, start)


def _add_objects(
    columns: dict[str, "_Column"],
    batch: list[Any],
    start: int,
    rows: int,
    is_open: bool,
    config: Config,
) -> None:
    """A key that a row lacks is a missing cell. Given `columns`, only those keys are read."""
    _require_kind(batch, dict, start)
    new = [
        name
        for name in {key: None for row in batch for key in row}
        if is_open and name not in columns
    ]
    check_size(rows, len(columns) + len(new), config)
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
            choices = [pa.float64()]
        else:
            choices = [] if str in kinds else [pa.int64(), pa.uint64()]
        for kind in choices:
            try:
                return pa.chunked_array(
                    [c.cast(kind, safe=float not in kinds) for c in self.chunks]
                )
            except pa.ArrowInvalid:
                continue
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
