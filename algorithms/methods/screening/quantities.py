"""The score of a row's numbers, given its segment, its time and its levels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.robust import column_medians
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.screening.columns import Standard, scales_about
from trimwatch.algorithms.methods.screening.effects import Effect, learn_effects
from trimwatch.algorithms.methods.screening.encoded import Encoded
from trimwatch.algorithms.methods.screening.ensemble import (
    Ensemble,
    learn_ensemble,
    relation_weight_of,
)
from trimwatch.algorithms.methods.screening.numbers import Numbers
from trimwatch.algorithms.methods.screening.spreads import Spreads, learn_spreads
from trimwatch.algorithms.methods.screening.sums import Sum, learn_sums
from trimwatch.algorithms.methods.screening.trends import Trend, learn_trends
from trimwatch.algorithms.methods.screening.variables import LEAST_USUAL_SHARE

SAMPLE_ROWS = 3072
_HARDLY_SOFT = 1e4
_LEAST_SCALE, _FAR = 0.05, 6.0
_MOST_DOUBT = 3.0
_SUM_WEIGHT = 4.0
# Without the levels' effects the rows are one cloud, whose relations can be trusted more.
_GIVEN_RELATION_WEIGHT = 1.3


class Given(NamedTuple):
    """What the levels explain, and an ensemble for what they leave."""

    effects: tuple[Effect, ...]
    spreads: Spreads | None
    centers: Floats
    scales: Floats
    ensemble: Ensemble
    most_doubt: float
    """A row whose levels say less than this allows is judged without them."""
    plain_weight: float
    """It makes that row's score comparable."""

    def without(self, variable: int, kept: Flags) -> "Given":
        effects = tuple(effect.without(variable, kept) for effect in self.effects)
        return self._replace(
            effects=effects, spreads=self.spreads and self.spreads.without(variable, kept)
        )


class View(NamedTuple):
    """How some of the rows are judged."""

    rows: Flags | slice
    standard: Standard
    places: Indices
    """Of each row's centre and scale in `standard`."""
    ensemble: Ensemble
    weight: float

    def cells(self, values: Floats) -> Tiles:
        return self.standard.apply(values[self.rows], self.places)


@dataclass(frozen=True)
class Quantities:
    numbers: Numbers
    standard: Standard
    ensemble: Ensemble
    trends: Sequence[Trend] = ()
    given: Given | None = None
    sums: Sequence[Sum] = ()

    def scores(self, rows: Encoded, own: Encoded | None) -> Floats:
        scores = np.empty(len(rows.values))
        for view in self._views(rows, own):
            cells = self._directed(view.cells(rows.values), view.ensemble)
            scores[view.rows] = view.weight * view.ensemble.scores(cells)
        for relation in self.sums:
            scores += (
                _SUM_WEIGHT * np.log(np.fmax(np.abs(relation.errors(rows.values)) / 2, 1)) ** 2
            )
        return scores

    def filled(self, rows: Encoded, own: Encoded | None, freed: Flags) -> Floats:
        """The values, with each freed cell at what the rest of its row leads one to expect."""
        values = np.where(freed, np.nan, rows.values)
        for view in self._views(rows, own):
            cells = view.ensemble.mended(view.cells(values))
            values[view.rows] = view.standard.restore(cells, view.places)
        values = np.where(freed, self.numbers.possible(values), rows.values)
        for relation in self.sums:
            # The freed part that is largest makes the sum come out.
            sizes = np.where(freed, np.abs(relation.weights * values.clip(-1e100, 1e100)), 0)
            part, errors = sizes.argmax(axis=1), relation.errors(values)
            at = np.flatnonzero((sizes.max(axis=1) > 0) & ~np.isnan(errors))
            values[at, part[at]] -= errors[at] / relation.weights[part[at]]
        return np.where(freed, self.numbers.possible(values), rows.values)

    def suspicions(self, rows: Encoded, own: Encoded | None) -> Floats:
        """A quick guess at how much each cell is to blame."""
        found = np.empty(rows.values.shape)
        for view in self._views(rows, own):
            cells = view.cells(rows.values)
            broken = view.ensemble.views.relations.of(view.ensemble.imputer.filled(cells))
            found[view.rows] = broken.as_rows() ** 2 + cells.as_rows() ** 2
        return found

    def _views(self, rows: Encoded, own: Encoded | None) -> Iterator[View]:
        standard, places = _at_their_times(self.standard, self.trends, rows)
        if (given := self.given) is None:
            yield View(slice(None), standard, places, self.ensemble, 1.0)
            return
        counted = rows.take(slice(0)) if own is None else own
        cells = counted.values if own is None else _cells(self.standard, self.trends, own)
        found = sum(effect.shifts(rows.codes, cells, counted.codes) for effect in given.effects)
        assert isinstance(found, np.ndarray)
        is_vague = found[:, -1] > given.most_doubt
        if is_vague.any():
            yield View(is_vague, standard, places[is_vague], self.ensemble, given.plain_weight)
        if not is_vague.all():
            widths = np.sqrt(1 + found[:, -1:])
            if given.spreads is not None:
                widths = widths * given.spreads.of(rows.codes)
            shifts = found[:, :-1] + given.centers
            standard = _moved(standard, places, shifts, widths * given.scales)
            yield View(~is_vague, standard, np.flatnonzero(~is_vague), given.ensemble, 1.0)

    def _directed(self, cells: Tiles, ensemble: Ensemble) -> Tiles:
        """A cell on the side of its expected value that does not matter is put at that value."""
        if not (directions := self.numbers.directions).any():
            return cells
        rows = cells.as_rows()
        expected = ensemble.imputer.filled(tile(np.where(directions, np.nan, rows))).as_rows()
        return tile(np.where((rows - expected) * directions < 0, expected, rows))


