"""From a grid's fitted points to one recommendation, an axis at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.fitting.results import Point
from trimwatch.algorithms.fitting.settings import USUAL_COUNTS, Role
from trimwatch.algorithms.monitoring.counting import Counting
from trimwatch.algorithms.monitoring.rules import (
    LEAST_RISE,
    Curve,
    Rule,
    criterion,
    elbow,
    first_of,
    nearest_value,
    simplest,
    statistic_of,
    statistics_along,
    usual,
)
from trimwatch.algorithms.monitoring.solutions import stable_solutions

_COUNTS = (Role.CLUSTERS, Role.BLOCKS)
_TRIMMING = (Role.TRIMMING, Role.FURTHER_TRIMMING)
_MOST_RUNNERS_UP = 4
_SILHOUETTE_MARGIN = 0.05
_highest_silhouette = criterion("silhouette", "silhouette", _SILHOUETTE_MARGIN, highest=True)

Points = Sequence[Point[Any]]


def open_axes(given: Mapping[str, Any]) -> dict[str, list[Any]]:
    """What to monitor when k is left open. Each step of alpha past the outliers costs good rows."""
    alphas = [0.0, 0.01, 0.025, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2]
    return {} if "k" in given else {"k": [*USUAL_COUNTS], "alpha": alphas}


def decide(
    method: AnyMethod, points: Points, rules: Mapping[str, Rule] | None = None
) -> Recommendation:
    """Settle the axes that have `rules`, in that order, and then the rest by the usual rules.

    While one axis is read, the trimming that is still open is at its heaviest, so that outliers
    cannot sway the choice, and every other open axis is nearest its default.
    """
    rules, varied = rules or {}, varied_axes(points)
    order = dict.fromkeys([*rules, *method.settings.names(*_COUNTS, *_TRIMMING), *varied])
    remaining, choices, counting = points, {}, counting_of(method, points)
    k, alpha, restriction = _main_axes(method)
    by_evidence = {k: counting.choose_k, alpha: counting.choose_alpha}
    for axis in (axis for axis in order if axis in varied):
        curve = curve_along(method, remaining, axis)
        own = [table[axis] for table in (rules, by_evidence) if axis in table]
        if len(curve) > 1 and (choice := first_of(*own, *_usual_rules(method, axis))(curve, axis)):
            choices[axis] = choice
            value = point_numbered(points, choice.index).params[axis]
            remaining = [point for point in remaining if point.params[axis] == value]
    best = remaining[0]
    found = _joined(points, best, choices)
    if {k, restriction} <= set(varied):
        others = [axis for axis in varied if axis not in (k, restriction)]
        plane = [p for p in points if all(p.params[axis] == best.params[axis] for axis in others)]
        found = replace(found, solutions=stable_solutions(plane, k, restriction))
    return found


def varied_axes(points: Points) -> list[str]:
    first = points[0].params
    return [name for name in first if any(point.params[name] != first[name] for point in points)]


def curve_along(method: AnyMethod, points: Points, axis: str) -> Curve:
    """The points along one axis, with the others held as `decide` holds them."""
    by_value = {point.params[axis]: point for point in _held(method, points, axis)}
    return [by_value[value] for value in sorted(by_value)]


def _held(method: AnyMethod, points: Points, *free: str) -> Points:
    for axis in varied_axes(points):
        if axis not in free:
            values = sorted({point.params[axis] for point in points})
            usual_value = nearest_value(values, _default(method, axis))
            held = values[-1] if axis in method.settings.names(*_TRIMMING) else usual_value
            points = [point for point in points if point.params[axis] == held]
    return points


def counting_of(method: AnyMethod, points: Points) -> Counting:
    """Where the grid tries several restrictions, the method's own BIC can find the right one."""
    k, alpha, restriction = _main_axes(method)
    points = _held(method, points, k, alpha, restriction)
    if restriction not in varied_axes(points) or not statistics_along(points, "bic"):
        points = _held(method, points, k, alpha)
        return Counting(method.settings, points, "partition_bic", "partition BIC")
    worst_first = sorted(statistics_along(points, "bic"), key=lambda pair: -pair[1])
    best = {(p.params.get(k), p.params.get(alpha)): p for p, _ in worst_first}
    return Counting(method.settings, list(best.values()), "bic", "BIC")


