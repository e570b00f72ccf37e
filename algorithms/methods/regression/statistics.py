"""The statistics that a grid of regressions is chosen by."""

import math

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.results import Fit, Statistics, cluster_sizes
from trimwatch.algorithms.kernels.arrays import Labels
from trimwatch.algorithms.methods.regression.method import Lines
from trimwatch.algorithms.methods.regression.preparation import Design
from trimwatch.algorithms.methods.regression.steps import LineSteps, residuals


def crisp_statistics(data: Design, fit: Fit[Lines], steps: LineSteps, kept: float) -> Statistics:
    """Of a crisp fit. Its BIC counts `kept` rows, since a second cut rounds differently by k."""
    labels, k = fit.labels[data.table.order], fit.cluster_count
    coefficients = data.tiles.columns - 1 + steps.intercept
    parameters = k * coefficients + (k - 1) * (2 - steps.equal_weights - 1 / steps.restr_factor) + 1
    likelihood = (fit.objective or 0.0) / np.count_nonzero(labels >= 0)
    bic = parameters * math.log(kept) - 2 * kept * likelihood
    # The correction of Hurvich and Tsai (1989), for each line: few rows are easily overfitted.
    sizes, far = cluster_sizes(labels, k), cluster_sizes(labels[data.far_rows], k)
    size, spare = coefficients + 1, np.maximum(sizes - coefficients - 2, 1)
    correction = math.log(kept) * float((size * (size + 1) / spare).sum())
    return {
        "bic": bic,
        "small_sample_bic": bic + correction,
        # Some line passes through a far clump and any few other rows, so only one kind counts.
        "rows_per_coefficient": float(np.maximum(far, sizes - far).min() / coefficients),
        **_spreads(data, fit.model, labels),
    }


def _spreads(data: Scaled, model: Lines, labels: Labels) -> Statistics:
    """The residuals' scale, freed of the effect of trimming, and the share of rows far beyond."""
    assert model.reweighted is not None
    rule, unit = model.reweighted, float(data.scaling.scales[-1])
    trimmed, whole = (
        lines.whitening[0, :, 0, -1] ** -2 for lines in (model.quadratics, rule.lines)
    )
    kept = np.flatnonzero(labels >= 0)
    own, errors = labels[kept], residuals(model.quadratics, data.tiles)
    sums, sizes = np.bincount(own, errors[own, kept] ** 2), np.bincount(own)
    spreads = sums / np.maximum(sizes, 1) * (whole / trimmed)[: len(sizes)]
    return {
        "residual_scale": unit * math.sqrt(whole[own].mean()),
        "widest_spread": unit * math.sqrt(spreads.max()),
        "min_weight": float(sizes.min() / len(own)),
        "outlying_share": rule.outlying_share(data.tiles),
    }
