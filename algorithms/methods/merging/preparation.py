"""The work that every reading of a table shares: its view, its mixtures and their trees."""

from dataclasses import dataclass, field

import numpy as np

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.merging.search import Rung, completed, ladder
from trimwatch.algorithms.methods.merging.steps import SHARED, MixtureSteps
from trimwatch.algorithms.methods.merging.tree import Tree, tree_of
from trimwatch.algorithms.methods.merging.view import View, candidates

# The mixture is chosen on a sample. A larger one tells finer structure, in proportion to its time.
SAMPLE_ROWS = 2048
# The winner is refitted to so many rows, which bounds how small a cluster can be found.
REFITTED_ROWS = 1 << 15
_DONORS = 1024
# Of the uniform component's box, in 5% to 95% ranges. In a tighter one it takes the rows of a flat
# cluster, and in a wider one it is too thin to take the outliers.
_LEAST_SIDE, _FARTHEST_SIDE = 1.5, 6.0
_POOLING = 0.5


@dataclass(frozen=True)
class Prepared:
    table: Table
    view: View
    log_sides: Floats
    """Of the uniform component's box."""
    points: Floats
    """The first rows in canonical order, with their gaps filled."""
    rungs: list[Rung]
    """Best first."""
    seed: int
    _trees: dict[int, Tree] = field(default_factory=dict)

    def tree(self, least: int) -> Tree:
        """Of the best mixture with at least so many components, or else of the largest."""
        counts = np.array([rung.steps.k for rung in self.rungs])
        at = int(np.argmax(counts >= min(least, counts.max())))
        if at not in self._trees:
            random = np.random.default_rng(self.seed)
            tiles, log_uniform = (
                tile(self.points),
                _log_uniform(self.view, self.log_sides, self.points),
            )
            rung = completed(self.rungs[at], tiles, log_uniform, random)
            self._trees[at] = tree_of(rung, tiles, random)
        return self._trees[at]


def prepare(table: Table, least: int, seed: int) -> Prepared:
    """Search in each view, and keep the one with the best mixture."""
    rows = SAMPLE_ROWS if table.usable_rows > 1.5 * SAMPLE_ROWS else table.usable_rows
    views = candidates(table, table.order[:rows])
    straight = _filled(table, views[0].view, rows)
    bottom, low, high, top = np.quantile(straight, [0, 0.05, 0.95, 1], axis=0)
    ranges = high - low + np.sqrt(12 * views[0].floors)
    log_sides = np.log((top - bottom).clip(_LEAST_SIDE * ranges, _FARTHEST_SIDE * ranges))
    found: list[tuple[float, View, Floats, list[Rung]]] = []
    for view, floors in views:
        points = _filled(table, view, rows) if found else straight
        kinds = [
            MixtureSteps(1, 0.07, floors, _log_uniform(view, log_sides, points), pooling)
            for pooling in (SHARED, _POOLING * (points.shape[1] + 2))
        ]
        rungs = ladder(kinds, tile(points), np.random.default_rng(seed), least)
        found.append((rungs[0].objective + view.log_jacobians(points).sum(), view, points, rungs))
    _, view, points, rungs = max(found, key=lambda one: one[0])
    if rows < table.usable_rows:
        points = _filled(table, view, REFITTED_ROWS)
    return Prepared(table, view, log_sides, points, rungs, seed)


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
