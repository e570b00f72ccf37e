"""One row under one Gaussian, with any of its cells absent (Goodnight's sweep operator, 1979).

Let P be the precision matrix and A what it becomes when the absent cells are swept out. Only the
diagonal of A and its rows for absent cells are held, so switching a cell costs O(p * absent).
Everything lives in one array of work space, whose rows are padded to whole lanes.
"""

import numpy as np

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.compiled import inlined, kernel
from trimwatch.algorithms.core.lanes import WIDTH, fill, if_above, load, store, total

GAP = 0
"""The row less the centre, with 0 for a missing cell."""
ABSENT = 1
"""1 for a cell that is missing or snipped, else 0."""
DIAGONAL = 2
"""Of A: a kept cell's precision given the other kept ones, or minus an absent one's variance."""
RESIDUAL = 3
"""Each cell less its expected value given the other kept cells."""
_SPARE = 4
PRODUCT = 5
"""A times the kept gaps. For an absent cell, that is the centre less its expected value."""
SWEPT = 6
"""Row SWEPT + j is row j of A, while cell j is absent."""


def padded(matrices: Floats) -> Floats:
    """Precision matrices (k, p, p) as the kernels read them: whole lanes, and the diagonal last."""
    k, p, _ = matrices.shape
    result = np.zeros((k, p + 1, -(-p // WIDTH) * WIDTH))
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
    p, change = cells.shape[1], 0.0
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
    p, lanes, own = precisions.shape[1] - 1, range(0, work.shape[1], WIDTH), SWEPT + cell
    if not work[ABSENT, cell]:
        for at in lanes:
            store(work, (_SPARE, at), load(precisions, (cluster, cell, at)))
        _sweep_out(work, p, own)
    pivot = work[own, cell]
    work[ABSENT, cell] = 1.0 - work[ABSENT, cell]
    size = max(abs(pivot), 1e-290)
    for other in range(p):
        if work[ABSENT, other] and other != cell:
            shared = work[own, other]
            for at in lanes:
                less = load(work, (own, at)) * (shared / pivot)
                store(work, (SWEPT + other, at), load(work, (SWEPT + other, at)) - less)
            work[SWEPT + other, cell] = shared / size
    for at in lanes:
        line = load(work, (own, at))
        store(work, (DIAGONAL, at), load(work, (DIAGONAL, at)) - line * (line * (1 / pivot)))
        store(work, (own, at), line * (1 / size))
    work[own, cell] = work[DIAGONAL, cell] = -1 / pivot
    return float(np.log(size))


@kernel
def regress(work: Floats, precisions: Floats, cluster: int) -> float:
    """Set the residuals. Returns the squared Mahalanobis distance of the kept cells.

    It starts afresh from the kept cells: an update would lose all precision to a cell of 1e12.
    """
    p, lanes = precisions.shape[1] - 1, range(0, work.shape[1], WIDTH)
    for at in lanes:
        store(work, (RESIDUAL, at), load(work, (GAP, at)) * (1.0 - load(work, (ABSENT, at))))
    for at in lanes:
        product = fill(0.0)
        for column in range(p):
            product += load(precisions, (cluster, column, at)) * work[RESIDUAL, column]
        store(work, (_SPARE, at), product)
    _sweep_out(work, p, PRODUCT)
    squares = fill(0.0)
    for at in lanes:
        product, absent = load(work, (PRODUCT, at)), load(work, (ABSENT, at))
        squares += product * load(work, (RESIDUAL, at))
        of_kept = product / load(work, (DIAGONAL, at))
        store(work, (RESIDUAL, at), if_above(absent, 0.0, load(work, (GAP, at)) + product, of_kept))
    return float(total(squares))


@inlined
def _sweep_out(work: Floats, p: int, target: int) -> None:
    """From P times a vector that is 0 in the absent cells, in _SPARE, to A times that vector."""
    for at in range(0, work.shape[1], WIDTH):
        result = load(work, (_SPARE, at)) * (1.0 - load(work, (ABSENT, at)))
        for cell in range(p):
            if work[ABSENT, cell]:
                result -= load(work, (SWEPT + cell, at)) * work[_SPARE, cell]
        store(work, (target, at), result)
