"""The ranked stable solutions of a grid of k and restr_factor.

Cerioli, García-Escudero, Mayo-Iscar and Riani (2018), "Finding the number of normal groups in
model-based clustering via constrained likelihoods".
"""

from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import Any

from trimwatch.algorithms.fitting.recommendation import StableSolution
from trimwatch.algorithms.fitting.results import Point
from trimwatch.algorithms.monitoring.agreement import adjusted_rand_index, cross_table
from trimwatch.algorithms.monitoring.rules import Curve, statistics_along

_MOST_SOLUTIONS = 5
_ALIKE = 0.7


def stable_solutions(points: Curve, k: str, restriction: str) -> tuple[StableSolution, ...]:
    """Of points that differ in k and restr_factor alone, by rising BIC."""
    points = sorted(points, key=lambda point: (point.params[k], point.params[restriction]))
    # Rounded, so that a tie goes to the smaller k and then to the tighter bound.
    open_ = {point: round(bic, 2) for point, bic in statistics_along(points, "bic")}
    solutions: list[StableSolution] = []
    genuine: list[Point[Any]] = []
    while open_ and len(solutions) < _MOST_SOLUTIONS:
        best = min(open_, key=open_.__getitem__)
        line = [point for point in points if point.params[k] == best.params[k]]
        bar = min((bic for point, bic in open_.items() if point not in line), default=float("inf"))
        stable = line if best.params[k] == 1 else _run(line, best, _are_alike)
        leading = _run_within(stable, best, [p for p in stable if open_.get(p, bar) < bar])
        is_spurious = any(_are_alike(best, earlier) for earlier in genuine)
        genuine += [] if is_spurious else [best]
        solutions.append(
            StableSolution(
                best.index, _ends(leading, restriction), _ends(stable, restriction), is_spurious
            )
        )
        open_ = {point: bic for point, bic in open_.items() if point not in stable}
    return tuple(solutions)


def _run(
    line: Curve, middle: Point[Any], goes_on: Callable[[Point[Any], Point[Any]], bool]
) -> list[Point[Any]]:
    """The points on both sides of `middle`, for as long as each step outwards is allowed."""
    at = line.index(middle)
    before, after = (
        [point for _, point in takewhile(lambda step: goes_on(*step), pairwise(side))]
        for side in (line[at::-1], line[at:])
    )
    return [*before[::-1], middle, *after]


def _run_within(line: Curve, middle: Point[Any], allowed: Curve) -> list[Point[Any]]:
    return _run(line, middle, lambda _, point: point in allowed)


def _are_alike(first: Point[Any], second: Point[Any]) -> bool:
    if first.fit is None or second.fit is None:
        return False
    return adjusted_rand_index(cross_table(first.fit.labels, second.fit.labels)) > _ALIKE


def _ends(run: Curve, restriction: str) -> tuple[float, float]:
    return run[0].params[restriction], run[-1].params[restriction]
