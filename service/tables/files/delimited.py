"""CSV, TSV and their kin: their encoding and delimiter, and their rows as columns of text."""

import csv
import io
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.schemas.datasets import Reading
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.tables.files.cells import looks_numeric
from trimwatch.service.tables.files.layout import SAMPLE_ROWS, Layout, Upload, find_layout
from trimwatch.service.tables.typed import check_size

_DELIMITERS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " ", "none": "\x1f"}
_NAMES = {mark: name for name, mark in _DELIMITERS.items()}
_UTF_16 = ["utf_16", "utf_16_le", "utf_16_be"]
_MOST_MESS = 2.5  # Tables look messy beside prose.
_MARK = re.compile("[\t;|]|[^0-9],|,[^0-9]")
_CELL = re.compile("[^\t;|,]+")
_SAMPLE_BYTES, _BLOCK_BYTES, _MOST_MISFITS = 1 << 20, 4 << 20, 1_000_000
csv.field_size_limit(2 * _BLOCK_BYTES)


def read_delimited(upload: Upload, named: str | None) -> tuple[pa.Table, Layout, Reading]:
    """`named` is the delimiter's name, if it is known."""
    body, encoding = _as_utf8(upload.body, upload.options.encoding)
    hint = re.match(rb'"?sep=([ -~\t])"?\r?\n', body)  # Excel's own way to name the delimiter.
    body, is_guess = body[hint.end() :] if hint else body, named is None
    named = named or _NAMES.get(hint[1].decode() if hint else _sniff(body), "none")
    delimiter = _DELIMITERS[named]
    if named == "space":
        body = re.sub(rb'("[^"]*")|[ \t]+', lambda run: run[1] or b" ", body)
        body = re.sub(rb"(?m)^ | (?=\r?$)|(?<=^#) ", b"", body)
    elif re.search(padding := b'(?<=[%b]) +(?=")' % delimiter.encode(), body[:_SAMPLE_BYTES]):
        body = re.sub(rb'("[^"]*")|' + padding, rb"\1", body)
    text, rows, ends = io.StringIO(sample := _sample(body), newline=""), [], [0]
    for row in islice(csv.reader(text, delimiter=delimiter, skipinitialspace=True), SAMPLE_ROWS):
        if any(cells := [cell[2:-1] if cell[:2] == '="' else cell.strip() for cell in row]):
            rows.append(cells)
            ends.append(text.tell())
    layout = find_layout(rows, upload)
    has_one_name = len(rows[layout.titles - (layout.names is None)]) == 1 < layout.width
    lines = map(delimiter.join, rows[layout.first_data_row :])
    is_doubtful = is_guess and has_one_name and all(map(looks_numeric, lines))
    is_prose = layout.body.width == 1 or not layout.body.typed
    if named == "space" and is_guess and (is_doubtful or is_prose):
        return read_delimited(upload, "none")
    if is_doubtful:
        raise InvalidRequest(
            f"{delimiter.join(rows[-1])[:40]!r} may be two cells or one number. Set the option "
            f"`delimiter` to `{named}` or `none`."
        )
    start = len(sample[: ends[layout.first_data_row]].encode())
    table = _parse(pa.py_buffer(body)[start:], delimiter, layout, upload)
    if body.find(b'"', start) >= 0:
        _refuse_swallowed_rows(table, delimiter, layout)
    return table, layout, Reading(format="csv", encoding=encoding, delimiter=named)


def _as_utf8(body: bytes | bytearray, encoding: str | None) -> tuple[bytes | bytearray, str]:
    with suppress(pa.ArrowInvalid):  # Python would stop every other thread while it decodes.
        if encoding is None and b"\0" not in body:
            buffers = [None, pa.py_buffer(np.array([0, len(body)])), pa.py_buffer(body)]
            pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
            return body[3:] if body.startswith(b"\xef\xbb\xbf") else body, "utf-8"
    choices = [encoding] if encoding else _UTF_16 if b"\0" in body else ["cp1252"]
    text = charset_normalizer.from_bytes(body, cp_isolation=choices, threshold=_MOST_MESS).best()
    if text is None or "\0" in str(text):
        raise MalformedBody(
            "The body is not JSON, Parquet, Arrow, xlsx or text in UTF-8, UTF-16 or Windows-1252. "
            "For other text, set the option `encoding`."
        )
    return str(text).lstrip("\ufeff").encode(), text.encoding.replace("_", "-")


def _sample(body: bytes | bytearray) -> str:
    head = body[:_SAMPLE_BYTES]
    end = len(head) if len(body) == len(head) else max(head.rfind(b"\n"), head.rfind(b"\r")) + 1
    if len(body) and not end:
        raise InvalidRequest(f"The first line is over {_SAMPLE_BYTES} bytes. Is this a table?")
    return head[:end].decode()


