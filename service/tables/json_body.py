"""Reading a JSON body a few thousand cells at a time, so that memory stays low."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.roles import check_names
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge

Fields = dict[str, msgspec.Raw]

_TABLE_FIELDS = ("data", "columns", "row_ids")
_CELLS_PER_BATCH = 10_000
_RUN_BYTES = 1 << 17  # Other threads wait while a run is decoded.
_END_OF_ROW = re.compile(rb"[\]}]\s*,")
_STRING_OR_NONFINITE = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|NaN|Infinity')
_STRICT = {b"NaN": b"null", b"Infinity": b"1e999"}
_NULL = msgspec.Raw(b"null")
_RAW_ROWS = msgspec.json.Decoder(list[msgspec.Raw])
_NAMES = msgspec.json.Decoder(list[str])
_IDS = msgspec.json.Decoder(list[str | int])
_FIELDS = msgspec.json.Decoder(Fields)
_TOO_DEEP = "The JSON is nested too deeply; the limit is {} levels."


def split_body(body: bytes | bytearray, most_depth: int) -> tuple[Fields, dict[str, Any]]:
    """The table's fields, still as text, and the other fields decoded."""
    try:
        fields = _top_level(body)
        others = {name: _decode(raw) for name, raw in fields.items() if name not in _TABLE_FIELDS}
    except RecursionError:
        raise InvalidRequest(_TOO_DEEP.format(most_depth)) from None
    except msgspec.ValidationError:
        raise InvalidRequest(
            'The body must be a JSON object, such as {"data": [[1, 2]]}.'
        ) from None
    except ValueError as error:
        raise MalformedBody(f"The body is not valid JSON: {error}.") from None
    level: list[Any] = [others]
    for _ in range(most_depth if others else 1):
        level = [inner for outer in level for inner in _members(outer)]
    if level:
        raise InvalidRequest(_TOO_DEEP.format(most_depth))
    given = {name: fields[name] for name in _TABLE_FIELDS if name in fields}
    return {name: raw for name, raw in given.items() if raw != _NULL}, others


def decode_object(body: bytes | bytearray, config: Config) -> dict[str, Any]:
    """A body that should hold no table. If it does, validation finds the field unknown."""
    fields, others = split_body(body, config.max_json_depth)
    return others | dict.fromkeys(fields)


def _top_level(body: bytes | bytearray) -> Fields:
    text = memoryview(body)[3:] if body.startswith(b"\xef\xbb\xbf") else body
    try:
        return _FIELDS.decode(text)
    except msgspec.DecodeError:
        # Python's own encoder writes these two words. Read on, to name the cell.
        if b"NaN" not in body and b"Infinity" not in body:
            raise
        strict = _STRING_OR_NONFINITE.sub(lambda found: _STRICT.get(found[0], found[0]), text)
        return _FIELDS.decode(strict)


def _decode(text: bytes | msgspec.Raw) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.ValidationError:  # A number beyond the floats, which json reads as infinite.
        return json.loads(bytes(text))


def _members(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


class JsonRows:
    """The rows of a JSON table, decoded a batch at a time."""

    def __init__(self, fields: Fields, config: Config) -> None:
        if "data" not in fields:
            raise InvalidRequest("The table is missing: give `data`, an array of rows.")
        # Commas part all cells, so counting them bounds the memory of what follows.
        most = config.max_cells
        if len(fields["data"]) > 2 * most and bytes(fields["data"]).count(b",") > most:
            raise TooLarge(f"The table is over the limit of {most} cells.")
        self._text = memoryview(fields["data"])
        if self._text[0] != ord("["):
            raise InvalidRequest("`data` must be an array of rows.")
        self.columns: list[str] | None = _field(fields, "columns", _NAMES, "an array of names")
        check_names(self.columns or ())
        self.row_ids = _field(fields, "row_ids", _IDS, "an array of strings or integers")

    def batches(self) -> Iterator[tuple[int, list[Any]]]:
        """Each batch with the number of its first row."""
        count = 0
        for rows in self._runs():
            yield count, rows
            count += len(rows)
        if self.row_ids is not None and len(self.row_ids) != count:
            raise InvalidRequest(f"`row_ids` has {len(self.row_ids)} entries for {count} rows.")

    def _runs(self) -> Iterator[list[Any]]:
        text, place = self._text, 1
        # A cut that falls inside a row does not decode. The rest is then split the slow way.
        with suppress(ValueError, RecursionError):
            while cut := _END_OF_ROW.search(text, place + _RUN_BYTES, place + 8 * _RUN_BYTES):
                yield _decode(b"".join([b"[", text[place : cut.end() - 1], b"]"]))
                place = cut.end()
        if not (rows := _RAW_ROWS.decode(b"".join([b"[", text[place:]]))):
            raise NoRows
        size = max(_CELLS_PER_BATCH // (bytes(rows[0]).count(b",") + 1), 1)
        for start in range(0, len(rows), size):
            yield _decode_rows(rows[start : start + size])


def _decode_rows(rows: list[msgspec.Raw]) -> Any:
    try:
        return _decode(b"[" + b",".join(rows) + b"]")
    except (ValueError, RecursionError):
        raise MalformedBody("`data` holds text that is not UTF-8, or is endless.") from None


def _field(fields: Fields, name: str, decoder: msgspec.json.Decoder[Any], shape: str) -> Any:
    try:
        return decoder.decode(fields[name]) if name in fields else None
    except ValueError:
        raise InvalidRequest(f"`{name}` must be {shape}.") from None
