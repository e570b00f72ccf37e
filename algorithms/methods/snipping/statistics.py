"""The monitoring statistics of snipping, after Farcomeni and Dotto (2018)."""

import numpy as np

from trimwatch.algorithms.fitting.quality import separation, silhouette
from trimwatch.algorithms.fitting.results import Statistics
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.snipping.choice import Snips
from trimwatch.algorithms.methods.snipping.clusters import C, Clusters
from trimwatch.algorithms.methods.snipping.ellipsoids import Ellipsoids
from trimwatch.algorithms.methods.snipping.method import SnippedModel
from trimwatch.algorithms.methods.snipping.preparation import Prepared

_RELEASED_ROWS = 4096


def cell_statistics(
    prepared: Prepared, clusters: Clusters, snips: Snips, variances: Floats
) -> Statistics:
    """minD and maxD measure a cell from a centre, by `variances` (k, p). They ignore the rest of
    its row, so the z of a cell given the others is reported too."""
    cells, centers = prepared.sheet.values, clusters.centers
    labels, mask = snips
    is_kept = ~mask & (cells == cells) & (labels >= 0)[:, None]
    found = clusters.conditionals(cells, Snips(np.maximum(labels, 0), mask))
    squared_z = (cells - found.expected) ** 2 / found.variances
    own = (cells - centers[labels]) ** 2 / variances[labels]
    columns, snipped = mask.nonzero()[1], cells[mask]
    nearest = (snipped - centers[:, columns]) ** 2 / variances[:, columns]
    with_cells = np.where(is_kept.any(axis=1), labels, np.int16(TRIMMED))
    counted = int(np.count_nonzero(is_kept)) + len(snipped)
    return {
        "min_d": float(np.sqrt(nearest.min())) if len(snipped) else None,
        "max_d": float(np.sqrt(own.max(where=is_kept, initial=0.0))),
        "min_snipped_z": float(np.sqrt(squared_z[mask].min())) if len(snipped) else None,
        "max_kept_z": float(np.sqrt(squared_z.max(where=is_kept, initial=0.0))),
        "separation": separation(centers.reshape(-1, 1) * prepared.scaling.unit),
        "snipped_share": len(snipped) / counted,
        **silhouette(tile(np.where(mask, np.nan, cells)), with_cells, has_gaps=True),
    }


def least_gap(clusters: Ellipsoids) -> float:
    """Between any two centres, in standard deviations along the line that joins them."""
    gaps = clusters.centers[:, None] - clusters.centers
    first = np.triu_indices(len(gaps), 1)
    along = np.einsum("abi,aij,abj->ab", gaps, clusters.covariances, gaps)
    # Over many columns, the errors of the centres alone add up to a gap.
    errors = clusters.variances.sum(axis=1) / clusters.counts
    squares = (gaps**2).sum(axis=2) - errors - errors[:, None]
    return float((squares[first] / np.sqrt((along + along.T)[first] / 2 + 1e-300)).min().clip(0))


def contamination(prepared: Prepared, model: SnippedModel[C], snips: Snips) -> Statistics:
    """The share of the cells that a release flags. A lone fit with a budget is spared the work,
    and a grid finds it on a sample."""
    cells = prepared.sheet.values
    if not model.is_released:
        if not prepared.monitors_alpha:
            return {}
        cells = cells[:_RELEASED_ROWS]
        _, snips = model.release(cells, take(snips, slice(len(cells))))
    counted = (snips.labels >= 0)[:, None] & (cells == cells)
    return {"contamination": float(snips.mask[counted].mean())}
