"""The monitoring statistics of double k-means, after Farcomeni and Dotto (2018)."""

import math

import numpy as np

from trimwatch.algorithms.fitting.cells import cell_mask
from trimwatch.algorithms.fitting.quality import separation
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.methods.double.model import BlockModel
from trimwatch.algorithms.methods.double.preparation import Prepared


def block_statistics(prepared: Prepared, fit: Fit[BlockModel]) -> Statistics:
    """A cell is removed if it is snipped, or if its row or its column is trimmed."""
    model, order, cells = fit.model, prepared.table.order, prepared.sheet.values
    labels, unit = fit.labels[order], model.scaling.unit
    removed = cell_mask(prepared.table, fit.snipped_cells)[order]
    removed[labels < 0] = removed[:, model.column_labels < 0] = True
    errors = np.fmax((cells - model.lines[labels]) ** 2, 0.0)
    errors[removed] = 0.0
    gone = cells[removed & (cells == cells)]
    by_row, by_column = errors.sum(axis=1), errors.sum(axis=0)
    within_ss, counted = float(by_row.sum()), prepared.sheet.present - len(gone)
    return {
        "within_ss": within_ss * unit * unit,
        "separation": separation(model.centers.reshape(-1, 1) * unit),
        "max_d": math.sqrt(errors.max()) * unit,
        "min_d": (
            min(float(np.abs(gone - center).min()) for center in model.centers.flat) * unit
            if len(gone)
            else None
        ),
        "worst_row_ss": float(by_row.max()) * unit * unit,
        "worst_column_ss": float(by_column.max()) * unit * unit,
        "bic": _bic(fit, within_ss, max(counted, 1)),
    }


def _bic(fit: Fit[BlockModel], within_ss: float, cells: int) -> float:
    """Of normal errors with one variance. Each label is paid for too, or any split would win."""
    variance = max(within_ss / cells, LEAST_VARIANCE)
    misfit = cells * (
        math.log(2 * math.pi * math.e * variance) + 2 * math.log(fit.model.scaling.unit)
    )
    k_rows, k_columns = fit.model.centers.shape
    labelling = np.count_nonzero(fit.labels >= 0) * math.log(k_rows)
    labelling += np.count_nonzero(fit.model.column_labels >= 0) * math.log(k_columns)
    return float(misfit + 2 * labelling + (k_rows * k_columns + 1) * math.log(cells))
