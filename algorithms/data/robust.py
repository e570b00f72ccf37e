"""The median and the robust scales of columns. All of them skip NaN, and none overflows."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices

# Each turns its deviation into the standard deviation of a normal.
_MEDIAN_FACTOR, _MEAN_FACTOR = 1.4826, 1.2533
# In typical deviations. Lower resists wild cells better, and understates a long tail more.
WINSORIZED_AT = 20


def column_medians(cells: Floats) -> Floats:
    """0 for a column with no cell."""
    medians = sorted_medians(np.sort(cells.T))
    return np.where(medians == medians, medians, 0.0)


def sorted_medians(lines: Floats, skipped: Indices | int = 0) -> Floats:
    """Of sorted lines, without their first `skipped` values. NaN if a line has only NaN."""
    ends = skipped + (lines == lines).sum(axis=1)
    each, last = np.arange(len(lines)), lines.shape[1] - 1
    return np.asarray(
        lines[each, (ends - 1) // 2] / 2 + lines[each, np.minimum(ends // 2, last)] / 2
    )


def median_deviations(residuals: Floats) -> Floats:
    """Each column's MAD about 0. It is 0 if most of the column is."""
    return _MEDIAN_FACTOR * np.minimum(column_medians(np.abs(residuals)), 1e308)


def mean_deviations(residuals: Floats) -> tuple[Floats, Floats]:
    """Each column's winsorized mean deviation about 0, and its typical deviation: the median of
    those that are not 0. Both are 0 only if nothing deviates."""
    sizes = np.sort(np.abs(residuals).T.copy())
    typical = np.nan_to_num(sorted_medians(sizes, np.count_nonzero(sizes == 0, axis=1)))
    with np.errstate(over="ignore", invalid="ignore"):
        capped = np.minimum(sizes / typical[:, None], WINSORIZED_AT)
        means = np.nansum(capped, axis=1) / np.maximum((capped == capped).sum(axis=1), 1)
        return typical * (_MEAN_FACTOR * means), typical


def robust_scales(residuals: Floats) -> Floats:
    """Each column's MAD about 0 or, where that is 0, its mean deviation."""
    scales = median_deviations(residuals)
    if not scales.all():
        scales[scales == 0] = mean_deviations(residuals[:, scales == 0])[0]
    return scales
