"""Eigenvalues and axes of many small symmetric matrices at once."""

from functools import lru_cache

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.blas import one_blas_thread
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.vectors import (
    NARROW,
    if_above,
    load_narrow,
    magnitude,
    root,
    store,
    total,
)

_WIDEST_FOR_JACOBI = 32
_MOST_SWEEPS = 30
# A fit and its neighbours on a grid meet a third of their matrices again. Remembering these
# costs at most 20 MB, and narrower ones are not worth looking up.
_REMEMBERED, _REMEMBERED_WIDTHS = 18, range(48, 257)


def decompose(matrices: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues (..., p), none negative and in no set order, and axes (..., p, p) as rows."""
    p = matrices.shape[-1]
    flat = matrices.reshape(-1, p, p)
    values, axes = np.empty(flat.shape[:2]), np.empty(flat.shape)
    # Jacobi takes as long for one matrix as for a full vector of them.
    if p <= _WIDEST_FOR_JACOBI and 6 * len(flat) >= p - 4:
        spread(_rotate, -(-len(flat) // NARROW), 40 * p * flat.size, flat, values, axes)
    else:
        with one_blas_thread():
            spread(_call_lapack, len(flat), 100 * p * flat.size, flat, values, axes)
    return values.reshape(matrices.shape[:-1]), axes.reshape(matrices.shape)


def _call_lapack(matrices: Floats, values: Floats, axes: Floats, first: int, last: int) -> None:
    if (p := matrices.shape[-1]) in _REMEMBERED_WIDTHS:
        for at in range(first, last):
            values[at], axes[at] = _remembered(matrices[at].tobytes(), p)
    else:
        values[first:last], axes[first:last] = _eigh(matrices[first:last])


@lru_cache(_REMEMBERED)
def _remembered(matrix: bytes, p: int) -> tuple[Floats, Floats]:
    return _eigh(np.frombuffer(matrix).reshape(p, p))


def _eigh(matrices: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrices)
    return np.maximum(values, 0), vectors.swapaxes(-1, -2)


@kernel
def _rotate(matrices: Floats, values: Floats, axes: Floats, first: int, last: int) -> None:
    """Jacobi's cyclic method, with one matrix in each lane."""
    count, p, _ = matrices.shape
    upper, turned = np.empty((p, p, NARROW)), np.empty((p, p, NARROW))
    for batch in range(first, last):
        used = min(NARROW, count - batch * NARROW)
        for i in range(p):
            for j in range(p):
                for lane in range(NARROW):
                    turned[i, j, lane] = i == j
                    upper[i, j, lane] = matrices[batch * NARROW + min(lane, used - 1), i, j]
        for _ in range(_MOST_SWEEPS):
            moved = False
            for i in range(p - 1):
                for j in range(i + 1, p):
                    low, high = load_narrow(upper, (i, i, 0)), load_narrow(upper, (j, j, 0))
                    off = load_narrow(upper, (i, j, 0))
                    # A settled lane turns by exactly 0, so no matrix depends on its neighbours.
                    off = if_above(off * off, 1e-26 * magnitude(low * high) + 1e-200, off, 0.0)
                    if total(magnitude(off)) == 0:
                        continue
                    moved = True
                    half = 0.5 * (high - low)
                    length = root(half * half + off * off) + 1e-200
                    tangent = off / if_above(0.0, half, half - length, half + length)
                    cosine = 1.0 / root(1.0 + tangent * tangent)
                    sine = tangent * cosine
                    store(upper, (i, i, 0), low - tangent * off)
                    store(upper, (j, j, 0), high + tangent * off)
                    store(upper, (i, j, 0), load_narrow(upper, (i, j, 0)) - off)
                    for other in range(p):
                        a, b = (
                            load_narrow(turned, (i, other, 0)),
                            load_narrow(turned, (j, other, 0)),
                        )
                        store(turned, (i, other, 0), cosine * a - sine * b)
                        store(turned, (j, other, 0), sine * a + cosine * b)
                        if other != i and other != j:
                            at_i = (min(i, other), max(i, other), 0)
                            at_j = (min(j, other), max(j, other), 0)
                            a, b = load_narrow(upper, at_i), load_narrow(upper, at_j)
                            store(upper, at_i, cosine * a - sine * b)
                            store(upper, at_j, sine * a + cosine * b)
            if not moved:
                break
        for lane in range(used):
            for i in range(p):
                values[batch * NARROW + lane, i] = max(upper[i, i, lane], 0.0)
                for j in range(p):
                    axes[batch * NARROW + lane, i, j] = turned[i, j, lane]
