"""One snipped Gaussian, which gives way to several if it would snip a whole group of rows."""

from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.robust import column_medians, robust_scales
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cells import cell_mask
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.methods.snipping.clusters import APART
from trimwatch.algorithms.methods.snipping.sclust import GaussianMethod, Model, Piloted, Sclust
from trimwatch.algorithms.methods.snipping.settings import (
    SclustSettings,
    SnipEmSettings,
    StemSettings,
)

One = TypeVar("One", bound=SnipEmSettings)
# Of the rows, for a second cluster and for later ones. A smaller group stays outlying.
_FIRST_SHARE, _LATER_SHARE = 0.12, 0.05
_ROWS_PER_COLUMN, _SAMPLE_ROWS = 3, 4096
# In robust deviations. Lower would take bad cells that favour large rows for a group.
_LEAST_GAP = 1.5


class OneClusterMethod(GaussianMethod[One], Generic[One]):
    def fit(self, prepared: Piloted, settings: One, attempt: Attempt[Model]) -> Fit[Model]:
        """Bad cells fall anywhere. Many rows that are snipped alike are another population."""
        table, fit = prepared.table, super().fit(prepared, settings, attempt)
        may_split = settings.release and settings.scale == "auto" and not settings.has_start
        if not (may_split and _snips_a_group(fit, table)):
            return fit
        fit = replace(fit, statistics=self.statistics(prepared, fit))
        shared, method, first = settings.model_dump(exclude={"max_clusters"}), Sclust(), fit
        shared["trim_rows"] = settings.trimmed_rows(table)
        for k in range(2, settings.max_clusters + 1):
            more = SclustSettings.parse(shared | {"k": k})
            if k * more.rows_for_a_cluster(len(table.columns)) > table.usable_rows / 2:
                break
            piloted = method.prepare(table, [more], attempt.seed)
            rival = method.fit(piloted, more, Attempt(attempt.seed))
            rival = replace(rival, statistics=method.statistics(piloted, rival))
            if not _adds_a_population(rival, fit):
                break
            fit = rival
        if fit is first:
            return fit
        message = (
            "One cluster would call a whole group's cells bad, so the rows are fitted as "
            f"{fit.cluster_count} clusters, and each cell is judged within its own."
        )
        return replace(fit, warnings=(Notice("several_populations", message), *fit.warnings))

    def statistics(self, prepared: Piloted, fit: Fit[Model]) -> Statistics:
        """A fit of several clusters has scales of its own, and has brought its statistics."""
        return fit.statistics if "bic" in fit.statistics else super().statistics(prepared, fit)


class SnipEm(OneClusterMethod[SnipEmSettings]):
    """One mean and covariance, fitted to all but the worst cells: sclust with one cluster.

    The objective is a log-likelihood; higher is better. Farcomeni (2014).
    """

    name = "snipem"
    settings = SnipEmSettings


class Stem(OneClusterMethod[StemSettings]):
    """One mean and covariance, fitted without the worst rows and the worst cells of the others.

    The objective is a log-likelihood; higher is better. Farcomeni (2014).
    """

    name = "stem"
    settings = StemSettings
    example: ClassVar = {"trim_rows": 5}


def _snips_a_group(fit: Fit[Any], table: Table) -> bool:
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


def _adds_a_population(rival: Fit[Any], fit: Fit[Any]) -> bool:
    """Whether a fit has one more sizeable cluster, which is not half of another."""
    clusters = rival.model.clusters
    k, columns = clusters.centers.shape
    least = max(_LATER_SHARE * clusters.counts.sum(), _ROWS_PER_COLUMN * (columns + 1))
    apart = clusters.separations[~np.eye(k, dtype=bool)]
    return bool(
        k > fit.cluster_count
        and (rival.statistics["bic"] or 0) < (fit.statistics["bic"] or 0)
        and clusters.counts.min() >= least
        and apart.min() > APART
    )