def learn_quantities(
    numbers: Numbers, standard: Standard, rows: Encoded, sizes: Sequence[int], random: Generator
) -> Quantities:
    """From rows in canonical order, and the sizes of their variables."""
    amounts, sample = int(np.count_nonzero(standard.cofactors)), rows.take(slice(SAMPLE_ROWS))
    relation_weight = relation_weight_of(amounts, len(numbers.at))
    has_clock = not np.isnan(rows.clock).all()
    trends = learn_trends(_cells(standard, (), rows), rows.clock) if has_clock else []
    following = np.isin(np.arange(len(numbers.at)), [trend.column for trend in trends])
    numbers = numbers._replace(
        lows=np.where(following, np.where(numbers.lows < 0, -np.inf, 0), numbers.lows),
        highs=np.where(following, np.inf, numbers.highs),
    )
    local, places = _at_their_times(standard, trends, sample)
    plain = local.apply(sample.values, places)
    found = Quantities(numbers, standard, learn_ensemble(plain, relation_weight, random), trends)
    found = replace(found, sums=learn_sums(sample.values) if amounts else [])
    if not sizes or not (
        effects := learn_effects(cells := _cells(standard, trends, rows), rows.codes, sizes)
    ):
        return found

    cells, codes = cells[: 4 * SAMPLE_ROWS], rows.codes[: 4 * SAMPLE_ROWS]
    before = cells.copy()
    doubts = np.sum([effect.shifts(codes, cells, codes)[:, -1] for effect in effects], axis=0)
    most_doubt = max(_MOST_DOUBT, float(np.median(doubts)))
    is_clear = doubts <= most_doubt
    cells, codes, centers = cells[is_clear], codes[is_clear], column_medians(cells[is_clear])
    cells = (cells - centers) / np.sqrt(1 + doubts[is_clear, None])
    scales = np.maximum(scales_about(cells, 0.0), _least_scales(before[is_clear], cells))
    if (spreads := learn_spreads(cells / scales, codes, sizes)) is not None:
        cells /= spreads.of(codes)
    rest = Standard(np.zeros(len(scales)), np.zeros((1, len(scales))), scales[None])
    left = rest.apply(cells[:SAMPLE_ROWS], sample.segments)
    ensemble = learn_ensemble(left, max(relation_weight, _GIVEN_RELATION_WEIGHT), random)
    high, plain_high = (
        np.quantile(s, 0.99) for s in (ensemble.scores(left), found.ensemble.scores(plain))
    )
    weight = float(min(max(high, 1) / max(plain_high, 1), 1))
    return replace(
        found, given=Given(tuple(effects), spreads, centers, scales, ensemble, most_doubt, weight)
    )


def _least_scales(before: Floats, after: Floats) -> Floats:
    """Effects shift the ties of a column that is mostly one value a little, and that is no scale.

    Such a column keeps the share of its deviations that the effects leave. In one that is all but
    constant, any other value should stay far.
    """
    ties = (before == 0).sum(axis=0) / np.maximum((before == before).sum(axis=0), 1)
    is_tied = (ties > 0.5) & (ties < LEAST_USUAL_SHARE)
    whole, left = np.nansum(np.abs([before, after]).clip(max=_FAR), axis=1)
    return np.asarray((is_tied * left / whole.clip(1e-9)).clip(_LEAST_SCALE, 1))


def _cells(standard: Standard, trends: Sequence[Trend], rows: Encoded) -> Floats:
    """Standard cells without their trends, and with their tails as they are."""
    standard, places = _at_their_times(standard, trends, rows)
    return np.ascontiguousarray(
        standard._replace(soft_from=_HARDLY_SOFT).apply(rows.values, places).as_rows()
    )


def _at_their_times(
    standard: Standard, trends: Sequence[Trend], rows: Encoded
) -> tuple[Standard, Indices]:
    if not trends:
        return standard, rows.segments
    shifts, widths = np.zeros(rows.values.shape), np.ones(rows.values.shape)
    for trend in trends:
        shifts[:, trend.column], widths[:, trend.column] = trend.at(rows.clock)
    return _moved(standard, rows.segments, shifts, widths), np.arange(len(shifts))


def _moved(standard: Standard, places: Indices, shifts: Floats, widths: Floats) -> Standard:
    """A centre and a scale for each row. One more follows, or a lone row would round apart."""
    centers, scales = np.ones((2, len(places) + 1, len(standard.cofactors)))
    pooled = slice(None) if len(standard.centers) == 1 else places
    with np.errstate(over="ignore"):
        centers[:-1] = standard.centers[pooled] + standard.scales[pooled] * shifts
        scales[:-1] = standard.scales[pooled] * widths
    return standard._replace(centers=centers, scales=scales)
