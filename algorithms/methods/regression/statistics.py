"""The statistics that a grid of regressions is chosen by."""

import math

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.results import Fit, Statistics, cluster_sizes
from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.methods.regression.method import Lines
from trimwatch.algorithms.methods.regression.steps import LineSteps, residuals


def crisp_statistics(data: Scaled, fit: Fit[Lines], steps: LineSteps, kept: float) -> Statistics:
    """Of a crisp fit. Its BIC counts `kept` rows, since a second cut rounds differently by k."""
    labels, unit = fit.labels[data.table.order], float(data.scaling.scales[-1])
    lines = fit.model.quadratics
    errors, deviations = residuals(lines, data.tiles), 1 / lines.whitening[0, :, 0, -1]
    k, coefficients = len(deviations), data.tiles.columns - 1 + steps.intercept
    parameters = k * coefficients + (k - 1) * (2 - steps.equal_weights - 1 / steps.restr_factor) + 1
    likelihood = _log_likelihood(errors, deviations, labels, steps.equal_weights) - math.log(unit)
    bic = parameters * math.log(kept) - 2 * kept * likelihood
    # The correction of Hurvich and Tsai (1989), for each line: few rows are easily overfitted.
    size, spare = coefficients + 1, np.maximum(cluster_sizes(labels, k) - coefficients - 2, 1)
    correction = math.log(kept) * float((size * (size + 1) / spare).sum())
    return {
        "bic": bic,
        "small_sample_bic": bic + correction,
        **_spreads(data, fit.model, errors, labels),
    }


def _log_likelihood(
    errors: Floats, deviations: Floats, labels: Labels, equal_weights: bool
) -> float:
    """The mean over the kept rows, each under its own line. Errors are (k, rows)."""
    kept = np.flatnonzero(labels >= 0)
    own, k = labels[kept], len(deviations)
    weights = np.full(k, 1 / k) if equal_weights else np.bincount(own, minlength=k) / len(own)
    squares = (errors[own, kept] / deviations[own]) ** 2
    return float(np.log((weights / deviations)[own]).mean() - (squares.mean() + LOG_2PI) / 2)


def _spreads(data: Scaled, model: Lines, errors: Floats, labels: Labels) -> Statistics:
    """The residuals' scale, freed of the effect of trimming, and the share of rows far beyond."""
    assert model.reweighted is not None
    rule, unit = model.reweighted, float(data.scaling.scales[-1])
    trimmed, whole = (
        lines.whitening[0, :, 0, -1] ** -2 for lines in (model.quadratics, rule.lines)
    )
    kept = np.flatnonzero(labels >= 0)
    own = labels[kept]
    sums, sizes = np.bincount(own, errors[own, kept] ** 2), np.bincount(own)
    spreads = sums / np.maximum(sizes, 1) * (whole / trimmed)[: len(sizes)]
    return {
        "residual_scale": unit * math.sqrt(whole[own].mean()),
        "widest_spread": unit * math.sqrt(spreads.max()),
        "min_weight": float(sizes.min() / len(own)),
        "outlying_share": rule.outlying_share(data.tiles),
    }
