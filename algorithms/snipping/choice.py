"""Each row's best cluster and cells to snip, when every snip has a price.

With the price in place of a budget the rows are independent. A row switches single cells while
that pays, in each cluster and from two starts.
"""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.core.arrays import Flags, Floats, Labels
from trimwatch.algorithms.core.compiled import kernel
from trimwatch.algorithms.core.elementary import log
from trimwatch.algorithms.core.lanes import WIDTH, fill, if_above, load, magnitude, store, total
from trimwatch.algorithms.core.threads import spread
from trimwatch.algorithms.snipping.sweep import (
    ABSENT,
    DIAGONAL,
    RESIDUAL,
    open_row,
    regress,
    switch,
    work_space,
)

# Bad cells in one row can cover for each other, so one start snips all that are far on their own.
_FAR_ALONE = 6.635
# A start is given up when this many moves as good as its next would not catch the best so far.
_HOPE = 3.0
_SNIPPED, _GAIN, _MOVE = 0, 1, 2
NO_LABELS, NO_MASK, NO_REFERENCES = np.empty(0, np.int16), np.empty((0, 0), bool), np.empty(0)


class Terms(NamedTuple):
    """Snipping a kept cell gains (z² + log(C / v)) / 2, where C is its variance given the other
    kept cells and v its column's reference variance."""

    centers: Floats
    precisions: Floats
    variances: Floats
    """(k, p): each column's own."""
    constants: Floats
    """(k,): a row's merit at the centre."""
    prices: Floats
    """(k,)"""
    log_references: Floats
    """(p,): log v. If empty, v is C, and a cell is judged by its z alone."""


class Choices(NamedTuple):
    labels: Labels
    merits: Floats
    """(rows,), less the price of the snips."""
    snipped: Flags
    gains: Floats
    """(rows, p): what snipping each cell gains, with the others as they are; NaN if missing."""


def choose(
    cells: Floats, terms: Terms, labels: Labels = NO_LABELS, snipped: Flags = NO_MASK
) -> Choices:
    """Given the last round's labels and snips, start from those and skip what looks hopeless."""
    rows, p = cells.shape
    found = Choices(
        np.zeros(rows, np.int16), np.empty(rows), np.zeros((rows, p), bool), np.zeros((rows, p))
    )
    work = rows * len(terms.centers) * p * (8 * p + 400)
    spread(_choose, rows, work, cells, terms, labels, snipped, found)
    return found


@kernel
def _choose(
    cells: Floats,
    terms: Terms,
    held_labels: Labels,
    held: Flags,
    found: Choices,
    first: int,
    last: int,
) -> None:
    centers, precisions, variances, constants, prices, log_references = terms
    labels, merits, snipped, gains = found
    (k, p), is_warm = centers.shape, len(held) > 0
    work, marks = work_space(precisions), np.zeros((3, precisions.shape[2]))
    references, least_price = np.zeros(precisions.shape[2]), np.inf
    for column in range(len(log_references)):
        references[column] = log_references[column]
    for cluster in range(k):
        least_price = min(least_price, prices[cluster])
    for row in range(first, last):
        best, count = -np.inf, 0
        for turn in range(2 * k):
            cluster = (turn // 2 + (max(held_labels[row], 0) if is_warm else 0)) % k
            is_bare = turn % 2 == 1
            if is_bare and not count:
                continue
            cost, count = open_row(work, precisions, cluster, centers, cells, row), 0
            missing = 0.0
            for column in range(p):
                marks[_SNIPPED, column] = 0.0
                missing += work[ABSENT, column] * (references[column] + 1)
            for column in range(0 if is_bare else p):
                gap = cells[row, column] - centers[cluster, column]
                is_far = gap * gap > _FAR_ALONE * variances[cluster, column]
                if held[row, column] if is_warm else is_far:
                    cost += switch(work, precisions, cluster, column)
                    marks[_SNIPPED, column] = 1.0
                    count += 1
            snips = count
            for moves_left in range(3 * p, -1, -1):
                squares = regress(work, precisions, cluster)
                stand_ins = _appraise(work, marks, references, len(log_references) > 0)
                merit = constants[cluster] - 0.5 * (cost + squares + stand_ins + missing)
                merit -= least_price * snips
                cell, profit = _best_move(work, marks, p, prices[cluster])
                if cell < 0 or not moves_left or (is_warm and merit + _HOPE * profit < best):
                    break
                cost += switch(work, precisions, cluster, cell)
                snips += -1 if marks[_SNIPPED, cell] else 1
                marks[_SNIPPED, cell] = 1.0 - marks[_SNIPPED, cell]
            if merit > best + 1e-9 or not turn:
                best, merits[row], labels[row] = merit, merit, cluster
                for column in range(p):
                    snipped[row, column] = marks[_SNIPPED, column] > 0
                    is_missing = np.isnan(cells[row, column])
                    gains[row, column] = np.nan if is_missing else marks[_GAIN, column]


@kernel
def _appraise(work: Floats, marks: Floats, references: Floats, has_references: bool) -> float:
    """Set each cell's gain. Returns the summed log variances that stand in for snipped cells."""
    stand_ins = fill(0.0)
    for at in range(0, work.shape[1], WIDTH):
        size, absent = magnitude(load(work, (DIAGONAL, at))), load(work, (ABSENT, at))
        precision = if_above(absent, 0.0, 1.0 / size, size)
        log_variance, residual = 0.0 - log(precision), load(work, (RESIDUAL, at))
        reference = load(references, (at,)) if has_references else log_variance
        gain = 0.5 * (residual * residual * precision + (log_variance - reference))
        store(marks, (_GAIN, at), gain)
        stand_ins += reference * load(marks, (_SNIPPED, at))
    return float(total(stand_ins))


@kernel
def _best_move(work: Floats, marks: Floats, p: int, price: float) -> tuple[int, float]:
    """The cell whose switch pays most, or -1, and by how much."""
    for at in range(0, work.shape[1], WIDTH):
        profit = load(marks, (_GAIN, at)) - price
        of_present = if_above(load(work, (ABSENT, at)), 0.0, 0.0, profit)
        profit = if_above(load(marks, (_SNIPPED, at)), 0.0, 0.0 - profit, of_present)
        store(marks, (_MOVE, at), profit)
    cell, most = -1, 1e-9
    for column in range(p):
        if marks[_MOVE, column] > most:
            cell, most = column, marks[_MOVE, column]
    return cell, most
