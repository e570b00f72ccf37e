"""BLAS and LAPACK, which beat our kernels on wide tables."""

from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from trimwatch.algorithms.kernels.arrays import Floats

# Below this, holding BLAS to one thread costs more than its products save.
_LEAST_COLUMNS = 32


def one_blas_thread() -> Any:
    """A block whose results do not depend on how many threads BLAS would take."""
    return _controller().limit(limits=1)


def cross_products(rows: Floats) -> Floats:
    """X'X for each matrix X in (..., rows, p)."""
    if rows.shape[-1] < _LEAST_COLUMNS:
        return np.asarray(np.einsum("...ai,...aj->...ij", rows, rows))
    with one_blas_thread():
        return rows.swapaxes(-1, -2) @ rows


@cache
def _controller() -> Any:
    return ThreadpoolController()
