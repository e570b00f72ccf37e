"""CSV, TSV and their kin: their encoding, their delimiter and where their data begins."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody
from trimwatch.service.tables.files.csv_rows import parse_rows, refuse_swallowed_rows
from trimwatch.service.tables.files.layout import SAMPLE_ROWS, Layout, find_layout
from trimwatch.service.tables.files.numbers import looks_numeric
from trimwatch.service.tables.typed import check_size

Bytes = bytes | bytearray

# In order of preference: commas come late, as they also occur inside numbers.
_DELIMITERS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " ", "none": "\x1f"}
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SAMPLE_BYTES = 1 << 20


def read_delimited(
    body: Bytes, options: ReadOptions, config: Config, keeps_bad_rows: bool
) -> tuple[pa.Table, Layout, Reading]:
    encoding, body = _as_utf8(body, options.encoding)
    hint = re.match(rb'"?sep=(.)"?\r?\n', body)  # Excel's own way to name the delimiter.
    body = body[hint.end() :] if hint else body
    hinted = hint and {mark.encode(): name for name, mark in _DELIMITERS.items()}.get(
        bytes(hint[1])
    )
    named = options.delimiter or hinted or _choose_delimiter(_sample(body))
    if named == "space":
        body = re.sub(rb'("[^"]*")|[ \t]+', lambda run: run[1] or b" ", body)
        body = re.sub(rb"(?m)^ | (?=\r?$)", b"", body)
    sample, delimiter = _sample(body), _DELIMITERS[named]
    rows, ends = _rows(sample, delimiter)
    layout = find_layout(rows, options, may_have_units=not keeps_bad_rows)
    if options.delimiter is None and named == "," and _may_be_one_column(rows, layout):
        raise InvalidRequest(
            f"{','.join(rows[layout.titles])[:40]!r} may be two cells or one number with a decimal "
            "comma. Set the option `delimiter` to `,` or `none`."
        )
    check_size(body.count(b"\n") if len(body) > config.max_cells else 0, layout.width, config)
    start = len(sample[: [0, *ends][layout.first_data_row]].encode())
    table, trailers = parse_rows(pa.py_buffer(body)[start:], delimiter, layout, keeps_bad_rows)
    if body.find(b'"', start) >= 0:
        refuse_swallowed_rows(table, delimiter, layout)
    reading = Reading(format="csv", encoding=encoding, delimiter=named, skipped_rows=trailers)
    return table, layout, reading


def _as_utf8(body: Bytes, encoding: str | None) -> tuple[str, Bytes]:
    if encoding is None and body.isascii() and b"\0" not in body[:_SAMPLE_BYTES]:
        return "utf-8", body
    choices = [encoding] if encoding else _ENCODINGS
    found = charset_normalizer.from_bytes(bytes(body), cp_isolation=choices, threshold=9).best()
    if found is None or "\0" in (text := str(found)):
        raise MalformedBody(
            "The body is not JSON, Parquet, Arrow, xlsx or text in UTF-8, UTF-16 or Windows-1252. "
            "For other text, set the option `encoding`."
        )
    return found.encoding.replace("_", "-"), text.lstrip("\ufeff").encode()


def _sample(body: Bytes) -> str:
    head = body[:_SAMPLE_BYTES]
    end = len(head) if len(body) == len(head) else max(head.rfind(b"\n"), head.rfind(b"\r")) + 1
    if len(body) and not end:
        raise InvalidRequest(f"The first line is over {_SAMPLE_BYTES} bytes. Is this a table?")
    return head[:end].decode()


def _rows(sample: str, delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows that are not blank, and where each ends."""
    text, rows, ends = io.StringIO(sample, newline=""), [], []
    try:
        for row in islice(
            csv.reader(text, delimiter=delimiter, skipinitialspace=True), SAMPLE_ROWS
        ):
            if any(cells := [cell.strip() for cell in row]):
                rows.append(cells)
                ends.append(text.tell())
    except csv.Error:
        raise InvalidRequest(
            f"Line {len(rows) + 1} or so opens a quote that never closes."
        ) from None
    return rows, ends


def _choose_delimiter(sample: str) -> str:
    """Of those that cut most lines into equally many cells, the one that yields most numbers."""
    merits = {}
    for named in "tab", ";", "|", ",", "space":
        if _DELIMITERS[named] not in sample:
            continue
        text = re.sub(r"(?m)[ \t]+(?=\r?$)", "", sample[:100_000]) if named == "space" else sample
        rows = _rows(text, _DELIMITERS[named])[0] or [[]]
        rows = rows[min(len(rows) // 2, 30) :][:100]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        # Blanks are no delimiter inside a number such as 1 234,5.
        is_one_number = named == "space" and all(looks_numeric(" ".join(row)) for row in rows)
        if width > 1 and not is_one_number:
            numbers = sum(looks_numeric(cell) for row in rows[:10] for cell in row)
            merits[named] = min(count / len(rows), 0.75), numbers / sum(map(len, rows[:10]))
    return max(merits, key=merits.__getitem__, default="none")


def _may_be_one_column(rows: list[list[str]], layout: Layout) -> bool:
    has_one_name = layout.titles > 0 and layout.names is None
    is_named_index = layout.names is not None and len(rows[layout.titles]) == 1
    data = rows[layout.first_data_row :]
    return (has_one_name or is_named_index) and all(looks_numeric(",".join(row)) for row in data)
