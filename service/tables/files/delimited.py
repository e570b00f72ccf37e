"""CSV, TSV and their kin: their encoding, their delimiter and where their data begins."""

import csv
import io
import re
from itertools import islice

import charset_normalizer
import pyarrow as pa

from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody
from trimwatch.service.tables.files.cells import looks_numeric
from trimwatch.service.tables.files.csv_rows import parse_rows, refuse_swallowed_rows
from trimwatch.service.tables.files.layout import SAMPLE_ROWS, Layout, find_layout

Bytes = bytes | bytearray

_DELIMITERS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " ", "none": "\x1f"}
_NAMES = {mark: name for name, mark in _DELIMITERS.items()}
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
# Tables look messy beside prose. UTF-16 taken for UTF-8 scores 4, and must stay out.
_MOST_MESS = 2.5
_MARK = re.compile("[\t;|]|[^0-9],|,[^0-9]")
_CELL = re.compile("[^\t;|,]+")
_SAMPLE_BYTES = 1 << 20


def read_delimited(
    body: Bytes, options: ReadOptions, config: Config, most_unit_rows: int, keeps_bad_rows: bool
) -> tuple[pa.Table, Layout, Reading]:
    choices: list[str] = [options.encoding] if options.encoding else _ENCODINGS
    matches = charset_normalizer.from_bytes(body, cp_isolation=choices, threshold=_MOST_MESS)
    text = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if text is None or "\0" in str(text):
        raise MalformedBody(
            "The body is not JSON, Parquet, Arrow, xlsx or text in UTF-8, UTF-16 or Windows-1252. "
            "For other text, set the option `encoding`."
        )
    if (encoding := text.encoding.replace("_", "-")) != "utf-8" or text.bom:
        body = str(text).lstrip("\ufeff").encode()
    del matches, text
    hint = re.match(rb'"?sep=([ -~\t])"?\r?\n', body)  # Excel's own way to name the delimiter.
    body = body[hint.end() :] if hint else body
    named = options.delimiter or _NAMES.get(hint[1].decode() if hint else _sniff(body), "none")
    delimiter, whole = _DELIMITERS[named], body
    if named == "space":
        body = re.sub(rb'("[^"]*")|[ \t]+', lambda run: run[1] or b" ", body)
        body = re.sub(rb"(?m)^ | (?=\r?$)|(?<=^#) ", b"", body)
    elif re.search(padding := b'(?<=[%b]) +(?=")' % delimiter.encode(), body[:_SAMPLE_BYTES]):
        body = re.sub(rb'("[^"]*")|' + padding, rb"\1", body)
    rows, ends = _rows(sample := _sample(body), delimiter)
    layout = find_layout(rows, options, most_unit_rows)
    is_doubtful = options.delimiter is None and _may_be_one_column(rows, layout, delimiter)
    if named == "space" and options.delimiter is None and (is_doubtful or layout.body.width == 1):
        as_one = options.model_copy(update={"delimiter": "none", "encoding": None})
        return read_delimited(whole, as_one, config, most_unit_rows, keeps_bad_rows)
    if is_doubtful:
        raise InvalidRequest(
            f"{delimiter.join(rows[-1])[:40]!r} may be two cells or one number. Set the option "
            f"`delimiter` to `{named}` or `none`."
        )
    start = len(sample[: [0, *ends][layout.first_data_row]].encode())
    table = parse_rows(pa.py_buffer(body)[start:], delimiter, layout, config, keeps_bad_rows)
    if body.find(b'"', start) >= 0:
        refuse_swallowed_rows(table, delimiter, layout)
    return table, layout, Reading(format="csv", encoding=encoding, delimiter=named)


def _sample(body: Bytes) -> str:
    head = body[:_SAMPLE_BYTES]
    end = len(head) if len(body) == len(head) else max(head.rfind(b"\n"), head.rfind(b"\r")) + 1
    if len(body) and not end:
        raise InvalidRequest(f"The first line is over {_SAMPLE_BYTES} bytes. Is this a table?")
    return head[:end].decode()


def _sniff(body: Bytes) -> str:
    """From lines past any titles. Quotes and amounts with units would only mislead CleverCSV."""
    lines = re.sub(r"\"[^\"]*\"|['~\\]", "0", _sample(body)).splitlines()
    lines = [re.sub(" +", " ", line[:2000]).strip(" ") for line in lines[:SAMPLE_ROWS]]
    lines = [_CELL.sub("0", line) if _MARK.search(line) else line for line in lines if line]
    sample = "\n".join(lines[:1] + lines[len(lines) // 3 + 1 :][:40])
    if len(shapes := {re.sub("[-0-9.]+", "0", line) for line in sample.split("\n")}) == 1 and (
        even := re.fullmatch(r"0([\t;|,])(?:0\1)*0", shapes.pop())
    ):
        return even[1]
    import clevercsv  # Here, as it takes a fifth of a second that an even table need not wait.

    found = clevercsv.Detector().detect(sample, delimiters=list("\t;|, "))
    return (found and found.delimiter) or ""


def _rows(sample: str, delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows that are not blank, and where each ends."""
    text, rows, ends = io.StringIO(sample, newline=""), [], []
    for row in islice(csv.reader(text, delimiter=delimiter, skipinitialspace=True), SAMPLE_ROWS):
        if any(cells := [cell[2:-1] if cell[:2] == '="' else cell.strip() for cell in row]):
            rows.append(cells)
            ends.append(text.tell())
    return rows, ends


def _may_be_one_column(rows: list[list[str]], layout: Layout, delimiter: str) -> bool:
    has_one_name = len(rows[layout.titles - (layout.names is None)]) == 1 < layout.width
    data = rows[layout.first_data_row :]
    return has_one_name and all(looks_numeric(delimiter.join(row)) for row in data)
