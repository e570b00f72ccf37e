"""Gaussian densities and expected cells, for rows whose absent cells are given."""

from typing import Any, NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.kernels.sweep import (
    ABSENT,
    DIAGONAL,
    GAP,
    LISTED,
    PRODUCT,
    RESIDUAL,
    SWEPT,
    open_row,
    regress,
    switch,
    work_space,
)
from trimwatch.algorithms.kernels.threads import spread

# Sums run over at most this many fixed blocks of rows, the same on any number of threads.
_BLOCKS, _LEAST_BLOCK = 16, 512


class Conditionals(NamedTuple):
    log_densities: Floats
    """(rows,) of the kept cells."""
    expected: Floats
    """(rows, p), given the row's other kept cells."""
    variances: Floats
    """(rows, p), about the expected values."""
    hidden: Floats
    """(blocks, k, p, p): the summed covariances of the absent cells."""


def conditionals(
    cells: Floats,
    snipped: Flags,
    labels: Labels,
    centers: Floats,
    precisions: Floats,
    log_determinants: Floats,
) -> Conditionals:
    """Each row under the cluster of its label. A row with a negative label gets zeros."""
    (rows, p), k = cells.shape, len(centers)
    blocks = min(rows // _LEAST_BLOCK + 1, _BLOCKS)
    found = Conditionals(
        np.zeros(rows), np.zeros((rows, p)), np.zeros((rows, p)), np.zeros((blocks, k, p, p))
    )
    arguments = (cells, snipped, labels, centers, precisions, log_determinants, found)
    spread(_condition, blocks, rows * p * (4 * p + 200), *arguments)
    return found


@kernel
def _condition(
    cells: Floats,
    snipped: Flags,
    labels: Labels,
    centers: Floats,
    precisions: Floats,
    log_determinants: Floats,
    found: Conditionals,
    first: int,
    last: int,
) -> None:
    log_densities, expected, variances, hidden = found
    (rows, p), work = cells.shape, work_space(precisions)
    for block in range(first, last):
        for row in range(rows * block // len(hidden), rows * (block + 1) // len(hidden)):
            cluster: Any = np.int64(labels[row])
            if cluster < 0:
                continue
            cost = log_determinants[cluster]
            cost += open_row(work, precisions, cluster, centers, cells, row)
            for column in range(p):
                if snipped[row, column] and not work[ABSENT, column]:
                    cost += switch(work, precisions, cluster, column)
            count = int(work[LISTED, 0])
            cost += regress(work, precisions, cluster, -1) + (p - count) * LOG_2PI
            log_densities[row] = -0.5 * cost if count < p else 0.0
            for column in range(p):
                variances[row, column] = 1 / abs(work[DIAGONAL, column])
                gap = work[GAP, column] - work[RESIDUAL, column]
                expected[row, column] = centers[cluster, column] + gap
            for place in range(1, count + 1):
                column = int(work[LISTED, place])
                variances[row, column] = abs(work[DIAGONAL, column])
                # Not from the residual, whose difference from a wild cell has no digits left.
                expected[row, column] = centers[cluster, column] - work[PRODUCT, column]
                for other in range(p):
                    covariance = -work[SWEPT + column, other] * work[ABSENT, other]
                    hidden[block, cluster, column, other] += covariance
