"""The summary and the report of rows that a stored model has scored."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.problems import Notice, listed
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.sentences import clauses, sentence
from trimwatch.algorithms.models.drift import Drift
from trimwatch.algorithms.models.items import Items, RowIds, Values
from trimwatch.algorithms.report.subject import Excerpt, Subject
from trimwatch.algorithms.report.summary import Summary, TopRow


def summarize_scored(model: str, drift: Drift, top: pa.Table, warnings: list[Notice]) -> Summary:
    """`top` holds the verdicts with the highest scores."""
    finding = f"{model} flags {drift.flagged_rows:,} of {drift.scored_rows:,} rows"
    if drift.observed_alert_rate is not None:
        rates = drift.observed_alert_rate, drift.expected_alert_rate
        finding += " ({:.1%}, where {:.1%} is expected)".format(*rates)
    if unscored := drift.rows - drift.scored_rows:
        finding += f". {unscored:,} more could not be scored: see their status"
    if moved := [column.column for column in drift.moved_columns]:
        finding += f". Moved since training: {listed(moved)}"
    rows = [
        TopRow(row["row"], row["id"], row["score"], sentence(row.get("reasons")))
        for row in top.to_pylist()
        if row["score"] is not None
    ]
    return Summary(0, f"{finding}.", None, warnings, [], "The rows that score highest", rows)


def excerpt_of(
    method: AnyMethod,
    params: dict[str, Any],
    table: Table,
    cells: pa.Table,
    verdicts: pa.Table,
    summary: Mapping[str, Any],
) -> Subject:
    """Some scored rows, as a model and as the caller see them. The summary is of all the rows."""
    rows, drift = verdicts["row"].to_numpy(), summary["drift"]
    items: Items = {"id": RowIds(verdicts["id"], np.arange(len(rows)))}
    items |= {name: Values(verdicts[name].to_numpy()) for name in ("score", "flagged")}
    fit = Fit(objective=None, labels=verdicts["label"].to_numpy(), model=None)
    fit = replace(fit, method=method.name, params=params, features=table.columns)
    whys = {at: clauses(row.get("reasons")) for at, row in enumerate(verdicts.to_pylist())}
    counts = drift["rows"], drift["scored_rows"], drift["flagged_rows"]
    excerpt = Excerpt(rows, summary["finding"], *counts)
    grid: dict[str, Any] = {"axes": {}, "points": [], "recommended": None}
    said = [Notice(**notice) for notice in summary["warnings"]]
    return Subject(
        method, fit, table, items, grid, 0, lambda _: None, cells.take, said, None, excerpt, whys
    )
