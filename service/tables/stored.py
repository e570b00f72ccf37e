"""A table that was read with no model in mind, as a model would have read its file."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.batch import Batch, batch_of_columns
from trimwatch.algorithms.data.columns import column_types, with_column
from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.roles import ROW_IDS
from trimwatch.algorithms.data.table import as_text
from trimwatch.algorithms.kernels.arrays import Flags
from trimwatch.algorithms.models.model import Model
from trimwatch.schemas.datasets import Reading
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.cells import are_alike
from trimwatch.service.tables.files.dates import with_fitted_dates
from trimwatch.service.tables.files.numbers import TextColumn


def batch_of_table(table: pa.Table, reading: Reading, model: Model[Any], ids: str) -> Batch:
    """A row with a word or another unit where the model needs a number is unreadable."""
    _refuse_misread(table, reading, model)
    fitted, notices = model.reading or {}, []
    numbers, unreadable = with_numbers(table, model)
    for name in filter(reading.units.__contains__, model.roles.numeric):
        unit, given = fitted.get("units", {}).get(name, ""), reading.units[name]
        if not are_alike(given.removesuffix(" CR"), unit):
            unreadable |= np.abs(table[name].to_numpy()) > 0
            message = f"{name!r} is in {given.upper()!r}, unlike the column that was fitted."
            notices.append(Notice("other_unit", message))
    table = with_fitted_dates(numbers, model, model.roles.dates)
    roles = replace(model.roles, ids=ids_in(reading, ids))
    batch = batch_of_columns(table, roles, model.accepts, unreadable)
    return replace(batch, notices=tuple(notices))


def ids_in(reading: Reading, id_column: str) -> str:
    """The row ids keep their spelling, even where their column became timestamps."""
    return ROW_IDS if reading.row_ids_from == id_column else id_column


def with_numbers(table: pa.Table, model: Model[Any]) -> tuple[pa.Table, Flags]:
    """Text as numbers where the model needs them, and the rows in which it holds none."""
    fitted, unreadable = model.reading or {}, np.zeros(len(table), bool)
    for name in filter(table.column_names.__contains__, model.roles.numeric):
        if table[name].type == pa.large_string():
            column = TextColumn(name, table[name].cast(pa.string()), model.roles.missing)
            decimal = min(column.proven_decimals or {fitted.get("decimal") or "."})
            found = column.as_numbers(decimal, fitted.get("units", {}).get(name, ""))
            unreadable |= found.strays is not None and np.asarray(found.strays)
            table = with_column(table, name, found.values)
    return table, unreadable


def _refuse_misread(table: pa.Table, reading: Reading, model: Model[Any]) -> None:
    """The cells' spelling is gone, so a guess that the model would not have made is for good."""
    fitted, types = model.reading or {}, column_types(table)
    for name in model.roles.numeric:
        ours, theirs = (
            u.get(name, "").endswith(" CR") for u in (fitted.get("units", {}), reading.units)
        )
        if name in reading.debits_and_credits and ours != theirs:
            raise InvalidRequest(
                f"The credits in {name!r} were stored with the opposite sign to those that were "
                "fitted. Send the file to the model's /score, or write the amounts with signs."
            )
        mark = fitted.get("decimal") if fitted.get("delimiter") == reading.delimiter else None
        if mark and reading.guessed_decimals.get(name, mark) != mark:
            raise InvalidRequest(
                f"In {name!r}, {mark!r} was taken for a thousands mark, but it was the decimal "
                f"mark of the fitted file. Upload this one again with the option `decimal`."
            )
    for name in model.roles.named if reading.format in ("csv", "xlsx") else ():
        if model.types[name] == "text" and types.get(name) in ("integer", "float"):
            _refuse_respelled(name, table[name], reading, model)


def _refuse_respelled(
    name: str, cells: pa.ChunkedArray, reading: Reading, model: Model[Any]
) -> None:
    """As when a category's +49 or True has become 49 or 1."""
    # The file had no cell such as <1, unless its reading says so.
    bounds = "" if any(notice.code == "limits" for notice in reading.warnings) else "<>≤≥"
    words = [word for word in model.held(name) if word[:1] not in bounds]
    held = TextColumn(name, pa.chunked_array([words], pa.string()))
    numbers = held.as_numbers(reading.decimal or ".", reading.units.get(name, "")).values
    is_stored = pc.is_in(*(c.cast(pa.float64(), safe=False) for c in (numbers, cells.drop_null())))
    for word, number in zip(
        *(c.filter(is_stored).to_pylist() for c in (held.raw, numbers)), strict=True
    ):
        # A code with a leading zero would have been kept as text.
        if word != as_text(number) and not (word.startswith("0") and word.isdecimal()):
            raise InvalidRequest(
                f"{name!r} was stored as numbers, but the model knows it as text. Upload the file "
                f"again with the option `text={name}`."
            )
