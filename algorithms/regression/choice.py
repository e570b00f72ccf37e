"""Choosing the trimming of a regression."""

from trimwatch.algorithms.core.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.monitoring.rules import Curve, cluster_count, reading, setting

_INFLATION = 1.25
_FUZZY_COST = 1.2


def enough_trimming(curve: Curve, axis: str) -> Recommendation:
    """The least alpha that covers the contamination.

    Outliers that a fit keeps can widen its lines until they hide, so the residuals must also be
    about as small as under any heavier trimming.
    """
    for at, point in enumerate(curve):
        share, scale = (reading(point, name) or 0.0 for name in ("contamination", "residual_scale"))
        heavier = [other for other in curve[at:] if cluster_count(other) >= cluster_count(point)]
        least = min(reading(other, "residual_scale") or 0.0 for other in heavier)
        if share <= point.params[axis] + 1e-9 and scale <= _INFLATION * least:
            reason = f"{setting(point, axis)} is the least that covers the {share:.1%} of far rows"
            runners_up = [
                RunnerUp(other.index, f"{setting(other, axis)} trims more than is needed")
                for other in curve[at + 1 : at + 2]
            ]
            return Recommendation(point.index, reason, True, tuple(runners_up))
    reason = f"even {setting(point, axis)} may be too little, as {share:.1%} of the rows are far"
    return Recommendation(point.index, reason, False)


def affordable_fuzziness(curve: Curve, axis: str) -> Recommendation:
    """The highest m before the fit collapses or its pooled AWCD takes off."""
    best, bound = curve[0], _FUZZY_COST * (reading(curve[0], "pooled_awcd") or 0.0)
    if reading(best, "collapsed"):
        return Recommendation(best.index, f"even {setting(best, axis)} collapses", False)
    runners_up: tuple[RunnerUp, ...] = ()
    for point in curve[1:]:
        if reading(point, "collapsed") or (reading(point, "pooled_awcd") or 0.0) > bound:
            break
        runners_up, best = (RunnerUp(best.index, f"{setting(best, axis)} is crisper"),), point
    reason = f"{setting(best, axis)} is the fuzziest that keeps the pooled AWCD low"
    return Recommendation(best.index, reason, True, runners_up)
