"""A glance beyond the ends of a grid, for many more clusters or outliers than it tries.

A criterion need not fall all the way to the true number: 16 groups on a lattice fit better as 4
than as 5 or 6. And with too little trimming, noise becomes clusters and no row seems far. So a few
quick fits of trimmed k-means look further.
"""

from typing import Any

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cluster_steps import KMeansSteps
from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.quality import silhouette
from trimwatch.algorithms.fitting.reach import reach_of
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import solve
from trimwatch.algorithms.kernels.arrays import Flags, Labels
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.monitoring.evidence import Evidence

# Some count is near enough to any true one to show its silhouette.
_COUNTS = (8, 11, 16, 23, 32)
_ROWS, _LEAST_MEAN_SIZE = 640, 10
# Fewer reaches take a long cluster's ends for outliers, and more trimming a small cluster.
_REACHES, _LIGHT_TRIMMING = 1.5, 0.05
_PROBES, _LEAST_SHARE = 128, 0.01
_TRIMMING, _EFFORT = 0.1, 0.05
# Below this, a silhouette is as likely to come from cutting up one cloud.
_CLEAR = 0.55


def clearer_count(table: Table, chosen: int) -> int:
    """A larger number of clusters that are clear, and more so than `chosen` ones; or that."""
    sample, most = _sample(table)
    if not (counts := [k for k in _COUNTS if chosen < k <= most]):
        return chosen
    data = scaled(sample)
    width, count = max((_silhouette(data, k), k) for k in counts)
    return count if width > _CLEAR and width > _silhouette(data, chosen) else chosen


def far_share(table: Table, k: int, alpha: float) -> float:
    """The share of the rows that lie far from k clusters, if they lie all around them.

    Far rows on one side are more likely a wide cluster than noise.
    """
    sample, most = _sample(table)
    if most < k:
        return 0.0
    data = scaled(sample)
    labels, rows = _labels(data, k, alpha), data.tiles.as_rows()
    inner, outer = (
        np.quantile(rows[part], [0.1, 0.9], axis=0) for part in (labels >= 0, labels < 0)
    )
    if not ((outer[0] < inner[0]) & (outer[1] > inner[1])).all():
        return 0.0
    return Evidence(sample).of_labels(sample.in_callers_order(labels)).get("outlying_share") or 0.0


def within_reach(data: Scaled, k: int) -> Flags:
    """In canonical order: the rows that are no outliers among up to k round clusters."""
    steps, attempt = KMeansSteps(k, _LIGHT_TRIMMING), Attempt[Any](effort=_EFFORT)
    found = solve(steps, data, SearchSettings.parse({}), attempt).clusters
    distances = np.sqrt(nearest_clusters(data.tiles, found.quadratics)[1])
    is_near = distances <= (reach := _REACHES * reach_of(distances, steps.alpha))
    if len(far := np.flatnonzero(~is_near)):
        # The trimming can take a small cluster whole. Its rows are within reach of each other.
        rows = data.tiles.take(far)
        squares = squared_distances(tile(rows), rows[:_PROBES])
        neighbors = len(far) * (squares <= (reach / _REACHES) ** 2).mean(axis=0)
        is_near[far] = neighbors >= max(_LEAST_MEAN_SIZE, _LEAST_SHARE * len(is_near))
    return np.asarray(is_near)


def _sample(table: Table) -> tuple[Table, int]:
    """Some complete rows, and the most clusters that they could show."""
    rows = table.order[:_ROWS]
    sample = table.take(rows[~np.isnan(table.values[rows]).any(axis=1)])
    return sample, len(np.unique(sample.values, axis=0)) // _LEAST_MEAN_SIZE


def _silhouette(data: Scaled, k: int) -> float:
    return silhouette(data.tiles, _labels(data, k, _TRIMMING)).get("silhouette") or 0.0


def _labels(data: Scaled, k: int, alpha: float) -> Labels:
    attempt = Attempt[Any](effort=_EFFORT)
    return solve(KMeansSteps(k, alpha), data, SearchSettings.parse({}), attempt).labels
