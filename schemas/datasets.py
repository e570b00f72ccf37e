"""Tables, as callers send them and as they are stored."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from trimwatch.schemas.common import Request, Schema

Cell = float | int | str | bool | None


class TableFields(Request):
    data: list[list[Cell]] | list[dict[str, Cell]] | None = None
    """Rows, as arrays or as objects. `null` is a missing cell."""
    columns: list[str] | None = None
    """Names for the columns of array rows; by default x0, x1 and so on."""
    row_ids: list[str | int] | None = None
    """An id for each row, returned with its results."""


class Reading(Schema):
    """How a body was read."""

    format: Literal["json", "csv", "xlsx", "parquet", "arrow"]
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None
    skipped_rows: int = 0
    """Titles above the table, empty records in it, and totals or notes below it."""
    row_ids_from: str | None = None
    """The column that gave the row ids; empty if it had no name."""
    id_columns: list[str] = Field(default_factory=list)
    """Columns that plainly hold ids or dates. They are features only if a job names them."""


class Dataset(Schema):
    id: str
    rows: int
    columns: list[str]
    types: dict[str, Literal["integer", "float", "text", "timestamp"]]
    """The type of each column. A timestamp is the clock time as written, without its zone."""
    has_row_ids: bool
    reading: Reading
    created_at: datetime


class ReadOptions(Request):
    """What to say about a text file or a workbook when the service cannot tell."""

    delimiter: Literal[",", ";", "|", "tab", "space", "none"] | None = None
    """`space` is any run of blanks; `none` is a file of one column."""
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    skip_rows: int | None = Field(default=None, ge=0, le=1000)
    """Lines above the table, not counting blank ones."""
    encoding: (
        Literal["utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "shift_jis", "gbk"] | None
    ) = None
    missing: list[str] = Field(default_factory=list, max_length=100)
    """Further words that mean a missing cell."""
    text: list[str] = Field(default_factory=list)
    """Columns to keep as text, whatever they hold."""
    sheet: str | None = None
