"""Scoring a request's body against a model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.batch import (
    Batch,
    batch_of_columns,
    batch_of_rows,
    columns_of_rows,
    usual_names,
)
from trimwatch.algorithms.data.columns import column_types, with_column
from trimwatch.algorithms.data.frames import NoRows, frame_of
from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.kinds import is_code_name
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import RowIds, every, numbers
from trimwatch.algorithms.models.model import Model
from trimwatch.algorithms.models.scores import Scores
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.schemas.models import ScoreOptions, ScoreQuery
from trimwatch.service.config import Config
from trimwatch.service.errors import validated
from trimwatch.service.tables.alerts import included, shown_names
from trimwatch.service.tables.downloads import list_lengths
from trimwatch.service.tables.files.numbers import TextColumn
from trimwatch.service.tables.files.reader import is_json, read_file, unpacked
from trimwatch.service.tables.files.text_table import ReadFile
from trimwatch.service.tables.json_body import JsonRows, split_body
from trimwatch.service.tables.stored import ids_in, with_numbers
from trimwatch.service.tables.typed import check_size


def score(
    model: Model[Any], body: bytes | bytearray, media_type: str, query: ScoreQuery, config: Config
) -> Scores:
    """The items end with the columns that the query includes."""
    body, alert_rate, model = unpacked(body, config), query.alert_rate, as_told(model, query)
    try:
        if not body or body.isspace():
            raise NoRows
        if is_json(body, media_type):
            fields, others = split_body(body, config.max_json_depth)
            alert_rate = (others and validated(ScoreOptions, others).alert_rate) or alert_rate
            batch = batch_of_json(rows := JsonRows(fields, config), model, config)
            own = json_columns(rows, model, query.include, set()) if query.include else None
        else:
            file = read_file(body, media_type, query, config, model)
            batch = batch_of_file(file, model)
            own = _file_columns(file, model, query)
    except NoRows:
        batch, names = model.no_rows, included(query.include, None)
        own = pa.table([pa.array([], pa.string())] * len(names), names)
    scores = model.score_batch(batch, alert_rate)
    if own is None:
        return scores
    columns = (RowIds(column, every(scores.items)) for column in own.columns)
    names = shown_names(own.column_names, scores.items, list_lengths(scores.items))
    return replace(scores, items=scores.items | dict(zip(names, columns, strict=True)))


def as_told(model: Model[Any], options: ReadOptions) -> Model[Any]:
    """With the options that hold for rows in any format."""
    if not options.missing and not options.dates:
        return model
    told = {
        "missing": [*model.roles.missing, *options.missing],
        "dates": options.dates or model.roles.dates,
    }
    return replace(model, reading=(model.reading or {}) | told)


def batch_of_file(file: ReadFile, model: Model[Any]) -> Batch:
    table, unreadable = file.table, None if file.unreadable is None else np.asarray(file.unreadable)
    if model.roles.missing and unreadable is None:  # Its words may have made text of numbers.
        table, unreadable = with_numbers(table, model)
    roles = replace(model.roles, ids=ids_in(file.reading, model.roles.ids))
    batch = batch_of_columns(table, roles, model.accepts, unreadable)
    return replace(batch, notices=(*file.reading.warnings, *batch.notices))


def chosen_rows(scores: Scores, flagged: bool | None) -> Indices:
    if flagged is None:
        return every(scores.items)
    return np.flatnonzero(numbers(scores.items, "flagged") == flagged)


def counts_of(scores: Scores) -> dict[str, int]:
    """What a file of verdicts does not say."""
    drift = scores.drift
    counts = {"rows": drift.rows, "scored": drift.scored_rows, "flagged": drift.flagged_rows}
    return counts | {"moved": len(drift.moved_columns)}


def batch_of_json(rows: JsonRows, model: Model[Any], config: Config) -> Batch:
    def pieces() -> Iterator[list[Any]]:
        for start, piece in rows.batches():
            check_size(start + len(piece), len(model.roles.read), config)
            yield piece

    batch = batch_of_rows(pieces(), rows.columns, model.roles, model.accepts)
    if batch.ids is None and (ids := rows.row_ids) is not None:
        return replace(batch, ids=ids)
    return batch


def _file_columns(file: ReadFile, model: Model[Any], query: ScoreQuery) -> pa.Table:
    """The columns that a model does not use are read as text, so as not to sway the others."""
    types, fitted = column_types(file.table), model.roles.as_fitted
    asked = [text if text in types else ",".join(fitted(text.split(","))) for text in query.include]
    table = file.table.select(included(asked, types))
    for name, kind in column_types(table).items() if file.reading.decimal else ():
        is_name = name in (*model.types, *query.text) or is_id_name(name) or is_code_name(name)
        if kind == "text" and not is_name:
            column = TextColumn(name, table[name].cast(pa.string()), query.missing)
            if column.is_numeric and len(column.proven_decimals) == 1:
                found = column.as_numbers(*column.proven_decimals)
                is_plain = not found.unit and not found.bounds
                if is_plain and found.values.null_count == column.cells.null_count:
                    table = with_column(table, name, found.values)
    return table


def json_columns(rows: JsonRows, model: Model[Any], asked: list[str], seen: set[str]) -> pa.Table:
    """As for the model's own columns, a key that an object lacks is a missing cell.

    `seen` gets every name that some row has.
    """
    cells: dict[str, list[Any]] = {}
    for start, piece in rows.batches():
        if not start:
            names = rows.columns or usual_names(piece, model.roles)
            objects = [row for row in piece if type(row) is dict]
            whole = {key for row in objects for key in row}.intersection(asked)
            for text in asked:
                parts = [text] if text in whole else included([text], None if objects else names)
                cells |= {name: [] for name in parts}
        for name, column in columns_of_rows(piece, names, list(cells), seen)[0].items():
            cells.get(name, []).extend(column)
    return frame_of(cells).cells if cells else pa.table({})
