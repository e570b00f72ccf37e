"""Factoring a small scatter matrix inside a kernel."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import inlined

_LEAST_PIVOT = 1e-12


@inlined
def whiten(matrix: Floats, inverse: Floats, line: Floats, rows: int) -> float:
    """Write the inverse of a lower triangle's Cholesky factor, and return the log-determinant.

    `inverse` may be the matrix itself, and `line` is room for a row. A flat direction gets a tiny
    width or, given the `rows` that the scatter is a sum over, ends the work with NaN.
    """
    log_determinant = 0.0
    for i in range(len(matrix)):
        pivot = diagonal = matrix[i, i]
        for j in range(i):
            entry = 0.0
            for other in range(j + 1):
                entry += inverse[j, other] * matrix[i, other]
            line[j] = entry
            pivot -= entry * entry
        if rows and not pivot > _LEAST_PIVOT * max(rows, diagonal):
            return np.nan
        pivot = max(pivot, _LEAST_PIVOT * diagonal)
        log_determinant += np.log(pivot)
        inverse[i, i] = unit = 1 / np.sqrt(pivot)
        for j in range(i):
            entry = 0.0
            for other in range(j, i):
                entry += line[other] * inverse[other, j]
            inverse[i, j] = -entry * unit
    return log_determinant
