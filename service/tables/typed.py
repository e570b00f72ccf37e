"""The form that every table takes once read: integer, float and text columns, and the row ids."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.problems import listed
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, TooLarge

ROW_IDS = ""
"""The name of the column of row ids. No column of the caller's can have it."""

ColumnType = Literal["integer", "float", "text"]
_LONGEST_NAME = 256


def column_types(table: pa.Table) -> dict[str, ColumnType]:
    return {field.name: _type(field.type) for field in table.schema if field.name != ROW_IDS}


def _type(kind: pa.DataType) -> ColumnType:
    return "integer" if pa.types.is_integer(kind) else "float" if kind == pa.float64() else "text"


def check_names(names: Sequence[str]) -> None:
    if ROW_IDS in names:
        raise InvalidRequest(f"Column {names.index(ROW_IDS)} has an empty name. Give it one.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InvalidRequest(f"More than one column is named {listed(repeated)}. Rename them.")
    for at, name in enumerate(names):
        if len(name) > _LONGEST_NAME:
            raise InvalidRequest(f"The name of column {at} is over {_LONGEST_NAME} characters.")


def check_size(rows: int, columns: int, config: Config) -> None:
    if columns > config.max_columns:
        raise TooLarge(f"The table has {columns} columns; the limit is {config.max_columns}.")
    if rows * columns > config.max_cells:
        raise TooLarge(
            f"The table has {rows} rows of {columns} columns or more; the limit is "
            f"{config.max_cells} cells."
        )


def refuse_infinite(table: pa.Table) -> None:
    for name, column in zip(table.column_names, table.columns, strict=True):
        if column.type == pa.float64() and pc.any(infinite := pc.is_inf(column)).as_py():
            row = pc.index(infinite, True).as_py()
            raise InvalidRequest(
                f"Row {row}, column {name!r} is infinite. Correct it, or leave the cell missing."
            )
