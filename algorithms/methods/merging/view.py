"""The coordinates that the mixture is fitted in."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.robust import drawn_in
from trimwatch.algorithms.data.scaling import Scaling, column_spreads
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cells import standardized
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.methods.merging.search import best_cuts

# A wider table is reduced to its principal directions. More keep finer structure, and leave fewer
# rows for each entry of a scatter.
_MOST_COLUMNS, _ROWS_PER_COLUMN = 20, 5
_DIRECTIONS = 11
# Of a column's longer tail to its shorter one. Below the least it stays straight.
_LEAST_SKEW, _MOST_SKEW = 1.3, 20.0
# A column that is rounded to more than this share of its range stays straight too.
_COARSEST_BENT = 0.02
# No component is narrower than this share of a column's range, times the share of the rows that
# have its commonest value. At 0, the zeros of a column become a cluster.
_TIED_WIDTH = 0.2
_LEAST_FLOOR, _RESIDUAL_FLOOR = 1e-7, 0.01
_FILLING_ROUNDS = 8
# The share of a Gaussian's variance that is left when it is cut in two.
_HALVED_GAUSSIAN = 1 - 2 / np.pi


@dataclass(frozen=True)
class View:
    """A row is standardised, its skewed cells are bent, and a wide one is then projected."""

    scaling: Scaling
    bends: Floats
    """A cell z becomes log(1 + bend z) / bend, or stays as it is where the bend is 0."""
    knees: Floats
    """Where 1 + bend z is below its knee, the logarithm goes on as a straight line."""
    stretches: Floats
    """What a bent cell is then multiplied by."""
    middle: Floats | None = None
    directions: Floats | None = None
    """(directions, p), orthonormal, through `middle`. The log of a row's distance from their span
    is one more coordinate."""
    least_residual: float = -np.inf
    """That coordinate is held above this, since a row near the span is no outlier."""

    def coordinates(self, values: Floats) -> Floats:
        """Missing cells stay NaN, unless the rows are projected."""
        cells = self.cells(values)
        if self.middle is None:
            return cells
        is_missing = np.isnan(cells)
        gaps, partial = np.nan_to_num(cells - self.middle), is_missing.any(axis=1)
        for _ in range(_FILLING_ROUNDS if partial.any() else 0):
            fitted = self._spanned(self._along(gaps[partial]))
            gaps[partial] = np.where(is_missing[partial], fitted, gaps[partial])
        along = self._along(gaps)
        squares = ((gaps - self._spanned(along)) ** 2).sum(axis=1)
        squares /= np.maximum((~is_missing).sum(axis=1), 1)
        return np.column_stack(
            [along, np.maximum(0.5 * np.log(squares + 1e-4), self.least_residual)]
        )

    def cells(self, values: Floats) -> Floats:
        """Standardised and bent."""
        cells = standardized(values, self.scaling)
        at = np.flatnonzero(self.bends)
        inner = 1 + self.bends[at] * cells[:, at]
        curved = np.maximum(inner, self.knees[at])
        bent = np.log(curved) + (inner - curved) / self.knees[at]
        cells[:, at] = bent * (self.stretches[at] / self.bends[at])
        return cells

    def cells_at(self, coordinates: Floats) -> Floats:
        if self.middle is None:
            return coordinates
        return self.middle + self._spanned(coordinates[:, :-1])

    def restore(self, cells: Floats) -> Floats:
        """The reverse of `cells`."""
        cells, at = cells.copy(), np.flatnonzero(self.bends)
        bent = cells[:, at] * (self.bends[at] / self.stretches[at])
        curved = np.maximum(bent, np.log(self.knees[at]))
        cells[:, at] = (np.exp(curved) + (bent - curved) * self.knees[at] - 1) / self.bends[at]
        return self.scaling.restore_centers(cells)

    def slopes(self, cells: Floats) -> Floats:
        """Of the bends, at cells that are already bent."""
        logs = np.maximum(np.nan_to_num(cells) * (self.bends / self.stretches), np.log(self.knees))
        return np.asarray(self.stretches * np.exp(-logs))

    def log_jacobians(self, coordinates: Floats) -> Floats:
        """What to add to each row's log density to undo the bends, unless they are projected."""
        if self.directions is not None or not self.bends.any():
            return np.zeros(len(coordinates))
        return np.asarray(
            (np.log(self.slopes(coordinates)) * (coordinates == coordinates)).sum(axis=1)
        )

    # Unlike a matrix product, einsum rounds a row alone just as it does in a batch.
    def _along(self, gaps: Floats) -> Floats:
        assert self.directions is not None
        return np.asarray(np.einsum("np,qp->nq", gaps, self.directions))

    def _spanned(self, along: Floats) -> Floats:
        assert self.directions is not None
        return np.asarray(np.einsum("nq,qp->np", along, self.directions))


