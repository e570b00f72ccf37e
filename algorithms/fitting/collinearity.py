"""Finding a column that the others determine."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.tiles import FARTHEST

_GLANCE = 512


def collinear_columns(values: Floats, least_share: float, *, intercept: bool = True) -> list[int]:
    """The first column with under `least_share` of its size that is new, after the earlier ones
    that determine it; or nothing. Most tables show at a glance that they have none."""
    if len(values) > _GLANCE and not collinear_columns(
        values[:_GLANCE], least_share, intercept=intercept
    ):
        return []
    halves = values / 2
    if intercept:
        halves -= np.median(halves, axis=0)
    typical = [np.median(np.abs(c[c != 0])) if c.any() else 1.0 for c in halves.T]
    with np.errstate(over="ignore"):
        design = np.clip(halves / typical, -FARTHEST, FARTHEST)
    design = np.column_stack([np.ones((len(design), int(intercept))), design])
    # Shrinking a row keeps the rank, and stops one wild row from making all columns look alike.
    design /= np.maximum(np.abs(design).max(axis=1, keepdims=True), 1)
    design /= np.maximum(np.linalg.norm(design, axis=0), 1e-300)
    triangle = np.zeros((design.shape[1],) * 2)
    triangle[: len(design)] = np.linalg.qr(design, "r")
    for column in np.flatnonzero(np.abs(triangle.diagonal()) <= least_share).tolist():
        weights = np.linalg.lstsq(triangle[:column, :column], triangle[:column, column])[0]
        return [*np.flatnonzero(abs(weights[int(intercept) :]) > 1e-4).tolist(), column - intercept]
    return []
