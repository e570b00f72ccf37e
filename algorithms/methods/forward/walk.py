"""Forward searches from many starts, each until it meets an earlier one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.fitting.trajectories import Search, subset
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.forward.frontier import Frontier, choose, edges, empty_frontier
from trimwatch.algorithms.methods.forward.subset_fit import SubsetFit, empty_fit, refit, update

_UPDATES_PER_REFIT = 100
_MOVES_PER_ROW = 3


class _Record(NamedTuple):
    min_distances: Floats
    """(searches, steps)"""
    signatures: Indices
    """(steps, searches): the exclusive-or of the keys of a subset's rows, or 0."""
    ends: Indices
    """(searches, 3): the search joined or -1, the position of the last step, the moves so far."""
    moves: Indices
    """(2, room): rows and steps."""
    log_determinants: Floats
    variances: Floats


@dataclass(frozen=True, eq=False)
class Walk:
    """Searches of one table. Rows are counted as in that table."""

    steps: Indices
    """The sizes of the subsets. The last is that of the table."""
    min_distances: Floats
    """(searches, steps): whole curves. NaN at a singular subset and at the last step."""
    searches: list[Search]
    log_determinants: Floats
    """(steps,) of the covariance. This and `variances` hold for a lone search only."""
    variances: Floats
    """(steps, columns)"""

    @property
    def columns(self) -> int:
        return int(self.variances.shape[1])

    def subset(self, step: int, search: int = 0) -> Indices:
        return subset(self.searches, search, step)

    def by_size(self, search: int = 0) -> Floats:
        """A curve to index by the size of the subset, with NaN for a size that was skipped."""
        curve = np.full(self.steps[-1] + 1, np.nan)
        curve[self.steps] = self.min_distances[search]
        return curve


def walk(values: Floats, starts: Indices, steps: Indices | None = None) -> Walk:
    """Search standardised `values` from each of `starts` (searches, size), by default row by row.

    A step that adds several rows reports order statistic m + 1 of all the distances, because
    the nearest row outside is then one that a search row by row would have let in.
    """
    tiles, (rows, columns), count = tile(values), values.shape, len(starts)
    steps = np.arange(starts.shape[1], rows + 1) if steps is None else steps
    keys = np.random.default_rng(0).integers(1, 2**63, size=(rows,))
    arguments = (tiles.values, np.ascontiguousarray(starts), steps, keys)
    moves = _MOVES_PER_ROW * rows * count
    while True:
        record = _Record(
            np.empty((count, len(steps))),
            np.zeros((len(steps), count), np.int64),
            np.empty((count, 3), np.int64),
            np.empty((2, moves), np.int64),
            np.empty(len(steps)),
            np.empty((len(steps), columns)),
        )
        _walk(*arguments, empty_fit(tiles), empty_frontier(rows), record)
        if record.ends[-1, 2] <= moves:
            break
        moves = int(record.ends[-1, 2])
    searches = _searches(record, steps)
    return Walk(steps, record.min_distances, searches, record.log_determinants, record.variances)


def _searches(record: _Record, steps: Indices) -> list[Search]:
    searches, done = [], 0
    for curve, (joins, last, moves) in zip(record.min_distances, record.ends.tolist(), strict=True):
        searches.append(
            Search(
                min_distances=curve[: last + 1],
                joins=joins if joins >= 0 else None,
                joins_at=int(steps[last]) if joins >= 0 else None,
                moved_rows=record.moves[0, done:moves],
                moved_at=record.moves[1, done:moves],
            )
        )
        done = moves
    return searches


@kernel
def _walk(
    tiles: Floats,
    starts: Indices,
    steps: Indices,
    keys: Indices,
    fit: SubsetFit,
    room: Frontier,
    record: _Record,
) -> None:
    """Moves past the end of `record.moves` are counted but not written."""
    rows, columns, logged = len(keys), len(fit.center), 0
    squares, inside, moving, curves = fit.squares, fit.inside, room.moving, record.min_distances
    # Smaller subsets are so ill-conditioned that updates would carry their errors a long way.
    least_to_update = min(3 * columns, columns + 20)
    most_updates = max(_UPDATES_PER_REFIT, 5 * columns)
    for search in range(len(starts)):
        for row in range(len(inside)):
            inside[row] = 0.0
        moves, signature, updates, log_determinant, joins = starts.shape[1], 0, 0, np.nan, -1
        for move in range(moves):
            moving[move] = starts[search, move]
        for at in range(len(steps)):
            size, updates = steps[at], updates + moves
            if size < least_to_update or updates > most_updates or moves > columns + 2:
                log_determinant = np.nan
            held = steps[at - 1]
            # Rows enter before any leave, which keeps the subset from turning singular.
            for move in range(moves - 1, -1, -1):
                row = moving[move]
                sign = -1 if inside[row] else 1
                inside[row] += sign
                signature ^= keys[row]
                if logged < record.moves.shape[1]:
                    record.moves[0, logged], record.moves[1, logged] = row, size
                logged += 1
                if not np.isnan(log_determinant):
                    log_determinant += update(tiles, fit, row, held, sign)
                held += sign

            # At most one earlier search can match, and a sum is quicker than a scan that stops.
            for earlier in range(search):
                joins += (earlier + 1) * (record.signatures[at, earlier] == signature)
            if joins >= 0:
                for later in range(at, len(steps)):
                    curves[search, later] = curves[joins, later]
                break

            if np.isnan(log_determinant):
                log_determinant, updates = refit(tiles, rows, fit, size, at == 0), 0
            record.log_determinants[at] = log_determinant - columns * np.log(size - 1)
            for column in range(columns):
                record.variances[at, column] = fit.diagonal[column] / (size - 1)
            curves[search, at], is_singular = np.nan, np.isnan(log_determinant)
            if size == rows:
                break
            if is_singular:
                # No member leaves. What follows depends on the past, so no search may join here.
                for row in range(rows):
                    squares[row] = -1.0 if inside[row] else squares[row]
            else:
                record.signatures[at, search] = signature

            moving[0], nearest, farthest = edges(squares, inside, room.by_lane)
            moves, boundary, growth = 1, nearest, steps[at + 1] - size
            if farthest > nearest:
                moves, boundary = choose(squares, inside, room, nearest, farthest, moves)
            if growth > 1:
                moves, _ = choose(squares, inside, room, nearest, np.inf, growth)
            if not is_singular:
                square = boundary if size - steps[at - 1] > 1 else nearest
                curves[search, at] = np.sqrt(max(square, 0.0) * (size - 1))
        record.ends[search, 0], record.ends[search, 1], record.ends[search, 2] = joins, at, logged
