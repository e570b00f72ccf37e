"""The table of a regression: the covariates, with the response as one more column."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, infinite_cell
from trimwatch.algorithms.data.scaling import Scaled, column_spreads
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.collinearity import collinear_columns
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.consistency import consistency_factor
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import discriminate
from trimwatch.algorithms.kernels.tiles import FARTHEST, tile
from trimwatch.algorithms.methods.regression.leverage import Leverage
from trimwatch.algorithms.methods.regression.noise import (
    Growth,
    are_amounts,
    likeliest_growth,
    rounding_step,
)
from trimwatch.algorithms.methods.regression.settings import LineSettings
from trimwatch.algorithms.methods.regression.steps import LineFits, LineSteps, residuals

FAR_ROWS = 8192
_PILOT_ROWS, _PILOT_ROWS_PER_COLUMN = 512, 15
_PILOT_ALPHA, _PILOT_EFFORT = 0.1, 0.1
_ROUGHLY = SearchSettings.parse({"tolerance": 1e-3})
_EXACT = 1e-9
# Of the rows, and of the next commonest row's copies.
_HEAPED_SHARE, _HEAPED_LEAD = 0.05, 3
_LEAST_NEW_DIRECTION = 1e-7
# Every point of a grid is checked, and all would repeat the same passes over the table.
_sound: WeakKeyDictionary[Table, set[bool]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Design(Scaled):
    """Where the noise grows, each row is divided by its own, which leaves no intercept but a first
    column that stands for it. Least squares on such rows is weighted least squares."""

    growth: Growth | None
    intercept: bool
    least_variance: float
    far_rows: Indices
    """Those with far covariates, in a sample of the first rows."""
    has_heap: bool = False
    """Whether `least_variance` is due to the copies of one row, and not to rounding."""

    def steps(self, k: int, alpha: float, ratio: float, **others: Any) -> LineSteps:
        floor = self.least_variance
        return LineSteps(k, alpha, ratio, self.intercept, least_variance=floor, **others)

    @property
    def origin(self) -> Floats:
        """The caller's, in standardised units."""
        with np.errstate(over="ignore"):
            return -self.scaling.offsets / self.scaling.scales

    def in_callers_units(self, standard: Floats) -> Floats:
        """For each line its height at the caller's origin and its slopes, or their errors."""
        with np.errstate(over="ignore", invalid="ignore"):
            found = standard * (self.scaling.scales[-1] / np.append(1, self.scaling.scales[:-1]))
        return np.asarray(found[:, 1:] if self.growth and self.growth.intercept else found)

    def coefficients(self, lines: LineFits) -> Floats:
        return self.in_callers_units(lines.coefficients(self.origin))


def joined(table: Table, growth: Growth | None = None) -> Table:
    if table.response is None:
        raise InvalidInput("A regression needs the column that `response` names.")
    ones = np.ones((len(table.values), int(bool(growth and growth.intercept))))
    values = np.column_stack([ones, table.values, table.response])
    if growth:
        with np.errstate(over="ignore", invalid="ignore"):
            values = (values / growth.factors(table.values)[:, None]).clip(-1e308, 1e308)
    return replace(table, values=values, columns=("",) * values.shape[1], response=None)


def design_of(table: Table, grid: Sequence[LineSettings], may_grow: bool = True) -> Design:
    """The noise is judged once for a whole grid, on a sample, from a rough fit of the lines."""
    settings, counts = grid[0], {point.k for point in grid}
    sample = table.take(table.order[: max(_PILOT_ROWS, 32 * len(table.columns))])
    assert sample.response is not None
    is_auto, power, growth = settings.scale == "auto", settings.noise_power, None
    step = rounding_step(sample.response) if is_auto else 0.0
    others = _without_heap(sample) if is_auto else None
    sample = others or sample
    assert sample.response is not None
    if power or (power is None and is_auto and may_grow and are_amounts(sample.response)):
        # The first pilot fits the small amounts badly, so a weighted one looks again.
        for _ in range(2):
            pilot = _standardized(sample, settings.intercept, growth, step)
            if not (growth := _growth(pilot, counts, settings, step)):
                break
    data = _standardized(table, settings.intercept, growth, step)
    if others:
        pilot = _standardized(others, settings.intercept, growth, step)
        steps, state = _rough_lines(pilot, counts, settings.restr_factor)
        least = steps.lines(state).variances[state.counts > 0].min()
        least *= consistency_factor(1 - _PILOT_ALPHA, 1)
        least *= (pilot.scaling.scales[-1] / data.scaling.scales[-1]) ** 2
        if least > max(data.least_variance, _EXACT):
            data = replace(data, least_variance=float(least), has_heap=True)
    if not is_auto or growth:
        return data
    return replace(data, far_rows=Leverage(data.tiles.window(FAR_ROWS)).far_rows())


