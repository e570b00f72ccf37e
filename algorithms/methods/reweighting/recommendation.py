"""Choosing the two trimming levels of reweighted TCLUST."""

import math
from statistics import median
from typing import Any

from trimwatch.algorithms.fitting.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.fitting.results import Point
from trimwatch.algorithms.monitoring.agreement import keeps_clusters
from trimwatch.algorithms.monitoring.rules import Curve, Rule, setting, statistic_of


def safest_start(least: Rule) -> Rule:
    """Clean rows are taken back, so trim as much more than the `least` as keeps the clusters."""

    def choose(curve: Curve, axis: str) -> Recommendation | None:
        enough = least(curve, axis)
        if enough is None or not enough.is_decisive:
            return enough
        base, labels = next((p, p.fit.labels) for p in curve if p.index == enough.index and p.fit)
        best = next(
            (p for p in curve[::-1] if p.fit and keeps_clusters(p.fit.labels, labels)), base
        )
        reason = f"{setting(best, axis)} is the safest start that keeps these clusters"
        return Recommendation(best.index, reason)

    return choose


def before_masking(curve: Curve, axis: str) -> Recommendation:
    """Lower alpha_l until it discards no clean row, but stop before outliers flood back in.

    Outliers that are let in widen their cluster, which lets in more: the count of rows discarded
    beyond the expected tail then falls off a cliff.
    """
    falling = curve[::-1]
    rows = _usable_rows(curve[0])
    tails = [rows * point.params[axis] for point in falling]
    excess = [
        (statistic_of(p, "discarded") or 0) - tail for p, tail in zip(falling, tails, strict=True)
    ]
    at, why = 0, "is the lowest tried, and masks no outliers"
    while at + 1 < len(falling):
        usual = median(excess[: at + 1])
        if tails[at] < 0.5:
            why = "is low enough to expect no clean row to be discarded"
            break
        if excess[at + 1] < usual / 2 and usual - excess[at + 1] > 3 * math.sqrt(tails[at] + 1):
            why = "is the lowest before most of the discarded rows are taken back"
            break
        at += 1
    best = falling[at]
    runners_up = tuple(
        RunnerUp(
            point.index, f"{setting(point, axis)} discards {statistic_of(point, 'discarded')} rows"
        )
        for point in falling[max(at - 1, 0) : at + 2]
        if point is not best
    )
    return Recommendation(best.index, f"{setting(best, axis)} {why}", True, runners_up)


def _usable_rows(point: Point[Any]) -> int:
    return int((point.fit.labels >= -1).sum()) if point.fit else 0
