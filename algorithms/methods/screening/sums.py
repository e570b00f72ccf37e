"""Exact linear relations between raw columns, such as a total and its parts.

The ensemble cannot see them once logarithms have bent them.
"""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.robust import column_medians, robust_scales
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.methods.screening.block_diagonal import WIDEST_BLOCK

_SAMPLE_ROWS, _ROWS_PER_COLUMN = 1024, 10
_KEPT, _STEPS = 0.8, 6
# 97% of the rows must meet a relation to within this share of a column's scale.
_MOST_ERROR = 0.01


class Sum(NamedTuple):
    """Ordinary rows have (cells * weights).sum() within 1 of the total."""

    weights: Floats
    total: float

    def errors(self, values: Floats) -> Floats:
        """NaN for a row that lacks a part."""
        errors = np.full(len(values), -self.total)
        for column in self.weights.nonzero()[0]:
            errors += self.weights[column] * values[:, column].clip(-1e100, 1e100)
        return errors


def learn_sums(values: Floats) -> list[Sum]:
    """From rows in canonical order."""
    values = values[:_SAMPLE_ROWS]
    p, full = values.shape[1], np.flatnonzero(np.isnan(values).mean(axis=0) < 0.1)
    values = values[:, full][~np.isnan(values[:, full]).any(axis=1)]
    if not 1 < len(full) <= min(WIDEST_BLOCK, len(values) // _ROWS_PER_COLUMN):
        return []
    centers = column_medians(values)
    scales = robust_scales(values - centers).clip(1e-100, 1e100)
    cells = ((values.clip(-1e100, 1e100) - centers) / scales).clip(-1e6, 1e6)
    found, free = [], np.flatnonzero((cells != 0).mean(axis=0) > 1 - _KEPT + 0.1)
    while len(free) > 1 and (relation := _relation(cells[:, free])) is not None:
        weights, (own, total) = np.zeros(p), relation
        weights[full[free]] = own / scales[free]
        found.append(Sum(weights, total + float((weights[full] * centers).sum())))
        free = np.delete(free, np.abs(own).argmax())
    return found


def _relation(cells: Floats) -> tuple[Floats, float] | None:
    """The direction of least variance in the rows that meet it best, if that is next to none."""
    errors = np.abs(cells).max(axis=1)
    for _ in range(_STEPS):
        kept = cells[errors.argsort(kind="stable")[: int(_KEPT * len(cells))]]
        gaps = kept - kept.mean(axis=0)
        weights = np.linalg.eigh(np.einsum("ri,rj->ij", gaps, gaps))[1][:, 0]
        weights[np.abs(weights) < _MOST_ERROR / 10] = 0.0
        sums = (cells * weights).sum(axis=1)
        errors = np.abs(sums - (total := float(np.median(sums))))
    error = float(np.quantile(errors, 0.97))
    tolerance = max(2 * error, _MOST_ERROR / 10)
    is_exact = error < _MOST_ERROR and np.count_nonzero(weights) > 1
    return (weights / tolerance, total / tolerance) if is_exact else None
