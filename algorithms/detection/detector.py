"""A fitted model, with what it needs to turn a new row's score into an alert."""

from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.method import Method
from trimwatch.algorithms.core.problems import InvalidInput, Notice
from trimwatch.algorithms.core.results import Fit, M, Rows
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.detection.drift import Profile, profile

DEFAULT_ALERT_RATE = 0.01
_RANKS_KEPT = 4000


@dataclass(frozen=True)
class Detector(Generic[M]):
    """It holds summaries of the training rows, and none of the rows."""

    model: M
    scores: Floats
    """Training scores, rising. Of many, a selection that is densest among the highest."""
    shares_above: Floats
    """For a score that has passed i of `scores`: its empirical p-value."""
    is_calibrated: bool
    """Whether the method's own p-values are alert rates, and so need no replacing."""
    usual_alert_rate: float
    """The share of the training rows that is flagged when no alert rate is asked for."""
    profile: Profile

    def notices(self, alert_rate: float | None) -> list[Notice]:
        least = self.shares_above[-1]
        if (alert_rate or DEFAULT_ALERT_RATE) >= least:
            return []
        message = f"The model saw too few rows for so low an alert rate; its least is {least:.2g}."
        return [Notice("few_rows", message)]


def detector(method: Method[Any, Any, M], fit: Fit[M], table: Table) -> Detector[M]:
    if not method.assigns:
        raise InvalidInput(f"{method.name} cannot assign new rows, so it makes no model.")
    model = method.scoring_model(fit, table)
    rows = method.assign(model, table)
    scores = np.sort(rows.score[table.usable])
    count = len(scores)
    ranks = np.arange(count, 0, -1)
    if count > _RANKS_KEPT:
        ranks = np.unique(np.geomspace(1, count, _RANKS_KEPT).round().astype(np.int64))[::-1]
    shares = (1 + np.append(ranks, 0)) / (1 + count)
    is_calibrated = "alert_rate" in fit.params
    found = Detector(model, scores[count - ranks], shares, is_calibrated, 0.0, profile(table))
    flagged = _with_alerts(found, rows, None).flagged
    assert flagged is not None
    return replace(found, usual_alert_rate=float(flagged[table.usable].mean()))


def judge(
    method: Method[Any, Any, M], found: Detector[M], table: Table, alert_rate: float | None = None
) -> Rows:
    """With no alert rate, rows are flagged by the method's own rule, or else at 1%."""
    return _with_alerts(found, method.assign(found.model, table), alert_rate)


def _with_alerts(found: Detector[M], rows: Rows, alert_rate: float | None) -> Rows:
    by_own_rule = alert_rate is None and rows.flagged is not None
    p_values = rows.p_value
    if p_values is None or not (found.is_calibrated or by_own_rule):
        p_values = found.shares_above[found.scores.searchsorted(rows.score)]
    elif by_own_rule:
        return rows
    flagged = rows.flagged if by_own_rule else p_values <= (alert_rate or DEFAULT_ALERT_RATE)
    return replace(rows, p_value=p_values, flagged=flagged)
