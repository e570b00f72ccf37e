"""Which rows enter and leave a subset as it grows, inside a kernel. Nothing is ever sorted."""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.capped import ranked
from trimwatch.algorithms.kernels.compiled import inlined
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store


class Frontier(NamedTuple):
    """Room to work in."""

    moving: Indices
    """The rows that are to leave, and after them those that are to enter."""
    contested: Indices
    values: Floats
    by_lane: Floats


def empty_frontier(rows: int) -> Frontier:
    moving, contested = np.empty((2, rows + 1), np.int64)
    return Frontier(moving, contested, np.empty(rows + 1), np.empty((3, WIDTH)))


@inlined
def edges(squares: Floats, inside: Floats, by_lane: Floats) -> tuple[int, float, float]:
    """The nearest row outside, its squared distance, and that of the farthest member."""
    least, place, most = fill(np.inf), fill(0.0), fill(-np.inf)
    for at in range(0, len(squares), WIDTH):
        outer = if_above(load(inside, (at,)), 0.0, np.inf, load(squares, (at,)))
        place = if_above(least, outer, at, place)
        least = if_above(least, outer, outer, least)
    for at in range(0, len(squares), WIDTH):
        inner = if_above(load(inside, (at,)), 0.0, load(squares, (at,)), -np.inf)
        most = if_above(inner, most, inner, most)
    store(by_lane, (0, 0), least)
    store(by_lane, (1, 0), place)
    store(by_lane, (2, 0), most)
    nearest, farthest, row = np.inf, -np.inf, len(squares)
    for lane in range(WIDTH):
        nearest, farthest = min(nearest, by_lane[0, lane]), max(farthest, by_lane[2, lane])
    for lane in range(WIDTH):
        if by_lane[0, lane] == nearest:
            row = min(row, int(by_lane[1, lane]) + lane)
    return row, nearest, farthest


@inlined
def choose(
    squares: Floats, inside: Floats, room: Frontier, low: float, high: float, growth: int
) -> tuple[int, float]:
    """Fill `moving` for a subset larger by `growth`. Only rows from `low` to `high` can move.

    Returns how many do, and the largest squared distance in the new subset. Of tied rows, members
    come first, and then the earliest.
    """
    count, places = 0, growth
    for row in range(len(room.values) - 1):
        room.contested[count], room.values[count] = row, squares[row]
        is_contested = (squares[row] >= low) & (squares[row] <= high)
        count += is_contested
        places += is_contested & (inside[row] > 0)
    limit, tied_places = ranked(room.values, count, places - 1), places
    for at in range(count):
        tied_places -= room.values[at] < limit
    moves = 0
    for is_member in 1.0, 0.0:
        for at in range(count):
            room.moving[moves] = row = room.contested[at]
            is_due = inside[row] == is_member
            is_tied = is_due & (squares[row] == limit)
            stays = (squares[row] < limit) | (is_tied & (tied_places > 0))
            moves += is_due & (stays != is_member)
            tied_places -= is_tied
    return moves, limit
