"""Scoring a batch against a model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.models.drift import moved_columns, partial_rows
from trimwatch.algorithms.models.model import judge
from trimwatch.schemas.models import ScoreOptions, ScoreQuery
from trimwatch.service.config import Config
from trimwatch.service.scoring.batch import batch_from_file, batch_from_json
from trimwatch.service.scoring.registry import Loaded
from trimwatch.service.tables.files.reader import is_json, read_file, unpacked
from trimwatch.service.tables.items import Items, flagged_cells, row_items
from trimwatch.service.tables.json_body import split_body
from trimwatch.service.validation import validated


@dataclass(frozen=True)
class Scored:
    items: Items
    drift: dict[str, Any]
    warnings: list[Notice]


def score(
    model: Loaded, body: bytes | bytearray, media_type: str, query: ScoreQuery, config: Config
) -> Scored:
    method, roles, detector = model.method, model.roles, model.detector
    body, alert_rate = unpacked(body, config), query.alert_rate
    if is_json(body, media_type):
        fields, others = split_body(body, config.max_json_depth)
        alert_rate = (others and validated(ScoreOptions, others).alert_rate) or alert_rate
        batch = batch_from_json(fields, roles, method.accepts, config)
    else:
        file = read_file(body, media_type, query, config, roles)
        batch = batch_from_file(file, roles, method.accepts)
    table = batch.table
    with np.errstate(invalid="ignore", over="ignore"):  # Unusable rows hold NaN and infinity.
        rows = judge(method, detector, table, alert_rate)
        cells = method.assign_cells(detector.model, table)
    if (partial := partial_rows(detector.profile, table)) is not None:
        rows = replace(rows, statuses=rows.statuses | {"partial": partial})
    items = row_items(rows, table, batch.ids, model.reasons, batch.unreadable)
    if cells is not None:
        items["cells"] = flagged_cells(cells, table)
    alerts = 0 if rows.flagged is None else int(np.count_nonzero(rows.flagged & table.usable))
    drift = {
        "rows": len(table.values),
        "scored_rows": table.usable_rows,
        "observed_alert_rate": alerts / table.usable_rows if table.usable_rows else None,
        "expected_alert_rate": alert_rate or detector.usual_alert_rate,
        "moved_columns": moved_columns(detector.profile, table),
    }
    return Scored(items, drift, [*batch.notices, *detector.notices(alert_rate)])
