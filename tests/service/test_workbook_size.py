"""A small workbook cannot take much memory, however it says where its cells are."""

import io
import zipfile

import pytest

from tests.service.test_files import read, workbook
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import MalformedBody, TooLarge
from trimwatch.service.tables.files.reader import read_file

CELL = "<c><v>1</v></c>"


def with_sheet(rows, prologue=""):
    sheet = f"{prologue}<worksheet><sheetData>{rows}</sheetData></worksheet>"
    usual, sink = zipfile.ZipFile(io.BytesIO(workbook([[1]]))), io.BytesIO()
    with zipfile.ZipFile(sink, "w") as archive:
        for name in set(usual.namelist()) - {"xl/sharedStrings.xml"}:
            archive.writestr(name, sheet if name.endswith("sheet1.xml") else usual.read(name))
    return sink.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        f"<row>{CELL * 100}</row>" + f"<row>{CELL}</row>" * 199,
        f'<row>{CELL * 100}</row><row r="200">{CELL}</row>',
        f"<row>{CELL}</row>{'<row/>' * 198}<row>{'<c/>' * 99}{CELL}</row>",
        f'<row>{CELL}</row><row r="200"><c r="CU200"/>{CELL}</row>',
        f'<row>{CELL}<c r = "CV200"><v>1</v></c></row>',
        f'<row>{(CELL + "<!-- </row> -->") * 100}</row><row r="200">{CELL}</row>',
    ],
    ids=["no places", "rows' places", "empty fillers", "after a place", "blanks", "comments"],
)
def test_a_sheet_is_measured_before_it_is_read(rows):
    with pytest.raises(TooLarge, match="spans 200 rows by 100 columns"):
        read_file(with_sheet(rows), "", ReadOptions(), Config(max_cells=19_999))


def test_a_text_that_is_stored_once_counts_in_every_cell_that_shows_it():
    rows = '<row><c t="s"><v>1</v></c><c><v>0</v></c></row>' * 100
    book = io.BytesIO(with_sheet(rows))
    with zipfile.ZipFile(book, "a") as archive:
        texts = f"<sst><si><t>short</t></si><si><t>{'a' * 1000}</t></si></sst>"
        archive.writestr("xl/sharedStrings.xml", texts)
    options = ReadOptions(header=False)
    file = read_file(book.getvalue(), "", options, Config(max_body_bytes=100_000))
    assert file.table["x0"].to_pylist() == ["a" * 1000] * 100
    with pytest.raises(TooLarge, match="text is over the limit"):
        read_file(book.getvalue(), "", options, Config(max_body_bytes=99_999))


def test_cells_with_no_places_are_read_and_far_formatting_does_not_count():
    rows = f"<row>{CELL * 2}</row>" * 3 + '<row r="1048576"><c r="XFD1048576" s="0"/></row>'
    assert read(with_sheet(rows)).table.to_pydict() == {"x0": [1, 1, 1], "x1": [1, 1, 1]}


@pytest.mark.parametrize("part", ["content.xml", "XL/Workbook.bin"])
def test_another_kind_of_workbook_cannot_pass_for_xlsx(part):
    book = io.BytesIO(workbook([[1], [2]]))
    with zipfile.ZipFile(book, "a") as archive:
        archive.writestr(part, "")
    with pytest.raises(MalformedBody):
        read(book.getvalue())


def test_a_sheet_that_defines_entities_is_no_workbook():
    with pytest.raises(MalformedBody):
        read(with_sheet(f"<row>{CELL}</row>", '<!DOCTYPE worksheet [<!ENTITY a "b">]>'))