def _without_heap(sample: Table) -> Table | None:
    """The other rows, if many are copies of one, such as the base fee for no usage.

    Those have no noise, so they would narrow their line, and the bound would narrow the rest.
    """
    _, kinds, copies = np.unique(
        joined(sample).values, axis=0, return_inverse=True, return_counts=True
    )
    second, most = np.sort(np.append(copies, 0))[-2:]
    others = np.flatnonzero(kinds.ravel() != copies.argmax())
    is_heap = most > max(_HEAPED_SHARE * len(kinds), _HEAPED_LEAD * second)
    is_enough = len(others) >= _PILOT_ROWS_PER_COLUMN * (len(sample.columns) + 2)
    return sample.take(others) if is_heap and is_enough else None


def _standardized(table: Table, intercept: bool, growth: Growth | None, step: float) -> Design:
    both, intercept = joined(table, growth), intercept and not growth
    scaling = column_spreads(both)[0]
    if not intercept:
        sizes = np.maximum(scaling.scales, np.abs(scaling.offsets))
        scaling = replace(scaling, offsets=np.zeros(len(sizes)), scales=sizes)
    tiles = tile(both.values, table.order, scaling.offsets, scaling.divisors)
    # With half a step as its deviation, a line along one step explains its rows a little worse
    # than a smooth density does.
    floor = min(step / 2 / float(scaling.scales[-1]), FARTHEST) ** 2
    return Design(table, scaling, tiles, growth, intercept, floor, np.empty(0, np.int64))


def line_penalty(rows: int, columns: int) -> float:
    """What the BIC charges for each line, in log-likelihood."""
    return (columns + 2) * math.log(rows) / 2


def _rough_lines(pilot: Design, counts: set[int], ratio: float) -> tuple[LineSteps, Moments]:
    """The best by BIC: spare lines would fan out, and so absorb noise that grows."""
    tiles, fits = pilot.tiles, []
    most = max(tiles.rows // (_PILOT_ROWS_PER_COLUMN * tiles.columns), 1)
    penalty = line_penalty(tiles.rows, tiles.columns)
    for k in sorted({min(k, most) for k in counts}):
        steps = pilot.steps(k, _PILOT_ALPHA, ratio)
        # A fixed stream: the noise belongs to the table, not to the caller's seed.
        found = search(steps, tiles, _ROUGHLY, np.random.default_rng(0), effort=_PILOT_EFFORT)
        fits.append((found.objectives[0] - k * penalty, steps, take(found.states, slice(1))))
    return max(fits, key=lambda fit: fit[0])[1:]


def _growth(pilot: Design, counts: set[int], settings: LineSettings, step: float) -> Growth | None:
    table, tiles = pilot.table, pilot.tiles
    steps, state = _rough_lines(pilot, counts, settings.restr_factor)
    lines, covariates = steps.quadratics(state), table.values[table.order]
    labels = discriminate(tiles, lines).labels[0, : tiles.rows]
    errors = np.abs(residuals(lines, tiles)[labels, np.arange(tiles.rows)])
    if np.median(errors) < _EXACT:
        return pilot.growth
    if pilot.growth:
        errors *= pilot.growth.factors(covariates)
    errors = np.maximum(errors, max(step / 4 / pilot.scaling.scales[-1], _EXACT**2))
    main = pilot.coefficients(steps.lines(state))[state.counts[0].argmax()]
    power = settings.noise_power
    return likeliest_growth(
        covariates, errors, labels, main, power, settings.intercept, is_final=bool(pilot.growth)
    )


def require_sound_design(table: Table, response: str, intercept: bool) -> None:
    if intercept in _sound.setdefault(table, set()):
        return
    values = joined(table).values
    for row in np.flatnonzero(np.isinf(values[:, -1]))[:1]:
        raise infinite_cell(row, response)
    values = values if table.usable.all() else values[table.usable]
    if values[:, -1].min() == values[:, -1].max():
        raise InvalidInput(f"The response {response!r} is constant, so there is nothing to fit.")
    if columns := collinear_columns(values[:, :-1], _LEAST_NEW_DIRECTION, intercept=intercept):
        raise InvalidInput(
            f"The design lacks full rank: {table.columns[columns[-1]]!r} is a linear function of "
            "the features before it. Leave it out of features."
        )
    _sound[table].add(intercept)
