"""The clusters and the outliers of a table, with no parameters."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import chdtri

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.scaling import Scaling
from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.abilities import Assigns, Explains, Recommends
from trimwatch.algorithms.fitting.cautions import dropped_clusters, few_rows
from trimwatch.algorithms.fitting.cost import Cost
from trimwatch.algorithms.fitting.details import Subgroup
from trimwatch.algorithms.fitting.method import Attempt, Method
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import (
    Fit,
    Point,
    Reasons,
    Rows,
    cluster_sizes,
    numbering,
    renumber,
)
from trimwatch.algorithms.fitting.settings import MOST_CLUSTERS, Role, Settings
from trimwatch.algorithms.fitting.steps import take_clusters
from trimwatch.algorithms.kernels.arrays import UNUSED, Floats, Indices, Labels
from trimwatch.algorithms.methods.merging.model import Mixture
from trimwatch.algorithms.methods.merging.preparation import (
    REFITTED_ROWS,
    SAMPLE_ROWS,
    Prepared,
    prepare,
)
from trimwatch.algorithms.methods.merging.steps import FREEDOM
from trimwatch.algorithms.methods.merging.tree import Tree
from trimwatch.algorithms.monitoring.choosing import decide
from trimwatch.algorithms.monitoring.rules import Curve, setting, statistics_along

_LEAST_ROWS = 5
# No row is flagged within the ellipsoid that leaves out this share of a Gaussian. With fewer
# rows than these the scatters are less sure, and the share falls with their square.
_TAIL, _SURE_ROWS = 0.05, 800
# The odds of noise are multiplied by this, since a missed outlier costs more than a false flag.
_CAUTION = 1.5
_WIDEST_WITH_COVARIANCES = 100


class ClusterSettings(Settings):
    k: Annotated[int | None, Role.CLUSTERS] = Field(None, ge=1, le=MOST_CLUSTERS)
    """The number of clusters. By default as many as `merge_threshold` leaves."""
    merge_threshold: float = Field(1.0, ge=0)
    """Subgroups whose separation is below this are one cluster, so a higher value gives fewer
    clusters. It has no effect if `k` is given."""


class Cluster(
    Method[ClusterSettings, Prepared, Mixture],
    Assigns[Mixture],
    Explains[Mixture],
    Recommends[Mixture],
):
    """Finds the clusters, of any number and shape, and flags the outliers. Needs no parameters.

    It fits a robust mixture with as many components as the rows support, and merges those with no
    valley between them. Rows with missing cells are used. There is no objective.
    """

    name = "cluster"
    settings = ClusterSettings
    model = Mixture
    accepts = Accepts(missing_cells=True)
    uses_warm_starts = False
    points_per_unit = 200

    def cost(self, settings: ClusterSettings, rows: int, columns: int) -> Cost:
        sample, refitted = min(rows, 2 * SAMPLE_ROWS), min(rows, REFITTED_ROWS)
        search = (sample + 500) * (4 + min(columns, 20)) * 1e-5 * (1 + settings.clusters / 10)
        working = (48 << 20) + 8 * (rows * (2 * columns + 14) + refitted * (6 * columns + 150))
        return Cost(search + rows * (20 + columns) * 2e-8, working, 2 * rows + 2000 * columns)

    def check(self, table: Table, settings: ClusterSettings) -> None:
        needed = max(_LEAST_ROWS, 3 * settings.clusters)
        if table.usable_rows < needed:
            subject = f"k = {settings.k}" if settings.k else "Clustering"
            raise InvalidInput(
                f"{subject} needs at least {needed} usable rows, but the table has "
                f"{table.usable_rows}."
            )
        table.require_distinct_rows(settings.clusters, f"k = {settings.k}")

    def prepare(self, table: Table, grid: Sequence[ClusterSettings], seed: int) -> Prepared:
        return prepare(table, max(settings.clusters for settings in grid), seed)

    def fit(
        self, prepared: Prepared, settings: ClusterSettings, attempt: Attempt[Mixture]
    ) -> Fit[Mixture]:
        table, best, tree = prepared.table, prepared.tree(1), prepared.tree(settings.clusters)
        merges, groups = tree.cut(settings.k, settings.merge_threshold)
        model = _mixture(prepared, tree, groups)
        with np.errstate(invalid="ignore"):
            rows = model.judge(table.values)
        labels = np.where(table.usable, rows.label, np.int16(UNUSED))
        sizes = cluster_sizes(labels, model.clusters.max() + 1)
        centers, covariances = _described(table, model.view.scaling, labels, len(sizes))
        order = numbering(sizes, centers)
        kept = np.flatnonzero(np.isin(model.clusters, order))
        counts = np.bincount(rows.extras["subgroup"][labels >= 0], minlength=len(model.clusters))
        model = replace(
            model,
            components=take_clusters(model.components, kept),
            clusters=renumber(model.clusters[kept], order),
        )
        return Fit(
            objective=None,
            labels=renumber(labels, order) if len(order) else labels,
            sizes=sizes[order],
            centers=centers[order],
            covariances=None if covariances is None else covariances[order],
            weights=sizes[order] / sizes.sum(),
            scales=model.view.scaling.scales,
            warnings=few_rows(table) + dropped_clusters(len(order), settings.k or 0),
            statistics={
                "clusters": len(order),
                "subgroups": len(kept),
                "default_k": best.count(best.merges_below(1)),
                "flagged": table.usable_rows - int(sizes.sum()),
            },
            details={
                "subgroups": _subgroups(model, counts[kept]),
                "readings": tree.readings(merges),
                "logged_columns": [table.columns[at] for at in np.flatnonzero(model.view.bends)],
            },
            model=model,
        )

    def assign(self, model: Mixture, table: Table) -> Rows:
        return model.judge(table.values)

    def reasons(self, model: Mixture, table: Table, rows: Indices) -> Reasons:
        return model.reasons(table.values[rows])

    def recommend(self, points: Sequence[Point[Mixture]]) -> Recommendation | None:
        return decide(self, points, {"k": _nearest_default})


def _nearest_default(curve: Curve, axis: str) -> Recommendation:
    def miss(pair: tuple[Point[Mixture], float]) -> float:
        return float(abs(pair[0].params[axis] - pair[1]))

    best, found = nearest = min(statistics_along(curve, "default_k"), key=miss)
    reason = f"{setting(best, axis)} is nearest to the {found:g} found when no k is given"
    return Recommendation(best.index, reason, not miss(nearest))


def _mixture(prepared: Prepared, tree: Tree, clusters: Labels) -> Mixture:
    """The components of no cluster count as noise."""
    steps, kept = tree.rung.steps, np.flatnonzero(clusters >= 0)
    return Mixture(
        prepared.view,
        take_clusters(steps.quadratics(tree.rung.state), kept),
        FREEDOM,
        clusters[kept],
        float(np.log(steps.noise(take_clusters(tree.rung.state, kept))[0] * _CAUTION)),
        prepared.log_sides,
        chdtri(
            np.arange(len(prepared.log_sides)) + 1, _TAIL * min(steps.rows / _SURE_ROWS, 1) ** 2
        ),
    )


def _described(
    table: Table, scaling: Scaling, labels: Labels, k: int
) -> tuple[Floats, Floats | None]:
    """Each cluster's mean and covariance, from the cells that are present."""
    p, own = len(table.columns), labels[table.order]
    centers = np.zeros((k, p))
    covariances = np.zeros((k, p, p)) if p <= _WIDEST_WITH_COVARIANCES else None
    for cluster in range(k):
        gaps = (table.values[table.order[own == cluster]] - scaling.offsets) / scaling.scales
        is_missing = np.isnan(gaps)
        gaps[is_missing], counts = 0.0, np.maximum(len(gaps) - is_missing.sum(axis=0), 1)
        centers[cluster] = gaps.sum(axis=0) / counts
        if covariances is not None:
            gaps -= centers[cluster]
            gaps[is_missing] = 0.0
            covariances[cluster] = gaps.T @ gaps / np.sqrt(np.outer(counts, counts))
    restored = None if covariances is None else scaling.restore_covariances(covariances)
    return scaling.restore_centers(centers), restored


def _subgroups(model: Mixture, sizes: Indices) -> list[Subgroup]:
    centers = model.view.restore(model.view.cells_at(model.components.centers[0]))
    parts = zip(model.clusters.tolist(), sizes.tolist(), centers.tolist(), strict=True)
    return [{"cluster": cluster, "size": size, "center": center} for cluster, size, center in parts]
