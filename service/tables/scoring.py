"""Scoring a request's body against a model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from trimwatch.algorithms.data.batch import Batch, batch_of_columns, batch_of_rows
from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.models.model import Model
from trimwatch.algorithms.models.scores import Scores
from trimwatch.schemas.models import ScoreOptions, ScoreQuery
from trimwatch.service.config import Config
from trimwatch.service.errors import validated
from trimwatch.service.tables.files.reader import is_json, read_file, unpacked
from trimwatch.service.tables.json_body import JsonRows, split_body
from trimwatch.service.tables.typed import check_size


def score(
    model: Model[Any], body: bytes | bytearray, media_type: str, query: ScoreQuery, config: Config
) -> Scores:
    body, alert_rate = unpacked(body, config), query.alert_rate
    if is_json(body, media_type):
        fields, others = split_body(body, config.max_json_depth)
        alert_rate = (others and validated(ScoreOptions, others).alert_rate) or alert_rate
        batch = _from_json(JsonRows(fields, config), model, config)
    else:
        file = read_file(body, media_type, query, config, model)
        unreadable = None if file.unreadable is None else np.asarray(file.unreadable)
        batch = batch_of_columns(file.table, model.roles, model.accepts, unreadable)
        skipped = (Notice(**notice.model_dump()) for notice in file.reading.warnings)
        batch = replace(batch, notices=(*skipped, *batch.notices))
    return model.score_batch(batch, alert_rate)


def _from_json(rows: JsonRows, model: Model[Any], config: Config) -> Batch:
    def pieces() -> Iterator[list[Any]]:
        for start, piece in rows.batches():
            check_size(start + len(piece), len(model.roles.numeric), config)
            yield piece

    batch = batch_of_rows(pieces(), rows.columns, model.roles, model.accepts)
    if batch.ids is None and (ids := rows.row_ids) is not None:
        return replace(batch, ids=ids)
    return batch