def _sniff(body: bytes | bytearray) -> str:
    """From lines past any titles. Quotes and amounts with units would only mislead CleverCSV."""
    lines = re.sub(r"\"[^\"]*\"|['~\\]", "0", _sample(body)).splitlines()[:SAMPLE_ROWS]
    lines = [line[:2000] for line in lines if line.strip(" ")]
    lines = [re.sub(" +", " ", n).strip(" ") for n in lines[:1] + lines[len(lines) // 3 + 1 :][:40]]
    lines = [_CELL.sub("0", line) if _MARK.search(line) else line for line in lines]
    shapes = {re.sub("[-0-9.]+", "0", line) for line in lines}
    if len(shapes) == 1 and (even := re.fullmatch(r"0([\t;|,])(?:0\1)*0", shapes.pop())):
        return even[1]
    import clevercsv  # Here, as it takes a fifth of a second that an even table need not wait.

    found = clevercsv.Detector().detect("\n".join(lines), delimiters=list("\t;|, "))
    return (found and found.delimiter) or ""


def _parse(data: pa.Buffer, delimiter: str, layout: Layout, upload: Upload) -> pa.Table:
    """A short row's last cells are missing. A long row is an error, or unreadable for a model."""
    if not len(data):
        raise NoRows
    names, misfits = list(map(str, range(layout.width))), list[Any]()

    def collect(row: Any) -> str:
        misfits.append(row)
        return "skip" if len(misfits) < _MOST_MISFITS else "error"

    def read(floats: Collection[int], **handler: Any) -> Any:
        """Only on one thread does Arrow know the numbers of the rows that misfit."""
        own = names[: layout.body.width]
        types = {n: pa.float64() if at in floats else pa.string() for at, n in enumerate(own)}
        reading = ReadOptions(use_threads=not handler, block_size=_BLOCK_BYTES, column_names=own)
        parsing = ParseOptions(delimiter=delimiter, newlines_in_values=True, **handler)
        converting = ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True)
        with suppress(pa.ArrowInvalid):
            return read_csv(pa.BufferReader(data), reading, parsing, converting)

    table = (
        (layout.floats and read(layout.floats)) or read(()) or read((), invalid_row_handler=collect)
    )
    check_size(len(table or ()) + len(misfits), layout.width, upload.config)
    if len(misfits) == _MOST_MISFITS:
        raise TooLarge(f"{_MOST_MISFITS} rows or more differ from the others in their length.")
    if table is None:
        raise InvalidRequest(f"A quote never closes, or a row is over {_BLOCK_BYTES} bytes.")
    absent = [pa.nulls(len(table), pa.string())] * (layout.width - table.num_columns)
    table, rows, places = pa.table([*table.columns, *absent], names), [], []
    for earlier, row in enumerate(misfits):
        place = row.number - 1 - earlier
        cells = next(csv.reader([row.text.strip("\x1a")], delimiter=delimiter), [])
        if "".join(cells[layout.width :]).strip():
            # Cut at its commas, a closing sentence has blanks in its first piece and no number.
            if len(table) - place < 10 and " " in cells[0] and not layout.body.values(cells):
                cells = [row.text]
            elif upload.model:  # No cell is surely in its column, so only an id is kept.
                pairs = zip(cells, layout.names or ["x"] * layout.width, strict=False)
                cells = [cell if is_id_name(name) or not name else "ragged" for cell, name in pairs]
            else:
                raise InvalidRequest(
                    f"Row {row.number - 1} has {len(cells)} cells, but the table has "
                    f"{layout.width} columns. Correct it, or set the option `delimiter` or "
                    "`skip_rows`."
                )
        if len(cells) > 1 or "".join(cells).strip():  # Unlike ",,", a blank line is no record.
            rows.append({name: cell or None for name, cell in zip(names, cells, strict=False)})
            places.append(place)
    whole = pa.concat_tables([table, pa.Table.from_pylist(rows, table.schema)])
    if not rows or places[0] == len(table):
        return whole
    return whole.take(np.insert(np.arange(len(table)), places, np.arange(len(table), len(whole))))


def _refuse_swallowed_rows(table: pa.Table, delimiter: str, layout: Layout) -> None:
    """A quote that is not closed makes one cell of all the rows up to the next quote."""
    body = layout.body
    for column in (column for column in table.columns if column.type == pa.string()):
        for row in np.flatnonzero(pc.match_substring(column, "\n").fill_null(False))[:1000]:
            for line in column[row].as_py().splitlines()[1:20]:
                cells = [piece.strip() for piece in line.split(delimiter)]
                if len(cells) == body.width and body.values(cells) and not body.words(cells):
                    raise InvalidRequest(
                        f"Row {row} opens a quote that runs over the rows below. Close it."
                    )
