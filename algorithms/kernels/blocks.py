"""The descent of k-means on blocks: groups of rows crossed with groups of columns.

It may trim rows, trim columns and snip cells. Snipped k-means is the case in which every column
is a group of its own and stays there.
"""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.kernels.capped import UNCAPPED, cap_for, kept_sums, nearest, ranked, trim
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.transfers import transfer
from trimwatch.algorithms.kernels.vectors import WIDTH

START_CAP = 6.0
"""The cap, in squared spreads, until a start has errors of its own to set one by."""
_MEDIAN_ROWS, _MEDIAN_CELLS = 31, 63


class Blocks(NamedTuple):
    """A batch of solutions. They hold no rows, so they can move from a sample to its table."""

    centers: Floats
    """(solutions, row groups, column groups)"""
    column_labels: Labels
    """(solutions, columns)"""
    caps: Floats
    """(solutions,): the largest squared error that is not snipped."""


class Runs(NamedTuple):
    costs: Floats
    labels: Labels
    """(solutions, rows)"""
    iterations: Indices


class Rules(NamedTuple):
    trim_rows: int
    trim_columns: int
    snips: int
    charge: float
    """The cost of a missing cell. Without one, lines with many gaps would never be trimmed."""
    max_iterations: int
    tolerance: float


@kernel
def descend(
    cells: Floats,
    tiles: Floats,
    transposed: Floats,
    rules: Rules,
    held: Indices,
    draws: Floats,
    blocks: Blocks,
    runs: Runs,
    first: int,
    last: int,
) -> None:
    """Run each start to its end, in place. With an empty `transposed` the columns never move.

    A start holds on to its first `held` (starts, 2) groups of rows and of columns, and seeds the
    others by its uniform `draws`.

    Labels that are best under the last cap can cost more once the cap is set again. Such a round
    is undone, and the run ends with rounds that move only centres and snips.
    """
    (_, k, groups), rows, columns = blocks.centers.shape, runs.labels.shape[1], tiles.shape[1]
    labels, column_labels = np.empty(len(tiles) * WIDTH), np.empty(-(-columns // WIDTH) * WIDTH)
    costs = np.empty(len(labels) + len(column_labels))
    room = np.empty(max(tiles.size + 1 if rules.snips else len(costs), 2 * _MEDIAN_CELLS))
    centers, sums = np.empty((k, groups)), np.empty((2, k, columns))
    by_column, by_row = np.empty((k, columns)), np.empty((groups, rows if len(transposed) else 0))
    for start in range(first, last):
        for column in range(columns):
            column_labels[column] = blocks.column_labels[start, column]
        _copy(blocks.centers[start], centers)
        if held[start, 0] < k or held[start, 1] < groups:
            _expand(centers, column_labels, by_column)
            _seed(tiles, rows, by_column, held[start, 0], draws[start, 0], costs, labels)
            if len(transposed) and held[start, 1] < groups:
                _expand(_flipped(centers), labels, by_row)
                _seed(
                    transposed,
                    columns,
                    by_row,
                    held[start, 1],
                    draws[start, 1],
                    costs,
                    column_labels,
                )
            _take_medians(tiles, labels, rows, column_labels, centers, room)
        cap = blocks.caps[start] if rules.snips else UNCAPPED
        least, is_settled = np.inf, False
        for step in range(rules.max_iterations):
            _expand(centers, column_labels, by_column)
            if not is_settled:
                nearest(tiles, by_column, cap, rules.charge, costs, labels)
                trim(costs, labels, rows, rules.trim_rows, room)
                if len(transposed):
                    _expand(_flipped(centers), labels, by_row)
                    nearest(transposed, by_row, cap, rules.charge, costs, column_labels)
                    trim(costs, column_labels, columns, rules.trim_columns, room)
                    _expand(centers, column_labels, by_column)
            if rules.snips:
                cap = cap_for(cells, labels, by_column, rules.snips, cap, room)
            cost = kept_sums(cells, labels, by_column, cap, rules.charge, sums)
            cost = max(cost - rules.snips * cap, 0.0)
            gain, runs.iterations[start] = least - cost, step + 1
            if gain >= 0:
                least, runs.costs[start], blocks.caps[start] = cost, cost, cap
                _copy(centers, blocks.centers[start])
                _save(labels, runs.labels[start])
                _save(column_labels, blocks.column_labels[start])
                has_moved = _take_means(sums, column_labels, centers)
                if gain > rules.tolerance * cost and (has_moved or rules.snips):
                    continue
                if rules.snips or not len(transposed):
                    break
                if not _transfer_lines(tiles, transposed, labels, column_labels, centers):
                    break
            elif is_settled or not rules.snips:
                break
            else:
                is_settled = True
                for row in range(rows):
                    labels[row] = runs.labels[start, row]
                for column in range(columns):
                    column_labels[column] = blocks.column_labels[start, column]


@kernel
def _transfer_lines(
    tiles: Floats, transposed: Floats, labels: Floats, column_labels: Floats, centers: Floats
) -> bool:
    flipped = _flipped(centers)
    has_moved = transfer(transposed, column_labels, labels, flipped)
    _copy(_flipped(flipped), centers)
    return transfer(tiles, labels, column_labels, centers) or has_moved


@kernel
def _seed(
    tiles: Floats,
    rows: int,
    centers: Floats,
    held: int,
    draws: Floats,
    costs: Floats,
    labels: Floats,
) -> None:
    """Put the other centres on rows, and label by them. The last draw decides whether rows are
    picked evenly, or by their capped cost so far, as in k-means++."""
    for cluster in range(held, len(centers) + 1):
        nearest(tiles, centers[:cluster], START_CAP, 0.0, costs, labels)
        if cluster == len(centers):
            break
        row = int(draws[cluster] * rows)
        if cluster and draws[-1] < 0.6:
            target = 0.0
            for row in range(rows):
                target += draws[cluster] * costs[row] ** 2
            for row in range(rows):
                target -= costs[row] ** 2
                if target < 0:
                    break
        for column in range(tiles.shape[1]):
            value = tiles[row // WIDTH, column, row % WIDTH]
            centers[cluster, column] = value if value == value else 0.0


@kernel
def _take_medians(
    tiles: Floats, labels: Floats, rows: int, column_labels: Floats, centers: Floats, room: Floats
) -> None:
    """The median of some cells of each block, which frees a centre that began on a bad cell."""
    members = np.empty(_MEDIAN_ROWS, np.int64)
    for cluster in range(len(centers)):
        count = 0
        for row in range(rows):
            if labels[row] == cluster and count < _MEDIAN_ROWS:
                members[count] = row
                count += 1
        for group in range(centers.shape[1]):
            size = 0
            for column in range(tiles.shape[1]):
                if column_labels[column] == group and size < _MEDIAN_CELLS:
                    for at in range(count):
                        room[size] = tiles[members[at] // WIDTH, column, members[at] % WIDTH]
                        size += room[size] == room[size]
            centers[cluster, group] = ranked(room, size, size // 2) if size else 0.0


@kernel
def _take_means(sums: Floats, column_labels: Floats, centers: Floats) -> bool:
    """Returns whether any centre moved. A block with no kept cell keeps its own."""
    (k, groups), has_moved = centers.shape, False
    pooled = np.zeros((2, k, groups))
    for cluster in range(k):
        for column in range(sums.shape[2]):
            for part in range(2 if column_labels[column] >= 0 else 0):
                pooled[part, cluster, int(column_labels[column])] += sums[part, cluster, column]
        for group in range(groups):
            if pooled[0, cluster, group]:
                mean = pooled[1, cluster, group] / pooled[0, cluster, group]
                has_moved |= mean != centers[cluster, group]
                centers[cluster, group] = mean
    return has_moved


@kernel
def _expand(centers: Floats, labels: Floats, expanded: Floats) -> None:
    """The centres as whole lines: NaN where the crossing line is trimmed."""
    for cluster in range(len(centers)):
        for at in range(expanded.shape[1]):
            expanded[cluster, at] = centers[cluster, int(labels[at])] if labels[at] >= 0 else np.nan


@kernel
def _flipped(matrix: Floats) -> Floats:
    flipped = np.empty((matrix.shape[1], matrix.shape[0]))
    for i in range(len(matrix)):
        for j in range(len(flipped)):
            flipped[j, i] = matrix[i, j]
    return flipped


# Assigning to a slice would do for these two, but takes seconds to compile.
@kernel
def _copy(source: Floats, target: Floats) -> None:
    for i in range(len(source)):
        for j in range(source.shape[1]):
            target[i, j] = source[i, j]


@kernel
def _save(labels: Floats, target: Labels) -> None:
    for at in range(len(target)):
        target[at] = int(labels[at])
