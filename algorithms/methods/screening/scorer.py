"""One score from a row's numbers, its levels and its entities' recent counts."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.screening.bursts import Bursts, recent_counts
from trimwatch.algorithms.methods.screening.columns import Standard
from trimwatch.algorithms.methods.screening.encoded import Encoded
from trimwatch.algorithms.methods.screening.ensemble import Ensemble
from trimwatch.algorithms.methods.screening.numbers import Numbers
from trimwatch.algorithms.methods.screening.quantities import Given, Quantities
from trimwatch.algorithms.methods.screening.segments import segments_among
from trimwatch.algorithms.methods.screening.sums import Sum
from trimwatch.algorithms.methods.screening.surprise import Rarity
from trimwatch.algorithms.methods.screening.trends import Trend
from trimwatch.algorithms.methods.screening.variables import Variable

_CHUNK_CELLS, _FEWEST_CHUNK_ROWS = 1 << 17, 1024


class Levels(NamedTuple):
    """All that is known of the variables, and how their evidence joins that of the numbers."""

    variables: tuple[Variable, ...]
    rarity: Rarity
    bursts: tuple[Bursts, ...]
    flag_ranges: Floats
    """(flags, 3): the usual value, the step beyond which another is far, and the weight of that."""
    knee: float
    """Past this, the numbers' score grows as its logarithm, or an exact relation would own it."""
    weight: float
    mild_total: float
    """Surprises that add up to less than this count for less than half."""
    burst_weight: float
    middle: float

    def totals(self, rows: Encoded, own: Encoded | None) -> Floats:
        surprises = self.rarity.surprises(rows.codes, None if own is None else own.codes)[0]
        totals = surprises.sum(axis=1)
        return np.asarray(totals * totals / (totals + self.mild_total))

    def joined(self, numeric: Floats, rows: Encoded, own: Encoded | None) -> Floats:
        if (is_high := numeric > self.knee).any():
            numeric[is_high] = self.knee * (1 + np.log(numeric[is_high] / self.knee))
        scores = numeric + self.weight * (self.totals(rows, own) - self.middle)
        return np.asarray(
            scores + rows.excesses.sum(axis=1) + self.burst_weight * rows.bursts.sum(axis=1)
        )


@dataclass(frozen=True)
class Scorer:
    """A part is None if the table had no use for it, or the model is older than the part."""

    segment_names: tuple[str, ...]
    standard: Standard | None
    ensemble: Ensemble | None
    numbers: Numbers | None = None
    trends: tuple[Trend, ...] | None = None
    given: Given | None = None
    sums: tuple[Sum, ...] | None = None
    levels: Levels | None = None
    clock: int | None = None
    """The place of the column that tells the time."""

    @cached_property
    def quantities(self) -> Quantities | None:
        if self.standard is None or self.ensemble is None:
            return None
        numbers = self.numbers or Numbers.as_given(len(self.standard.cofactors))
        parts = self.trends or (), self.given, self.sums or ()
        return Quantities(numbers, self.standard, self.ensemble, *parts)

    def encode(self, table: Table) -> Encoded:
        numbers = self.quantities.numbers if self.quantities else Numbers.as_given(0)
        variables = self.levels.variables if self.levels else ()
        rows = encode(table, numbers, variables, self.segment_names, self.clock)
        return rows if self.levels is None else self.with_evidence(rows, table)

    def with_evidence(self, rows: Encoded, table: Table) -> Encoded:
        """The rows with their flags' excesses and their bursts."""
        assert self.levels is not None
        if len(ranges := self.levels.flag_ranges):
            flags, (usual, steps, weights) = self.levels.variables[: len(ranges)], ranges.T
            cells = np.array([table.values[:, flag.at].clip(*flag.harmless) for flag in flags]).T
            gaps = (
                np.fmin(np.abs(cells / 2 - usual / 2), 1e200 * steps) * ~np.isnan(cells) * 2 / steps
            )
            rows = rows._replace(excesses=weights * np.log(np.ascontiguousarray(gaps.clip(1))))
        if self.levels.bursts:
            found = [self.bursts_of(one, rows, table)[0].max(axis=1) for one in self.levels.bursts]
            rows = rows._replace(bursts=np.column_stack(found))
        return rows

    def bursts_of(
        self, bursts: Bursts, rows: Encoded, table: Table
    ) -> tuple[Floats, Floats, Indices]:
        """For each row of a whole table and each window: the surprise, usual count and count."""
        assert self.levels is not None
        entities = table.values[:, self.levels.variables[bursts.variable].at]
        counts = recent_counts(entities, rows.clock, bursts.windows)
        return *bursts.judge(counts, rows.codes[:, bursts.variable]), counts

    def scores(self, rows: Encoded, own: Encoded | None) -> Floats:
        """`own` are the fitted rows that these are, or are altered from."""
        scores = np.zeros(len(rows.values))
        width = rows.values.shape[1] + rows.codes.shape[1] // 4
        chunk = max(_CHUNK_CELLS // max(width, 1), _FEWEST_CHUNK_ROWS)
        for start in range(0, len(scores), chunk):
            at = slice(start, start + chunk)
            pair = rows.take(at), None if own is None else own.take(at)
            if self.quantities is not None:
                scores[at] = self.quantities.scores(*pair)
            if self.levels is not None:
                scores[at] = self.levels.joined(scores[at], *pair)
        return scores

    def fitted_scores(self, rows: Encoded) -> Floats:
        """Each row is left out of the counts and means that it is judged by."""
        return self.scores(rows, rows)

    def without_segments(self, names: Collection[str]) -> "Scorer":
        kept = np.array([*(name not in names for name in self.segment_names), True])
        if kept.all():
            return self
        standard = self.standard and self.standard._replace(
            centers=self.standard.centers[kept], scales=self.standard.scales[kept]
        )
        return replace(
            self, segment_names=tuple(compress(self.segment_names, kept)), standard=standard
        )

    def without_levels(self, column: int, names: Collection[str]) -> "Scorer":
        variables = list(self.levels.variables if self.levels else ())
        at = next((at for at, variable in enumerate(variables) if variable.at == column), None)
        if (
            self.levels is None
            or at is None
            or (variable := variables[at]).code_of.keys().isdisjoint(names)
        ):
            return self
        kept = np.array([True, *(name not in names for name in variable.names)])
        variables[at] = replace(variable, names=tuple(compress(variable.names, kept[1:])))
        levels = self.levels._replace(
            variables=tuple(variables),
            rarity=self.levels.rarity.without(at, kept),
            bursts=tuple(one.without(at, kept) for one in self.levels.bursts),
        )
        return replace(self, levels=levels, given=self.given and self.given.without(at, kept))


def encode(
    table: Table,
    numbers: Numbers,
    variables: Collection[Variable],
    segment_names: tuple[str, ...],
    clock: int | None,
) -> Encoded:
    rows = len(table.values)
    codes, none = np.empty((rows, len(variables)), np.int32), np.zeros((rows, 0))
    for at, variable in enumerate(variables):
        codes[:, at] = variable.codes(table)
    times = np.full(rows, np.nan) if clock is None else table.values[:, clock].copy()
    return Encoded(
        numbers.read(table.values), segments_among(segment_names, table), times, codes, none, none
    )
