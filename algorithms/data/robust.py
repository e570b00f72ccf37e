"""The median and the robust scales of columns. All of them skip NaN, and none overflows."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices

# Each turns its deviation into the standard deviation of a normal.
_MEDIAN_FACTOR, _MEAN_FACTOR = 1.4826, 1.2533
# In typical deviations. Lower resists wild cells better, and understates a long tail more.
_WINSORIZED_AT = 20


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
    """Each column's winsorized mean deviation about 0, and its typical deviation.

    Both are 0 only if nothing deviates.
    """
    lines, typical = _winsorized(residuals)
    with np.errstate(over="ignore"):
        return typical * (_MEAN_FACTOR * _means(np.abs(lines))), typical


def standard_deviations(residuals: Floats) -> Floats:
    """Each column's winsorized standard deviation."""
    lines, typical = _winsorized(residuals)
    lines -= _means(lines)[:, None]
    with np.errstate(over="ignore"):
        return np.asarray(typical * np.sqrt(_means(lines * lines)))


def robust_scales(residuals: Floats) -> Floats:
    """Each column's MAD about 0 or, where that is 0, its mean deviation."""
    scales = median_deviations(residuals)
    if not scales.all():
        scales[scales == 0] = mean_deviations(residuals[:, scales == 0])[0]
    return scales


def drawn_in(rows: Floats, reach: float) -> Floats:
    """With no row longer than `reach` times the median, so that far ones cannot turn the axes."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True) + 1e-300
    return np.asarray(rows * np.minimum(1, reach * np.median(lengths) / lengths))


def _winsorized(residuals: Floats) -> tuple[Floats, Floats]:
    """The columns as lines, in units of their typical deviation: the median of those not 0."""
    lines = residuals.T.copy()
    sizes = np.sort(np.abs(lines))
    typical = np.nan_to_num(sorted_medians(sizes, (sizes == 0).sum(axis=1)))
    with np.errstate(over="ignore", invalid="ignore"):
        lines /= typical[:, None]
    return lines.clip(-_WINSORIZED_AT, _WINSORIZED_AT, out=lines), typical


def _means(lines: Floats) -> Floats:
    is_present = lines == lines
    return np.asarray(lines.sum(axis=1, where=is_present) / np.maximum(is_present.sum(axis=1), 1))
