"""Telling a group of rows that a fit has snipped whole from bad cells."""

from typing import Any

import numpy as np

from trimwatch.algorithms.data.robust import column_medians, robust_scales
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cells import cell_mask
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.methods.snipping.clusters import APART
from trimwatch.algorithms.methods.snipping.ellipsoids import Ellipsoids

# Of the rows, for a second cluster and for later ones. A smaller group stays outlying.
_FIRST_SHARE, _LATER_SHARE = 0.12, 0.05
_ROWS_PER_COLUMN, _SAMPLE_ROWS = 3, 4096
# In robust deviations. Lower would take bad cells that favour large rows for a group.
_LEAST_GAP = 1.5


def snips_a_group(fit: Fit[Any], table: Table) -> bool:
    """Whether the rows that are snipped in some column could be a cluster.

    They must stand apart in another column too: a wrong unit, or a code for "missing", falls on
    rows that are otherwise ordinary.
    """
    rows = table.order[:_SAMPLE_ROWS]
    rows = rows[fit.labels[rows] >= 0]
    mask = cell_mask(table, fit.snipped_cells)[rows]
    counts = mask.sum(axis=0)
    least = max(_FIRST_SHARE * len(rows), _ROWS_PER_COLUMN * (len(counts) + 1))
    for column in np.flatnonzero((counts >= least) & (counts < len(rows))).tolist():
        cells, is_snipped = np.delete(table.values[rows], column, axis=1) / 4, mask[:, column]
        cells -= column_medians(cells[~is_snipped])
        gaps, spreads = column_medians(cells[is_snipped]), robust_scales(cells[~is_snipped])
        if (np.abs(gaps) / _LEAST_GAP > spreads).any():
            return True
    return False


def adds_a_population(rival: Fit[Any], fit: Fit[Any]) -> bool:
    """Whether a fit has one more sizeable cluster, which is not half of another."""
    clusters: Ellipsoids = rival.model.clusters
    k, columns = clusters.centers.shape
    least = max(_LATER_SHARE * clusters.counts.sum(), _ROWS_PER_COLUMN * (columns + 1))
    apart = clusters.separations[~np.eye(k, dtype=bool)]
    return bool(
        k > fit.cluster_count
        and (rival.statistics["bic"] or 0) < (fit.statistics["bic"] or 0)
        and clusters.counts.min() >= least
        and apart.min() > APART
    )
