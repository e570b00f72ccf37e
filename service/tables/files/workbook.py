"""A sheet of an xlsx workbook, into columns of text."""

import io
import re
import zipfile
import zlib
from itertools import islice
from typing import Any
from xml.parsers.expat import ExpatError

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from trimwatch.algorithms.data.problems import listed
from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.tables.files.cells import looks_numeric
from trimwatch.service.tables.files.layout import SAMPLE_ROWS, Layout, find_layout
from trimwatch.service.tables.files.sheet_size import SheetSize, shared_text_lengths
from trimwatch.service.tables.uploads import hold

MOST_CELLS = 25_000_000
_BYTES_PER_CELL = 32
_SHEET = re.compile(rb"[<:]sheetData\b")
# The parts by which calamine would know an ODS or xlsb workbook, whose size is not measured here.
_OTHER = re.compile(r"(?i)(^|[/\\])(mimetype|content\.xml|workbook\.bin(\.rels)?)$")
_DAMAGE = (CalamineError, ExpatError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_UNREADABLE = "The body is a zip archive, but no xlsx workbook that can be read."


def read_workbook(
    body: bytes | bytearray, options: ReadOptions, config: Config, most_unit_rows: int
) -> tuple[pa.Table, Layout, Reading]:
    try:
        _refuse_vast(zipfile.ZipFile(io.BytesIO(body)), config)
        name, rows = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(body)), options.sheet)
    except (*_DAMAGE, ValueError, LookupError):
        raise MalformedBody(_UNREADABLE) from None
    filled = list(islice((at for at, row in enumerate(rows) if any(row)), SAMPLE_ROWS))
    layout = find_layout([rows[at] for at in filled], options, most_unit_rows)
    data = rows[[-1, *filled][layout.first_data_row] + 1 :]
    columns = [
        pa.array([row[at] or None for row in data], pa.string()) for at in range(layout.width)
    ]
    names = list(map(str, range(layout.width)))
    return pa.table(columns, names), layout, Reading(format="xlsx", sheet=name)


def _refuse_vast(archive: zipfile.ZipFile, config: Config) -> None:
    """A sheet is read as a full rectangle, so one far cell in a tiny file would exhaust memory."""
    if (size := sum(member.file_size for member in archive.infolist())) > config.max_body_bytes:
        raise TooLarge(f"The workbook unpacks to over the limit of {config.max_body_bytes} bytes.")
    hold(size)
    if "xl/workbook.xml" not in archive.namelist() or any(map(_OTHER.search, archive.namelist())):
        raise MalformedBody(_UNREADABLE)
    limit = min(config.max_cells, MOST_CELLS)
    shared = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
    lengths = shared_text_lengths(archive.read(shared[0])) if shared else ()
    for content in filter(_SHEET.search, map(archive.read, archive.namelist())):
        sheet = SheetSize(content, lengths)
        if sheet.rows * sheet.columns > limit:
            raise TooLarge(
                f"A sheet spans {sheet.rows} rows by {sheet.columns} columns; the limit is "
                f"{limit} cells."
            )
        if sheet.text_length > config.max_body_bytes:
            raise TooLarge(f"A sheet's text is over the limit of {config.max_body_bytes} bytes.")
        hold(_BYTES_PER_CELL * sheet.rows * sheet.columns + sheet.text_length)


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
