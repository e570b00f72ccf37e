"""The form that every table takes once read: numbers, text, timestamps and the row ids."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.columns import column_types, missing_codes, with_column
from trimwatch.algorithms.data.empty import empty_columns, empty_notices
from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.kinds import with_codes
from trimwatch.algorithms.data.problems import infinite_cell
from trimwatch.algorithms.data.roles import ROW_IDS, check_names, require_column
from trimwatch.algorithms.data.times import dates_as_text, with_iso_times
from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import TooLarge


def check_size(rows: int, columns: int, config: Config) -> None:
    if columns > config.max_columns:
        raise TooLarge(f"The table has {columns} columns; the limit is {config.max_columns}.")
    if rows * columns > config.max_cells:
        raise TooLarge(
            f"The table has {rows} rows of {columns} columns or more; the limit is "
            f"{config.max_cells} cells."
        )


def with_times(table: pa.Table) -> pa.Table:
    """Ids keep their spelling."""
    columns = [
        column if name == ROW_IDS or is_id_name(name) else with_iso_times(column)
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
    return pa.table(columns, table.column_names)


def with_options(table: pa.Table, options: ReadOptions) -> pa.Table:
    """`missing` and `text`, for a format whose columns come typed."""
    if not (words := options.missing) and not options.text:
        return table
    check_names([name for name in table.column_names if name != ROW_IDS])
    types = column_types(table)
    codes = pa.array(missing_codes(words), pa.float64())
    for name in options.text:
        require_column(types, "text", name)
    for name in types:
        column = table[name]
        if types[name] == "text":
            column = pc.if_else(pc.is_in(column, pa.array(words, column.type)), None, column)
        elif types[name] != "timestamp":
            column = pc.if_else(pc.is_in(column.cast(codes.type, False), codes), None, column)
        if name in options.text:
            column = dates_as_text(column).cast(pa.large_string())
        table = with_column(table, name, column)
    return table


def with_left_out(reading: Reading, table: pa.Table) -> Reading:
    """Whatever the format, empty columns are no features, and codes are no quantities."""
    empty = empty_columns(table, list(column_types(table)))
    warnings = [*reading.warnings, *empty_notices(empty)]
    found = {"left_out": reading.left_out + empty, "warnings": warnings}
    found["id_columns"] = with_codes(table, reading.id_columns)
    return Reading.model_validate(vars(reading) | found)


def habits_of(reading: Reading) -> dict[str, Any]:
    """What a model keeps, to read files of new rows as its own was read."""
    return reading.model_dump(
        include={"delimiter", "decimal", "dates", "units", "unit_rows", "missing"}
    )


def refuse_infinite(table: pa.Table) -> None:
    for name, column in zip(table.column_names, table.columns, strict=True):
        if column.type == pa.float64() and pc.any(infinite := pc.is_inf(column)).as_py():
            raise infinite_cell(pc.index(infinite, True).as_py(), name)
