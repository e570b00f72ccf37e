"""A sheet of an xlsx workbook, into columns of text."""

import io
import re
import zipfile
import zlib
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any
from xml.parsers import expat

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from trimwatch.algorithms.data.problems import listed
from trimwatch.schemas.datasets import Reading
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.tables.files.cells import looks_numeric
from trimwatch.service.tables.files.layout import SAMPLE_ROWS, Layout, Upload, find_layout
from trimwatch.service.tables.uploads import hold

MOST_CELLS = 25_000_000
_BYTES_PER_CELL = 32
_SHEET = re.compile(rb"[<:]sheetData\b")
# The parts by which calamine would know an ODS or xlsb workbook, whose size is not measured here.
_OTHER = re.compile(r"(?i)(^|[/\\])(mimetype|content\.xml|workbook\.bin(\.rels)?)$")
_DAMAGE = (CalamineError, expat.error, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_UNREADABLE = "The body is a zip archive, but no xlsx workbook that can be read."


def read_workbook(upload: Upload) -> tuple[pa.Table, Layout, Reading]:
    try:
        _refuse_vast(zipfile.ZipFile(io.BytesIO(upload.body)), upload.config)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(upload.body))
        name, rows = _sheet(workbook, upload.options.sheet)
    except (*_DAMAGE, ValueError, LookupError):
        raise MalformedBody(_UNREADABLE) from None
    filled = list(islice((at for at, row in enumerate(rows) if any(row)), SAMPLE_ROWS))
    layout = find_layout([rows[at] for at in filled], upload)
    data = rows[[-1, *filled][layout.first_data_row] + 1 :]
    cells = {str(at): [row[at] or None for row in data] for at in range(layout.width)}
    table = pa.table(cells, pa.schema(dict.fromkeys(cells, pa.string())))
    return table, layout, Reading(format="xlsx", sheet=name)


def _refuse_vast(archive: zipfile.ZipFile, config: Config) -> None:
    """A sheet is read as a full rectangle, so one far cell in a tiny file would exhaust memory."""
    if (size := sum(member.file_size for member in archive.infolist())) > config.max_body_bytes:
        raise TooLarge(f"The workbook unpacks to over the limit of {config.max_body_bytes} bytes.")
    hold(size)
    if "xl/workbook.xml" not in archive.namelist() or any(map(_OTHER.search, archive.namelist())):
        raise MalformedBody(_UNREADABLE)
    limit, lengths = min(config.max_cells, MOST_CELLS), array("q", [0])

    def add(text: str) -> None:
        lengths[-1] += len(text)

    for name in [n for n in archive.namelist() if n.lower().endswith("sharedstrings.xml")][:1]:
        _walk(archive.read(name), None, add, lambda tag: lengths.extend([0] * (_tag(tag) == "si")))
    for content in filter(_SHEET.search, map(archive.read, archive.namelist())):
        rows, columns, text = _extent(content, lengths)
        if rows * columns > limit:
            raise TooLarge(
                f"A sheet spans {rows} rows by {columns} columns; the limit is {limit} cells."
            )
        if text > config.max_body_bytes:
            raise TooLarge(f"A sheet's text is over the limit of {config.max_body_bytes} bytes.")
        hold(_BYTES_PER_CELL * rows * columns + text)


def _extent(xml: bytes, shared_lengths: Sequence[int]) -> tuple[int, int, int]:
    """The last row and column that hold a value, and the length of the shared text in all cells.

    A row or a cell may state its place in `r`. Otherwise it follows the one before.
    """
    rows = columns = text = column = cell_row = depth = 0
    row, is_shared = 1, False

    def enter(name: str, attributes: dict[str, str]) -> None:
        nonlocal rows, columns, row, column, cell_row, depth, is_shared
        if depth:
            depth += 1
            if cell_row > rows or column > columns:
                rows, columns = max(rows, cell_row), max(columns, column)
        elif name == "c" or _tag(name) == "c":
            letters = (place := attributes.get("r", "")).rstrip("0123456789")
            cell_row = int(place[len(letters) :] or row)
            column = _column_number(letters) if place else column + 1
            depth, is_shared = 1, attributes.get("t") == "s"
        elif _tag(name) == "row":
            row = int(attributes.get("r", row))

    def add(index: str) -> None:
        nonlocal text
        text += shared_lengths[int(index)] if is_shared and depth > 1 else 0

    def leave(name: str) -> None:
        nonlocal row, column, depth
        if depth:
            depth -= 1
        elif _tag(name) == "row":
            row, column = row + 1, 0

    _walk(xml, enter, add, leave)
    return rows, columns, text


def _walk(xml: bytes, enter: Any, add: Callable[[str], None], leave: Callable[[str], None]) -> None:
    def refuse(*_: object) -> None:
        raise ValueError("No workbook has a document type, whose entities could hide cells.")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = add, refuse
    parser.buffer_text = True
    parser.Parse(xml, True)


def _tag(name: str) -> str:
    return name.rpartition(":")[2]


@lru_cache(maxsize=4096)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**at for at, letter in enumerate(letters[::-1][:9].upper()))


def _sheet(workbook: CalamineWorkbook, asked: str | None) -> tuple[str, list[list[str]]]:
    """The sheet asked for, or the only one that holds a table."""
    if asked is not None and asked not in workbook.sheet_names:
        raise InvalidRequest(f"There is no sheet {asked!r}, only {listed(workbook.sheet_names)}.")
    visible = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    found = None
    for name in visible if asked is None else [asked]:
        cells = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        rows = [[_text(cell) for cell in row] for row in cells]
        sample = islice(filter(any, rows), SAMPLE_ROWS)
        numeric_rows = sum(any(map(looks_numeric, row)) for row in sample)
        if found and min(found[0], numeric_rows) > 1:
            raise InvalidRequest(
                f"The sheets {found[1]!r} and {name!r} both hold numbers. Set the option `sheet`."
            )
        if not found or numeric_rows > found[0]:
            found = numeric_rows, name, rows
    if found is None:
        raise InvalidRequest("The workbook has no visible sheet. Set the option `sheet`.")
    return found[1:]


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else repr(cell)
        # A fourth decimal shows that the point in a true number is no thousands mark.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(cell).strip()
