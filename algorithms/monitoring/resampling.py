"""Fitting a method afresh to resamples of its table."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice, ResamplesQuickly, assigning, choice_of
from trimwatch.algorithms.fitting.method import AnyMethod, Attempt
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.kernels.arrays import TRIMMED, UNUSED, Indices, Labels
from trimwatch.algorithms.monitoring.agreement import (
    are_alike,
    best_jaccards,
    cross_tables,
    distances,
)
from trimwatch.algorithms.monitoring.reference import without_clusters

Partitions = NDArray[np.int8]
"""(partitions, rows) of labels. A byte each, since a job holds thousands."""

MOST_RESAMPLES = 1000
JUDGED_ROWS = 10_000
"""Partitions are compared on this many rows at most: the first in canonical order, a sample."""

_MOST_REPLACEMENTS = 10
# Tables with no clusters differ more among themselves than the resamples of one do. With fewer
# resamples, one of the tables often seems perfectly stable.
_REFERENCE_TABLES, _RESAMPLES_OF_EACH = 5, 5
_STREAK = 10
_SHORT_EFFORT = 0.1
_ALIKE_SHARE, _ALIKE_TRIMMING = 0.02, 0.5


class Stability(Settings):
    """Refit each grid point to resamples, and measure how much its partition moves."""

    resamples: int = Field(50, ge=2, le=MOST_RESAMPLES)
    """Bootstrap samples for each point."""
    epsilon: float = Field(0.05, ge=0, lt=0.5)
    """Two partitions count as one if at most this share of the rows disagree."""
    replaced_share: float = Field(0.01, gt=0, le=1)
    """The share of the rows that replacement stability overwrites; at least one row."""

    @classmethod
    def _explain(cls, error: Mapping[str, Any]) -> str:
        if not error["loc"]:
            return (
                'Give `stability` as a mapping, such as {"resamples": 50}, or {} for the defaults.'
            )
        return super()._explain(error).replace("This method", "`stability`")

    @property
    def replacements(self) -> int:
        return min(self.resamples, _MOST_REPLACEMENTS)

    @property
    def fits(self) -> int:
        references = _REFERENCE_TABLES * (1 + _RESAMPLES_OF_EACH)
        return 2 * self.resamples + self.replacements + references


class Refits(NamedTuple):
    """One point's partitions of the judged rows, from each sample that could be fitted."""

    bootstrap: Partitions
    distinct: Partitions
    """From the distinct rows of each bootstrap sample. The others are UNUSED."""
    replaced: Partitions


class _Streak:
    """A run of one point's refits that all found much the same partition.

    After a long run a short search will do, as long as it finds that partition again. Only a
    full search can report another one, so a search that fails never passes for instability.
    """

    def __init__(self) -> None:
        self._first: Partitions | None = None
        self._length = 0

    def refit(self, labels_at: Callable[[float], Labels]) -> Labels:
        if self._length >= _STREAK and self._goes_on(labels := labels_at(_SHORT_EFFORT)):
            return labels
        if not self._goes_on(labels := labels_at(1.0)):
            self._first, self._length = labels[None].astype(np.int8), 0
        self._length += 1
        return labels

    def _goes_on(self, labels: Labels) -> bool:
        if self._first is None:
            return False
        tables = cross_tables(labels, self._first)
        trims_alike = distances(tables).trimmed[0] <= _ALIKE_TRIMMING
        return bool(trims_alike and are_alike(tables, _ALIKE_SHARE)[0])


