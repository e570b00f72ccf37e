"""Each row's best cluster and cells to snip, when every snip has a price.

With the price in place of a budget the rows are independent. A row switches single cells while
that pays, in each cluster and from two starts.
"""

from typing import Any, NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Labels
from trimwatch.algorithms.kernels.compiled import inlined, kernel
from trimwatch.algorithms.kernels.elementary import log
from trimwatch.algorithms.kernels.sweep import (
    ABSENT,
    DIAGONAL,
    RESIDUAL,
    open_row,
    regress,
    switch,
    work_space,
)
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.vectors import (
    WIDTH,
    fill,
    if_above,
    load,
    magnitude,
    store,
    total,
)

_SNIPPED, _GAIN, _MOVE, _ALONE = range(4)
NO_REFERENCES = np.empty(0)
STAY, NEARBY, ANYWHERE = 0, 1, 2
"""How far a row looks: it only prices its cells, switches cells, or tries every start too."""


class Snips(NamedTuple):
    labels: Labels
    """A row's cluster, or TRIMMED."""
    mask: Flags
    """The snipped cells."""


_NOTHING_HELD = Snips(np.empty(0, np.int16), np.empty((0, 0), bool))


class Effort(NamedTuple):
    """How hard a row searches. That can change its choice, so a model stores it."""

    far_alone: float = 6.635
    """Bad cells can cover for each other, so one start snips all whose own z² is above this."""
    hope: float = 3.0
    """A start is given up when this many moves as good as its next would not catch the best."""
    many_cells: int = 16
    """With more far cells than this, another cluster is tried only with none snipped."""


class Terms(NamedTuple):
    """Snipping a kept cell gains (z² + log(C / v)) / 2, where C is its variance given the other
    kept cells and v its column's reference variance."""

    centers: Floats
    precisions: Floats
    variances: Floats
    """(k, p): each column's own."""
    constants: Floats
    """(k,): a row's objective at the centre."""
    prices: Floats
    """(k,)"""
    net_prices: Floats
    """(k,): the least that a snip costs, once its cell's log variance is replaced."""
    log_references: Floats
    """(p,): log v. If empty, v is C, and a cell is judged by its z alone."""
    effort: Effort = Effort()


class Choices(NamedTuple):
    labels: Labels
    objectives: Floats
    """(rows,), less the price of the snips."""
    snipped: Flags
    gains: Floats
    """(rows, p): what snipping each cell gains, with the others as they are; NaN if missing."""


def choose(cells: Floats, terms: Terms, held: Snips | None, reach: int) -> Choices:
    """`held` is the last round's choice, to start from. Without it, each row is on its own."""
    labels, snipped = held or _NOTHING_HELD
    rows, p = cells.shape
    found = Choices(
        np.zeros(rows, np.int16), np.empty(rows), np.zeros((rows, p), bool), np.zeros((rows, p))
    )
    work = rows * len(terms.centers) * p * (8 * p + 400)
    spread(_choose, rows, work, cells, terms, labels, snipped, reach, found)
    return found


