"""Choosing k and m for fuzzy centres."""

from dataclasses import replace

from trimwatch.algorithms.core.recommendation import Recommendation
from trimwatch.algorithms.monitoring.rules import Curve, criterion, reading, setting, usual

USUAL_M = 2.0


def better_than_one(curve: Curve, axis: str) -> Recommendation | None:
    """The lowest BIC, which is no finding if a single cluster has a lower one."""
    choice = criterion("bic", "BIC")(curve, axis)
    if choice is None or any((reading(point, "bic_gain") or 0.0) > 0 for point in curve):
        return choice
    if curve[0].params[axis] == 1:
        return choice
    reason = f"{choice.reason} on the grid, but a single cluster fits better"
    return replace(choice, reason=reason, is_decisive=False)


def usual_unless_collapsed(curve: Curve, axis: str) -> Recommendation | None:
    sound = [point for point in curve if not reading(point, "collapsed")]
    if not sound:
        return Recommendation(curve[0].index, f"even {setting(curve[0], axis)} collapses", False)
    return usual(USUAL_M)(sound, axis)
