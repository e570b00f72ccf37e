"""From a grid's fitted points to one recommendation, an axis at a time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from trimwatch.algorithms.core.method import AnyMethod
from trimwatch.algorithms.core.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.core.results import Point
from trimwatch.algorithms.monitoring.rules import (
    Curve,
    Rule,
    criterion,
    elbow,
    first_of,
    nearest_value,
    readings,
    simplest,
    usual,
)

_COUNTS = ("k", "k_rows", "k_columns")
_TRIMMING = ("alpha", "alpha_x", "trim_rows", "trim_columns")
_MOST_RUNNERS_UP = 4

Points = Sequence[Point[Any]]


def decide(
    method: AnyMethod, points: Points, rules: Mapping[str, Rule] | None = None
) -> Recommendation:
    """Settle the axes that have `rules`, in that order, and then the rest by the usual rules.

    While one axis is read, the trimming that is still open is at its heaviest, so that outliers
    cannot sway the choice, and every other open axis is nearest its default.
    """
    rules, varied = rules or {}, varied_axes(points)
    order = dict.fromkeys([*rules, *_COUNTS, *_TRIMMING, *varied])
    remaining, choices = points, {}
    for axis in (axis for axis in order if axis in varied):
        curve = curve_along(method, remaining, axis)
        if len(curve) > 1:
            rule = first_of(*([rules[axis]] if axis in rules else []), *_usual_rules(method, axis))
            if choice := rule(curve, axis):
                choices[axis] = choice
                value = _numbered(points, choice.index).params[axis]
                remaining = [point for point in remaining if point.params[axis] == value]
    return _joined(points, remaining[0], choices)


def varied_axes(points: Points) -> list[str]:
    first = points[0].params
    return [name for name in first if any(point.params[name] != first[name] for point in points)]


def curve_along(method: AnyMethod, points: Points, axis: str) -> Curve:
    """The points along one axis, with the others held as `decide` holds them."""
    for other in varied_axes(points):
        if other != axis:
            values = _sorted({point.params[other] for point in points})
            usual_value = nearest_value(values, _default(method, other))
            held = values[-1] if other in _TRIMMING else usual_value
            points = [point for point in points if point.params[other] == held]
    by_value = {point.params[axis]: point for point in points}
    return [by_value[value] for value in _sorted(by_value)]


def _usual_rules(method: AnyMethod, axis: str) -> list[Rule]:
    bic = criterion("bic", "BIC")
    objective = elbow("objective", "objective", rises=method.maximizes)
    if axis in _COUNTS:
        return [bic, objective, _clear_silhouette, simplest]
    if axis in _TRIMMING:
        # Even clean data loses its longest distance at the first step, hence the sharper bend.
        rules = [elbow("max_d", "greatest kept distance", 8)]
        # Likelihoods at two trimming levels sum over different rows, and are never compared.
        rules += [] if method.maximizes else [objective]
    else:
        rules = [bic] if axis == "restr_factor" else []
    return [*rules, usual(_default(method, axis))]


def _clear_silhouette(curve: Curve, axis: str) -> Recommendation | None:
    """Below 0.5, a silhouette is as likely to come from cutting up one cloud."""
    if not any(value >= 0.5 for _, value in readings(curve, "silhouette")):
        return None
    return criterion("silhouette", "silhouette", 0.05, highest=True)(curve, axis)


def _joined(
    points: Points, best: Point[Any], choices: Mapping[str, Recommendation]
) -> Recommendation:
    runners_up: dict[int, RunnerUp] = {}
    for axis, choice in choices.items():
        for rival in choice.runners_up:
            params = best.params | {axis: _numbered(points, rival.index).params[axis]}
            index = next((point.index for point in points if point.params == params), rival.index)
            runners_up.setdefault(index, RunnerUp(index, sentence([rival.reason])))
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


def _numbered(points: Points, index: int) -> Point[Any]:
    return next(point for point in points if point.index == index)


def _default(method: AnyMethod, name: str) -> Any:
    field = method.settings.model_fields[name]
    return None if field.is_required() else field.default


def _sorted(values: Iterable[Any]) -> list[Any]:
    return sorted(values, key=lambda value: (value is not None, value))
