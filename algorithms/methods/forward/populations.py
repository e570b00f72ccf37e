"""The model that both methods end with: normal populations, each with a reach."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaled, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns
from trimwatch.algorithms.fitting.clusters import (
    Clusters,
    fit_of_clusters,
    nearest_clusters,
    numbered,
)
from trimwatch.algorithms.fitting.cost import Cost, cost_of_centers, cost_of_matrices
from trimwatch.algorithms.fitting.details import Extras
from trimwatch.algorithms.fitting.method import Method, S
from trimwatch.algorithms.fitting.results import Fit, Rows, Statistics, cluster_sizes
from trimwatch.algorithms.fitting.skew import Logarithms
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.forward.copies import highest_of_copies
from trimwatch.algorithms.methods.forward.envelopes import envelope, row_tail
from trimwatch.algorithms.methods.forward.normals import normals, sample_moments
from trimwatch.algorithms.methods.forward.preparation import Searched
from trimwatch.algorithms.methods.forward.tails import with_heavy_tails

MOST_OUTLIERS = 0.25


@dataclass(frozen=True)
class Populations:
    clusters: Clusters
    reaches: Floats
    """For each cluster, the distance beyond which a new row is flagged."""
    logarithms: Logarithms | None = None
    """Taken before the clusters see a row."""


def as_fit(
    data: Scaled,
    searched: Searched,
    labels: Labels,
    statistics: Statistics,
    warnings: Iterable[Notice],
    **parts: Any,
) -> Fit[Populations]:
    """The fit of a partition of the searched rows, with its clusters numbered."""
    table, searched_table = data.table, searched.data.table
    notices = [*searched.notices, *warnings]
    if searched.allows_tails:
        labels, notices = with_heavy_tails(searched.values, labels, notices)
    # A search can stop between equal rows. They all go where one of them is kept.
    labels = highest_of_copies(table, searched_table.in_callers_order(labels)[table.order])
    k = int(labels.max()) + 1
    _, centers, covariances = sample_moments(data.tiles, labels, k)
    order, labels = numbered(labels, centers[0])
    in_callers_order = table.in_callers_order(labels)
    # Blurred values give the model its width in a coarse column, but are not what is reported.
    fitted = sample_moments(
        tile(searched.values), in_callers_order[searched_table.order], len(order)
    )
    sizes, models = cluster_sizes(labels, len(order)), normals(fitted)
    outliers = len(labels) - int(sizes.sum())
    counts = {"clusters": len(sizes), "outliers": outliers, "contamination": outliers / len(labels)}
    if outliers > MOST_OUTLIERS * len(labels):
        message = (
            f"{outliers} rows are flagged, over a quarter of all. The table may not consist of "
            "normal populations: see cluster, or screen."
        )
        notices.append(Notice("many_outliers", message))
    scaling, logarithms = searched.data.scaling, searched.logarithms
    seen = tile(searched_table.values, table.order, scaling.offsets, scaling.divisors)
    if logarithms:
        parts["details"] |= {"logged_columns": logarithms.names(table.columns)}
    return fit_of_clusters(
        data,
        labels,
        centers[0, order],
        covariances[0, order],
        objective=None,
        warnings=tuple(notices),
        statistics=statistics | counts,
        weights=sizes / sizes.sum(),
        model=Populations(
            Clusters(scaling, fitted, models, -np.inf), _reaches(seen, models, labels), logarithms
        ),
        **parts,
    )


def _reaches(tiles: Tiles, models: Quadratics, labels: Labels) -> Floats:
    """Where the rule would flag one more row, moved so as to agree with it on the fitted rows."""
    (nearest, squares), reaches = nearest_clusters(tiles, models), []
    for label in range(models.constants.shape[1]):
        near = nearest == label
        distances = np.sqrt(squares[near])
        is_kept = labels[near] >= 0
        kept, flagged = distances[is_kept].max(initial=0), distances[~is_kept].min(initial=np.inf)
        size = max(int(np.count_nonzero(labels == label)), tiles.columns + 1)
        usual = float(envelope(0.01, size, size + 1, tiles.columns))
        reaches.append(max(kept * (1 + 1e-9), min(usual, (kept + flagged) / 2)))
    return np.array(reaches)


class PopulationMethod(Method[S, Scaled, Populations], Assigns[Populations], Generic[S]):
    model = Populations
    uses_warm_starts = False

    def prepare(self, table: Table, grid: Sequence[S], seed: int) -> Scaled:
        return scaled(table)

    def cost(self, settings: S, rows: int, columns: int) -> Cost:
        """A wide table is searched in a projection, so only its memory grows with the matrix."""
        seconds = 50 * cost_of_centers(settings, rows, columns).seconds
        return replace(cost_of_matrices(settings, rows, columns), seconds=seconds)

    def assign(self, model: Populations, table: Table) -> Rows:
        if model.logarithms:
            table = replace(table, values=model.logarithms.apply(table.values))
        discriminants, nearest, distances = model.clusters.judge(table)
        flagged, columns = distances > model.reaches[nearest], len(table.columns)
        sizes = np.maximum(model.clusters.moments.counts[0], columns + 1)
        return Rows(
            label=np.where(flagged, np.int16(TRIMMED), nearest),
            score=distances,
            loss=model.clusters.scaling.log_volume - discriminants,
            nearest_cluster=nearest,
            flagged=flagged,
            p_value=row_tail(distances**2, sizes[nearest], columns),
            distance=distances,
        )

    def rows(self, fit: Fit[Populations], table: Table) -> Rows:
        extras: Extras = {}
        if fit.trajectories is not None and fit.trajectories.snapshots is not None:
            rows, steps = fit.trajectories.entry_order()
            entries = extras["entry_step"] = np.zeros(len(fit.labels), np.int64)
            entries[rows] = steps
            if len(rows) < table.usable_rows:
                entries[table.order] = highest_of_copies(table, entries[table.order])
        if fit.tentative_clusters is not None:
            extras["shared"] = np.isin(np.arange(len(fit.labels)), fit.details["shared_rows"])
        return replace(super().rows(fit, table), flagged=fit.labels == TRIMMED, extras=extras)