class Candidate(NamedTuple):
    view: View
    floors: Floats
    """The variance that rounding hides in each coordinate."""


def candidates(table: Table, sample: Indices) -> list[Candidate]:
    """The straight view, and a bent one if any column is skewed. A wide table gets just one."""
    values, whole = table.values[sample], column_spreads(table)[0]
    zeros, ones = np.zeros(values.shape[1]), np.ones(values.shape[1])
    cells = View(whole, zeros, ones, ones).cells(values)
    low, high = _quantiles(cells, 0.05, 0.95)
    steps, ties = np.array([_rounding(column) for column in cells.T]).T
    ranges = np.where(high > low, high - low, np.maximum(3 * steps, 3))
    straight = View(Scaling(whole.offsets, whole.scales * ranges), zeros, ones, ones)
    floors = np.maximum((steps / ranges) ** 2 / 6, (_TIED_WIDTH * ties) ** 2).clip(_LEAST_FLOOR)

    skews = ((high / ranges + 1e-3) / (1e-3 - low / ranges)).clip(1 / _MOST_SKEW, _MOST_SKEW)
    sizes = np.maximum(skews, 1 / skews)
    is_bent = (sizes > _LEAST_SKEW) & (steps < _COARSEST_BENT * ranges) & (high > low)
    found = [Candidate(straight, floors)]
    if is_bent.any():
        # This bend makes the two tails equally long, as the logarithm does for a lognormal.
        bent = replace(straight, bends=is_bent * (skews - 1 / skews), knees=0.5 / sizes)
        low, high = _quantiles(bent.cells(values), 0.05, 0.95)
        bent = replace(bent, stretches=1 / np.where(is_bent, high - low, 1))
        slopes = bent.slopes(bent.cells(values))
        found.append(Candidate(bent, floors * np.exp(np.log(slopes**2).mean(axis=0))))
    room = max(len(values) // _ROWS_PER_COLUMN, 2)
    if len(floors) > min(room + 1, _MOST_COLUMNS):
        return [_projected(found[-1], values, room, steps < 0.1 * ranges)]
    return found


def _quantiles(cells: Floats, *shares: float) -> Floats:
    """Of each column's present cells, or 0 if it has none."""
    last = np.maximum((cells == cells).sum(axis=0) - 1, 0)
    places = np.rint(np.outer(shares, last)).astype(np.int64)
    return np.nan_to_num(np.take_along_axis(np.sort(cells, axis=0), places, 0))


def _rounding(column: Floats) -> tuple[float, float]:
    """The step between levels, if most cells repeat another; and the commonest one's share."""
    levels, counts = np.unique(column[column == column], return_counts=True)
    step = float(np.median(np.diff(levels))) if 1 < len(levels) < counts.sum() / 2 else 0.0
    return step, (counts.max(initial=1) - 1) / len(column)


def _projected(candidate: Candidate, values: Floats, most: int, is_fine: Flags) -> Candidate:
    """On the principal directions, which far rows cannot turn.

    A column that falls into two heaps is first stretched, or many idle ones would drown it.
    """
    view, floors = candidate
    cells = np.nan_to_num(view.cells(values)).clip(-1.5, 1.5)
    within = best_cuts((cells - cells.mean(axis=0)).T)[0]
    by_chance = _HALVED_GAUSSIAN * np.exp(-1.5 / np.sqrt(len(cells)))
    weights = np.where(is_fine, ((by_chance / within) ** 2).clip(1, 3), 1)
    cells *= weights
    gaps = drawn_in(cells - (middle := cells.mean(axis=0)), 1.2)
    directions = _principal(gaps, min(most, _DIRECTIONS))
    scaling = replace(view.scaling, scales=view.scaling.scales / weights)
    view = View(scaling, view.bends / weights, view.knees, view.stretches, middle, directions)
    view = replace(view, least_residual=np.quantile(view.coordinates(values)[:, -1], 0.05))
    return Candidate(view, np.append(directions**2 @ (floors * weights**2), _RESIDUAL_FLOOR))


def _principal(gaps: Floats, count: int) -> Floats:
    """The directions of most variance, by subspace iteration (Halko et al., 2011)."""
    span = np.random.default_rng(0).normal(size=(gaps.shape[1], min(3 * count, *gaps.shape)))
    for _ in range(6):
        span = np.linalg.qr(gaps.T @ (gaps @ span))[0]
    return np.asarray(np.linalg.svd(gaps @ span, full_matrices=False)[2][:count] @ span.T)
