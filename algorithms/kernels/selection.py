"""Trimming: keeping the rows that fit best."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.compiled import kernel


def kept_rows(rows: int, alpha: float) -> int:
    """h. The slack keeps 465 of 500 rows at 0.07, where 500 * (1 - 0.07) is 464.99999999999994."""
    return int(rows * (1 - alpha) + 1e-9)


def keep_best(values: Floats, labels: Labels, rows: int, kept: int) -> Floats:
    """Trim, in place, all but each model's `kept` best rows; return the sums of their values.

    Both arrays are (models, at least `rows`). Of rows tied at the boundary, the first are kept.
    """
    ranked, sums = values, np.empty(len(values))
    if kept < rows:
        ranked = values[:, :rows].copy()
        ranked.partition(rows - kept)
    _trim(values, labels, ranked, rows, kept, sums)
    return sums


@kernel
def _trim(
    values: Floats, labels: Labels, ranked: Floats, rows: int, kept: int, sums: Floats
) -> None:
    for model in range(len(values)):
        cutoff, count, total = ranked[model, rows - kept] if kept < rows else -np.inf, 0, 0.0
        for row in range(rows):
            value, label = values[model, row], labels[model, row]
            stays = value >= cutoff
            count += stays
            total += value if stays else 0.0
            labels[model, row] = label if stays else TRIMMED
        row = rows - 1
        while count > kept:
            if values[model, row] == cutoff:
                labels[model, row] = TRIMMED
                total -= cutoff
                count -= 1
            row -= 1
        sums[model] = total
