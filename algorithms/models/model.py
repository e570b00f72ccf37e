"""A fitted model, with what it needs to turn a new row's score into an alert."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.method import Method
from trimwatch.algorithms.fitting.ranks import Reference, reference_of
from trimwatch.algorithms.fitting.results import Fit, M, Rows
from trimwatch.algorithms.models.drift import Profile, profile

DEFAULT_ALERT_RATE = 0.01


@dataclass(frozen=True, kw_only=True)
class Detector(Generic[M]):
    """It holds summaries of the training rows, and none of the rows."""

    method: str
    params: dict[str, Any]
    features: tuple[str, ...]
    types: dict[str, str]
    """Of the columns that a new row needs, as they were in the fitted table."""
    id_column: str | None
    seed: int
    data_hash: str
    training_rows: int
    model: M
    reference: Reference
    default_alert_rate: float
    """For a method with no rule of its own for flagging."""
    usual_alert_rate: float
    """The share of the training rows that is flagged when no alert rate is asked for."""
    profile: Profile

    def notices(self, alert_rate: float | None) -> list[Notice]:
        least = self.reference.least_p_value
        if (alert_rate or self.default_alert_rate) >= least:
            return []
        message = f"The model saw too few rows for so low an alert rate; its least is {least:.2g}."
        return [Notice("few_rows", message)]


def detector(
    method: Method[Any, Any, M],
    fit: Fit[M],
    table: Table,
    types: dict[str, str],
    id_column: str | None,
    seed: int,
) -> Detector[M]:
    if not method.assigns:
        raise InvalidInput(f"{method.name} cannot assign new rows, so it makes no model.")
    model = method.scoring_model(fit, table)
    rows = method.assign(model, table)
    scores = rows.score[table.usable]
    is_flagged = rows.flagged is not None and rows.flagged[table.usable]
    reference = reference_of(np.sort(scores), float(scores.min(where=is_flagged, initial=np.inf)))
    flagged = _with_alerts(reference, rows, None, DEFAULT_ALERT_RATE).flagged
    assert flagged is not None
    return Detector(
        method=fit.method,
        params=fit.params,
        features=fit.features,
        types=types,
        id_column=id_column,
        seed=seed,
        data_hash=_data_hash(table),
        training_rows=table.usable_rows,
        model=model,
        reference=reference,
        default_alert_rate=DEFAULT_ALERT_RATE,
        usual_alert_rate=float(flagged[table.usable].mean()),
        profile=profile(table),
    )


def _data_hash(table: Table) -> str:
    segments = table.segments
    digest = hashlib.sha256(repr((table.columns, segments and segments.names)).encode())
    for part in table.values, table.response, segments and segments.codes:
        for start in range(0, table.usable_rows if part is not None else 0, 1 << 16):
            digest.update(np.asarray(part)[table.order[start : start + (1 << 16)]].data)
    return digest.hexdigest()


def judge(
    method: Method[Any, Any, M], found: Detector[M], table: Table, alert_rate: float | None = None
) -> Rows:
    """With no alert rate, rows are flagged by the method's own rule, or else at 1%."""
    return _with_alerts(
        found.reference, method.assign(found.model, table), alert_rate, found.default_alert_rate
    )


def _with_alerts(
    reference: Reference, rows: Rows, alert_rate: float | None, default_rate: float
) -> Rows:
    by_own_rule = alert_rate is None and rows.flagged is not None
    if by_own_rule and rows.p_value is not None:
        return rows
    p_values = reference.p_values(rows.score)
    flagged = rows.flagged if by_own_rule else p_values <= (alert_rate or default_rate)
    return replace(rows, p_value=p_values, flagged=flagged)
