"""Tables, as callers send them and as they are stored."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from trimwatch.algorithms.data.problems import Notice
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
    unit_rows: int = 0
    """How many of the skipped rows held units, under the header."""
    dates: Literal["dmy", "mdy"] | None = None
    """Whether the day or the month comes first, if the file has dates such as 01/02/2026."""
    units: dict[str, str] = Field(default_factory=dict)
    """The currency or unit that was taken off each column's numbers, in lower case."""
    debits_and_credits: list[str] = Field(default_factory=list)
    """Columns whose signs came from marks such as DR and CR."""
    guessed_decimals: dict[str, str] = Field(default_factory=dict)
    """The decimal mark of each column that was read by the rule for `1,234` among whole numbers."""
    missing: list[str] = Field(default_factory=list)
    """The words that the option `missing` gave."""
    row_ids_from: str | None = None
    """The column that gave the row ids; empty if it had no name."""
    id_columns: list[str] = Field(default_factory=list)
    """Columns that plainly hold ids or codes. They are quantities only if a job names them."""
    left_out: list[str] = Field(default_factory=list)
    """Columns that are empty, or hold dates in an unknown order. No job takes them unasked."""
    warnings: list[Notice] = Field(default_factory=list)
    """What was skipped or left out, and why. Every job on the table repeats them."""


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
    """What to say about a file when the service cannot tell."""

    delimiter: Literal[",", ";", "|", "tab", "space", "none"] | None = None
    """`space` is any run of blanks; `none` is a file of one column."""
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    """Whether the day or the month comes first in 01/02/2026."""
    header: bool | None = None
    skip_rows: int | None = Field(default=None, ge=0, le=1000)
    """Lines above the table, not counting blank ones."""
    encoding: (
        Literal["utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "shift_jis", "gbk"] | None
    ) = None
    missing: list[str] = Field(default_factory=list, max_length=100)
    """Further words or numbers that mean a missing cell."""
    text: list[str] = Field(default_factory=list)
    """Columns to keep as text, whatever they hold."""
    sheet: str | None = None
