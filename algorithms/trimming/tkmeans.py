"""Trimmed k-means."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from trimwatch.algorithms.core.arrays import Floats
from trimwatch.algorithms.core.concentration import Concentration
from trimwatch.algorithms.core.method import Attempt
from trimwatch.algorithms.core.moments import Moments
from trimwatch.algorithms.core.problems import Notice
from trimwatch.algorithms.core.restriction import LEAST_VARIANCE
from trimwatch.algorithms.core.results import Fit, Rows
from trimwatch.algorithms.core.scaling import Scaled, choose_scaling, scaled
from trimwatch.algorithms.core.scoring import Quadratics, spheres
from trimwatch.algorithms.core.selection import kept_rows
from trimwatch.algorithms.core.settings import ClusterCount, Scale, SearchSettings, TrimmedShare
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.core.tiles import Tiles
from trimwatch.algorithms.monitoring.choosing import open_axes
from trimwatch.algorithms.trimming.clusters import (
    ClusterMethod,
    Clusters,
    largest,
    require_kept_rows,
    solve,
)
from trimwatch.algorithms.trimming.resampled_means import MOST_CLUSTERS, ResampledMeans
from trimwatch.algorithms.trimming.rivals import rival_starts


class TrimmedKMeansSettings(SearchSettings):
    k: ClusterCount
    alpha: TrimmedShare = 0.05
    scale: Scale = "auto"


class KMeansSteps(Concentration):
    diagonal = True
    effort = 0.5

    def quadratics(self, states: Moments) -> Quadratics:
        return spheres(states.centers)

    def subset_size(self, columns: int) -> int:
        return 1

    def merits(self, sums: Floats, tiles: Tiles) -> Floats:
        cells = tiles.rows * tiles.columns
        return -0.5 * cells * np.log(LEAST_VARIANCE - 2 * sums / cells)


class TrimmedKMeans(ClusterMethod[TrimmedKMeansSettings]):
    """Round clusters of like size, fitted to all but the farthest share alpha of the rows.

    The objective is the mean squared distance of the kept rows from their centres, in scaled
    units; lower is better. Cuesta-Albertos, Gordaliza and Matrán (1997).
    """

    name = "tkmeans"
    settings = TrimmedKMeansSettings
    example: ClassVar = {"k": 3, "alpha": 0.05}
    maximizes = False

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return open_axes(given)

    def check(self, table: Table, settings: TrimmedKMeansSettings) -> None:
        require_kept_rows(table, settings.alpha, settings.k, f"k = {settings.k}")
        table.require_distinct_rows(settings.k, f"k = {settings.k}")

    def prepare(self, table: Table, grid: Sequence[TrimmedKMeansSettings], seed: int) -> Scaled:
        k, alpha = largest(grid, "k"), largest(grid, "alpha")
        return scaled(table, choose_scaling(table, grid[0].scale, k, alpha))

    def fit(
        self, prepared: Scaled, settings: TrimmedKMeansSettings, attempt: Attempt[Clusters]
    ) -> Fit[Clusters]:
        solution = solve(KMeansSteps(settings.k, settings.alpha), prepared, settings, attempt)
        rows, columns, unit = prepared.tiles.rows, prepared.tiles.columns, prepared.scaling.unit
        kept, squares = kept_rows(rows, settings.alpha), abs(2 * solution.score_sum)
        notices = []
        if squares <= kept * LEAST_VARIANCE:
            notices.append(Notice("exact_fit", "Every kept row lies exactly on its centre."))
        if rows <= columns:
            message = f"With n = {rows} rows and p = {columns} columns, clusters may be chance."
            notices.append(Notice("few_rows", message))
        within_ss = squares * unit * unit
        return solution.as_fit(
            prepared,
            within_ss / kept,
            *notices,
            scales=prepared.scaling.scales,
            statistics={"within_ss": within_ss},
        )

    def distance_unit(self, model: Clusters) -> float:
        return model.scaling.unit

    def sample_fitter(
        self,
        prepared: Scaled,
        settings: TrimmedKMeansSettings,
        judged: int,
        random: np.random.Generator,
    ) -> ResampledMeans | None:
        if settings.k > MOST_CLUSTERS:
            return None
        steps, limits = (
            KMeansSteps(settings.k, settings.alpha),
            (settings.n_starts, settings.max_iterations),
        )
        return ResampledMeans(steps, prepared.tiles, judged, *limits, random)

    def rival_starts(
        self,
        prepared: Scaled,
        settings: TrimmedKMeansSettings,
        fit: Fit[Clusters],
        epsilon: float,
        random: np.random.Generator,
    ) -> list[Fit[Clusters]]:
        return rival_starts(KMeansSteps(settings.k, settings.alpha), prepared, fit, epsilon, random)

    def assign(self, model: Clusters, table: Table) -> Rows:
        scores, nearest, distances = model.judge(table)
        distances *= model.scaling.unit
        with np.errstate(over="ignore"):
            loss = distances**2
        return Rows(
            label=model.labels(scores, nearest),
            score=distances,
            loss=loss,
            nearest_cluster=nearest,
            distance=distances,
        )
