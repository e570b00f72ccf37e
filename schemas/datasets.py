"""Tables, as callers send them and as they are stored."""

from datetime import datetime
from typing import Literal

from trimwatch.schemas.common import Request, Schema

Cell = float | int | str | bool | None


class TableFields(Request):
    data: list[list[Cell]] | list[dict[str, Cell]] | None = None
    """Rows, as arrays or as objects. `null` is a missing cell."""
    columns: list[str] | None = None
    """Names for the columns of array rows; by default x0, x1 and so on."""
    row_ids: list[str | int] | None = None
    """An id for each row, returned with its results."""


class Dataset(Schema):
    id: str
    rows: int
    columns: list[str]
    types: dict[str, Literal["integer", "float", "text"]]
    """The type of each column."""
    has_row_ids: bool
    created_at: datetime