@kernel
def _choose(
    cells: Floats,
    terms: Terms,
    held_labels: Labels,
    held: Flags,
    reach: int,
    found: Choices,
    first: int,
    last: int,
) -> None:
    centers, precisions, variances, constants, prices, net_prices, log_references, effort = terms
    far_alone, hope, many_cells = effort
    labels, objectives, snipped, gains = found
    (k, p), is_warm = centers.shape, len(held) > 0
    work, marks = work_space(precisions), np.zeros((4, precisions.shape[2]))
    references, least_price = np.zeros(precisions.shape[2]), np.inf
    for column in range(len(log_references)):
        references[column] = log_references[column]
    for cluster in range(k):
        least_price = min(least_price, prices[cluster])
    for row in range(first, last):
        best, count, far_at_first, is_out, is_remote = -np.inf, 0, 0, False, False
        home: Any = np.int64(held_labels[row]) if is_warm else -1
        # With the likeliest cluster first, the others are soon given up.
        first_tried = home if home >= 0 else _likeliest(cells, row, centers, variances, far_alone)
        for turn in range(2 * k if reach == ANYWHERE else 1):
            cluster, is_bare = (first_tried + turn // 2) % k, turn % 2 == 1
            if not is_bare:
                far = _judge_alone(cells, row, centers, variances, cluster, far_alone, marks)
                far_at_first = far_at_first if turn else far
                slack = constants[cluster] - best
                is_out = turn > 0 and _is_hopeless(marks, p, net_prices[cluster], slack)
                # Many snips are costly to try, and the bare start shows if the cells fit together.
                is_remote = turn > 0 and far > max(many_cells, 0.75 * far_at_first)
            if is_out or (not (count or is_remote) if is_bare else is_remote):
                continue
            count = 0
            for column in range(p):
                is_far = marks[_ALONE, column] > far_alone
                is_snipped = not is_bare and (held[row, column] if is_warm else is_far)
                marks[_SNIPPED, column] = is_snipped
                count += is_snipped
            cost, missing = open_row(work, precisions, cluster, centers, cells, row), 0.0
            for column in range(p):
                missing += work[ABSENT, column] * (references[column] + 1)
                if marks[_SNIPPED, column]:
                    cost += switch(work, precisions, cluster, column)
            snips, cell = count, -1
            for moves_left in range(0 if reach == STAY else 3 * p, -1, -1):
                squares = regress(work, precisions, cluster, cell)
                stand_ins = _appraise(work, marks, references, len(log_references) > 0)
                objective = constants[cluster] - 0.5 * (cost + squares + stand_ins + missing)
                objective -= least_price * snips
                cell, profit = _best_move(work, marks, p, prices[cluster])
                if cell < 0 or not moves_left or objective + hope * profit < best:
                    break
                cost += switch(work, precisions, cluster, cell)
                snips += -1 if marks[_SNIPPED, cell] else 1
                marks[_SNIPPED, cell] = 1.0 - marks[_SNIPPED, cell]
            if objective > best + 1e-9 or not turn:
                best, objectives[row], labels[row] = objective, objective, cluster
                for column in range(p):
                    snipped[row, column] = marks[_SNIPPED, column] > 0
                    is_missing = np.isnan(cells[row, column])
                    gains[row, column] = np.nan if is_missing else marks[_GAIN, column]


@inlined
def _judge_alone(
    cells: Floats,
    row: int,
    centers: Floats,
    variances: Floats,
    cluster: int,
    far_alone: float,
    marks: Floats,
) -> int:
    """Set each cell's squared z in its column. Returns how many are far."""
    far = 0
    for column in range(cells.shape[1]):
        gap = cells[row, column] - centers[cluster, column]
        marks[_ALONE, column] = square = gap * gap / variances[cluster, column]
        far += square > far_alone
    return far


@inlined
def _is_hopeless(marks: Floats, p: int, price: float, slack: float) -> bool:
    """Whether a row would lose more than `slack` against one at the cluster's centre.

    A kept cell loses it at least z² / 2 on its own, so each cell beyond that must be paid for.
    """
    paid = 0
    while price > 0 and slack >= paid * price:
        needed = 0
        for column in range(p):
            needed += marks[_ALONE, column] > 2 * (slack - paid * price)
        if needed == paid:
            return False
        paid = needed
    return price > 0


@inlined
def _likeliest(
    cells: Floats, row: int, centers: Floats, variances: Floats, far_alone: float
) -> int:
    """The nearest cluster, by each column on its own."""
    nearest, least = 0, np.inf
    for cluster in range(len(centers)):
        cost = 0.0
        for column in range(cells.shape[1]):
            gap = cells[row, column] - centers[cluster, column]
            error = gap * gap / variances[cluster, column]
            cost += error if error < far_alone else far_alone
        if cost < least:
            nearest, least = cluster, cost
    return nearest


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
