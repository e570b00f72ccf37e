"""The normal log density of rows with missing cells."""

from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.scaling import Scaling
from trimwatch.algorithms.fitting.cells import standardized
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.conditional import conditionals
from trimwatch.algorithms.kernels.restriction import LOOSEST_RATIO
from trimwatch.algorithms.kernels.sweep import padded


def log_density(
    data: Any, mean: Any = None, covariance: Any = None, *, empty_row: float = 0.0
) -> Floats:
    """Each row's normal log density over its present cells. NaN is a missing cell.

    `data` is (rows, p), or one row. The mean defaults to 0 and the covariance to the identity.
    A row with no cell gets `empty_row`.
    """
    values = np.atleast_2d(_numbers(data, "data", may_have_gaps=True))
    if values.ndim != 2 or not values.shape[1]:
        raise InvalidInput(f"`data` must be rows by columns, not of shape {values.shape}.")
    p = values.shape[1]
    center = np.zeros(p) if mean is None else _numbers(mean, "mean")
    matrix = np.eye(p) if covariance is None else _numbers(covariance, "covariance")
    for name, given, shape in ("mean", center, (p,)), ("covariance", matrix, (p, p)):
        if given.shape != shape:
            raise InvalidInput(
                f"`{name}` has shape {given.shape}, but a table of {p} columns needs {shape}."
            )
    deviations, precision, log_determinant = inverted(matrix, "covariance")
    cells = np.ascontiguousarray(standardized(values, Scaling(center, deviations)))
    found = conditionals(
        cells,
        np.zeros(cells.shape, bool),
        np.zeros(len(cells), np.int16),
        np.zeros((1, p)),
        padded(precision[None]),
        np.array([log_determinant]),
    )
    is_present = cells == cells
    densities = found.log_densities - (is_present * np.log(deviations)).sum(axis=1)
    return np.where(is_present.any(axis=1), densities, empty_row)


def _numbers(given: Any, name: str, may_have_gaps: bool = False) -> Floats:
    try:
        values = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        raise InvalidInput(f"`{name}` must hold only numbers, in rows of equal length.") from None
    for place in np.argwhere(np.isinf(values) if may_have_gaps else ~np.isfinite(values))[:1]:
        raise InvalidInput(f"`{name}` is not finite at {place.tolist()}. Correct that entry.")
    return values


def inverted(covariance: Floats, name: str) -> tuple[Floats, Floats, float]:
    """The standard deviations, and the inverse and log determinant of the correlations."""
    refusal = InvalidInput(f"`{name}` must be positive definite, and not all but singular.")
    if (covariance.diagonal() <= 0).any():
        raise refusal
    deviations = np.sqrt(covariance.diagonal())
    with np.errstate(over="ignore"):
        correlations = (covariance / deviations / deviations[:, None]).clip(-2, 2)
    for i, j in np.argwhere(np.abs(correlations - correlations.T) > 1e-8)[:1]:
        raise InvalidInput(f"`{name}` must be symmetric, but [{i}, {j}] is not [{j}, {i}].")
    values, axes = np.linalg.eigh((correlations + correlations.T) / 2)
    if values[0] * LOOSEST_RATIO <= values[-1]:
        raise refusal
    return deviations, axes / values @ axes.T, float(np.log(values).sum())
