"""The statistics that a grid of regressions is chosen by."""

import math

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.core.arrays import Floats, Labels
from trimwatch.algorithms.core.consistency import consistency_factor
from trimwatch.algorithms.core.gaussians import LOG_2PI
from trimwatch.algorithms.core.results import Statistics

_CORE_SHARE = 0.99
_REWEIGHTINGS = 12
_SAMPLE_ROWS = 8192
_STRAY_ROWS = 0.1
"""How many rows of a clean table are expected to count as outlying."""


def log_likelihood(
    residuals: Floats, deviations: Floats, labels: Labels, equal_weights: bool
) -> float:
    """The mean over the kept rows, each under its own line. Residuals are (k, rows)."""
    kept = np.flatnonzero(labels >= 0)
    own, k = labels[kept], len(deviations)
    weights = np.full(k, 1 / k) if equal_weights else np.bincount(own, minlength=k) / len(own)
    squares = (residuals[own, kept] / deviations[own]) ** 2
    return float(np.log((weights / deviations)[own]).mean() - (squares.mean() + LOG_2PI) / 2)


def free_parameters(k: int, coefficients: int, restr_factor: float, equal_weights: bool) -> float:
    return k * coefficients + (k - 1) * (2 - equal_weights - 1 / restr_factor) + 1


def spreads(residuals: Floats, deviations: Floats, labels: Labels, unit: float) -> Statistics:
    """The residuals' scale, freed of the effect of trimming, and the share of rows far beyond."""
    squares = ((residuals / deviations[:, None]) ** 2).min(axis=0)
    sample, factor = squares[:_SAMPLE_ROWS], 1.0
    reach, correction = chdtri(1, 1 - _CORE_SHARE), consistency_factor(_CORE_SHARE, 1)
    for _ in range(_REWEIGHTINGS):
        core = sample[sample <= reach * factor]
        factor = max(correction * core.sum() / max(len(core), 1), 1.0)
    kept = np.flatnonzero(labels >= 0)
    own = labels[kept]
    sums, sizes = np.bincount(own, residuals[own, kept] ** 2), np.bincount(own)
    return {
        "residual_scale": unit * math.sqrt(factor * (deviations[own] ** 2).mean()),
        "widest_spread": unit * math.sqrt(factor * (sums / np.maximum(sizes, 1)).max()),
        "min_weight": float(sizes.min() / len(own)),
        "outlying_share": float((squares > factor * chdtri(1, _STRAY_ROWS / len(squares))).mean()),
    }
