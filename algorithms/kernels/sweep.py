"""One row under one Gaussian, with any of its cells absent (Goodnight's sweep operator, 1979).

Let P be the precision matrix and A what it becomes when the absent cells are swept out. Only the
diagonal of A and its rows for absent cells are held, so switching a cell costs O(p * absent).
Everything lives in one array of work space, whose rows are padded to whole vectors.
"""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import inlined, kernel
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, if_above, load, store, total

GAP = 0
"""The row less the centre, with 0 for a missing cell."""
ABSENT = 1
"""1 for a cell that is missing or snipped, else 0."""
DIAGONAL = 2
"""Of A: a kept cell's precision given the other kept ones, or minus an absent one's variance."""
RESIDUAL = 3
"""Each cell less its expected value given the other kept cells."""
PRODUCT = 4
"""A times the kept gaps. For an absent cell, that is the centre less its expected value."""
LISTED = 5
"""The number of absent cells, and then their columns."""
_SPARE = 6
SWEPT = 7
"""Row SWEPT + j is row j of A, while cell j is absent."""
# Updating for a cell with a larger squared z would cost the others their digits.
_WILD = 1e6


def padded(matrices: Floats) -> Floats:
    """Precision matrices (k, p, p) as kernels read them: whole vectors, and the diagonal last."""
    k, p, _ = matrices.shape
    result = np.zeros((k, p + 1, (p // WIDTH + 1) * WIDTH))
    result[:, p] = 1.0
    result[:, :p, :p], result[:, p, :p] = matrices, matrices.diagonal(axis1=1, axis2=2)
    return result


@inlined
def work_space(precisions: Floats) -> Floats:
    return np.zeros((SWEPT + precisions.shape[1], precisions.shape[2]))


@kernel
def open_row(
    work: Floats, precisions: Floats, cluster: int, centers: Floats, cells: Floats, row: int
) -> float:
    """Begin with the missing cells absent. Returns the change in the log determinant."""
    p, change, work[LISTED, 0] = cells.shape[1], 0.0, 0.0
    for at in range(0, work.shape[1], WIDTH):
        store(work, (ABSENT, at), fill(0.0))
        store(work, (DIAGONAL, at), load(precisions, (cluster, p, at)))
    for column in range(p):
        work[GAP, column] = cells[row, column] - centers[cluster, column]
        if np.isnan(cells[row, column]):
            work[GAP, column] = 0.0
            change += switch(work, precisions, cluster, column)
    return change


@kernel
def switch(work: Floats, precisions: Floats, cluster: int, cell: int) -> float:
    """Make a kept cell absent, or the reverse. Returns the change in the log determinant."""
    chunks, own, count = range(0, work.shape[1], WIDTH), SWEPT + cell, int(work[LISTED, 0])
    was_kept = not work[ABSENT, cell]
    if was_kept:
        for at in chunks:
            store(work, (_SPARE, at), load(precisions, (cluster, cell, at)))
        _sweep_out(work, own)
    else:
        for place in range(1, count):
            if work[LISTED, place] == cell:
                work[LISTED, place] = work[LISTED, count]
        count -= 1
    pivot = work[own, cell]
    unit, size = 1 / pivot, max(abs(pivot), 1e-290)
    for at in chunks:
        line = load(work, (own, at))
        for place in range(1, count + 1):
            other = int(work[LISTED, place])
            less = line * (work[own, other] * unit)
            store(work, (SWEPT + other, at), load(work, (SWEPT + other, at)) - less)
        store(work, (DIAGONAL, at), load(work, (DIAGONAL, at)) - line * (line * unit))
    for at in chunks:
        store(work, (own, at), load(work, (own, at)) * (1 / size))
    for place in range(1, count + 1):
        other = int(work[LISTED, place])
        work[SWEPT + other, cell] = work[own, other]
    work[own, cell] = work[DIAGONAL, cell] = -unit
    work[ABSENT, cell], work[LISTED, 0], work[LISTED, count + 1] = was_kept, count + was_kept, cell
    return float(np.log(size))


@kernel
def regress(work: Floats, precisions: Floats, cluster: int, switched: int) -> float:
    """Set the residuals. Returns the squared Mahalanobis distance of the kept cells.

    `switched` is the one cell that has switched since the last call, or -1 to start afresh.
    """
    p, chunks = precisions.shape[1] - 1, range(0, work.shape[1], WIDTH)
    if switched < 0 or not _follow(work, switched):
        for at in chunks:
            store(work, (RESIDUAL, at), load(work, (GAP, at)) * (1.0 - load(work, (ABSENT, at))))
        for at in chunks:
            product = fill(0.0)
            for column in range(p):
                product += load(precisions, (cluster, column, at)) * work[RESIDUAL, column]
            store(work, (_SPARE, at), product)
        _sweep_out(work, PRODUCT)
    squares = fill(0.0)
    for at in chunks:
        product, absent = load(work, (PRODUCT, at)), load(work, (ABSENT, at))
        gap, of_kept = load(work, (GAP, at)), product / load(work, (DIAGONAL, at))
        squares += product * if_above(absent, 0.0, 0.0, gap)
        store(work, (RESIDUAL, at), if_above(absent, 0.0, gap + product, of_kept))
    return float(total(squares))


@inlined
def _follow(work: Floats, cell: int) -> bool:
    """Bring PRODUCT up to date with one switch, in O(p), unless that is unsafe."""
    gap, residual, entry = work[GAP, cell], work[RESIDUAL, cell], work[DIAGONAL, cell]
    if not residual * residual * (-1 / entry if work[ABSENT, cell] else entry) < _WILD:
        return False
    step = residual / entry if work[ABSENT, cell] else residual
    for at in range(0, work.shape[1], WIDTH):
        store(
            work, (PRODUCT, at), load(work, (PRODUCT, at)) + load(work, (SWEPT + cell, at)) * step
        )
    work[PRODUCT, cell] = residual - gap if work[ABSENT, cell] else residual * entry
    return True


@inlined
def _sweep_out(work: Floats, target: int) -> None:
    """From P times a vector that is 0 in the absent cells, in _SPARE, to A times that vector."""
    for at in range(0, work.shape[1], WIDTH):
        result = load(work, (_SPARE, at)) * (1.0 - load(work, (ABSENT, at)))
        for place in range(1, int(work[LISTED, 0]) + 1):
            cell = int(work[LISTED, place])
            result -= load(work, (SWEPT + cell, at)) * work[_SPARE, cell]
        store(work, (target, at), result)