def _usual_rules(method: AnyMethod, axis: str) -> list[Rule]:
    bic = criterion("bic", "BIC")
    objective = elbow("objective", "objective", rises=method.maximizes)
    if axis in method.settings.names(*_COUNTS):
        rough = first_of(criterion("partition_bic", "partition BIC"), objective)
        return [bic, _unless_another_is_clearer(rough), _clear_silhouette, simplest]
    if axis in method.settings.names(*_TRIMMING):
        # Even clean data loses its longest distance at the first step, hence the sharper bend.
        rules = [elbow("max_d", "greatest kept distance", 8)]
        # Likelihoods at two trimming levels sum over different rows, and are never compared.
        rules += [] if method.maximizes else [objective]
    else:
        rules = [bic] if axis in method.settings.names(Role.RESTRICTION) else []
    return [*rules, usual(_default(method, axis))]


def _unless_another_is_clearer(rule: Rule) -> Rule:
    """Snips or trims can hide the clusters that a fit lacks, and a long cluster gains by a cut."""

    def choose(curve: Curve, axis: str) -> Recommendation | None:
        choice, clearest = rule(curve, axis), _highest_silhouette(curve, axis)
        if choice is None or clearest is None:
            return choice
        bend, peak = point_numbered(curve, choice.index), point_numbered(curve, clearest.index)
        before, after = (statistic_of(point, "silhouette") or 1 for point in (bend, peak))
        margin = LEAST_RISE if peak.params[axis] > bend.params[axis] else _SILHOUETTE_MARGIN
        return clearest if after > before + margin else choice

    return choose


def _clear_silhouette(curve: Curve, axis: str) -> Recommendation | None:
    """Below 0.5, a silhouette is as likely to come from cutting up one cloud."""
    if not any(value >= 0.5 for _, value in statistics_along(curve, "silhouette")):
        return None
    return _highest_silhouette(curve, axis)


def _joined(
    points: Points, best: Point[Any], choices: Mapping[str, Recommendation]
) -> Recommendation:
    runners_up: dict[int, RunnerUp] = {}
    for choice in choices.values():
        for rival in choice.runners_up:
            runners_up.setdefault(rival.index, RunnerUp(rival.index, sentence([rival.reason])))
    runners_up.pop(best.index, None)
    clauses = [choice.reason for choice in choices.values()]
    return Recommendation(
        best.index,
        sentence(clauses or ["no other point that could be fitted compares with this one"]),
        bool(choices) and all(choice.is_decisive for choice in choices.values()),
        tuple(runners_up.values())[:_MOST_RUNNERS_UP],
    )


def sentence(clauses: Sequence[str]) -> str:
    """A parameter's name keeps its case, even at the start."""
    text = "; ".join(clauses)
    starts_with_name = text.split(" ")[1:2] == ["="]
    return f"{text if starts_with_name else text[0].upper() + text[1:]}."


def point_numbered(points: Points, index: int) -> Point[Any]:
    return next(point for point in points if point.index == index)


def _default(method: AnyMethod, name: str) -> Any:
    field = method.settings.model_fields[name]
    return None if field.is_required() else field.default


def k_by_alpha(method: AnyMethod, points: Points) -> Points:
    """The points along k at each alpha, with every other axis held."""
    k, alpha, _ = _main_axes(method)
    shares = {point.params[alpha] for point in points}
    levels = ([point for point in points if point.params[alpha] == share] for share in shares)
    return [point for level in levels for point in curve_along(method, level, k)]


def _main_axes(method: AnyMethod) -> list[str]:
    return [*map(method.settings.name_of, (Role.CLUSTERS, Role.TRIMMING, Role.RESTRICTION))]