class Resampler:
    """Every point meets the same samples, so that points differ by their settings alone."""

    def __init__(
        self, method: AnyMethod, table: Table, grid: Sequence[Settings], seed: int
    ) -> None:
        self._method, self._table, self._seed = method, table, seed
        self._grid = [_afresh(settings) for settings in grid]
        self._judged = table.take(table.order[:JUDGED_ROWS])
        self._streaks = defaultdict[int, _Streak](_Streak)

    def refits(
        self, prepared: Any, points: Mapping[int, Settings], options: Stability
    ) -> dict[int, Refits]:
        rows, judged = self._table.usable_rows, len(self._judged.values)
        found: dict[int, tuple[list[Labels], ...]] = {index: ([], [], []) for index in points}
        random = self._random()
        fit = self._fitter(prepared, points, random)

        def refit(kind: int, sample: Indices, hidden: Any = slice(0)) -> None:
            for index, labels in fit(sample).items():
                labels[hidden] = UNUSED
                found[index][kind].append(labels)

        for _ in range(options.resamples):
            sample = random.integers(rows, size=rows)
            is_drawn = np.bincount(sample, minlength=rows) > 0
            refit(0, sample)
            refit(1, np.flatnonzero(is_drawn), ~is_drawn[:judged])
        for _ in range(options.replacements):
            sample, count = np.arange(rows), max(round(options.replaced_share * rows), 1)
            sample[random.choice(rows, count, replace=False)] = random.integers(rows, size=count)
            refit(2, sample)
        return {
            index: Refits(*(np.array(kind, np.int8).reshape(-1, judged) for kind in kinds))
            for index, kinds in found.items()
        }

    def references(self, points: Mapping[int, Settings]) -> dict[int, list[float]]:
        """Each point's mean Jaccard index on each of a few tables that have no clusters."""
        found: dict[int, list[float]] = {index: [] for index in points}
        points = {index: settings for index, settings in points.items() if settings.clusters > 1}
        for number in range(_REFERENCE_TABLES if points else 0):
            random = self._random(number, 0)
            table = without_clusters(self._table, random)
            other = Resampler(self._method, table, self._grid, self._seed)
            with suppress(InvalidInput):
                for index, jaccard in other._jaccards(points, random).items():
                    found[index].append(jaccard)
        return found

    def _jaccards(
        self, points: Mapping[int, Settings], random: np.random.Generator
    ) -> dict[int, float]:
        table, rows = self._table, self._table.usable_rows
        prepared = self._method.prepare(table, self._fittable(table), self._seed)
        fit = self._fitter(prepared, points, random)
        whole, found = fit(np.arange(rows)), defaultdict[int, list[float]](list)
        for _ in range(_RESAMPLES_OF_EACH):
            is_drawn = np.bincount(random.integers(rows, size=rows), minlength=rows) > 0
            for index, labels in fit(np.flatnonzero(is_drawn)).items():
                if index in whole:
                    labels[~is_drawn[: len(labels)]] = UNUSED
                    each = best_jaccards(cross_tables(whole[index], labels[None].astype(np.int8)))
                    found[index] += each[np.isfinite(each)].tolist()
        return {index: float(np.mean(values)) for index, values in found.items() if values}

    def _fitter(
        self, prepared: Any, points: Mapping[int, Settings], random: np.random.Generator
    ) -> Callable[[Indices], dict[int, Labels]]:
        """From some rows to the labels that each point's fit of them gives the judged rows."""
        points, judged = {at: _afresh(points[at]) for at in points}, len(self._judged.values)
        shortcuts = {
            index: self._method.sample_fitter(prepared, settings, judged, self._random(index))
            for index, settings in points.items()
            if isinstance(self._method, ResamplesQuickly) and not settings.left_open
        }
        slow = {index: points[index] for index in points if shortcuts.get(index) is None}

        def fit(sample: Indices) -> dict[int, Labels]:
            fitted = {index: fit(sample) for index, fit in shortcuts.items() if fit is not None}
            return fitted | self._fit_afresh(slow, sample, int(random.integers(2**63)))

        return fit

    def _random(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(1, *stream)))

    def _fit_afresh(
        self, points: Mapping[int, Settings], sample: Indices, seed: int
    ) -> dict[int, Labels]:
        """A point that cannot be fitted to this sample, say for too few rows, is left out."""
        found: dict[int, Labels] = {}
        if not points:
            return found
        method, table = self._method, self._table.take(self._table.order[sample])
        with suppress(InvalidInput):
            prepared = method.prepare(table, grid := self._fittable(table), seed)
            choice = choice_of(method, prepared, grid, seed)
            for index, settings in points.items():
                with suppress(InvalidInput):
                    method.check(table, settings)
                    labels_at = partial(self._labels, prepared, choice, settings, seed)
                    found[index] = self._streaks[index].refit(labels_at)
        return found

    def _labels(
        self, prepared: Any, choice: Choice[Any], settings: Settings, seed: int, effort: float
    ) -> Labels:
        attempt = Attempt(seed, [choice.start], 0.0) if choice.start else Attempt(seed, (), effort)
        fit = self._method.fit(prepared, choice.fill(settings), attempt)
        rows = assigning(self._method).assign(fit.model, self._judged)
        # A fit that trimmed nothing has no cut-off for the rows that it never saw.
        if rows.nearest_cluster is not None and TRIMMED not in fit.labels:
            return rows.nearest_cluster.copy()
        return rows.label.copy()

    def _fittable(self, table: Table) -> list[Settings]:
        fittable = []
        for settings in self._grid:
            with suppress(InvalidInput):
                self._method.check(table, settings)
                fittable.append(settings)
        if not fittable:
            raise InvalidInput("No point can be fitted to this sample.")
        return fittable


def _afresh(settings: Settings) -> Settings:
    tied = settings.model_fields_set.intersection(settings.names(Role.NAMES_ROWS))
    return (
        settings.parse(settings.model_dump(exclude_unset=True, exclude=tied)) if tied else settings
    )
