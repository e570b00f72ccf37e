"""The work that every reading of a table shares: its view, its mixtures and their trees."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import default_rng

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.merging.search import (
    Rung,
    best_of,
    climbed,
    completed,
    ladder,
    with_at_least,
)
from trimwatch.algorithms.methods.merging.steps import SHARED, MixtureSteps
from trimwatch.algorithms.methods.merging.tree import Tree, tree_of
from trimwatch.algorithms.methods.merging.view import View, candidates

# The mixture is chosen on a sample. A larger one tells finer structure, in proportion to its time.
SAMPLE_ROWS = 2048
# The winner is refitted to so many rows, which bounds how small a cluster can be found.
REFITTED_ROWS = 1 << 15
_DONORS = 1024
# A table of a few points, each many times over, keeps enough copies for each to be a cluster.
_FEWEST_OF_COPIES = 200
# Of the rows that the columns' values can form, to the distinct ones. Less takes counts for copies.
_ROOM = 20
# Of the uniform component's box, in 5% to 95% ranges. In a tighter one it takes the rows of a flat
# cluster, and in a wider one it is too thin to take the outliers.
_LEAST_SIDE, _FARTHEST_SIDE = 1.5, 6.0
# The box grows by one range at so few rows, where a cluster's own edge could pass for noise.
_FEW_ROWS = 60
# The range of a rounded column is widened by so many steps, or a count's tail is taken for noise.
_STEPS = 3.0
# In rows for each column. More steadies small components, and makes their shapes more alike.
_POOLING = 1.0
_TRIMMED_AT_FIRST = 0.07
# In log-likelihood for each row: how far behind a view may begin, and still be searched.
_HOPE = 0.03


@dataclass(frozen=True)
class Prepared:
    table: Table
    view: View
    log_sides: Floats
    """Of the uniform component's box."""
    points: Floats
    """The first rows in canonical order, with their gaps filled."""
    rungs: list[Rung]
    seed: int
    _trees: dict[int, Tree] = field(default_factory=dict)

    def tree(self, least: int) -> Tree:
        """Of the best mixture with at least so many components, or else of the largest."""
        if least > 1 and (best := self.tree(1)).count(0) >= least:
            return best
        if least not in self._trees:
            rung = max(self.rungs, key=lambda rung: (min(rung.steps.k, least), rung.objective))
            tiles, random = tile(self.points), default_rng(self.seed)
            log_uniform = _log_uniform(self.view, self.log_sides, self.points)
            rung = with_at_least(completed(rung, tiles, log_uniform, random), least, tiles, random)
            self._trees[least] = tree_of(rung, tiles, self.table.usable_rows, random)
        return self._trees[least]


def prepare(table: Table, least: int, seed: int) -> Prepared:
    """Search in each view, and keep the one with the best mixture."""
    rows = SAMPLE_ROWS if table.usable_rows > 1.5 * SAMPLE_ROWS else table.usable_rows
    refitted = _rows_without_copies(table, rows, least)
    rows = min(rows, refitted)
    views = candidates(table, table.order[:rows])
    view, floors = views[0]
    points = _filled(table, view, rows)
    bottom, low, high, top = np.quantile(points, [0, 0.05, 0.95, 1], axis=0)
    ranges = high - low + _STEPS * np.sqrt(12 * floors)
    least_side = _LEAST_SIDE + min(_FEW_ROWS / rows, 2)
    log_sides = np.log((top - bottom).clip(least_side * ranges, _FARTHEST_SIDE * ranges))
    steps = MixtureSteps(
        1, _TRIMMED_AT_FIRST, floors, _log_uniform(view, log_sides, points), SHARED
    )
    rungs = _ladders(steps, tile(points), seed, least)
    for bent, floors in views[1:]:
        others, best = _filled(table, bent, rows), best_of(rungs)
        tiles, to_beat = tile(others), best.objective - bent.log_jacobians(others).sum()
        steps = replace(
            best.steps, floors=floors, log_uniform=_log_uniform(bent, log_sides, others)
        )
        # The same groups are first tried in the bent view, which mostly spares its search.
        start = moments(tiles, best.steps.assign(tile(points), best.state).labels, steps.k)
        if climbed(steps, tiles, start).objective > to_beat - _HOPE * rows:
            rivals = _ladders(steps, tiles, seed, least)
            if best_of(rivals).objective > to_beat:
                view, points, rungs = bent, others, rivals
    if rows < min(table.usable_rows, refitted):
        points = _filled(table, view, refitted)
    return Prepared(table, view, log_sides, points, rungs, seed)


def _rows_without_copies(table: Table, sample: int, least: int) -> int:
    """How many rows to fit. If each was entered many times, its copies would pass for a cluster.

    The equal rows of coarse columns are no copies: they fill much of what their values can form.
    """
    if 2 * table.repeated_rows < table.usable_rows:
        return REFITTED_ROWS
    values = np.nan_to_num(table.values[table.order[:sample]])
    rows, copies = np.unique(values, axis=0, return_counts=True)
    room = sum(np.log(len(np.unique(column))) for column in rows.T)
    are_copies = np.median(copies) >= 2 and room > np.log(_ROOM * len(rows))
    return max(len(rows), _FEWEST_OF_COPIES, 10 * least) if are_copies else REFITTED_ROWS


def _ladders(steps: MixtureSteps, tiles: Tiles, seed: int, least: int) -> list[Rung]:
    """With one scatter for all components, and with one for each."""
    kinds = (replace(steps, k=1, pooling=one) for one in (SHARED, _POOLING * (tiles.columns + 2)))
    return [rung for kind in kinds for rung in ladder(kind, tiles, default_rng(seed), least)]


def _log_uniform(view: View, log_sides: Floats, points: Floats) -> Floats:
    """Outliers are uniform in the caller's units, whatever the bends."""
    return np.asarray(-log_sides.sum() - view.log_jacobians(points))


def _filled(table: Table, view: View, rows: int) -> Floats:
    """The first rows' coordinates. A missing one is copied from the nearest row that has it.

    Unlike a mean or a regression, that puts no rows in the valleys between clusters.
    """
    points = view.coordinates(table.values[table.order[:rows]])
    is_missing = np.isnan(points)
    known, present = np.nan_to_num(points).clip(-1e3, 1e3), 1.0 - is_missing
    for column in np.flatnonzero(is_missing.any(axis=0)):
        donors = np.flatnonzero(present[:, column])[:_DONORS]
        takers = np.flatnonzero(is_missing[:, column])
        if not len(donors):
            points[takers, column] = 0.0
            continue
        # A cell that only the donor lacks counts as a typical gap between two rows.
        typical = 2 * np.median(known**2, axis=0) + 0.05
        theirs = np.hstack(
            [known[donors] ** 2 + typical * is_missing[donors], -2 * known[donors], present[donors]]
        )
        for part in np.array_split(takers, len(takers) // _DONORS + 1):
            ours = np.hstack([present[part], known[part], known[part] ** 2])
            # Rounded, so that the units of the columns cannot break a tie.
            nearest = (ours @ theirs.T).round(9).argmin(axis=1)
            points[part, column] = points[donors[nearest], column]
    return points
