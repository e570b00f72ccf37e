"""Rules that choose a value along one axis of a grid.

A rule gets the curve: two or more fitted points that differ on that axis alone, by rising value.
Its reasons are clauses, which `choosing.decide` joins into one sentence.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from trimwatch.algorithms.fitting.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.fitting.results import Point
from trimwatch.algorithms.monitoring.agreement import cross_table, has_same_clusters

Curve = Sequence[Point[Any]]
Rule = Callable[[Curve, str], Recommendation | None]
"""None means that the curve lacks what the rule looks for."""

STRONG_EVIDENCE = 6.0
"""A difference in BIC that Kass and Raftery (1995) call strong: odds of 20 to 1."""
LEAST_RISE = 0.02
"""In silhouette. Parting true clusters raises it, and cutting up a cloud does not."""


def statistic_of(point: Point[Any], name: str) -> float | None:
    """A point's statistic, or its "objective", if that is a finite number."""
    if point.fit is None:
        return None
    value = point.fit.objective if name == "objective" else point.fit.statistics.get(name)
    return value if value is not None and math.isfinite(value) else None


def statistics_along(curve: Curve, name: str) -> list[tuple[Point[Any], float]]:
    return [(point, value) for point in curve if (value := statistic_of(point, name)) is not None]


def setting(point: Point[Any], axis: str) -> str:
    """Such as "k = 3"."""
    value = point.params[axis]
    return f"{axis} = {value:g}" if isinstance(value, float) else f"{axis} = {value}"


def used_clusters(point: Point[Any]) -> int:
    """The clusters that have rows, which can be fewer than k."""
    return int(point.fit.labels.max()) + 1 if point.fit else 0


def criterion(
    name: str, words: str, margin: float = STRONG_EVIDENCE, *, highest: bool = False
) -> Rule:
    """The lowest value of a statistic, or the highest; decisive if it leads by `margin`.

    `words` name the statistic in a reason. A tie goes to the earlier point.
    """

    def choose(curve: Curve, axis: str) -> Recommendation | None:
        found = [
            (point, -value if highest else value) for point, value in statistics_along(curve, name)
        ]
        if len(found) < 2:
            return None
        least = min(value for _, value in found)
        best = next(point for point, value in found if value <= least + 1e-3 * margin)
        # A fit that reaches the same partition, say with a cluster left empty, is no rival.
        rivals = [
            (point, value - least)
            for point, value in sorted(found, key=lambda pair: pair[1])
            if point is not best and not is_same_partition(point, best)
        ]
        reason = f"{setting(best, axis)} has the {'highest' if highest else 'lowest'} {words}"
        is_decisive = not rivals or rivals[0][1] >= margin
        if not is_decisive:
            reason += f", but {setting(rivals[0][0], axis)} is about as good"
        runners_up = tuple(
            RunnerUp(point.index, f"{setting(point, axis)} is {gap:,.4g} behind in {words}")
            for point, gap in rivals[:2]
        )
        return Recommendation(best.index, reason, is_decisive, runners_up)

    return choose


def elbow(name: str, words: str, sharpness: float = 3.0, *, rises: bool = False) -> Rule:
    """The last point after which a falling curve, or a rising one, levels off; None if none.

    The step into it must be `sharpness` times as steep as every later step. A positive falling
    curve is read in logarithms.
    """

    def choose(curve: Curve, axis: str) -> Recommendation | None:
        found = statistics_along(curve, name)
        if len(found) < 3:
            return None
        points, values = [point for point, _ in found], np.array([value for _, value in found])
        if not rises and values.min() >= 0 and values.max() > 0:
            values = np.log(np.maximum(values, 1e-12 * values.max()))
        steps = np.diff([point.params[axis] for point in points])
        slopes = np.maximum(np.diff(values if rises else -values) / steps, 0)
        # The floor keeps a ripple in the flat tail from passing for a bend.
        floor = max(0.02 * slopes.max(), 1e-300)
        bends = slopes[:-1] / np.maximum(np.maximum.accumulate(slopes[::-1])[-2::-1], floor)
        if not len(sharp := np.flatnonzero(bends >= sharpness)):
            return None
        best = points[sharp[-1] + 1]
        others = [points[at + 1] for at in np.argsort(-bends, kind="stable") if at != sharp[-1]]
        runners_up = tuple(
            RunnerUp(point.index, f"{setting(point, axis)} is another bend in the {words}")
            for point in others[:2]
        )
        reason = f"the {words} levels off after {setting(best, axis)}"
        return Recommendation(best.index, reason, True, runners_up)

    return choose


def simplest(curve: Curve, axis: str) -> Recommendation:
    """The least value, for want of evidence for more."""
    reason = f"no larger {axis} is clearly better, so {setting(curve[0], axis)} is the simplest"
    runner_up = RunnerUp(curve[1].index, f"{setting(curve[1], axis)} is the next simplest")
    return Recommendation(curve[0].index, reason, False, (runner_up,))


def usual(default: Any) -> Rule:
    """The value nearest a default, for an axis that no statistic can choose along.

    That is decisive only if the axis makes no difference to the partition.
    """

    def choose(curve: Curve, axis: str) -> Recommendation:
        value = nearest_value([point.params[axis] for point in curve], default)
        best = next(point for point in curve if point.params[axis] == value)
        others = [point for point in curve if not is_same_partition(point, best)]
        if not others:
            return Recommendation(best.index, f"{setting(best, axis)} groups as the others do")
        kind = "the middle value" if default is None else "nearest the default"
        reason = f"nothing decides {axis}, so {setting(best, axis)} is only {kind}"
        others.sort(key=lambda point: abs(point.index - best.index))
        runners_up = tuple(
            RunnerUp(point.index, f"{setting(point, axis)} groups the rows differently")
            for point in others[:2]
        )
        return Recommendation(best.index, reason, False, runners_up)

    return choose


def first_of(*rules: Rule) -> Rule:
    """The first rule that finds on the curve what it looks for."""
    return lambda curve, axis: next(filter(None, (rule(curve, axis) for rule in rules)), None)


def nearest_value(values: Sequence[Any], default: Any) -> Any:
    """Of sorted values, the default or the number nearest it, or else the middle one."""
    if default in values:
        return default
    if all(isinstance(value, int | float) for value in (*values, default)):
        return min(values, key=lambda value: abs(value - default))
    return values[(len(values) - 1) // 2]


def is_same_partition(first: Point[Any], second: Point[Any]) -> bool:
    if first.fit is None or second.fit is None:
        return False
    columns = first.fit.column_labels, second.fit.column_labels
    return all(
        ours is None or theirs is None or has_same_clusters(cross_table(ours, theirs))
        for ours, theirs in ((first.fit.labels, second.fit.labels), columns)
    )
