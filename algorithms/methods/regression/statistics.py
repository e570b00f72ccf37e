"""The statistics that a grid of regressions is chosen by."""

import math

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.consistency import consistency_factor
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.methods.regression.method import Lines
from trimwatch.algorithms.methods.regression.steps import LineSteps, residuals

_CORE_SHARE = 0.99
_REWEIGHTINGS = 12
_SAMPLE_ROWS = 8192
_STRAY_ROWS = 0.1
"""How many rows of a clean table are expected to count as outlying."""


def crisp_statistics(data: Scaled, fit: Fit[Lines], steps: LineSteps, kept: float) -> Statistics:
    """Of a crisp fit. Its BIC counts `kept` rows, since a second cut rounds differently by k."""
    labels, unit = fit.labels[data.table.order], float(data.scaling.scales[-1])
    lines = fit.model.quadratics
    errors, deviations = residuals(lines, data.tiles), 1 / lines.whitening[0, :, 0, -1]
    k, coefficients = len(deviations), len(data.table.columns) + steps.intercept
    parameters = k * coefficients + (k - 1) * (2 - steps.equal_weights - 1 / steps.restr_factor) + 1
    likelihood = _log_likelihood(errors, deviations, labels, steps.equal_weights) - math.log(unit)
    bic = parameters * math.log(kept) - 2 * kept * likelihood
    return {"bic": bic, **_spreads(errors, deviations, labels, unit)}


def _log_likelihood(
    errors: Floats, deviations: Floats, labels: Labels, equal_weights: bool
) -> float:
    """The mean over the kept rows, each under its own line. Errors are (k, rows)."""
    kept = np.flatnonzero(labels >= 0)
    own, k = labels[kept], len(deviations)
    weights = np.full(k, 1 / k) if equal_weights else np.bincount(own, minlength=k) / len(own)
    squares = (errors[own, kept] / deviations[own]) ** 2
    return float(np.log((weights / deviations)[own]).mean() - (squares.mean() + LOG_2PI) / 2)


def _spreads(errors: Floats, deviations: Floats, labels: Labels, unit: float) -> Statistics:
    """The residuals' scale, freed of the effect of trimming, and the share of rows far beyond."""
    squares = ((errors / deviations[:, None]) ** 2).min(axis=0)
    sample, factor = squares[:_SAMPLE_ROWS], 1.0
    reach, correction = chdtri(1, 1 - _CORE_SHARE), consistency_factor(_CORE_SHARE, 1)
    for _ in range(_REWEIGHTINGS):
        core = sample[sample <= reach * factor]
        factor = max(correction * core.sum() / max(len(core), 1), 1.0)
    kept = np.flatnonzero(labels >= 0)
    own = labels[kept]
    sums, sizes = np.bincount(own, errors[own, kept] ** 2), np.bincount(own)
    return {
        "residual_scale": unit * math.sqrt(factor * (deviations[own] ** 2).mean()),
        "widest_spread": unit * math.sqrt(factor * (sums / np.maximum(sizes, 1)).max()),
        "min_weight": float(sizes.min() / len(own)),
        "outlying_share": float((squares > factor * chdtri(1, _STRAY_ROWS / len(squares))).mean()),
    }
