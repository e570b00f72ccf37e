"""Choosing k and alpha together, from the evidence of their partitions.

Too little trimming makes clusters of the outliers. Too much can remove a small cluster whole, or
flatten a large one until it pays to split it. So k is read where the outliers are surely gone, a
cluster is added if the rows that this leaves out form one, and alpha is the least that then serves.
Criteria are compared at one alpha only.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from trimwatch.algorithms.fitting.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.fitting.results import Point
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.kernels.arrays import UNUSED
from trimwatch.algorithms.monitoring.rules import (
    Curve,
    criterion,
    is_same_partition,
    setting,
    statistic_of,
    used_clusters,
)

# Outliers are a cluster if they are this many, and hardly more spread than the other clusters.
_LEAST_SHARE, _LEAST_ROWS_PER_COLUMN, _MOST_SPREAD = 0.025, 3, 2.0
_LEAST_LEAD_PER_ROW = 2.0


class Counting:
    """Rules for the axes k and alpha, given points that differ in nothing else that matters."""

    def __init__(
        self, settings: type[Settings], points: Sequence[Point[Any]], name: str, words: str
    ) -> None:
        self._k, self._trimming = settings.name_of(Role.CLUSTERS), settings.name_of(Role.TRIMMING)
        self._name, self._words = name, words
        self._levels: dict[float, list[Point[Any]]] = {}
        for point in sorted(points, key=lambda p: (self._alpha(p), p.params.get(self._k) or 0)):
            if statistic_of(point, name) is None or statistic_of(point, "outlying_share") is None:
                continue
            level = self._levels.setdefault(self._alpha(point), [])
            # With clusters left empty, a fit is only a second try at a smaller k.
            if not level or used_clusters(point) > used_clusters(level[-1]):
                level.append(point)

    def choose_k(self, curve: Curve, axis: str) -> Recommendation | None:
        if not self._levels:
            return None
        first, last = self._candidates[0], self._candidates[-1]
        words = self._words + (
            f" at {setting(last, self._trimming)}" if len(self._levels) > 1 else ""
        )
        level = self._levels[self._alpha(last)]
        fair = [
            point for point in level if last is first or point.params[axis] <= last.params[axis]
        ]
        reason = f"{setting(last, axis)} is the most clusters that the rows support"
        choice = criterion(self._name, words)(fair, axis) or Recommendation(last.index, reason)
        if last is not first:
            text = f"{setting(first, axis)} treats the smallest cluster as outliers"
            choice = replace(choice, runners_up=(RunnerUp(first.index, text),))
        elif lighter := self._with_less_trimming(last):
            text = f"{setting(lighter, axis)} is best at {setting(lighter, self._trimming)}"
            others = [other for other in choice.runners_up[:1] if other.index != lighter.index]
            choice = replace(choice, runners_up=(*others, RunnerUp(lighter.index, text)))
        if choice.is_decisive and (doubt := self._doubt()):
            choice = replace(choice, reason=f"{choice.reason}, but {doubt}", is_decisive=False)
        return choice

    def choose_alpha(self, curve: Curve, axis: str) -> Recommendation | None:
        known = self._candidates[-1:] if self._levels else []
        reference = next(
            (p for p in known if p.params.get(self._k) == curve[0].params.get(self._k)), curve[-1]
        )
        if statistic_of(reference, "outlying_share") is None:
            return None
        # Trimming a long tail narrows its cluster, so that more rows seem far. The share is taken
        # again from each lighter fit of these clusters that still trims them all.
        share = _outlying(reference)
        for point in reversed(curve):
            if self._alpha(point) >= share - 1e-9 and is_same_partition(point, reference):
                share = min(share, _outlying(point))
        enough = [point for point in curve if self._alpha(point) >= share - 1e-9]
        if not enough:
            heaviest = setting(curve[-1], axis)
            reason = f"{share:.1%} of the rows lie far out, more than {heaviest} trims"
            return Recommendation(curve[-1].index, reason, False)
        best = next((p for p in enough if is_same_partition(p, reference)), enough[-1])
        if best is not enough[0]:
            reason = f"less trimming than {setting(best, axis)} groups the rows differently"
        elif share:
            reason = (
                f"{setting(best, axis)} is the lowest level tried that covers the "
                f"{100 * share:.2g}% that lie far out"
            )
        else:
            reason = f"{setting(best, axis)} is enough, since no row lies far out"
        at = curve.index(best)
        beside = {
            at + 1: "is safer, but trims more good rows",
            at - 1: "keeps rows that sway the fit",
        }
        runners_up = tuple(
            RunnerUp(point.index, f"{setting(point, axis)} {beside[place]}")
            for place, point in enumerate(curve)
            if place in beside
        )
        return Recommendation(
            best.index, reason, best is enough[0] or best is not curve[-1], runners_up
        )

    @cached_property
    def _candidates(self) -> list[Point[Any]]:
        """The fewest clusters that enough trimming shows, and then each that is added."""
        found = [min(self._votes, key=used_clusters)]
        for level in reversed(self._levels.values()):
            for point in level:
                if self._adds_a_cluster(point, found[-1]):
                    found.append(point)
        return found

    @cached_property
    def _votes(self) -> list[Point[Any]]:
        """The best point at each alpha that trims all the outliers, the heaviest first."""
        heaviest, *others = map(self._best, reversed(self._levels))
        return [heaviest, *(point for point in others if self._alpha(point) >= _outlying(heaviest))]

    def _doubt(self) -> str | None:
        count = used_clusters(self._candidates[-1])
        if 2 * sum(used_clusters(point) > count for point in self._votes) > len(self._votes):
            return "most other trimming levels favour more clusters"
        return None

    def _alpha(self, point: Point[Any]) -> float:
        return point.params.get(self._trimming) or 0.0

    def _best(self, alpha: float) -> Point[Any]:
        return min(self._levels[alpha], key=self._criterion)

    def _criterion(self, point: Point[Any]) -> float:
        return statistic_of(point, self._name) or 0.0

    def _adds_a_cluster(self, point: Point[Any], base: Point[Any]) -> bool:
        if point.fit is None or not (added := max(used_clusters(point) - used_clusters(base), 0)):
            return False
        labels, columns = point.fit.labels, len(point.fit.features)
        rows, sizes = np.count_nonzero(labels != UNUSED), np.sort(np.bincount(labels[labels >= 0]))
        # A true cluster accounts for about its own rows; one that spans noise, for far more.
        explained = (_outlying(base) - _outlying(point)) * rows / max(sizes[:added].sum(), 1)
        widest, usual = (statistic_of(p, "widest_spread") or 0 for p in (point, base))
        level = self._levels[self._alpha(point)]
        # Cutting up a skewed cloud gains a little, and a cluster apart gains on each of its rows.
        # That cannot show if even the lightest level can trim the cluster whole.
        alpha, gained = self._alpha(point), sizes[:added].sum()
        is_hidden = alpha == min(self._levels) and gained <= alpha * rows
        bar = self._criterion(point) + (0 if is_hidden else _LEAST_LEAD_PER_ROW * gained)
        return bool(
            sizes[0] >= max(_LEAST_SHARE * rows, _LEAST_ROWS_PER_COLUMN * (columns + 1))
            and widest <= _MOST_SPREAD * usual
            and 0.7 <= explained <= 1.5
            and all(self._criterion(fewer) > bar for fewer in level[: level.index(point)])
        )

    def _with_less_trimming(self, chosen: Point[Any]) -> Point[Any] | None:
        """The next choice from the curves towards alpha = 0 (García-Escudero et al., 2011)."""
        lighter = (
            self._best(alpha) for alpha in reversed(self._levels) if alpha < self._alpha(chosen)
        )
        return next((p for p in lighter if used_clusters(p) > used_clusters(chosen)), None)


def _outlying(point: Point[Any]) -> float:
    return statistic_of(point, "outlying_share") or 0.0
