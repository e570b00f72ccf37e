"""The clusters and the outliers of a table, with no parameters."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import chdtri

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.abilities import Assigns, Explains, Recommends
from trimwatch.algorithms.fitting.cautions import dropped_clusters, few_rows
from trimwatch.algorithms.fitting.cost import Cost
from trimwatch.algorithms.fitting.details import Reading, Subgroup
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

_LEAST_ROWS = 5
# No row is flagged within the ellipsoid that leaves out this share of a Gaussian.
_TAIL = 0.01
_RUNNERS_UP = 3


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
        table, tree = prepared.table, prepared.tree(settings.clusters)
        merges, groups = _cut(tree, settings, table.usable_rows)
        model = _mixture(prepared, tree, groups)
        with np.errstate(invalid="ignore"):
            rows = model.judge(table.values)
        labels = np.where(table.usable, rows.label, np.int16(UNUSED))
        sizes = cluster_sizes(labels, model.clusters.max() + 1)
        centers = _means(table, labels, len(sizes))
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
            weights=sizes[order] / sizes.sum(),
            scales=model.view.scaling.scales,
            warnings=few_rows(table) + dropped_clusters(len(order), settings.k or 0),
            statistics={
                "clusters": len(order),
                "subgroups": len(kept),
                "flagged": table.usable_rows - int(sizes.sum()),
            },
            details={
                "subgroups": _subgroups(model, counts[kept]),
                "readings": _readings(tree, merges, table.usable_rows),
                "logged_columns": [table.columns[at] for at in np.flatnonzero(model.view.bends)],
            },
            model=model,
        )

    def assign(self, model: Mixture, table: Table) -> Rows:
        return model.judge(table.values)

    def reasons(self, model: Mixture, table: Table, rows: Indices) -> Reasons:
        return model.reasons(table.values[rows])

    def recommend(self, points: Sequence[Point[Mixture]]) -> Recommendation | None:
        return None


def _clusters(tree: Tree, merges: int, rows: int) -> Labels:
    """Each component's cluster, or -1 if that has too few rows to be one."""
    groups, counts = tree.groups[merges], tree.rung.state.counts[0] * rows / tree.rung.steps.rows
    sizes = np.bincount(groups, counts)
    is_large = sizes >= min(max(_LEAST_ROWS - 0.5, min(rows / 200, rows**0.5 / 3)), sizes.max())
    return np.asarray(np.where(is_large, is_large.cumsum() - 1, -1)[groups], np.int16)


def _cut(tree: Tree, settings: ClusterSettings, rows: int) -> tuple[int, Labels]:
    merges = tree.merges_below(settings.merge_threshold)
    if settings.k is None:
        return merges, _clusters(tree, merges, rows)
    for at in sorted(range(len(tree.groups)), key=lambda at: abs(at - merges)):
        if (clusters := _clusters(tree, at, rows)).max() + 1 == settings.k:
            return at, clusters
    merges = max(len(tree.groups) - settings.k, 0)
    return merges, np.unique(tree.groups[merges], return_inverse=True)[1].astype(np.int16)


def _mixture(prepared: Prepared, tree: Tree, clusters: Labels) -> Mixture:
    """The components of no cluster count as noise."""
    steps, kept = tree.rung.steps, np.flatnonzero(clusters >= 0)
    return Mixture(
        prepared.view,
        take_clusters(steps.quadratics(tree.rung.state), kept),
        FREEDOM,
        clusters[kept],
        float(np.log(steps.noise(take_clusters(tree.rung.state, kept))[0])),
        prepared.log_sides,
        chdtri(np.arange(len(prepared.log_sides)) + 1, _TAIL),
    )


def _means(table: Table, labels: Labels, k: int) -> Floats:
    """Of each cluster's present cells, summed in canonical order."""
    sums, counts = np.zeros((2, k + 2, len(table.columns)))
    for rows in np.array_split(table.order, table.values.size // (1 << 18) + 1):
        cells = table.values[rows]
        places = (
            (labels[rows, None] + 2).astype(np.int64) * cells.shape[1] + np.arange(cells.shape[1])
        ).ravel()
        is_present = (cells == cells).ravel()
        sums.flat[:] += np.bincount(places, np.where(is_present, cells.ravel(), 0), sums.size)
        counts.flat[:] += np.bincount(places, is_present, sums.size)
    return np.asarray(sums[2:] / np.maximum(counts[2:], 1))


def _subgroups(model: Mixture, sizes: Indices) -> list[Subgroup]:
    centers = model.view.restore(model.view.cells_at(model.components.centers[0]))
    parts = zip(model.clusters.tolist(), sizes.tolist(), centers.tolist(), strict=True)
    return [{"cluster": cluster, "size": size, "center": center} for cluster, size, center in parts]


def _readings(tree: Tree, merges: int, rows: int) -> list[Reading]:
    """Other numbers of clusters, by how little the threshold must move to give them."""
    edges = np.concatenate([[0.0], tree.separations, [np.inf]])
    margins = {
        at: max(low, 1 / high)
        for at, (low, high) in enumerate(pairwise(edges.tolist()))
        if low < high
    }
    found: dict[int, Reading] = {}
    for at in sorted(margins, key=margins.__getitem__):
        k, (low, high) = int(_clusters(tree, at, rows).max()) + 1, edges[at : at + 2].tolist()
        middle = (
            1.0 if low < 1 <= high else high / 2 if low == 0 else (low * min(high, 4 * low)) ** 0.5
        )
        found.setdefault(k, {"k": k, "merge_threshold": middle, "margin": max(margins[at], 1.0)})
    found.pop(int(_clusters(tree, merges, rows).max()) + 1, None)
    return list(found.values())[:_RUNNERS_UP]
