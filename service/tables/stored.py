"""A table that was read with no model in mind, as a model would have read its file."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.batch import Batch, batch_of_columns
from trimwatch.algorithms.data.columns import with_column
from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.models.model import Model
from trimwatch.schemas.datasets import Reading
from trimwatch.service.tables.files.cells import are_alike
from trimwatch.service.tables.files.dates import fitted_order, with_fitted_dates
from trimwatch.service.tables.files.numbers import TextColumn


def batch_of_table(table: pa.Table, reading: Reading, model: Model[Any], ids: str) -> Batch:
    """A row with a word or another unit where the model needs a number is unreadable."""
    fitted, unreadable, notices = model.reading or {}, np.zeros(len(table), bool), []
    for name in filter(table.column_names.__contains__, model.roles.numeric):
        unit, given = fitted.get("units", {}).get(name, ""), reading.units.get(name, "")
        if table[name].type == pa.large_string():
            column = TextColumn(name, table[name].cast(pa.string()), model.roles.missing)
            decimal = min(column.proven_decimals or {fitted.get("decimal") or "."})
            found = column.as_numbers(decimal, unit)
            unreadable |= found.strays is not None and np.asarray(found.strays)
            table = with_column(table, name, found.values)
        elif given and not are_alike(given.removesuffix(" CR"), unit):
            unreadable |= np.abs(table[name].to_numpy()) > 0
            message = f"{name!r} is in {given.upper()!r}, unlike the column that was fitted."
            notices.append(Notice("other_unit", message))
    table = with_fitted_dates(table, model, fitted_order(model))
    batch = batch_of_columns(table, replace(model.roles, ids=ids), model.accepts, unreadable)
    return replace(batch, notices=tuple(notices))
