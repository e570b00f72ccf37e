"""Choosing the fuzzifier m, and saying when a fit has collapsed."""

from collections.abc import Callable
from dataclasses import replace

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.fitting.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.monitoring.choosing import Points, point_numbered, sentence
from trimwatch.algorithms.monitoring.rules import Curve, Rule, setting, statistic_of, usual

USUAL_M = 2.0
_AWCD_GROWTH = 1.2


def fuzzifier_notices(m: float, first_tried: float, is_collapsed: bool) -> list[Notice]:
    collapsed = (
        f"At m = {m:g} the fit has collapsed: clusters coincide, or rows belong to all of them "
        "alike. Lower m or k, or leave m out to have it chosen."
    )
    lowered = f"The fit collapses at the usual m = {first_tried:g}, so it uses m = {m:g}."
    notices = [Notice("collapsed", collapsed)] if is_collapsed else []
    return [*notices, Notice("m_lowered", lowered)] if m < first_tried else notices


def decide_m_last(
    settle: Callable[[Points], Recommendation], points: Points, rule: Rule
) -> Recommendation:
    """Settle the other axes at the lowest m, since a collapsed fit has arbitrary labels."""
    points = sorted(points, key=lambda point: point.params["m"] or USUAL_M)
    crispest = [point for point in points if point.params["m"] == points[0].params["m"]]
    others = settle(crispest)
    wanted = point_numbered(crispest, others.index).params
    curve = [point for point in points if point.params | {"m": wanted["m"]} == wanted]
    clauses = [others.reason[:-1]] if len(crispest) > 1 else []
    if statistic_of(curve[0], "collapsed"):
        reason = sentence([*clauses, "the fit collapses even at the lowest m"])
        return replace(others, reason=reason, is_decisive=False)
    if len(curve) == 1:
        return others
    choice = rule([point for point in curve if not statistic_of(point, "collapsed")], "m") or others
    runners_up = [replace(rival, reason=sentence([rival.reason])) for rival in choice.runners_up]
    return replace(
        others,
        index=choice.index,
        reason=sentence([*clauses, choice.reason]),
        is_decisive=choice.is_decisive and (others.is_decisive or not clauses),
        runners_up=(*others.runners_up, *runners_up[:1]),
    )


def nearest_usual_m(curve: Curve, axis: str) -> Recommendation | None:
    if len(curve) == 1:
        return Recommendation(curve[0].index, f"only {setting(curve[0], axis)} does not collapse")
    return usual(USUAL_M)(curve, axis)


def before_awcd_grows(curve: Curve, axis: str) -> Recommendation:
    """The highest m before the pooled AWCD takes off (Farcomeni and Dotto, 2018)."""
    best, bound = curve[0], _AWCD_GROWTH * (statistic_of(curve[0], "pooled_awcd") or 0.0)
    runners_up: tuple[RunnerUp, ...] = ()
    for point in curve[1:]:
        if (statistic_of(point, "pooled_awcd") or 0.0) > bound:
            break
        runners_up, best = (RunnerUp(best.index, f"{setting(best, axis)} is crisper"),), point
    reason = f"{setting(best, axis)} is the fuzziest that keeps the pooled AWCD low"
    return Recommendation(best.index, reason, True, runners_up)
