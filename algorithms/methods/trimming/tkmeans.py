"""Trimmed k-means."""

from typing import ClassVar

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import ResamplesQuickly
from trimwatch.algorithms.fitting.cautions import few_rows, require_rows_for_centers
from trimwatch.algorithms.fitting.cluster_steps import KMeansSteps
from trimwatch.algorithms.fitting.clusters import Clusters, distance_rows
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Rows
from trimwatch.algorithms.fitting.solving import solve
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.methods.trimming.method import KClusterMethod, KClusterSettings
from trimwatch.algorithms.methods.trimming.resampled_means import MOST_CLUSTERS, ResampledMeans


class TrimmedKMeansSettings(KClusterSettings):
    pass


class TrimmedKMeans(
    KClusterMethod[TrimmedKMeansSettings], ResamplesQuickly[TrimmedKMeansSettings, Scaled]
):
    """Round clusters of like size, fitted to all but the farthest share alpha of the rows.

    The objective is the mean squared distance of the kept rows from their centres, in scaled
    units; lower is better. Cuesta-Albertos, Gordaliza and Matrán (1997).
    """

    name = "tkmeans"
    settings = TrimmedKMeansSettings
    example: ClassVar = {"k": 3, "alpha": 0.05}
    maximizes = False
    is_euclidean = True

    def steps(self, settings: TrimmedKMeansSettings) -> KMeansSteps:
        return KMeansSteps(settings.k, settings.alpha)

    def check(self, table: Table, settings: TrimmedKMeansSettings) -> None:
        require_rows_for_centers(table, settings.k, settings.alpha)

    def fit(
        self, prepared: Scaled, settings: TrimmedKMeansSettings, attempt: Attempt[Clusters]
    ) -> Fit[Clusters]:
        solution = solve(self.steps(settings), prepared, settings, attempt)
        rows, unit = prepared.tiles.rows, prepared.scaling.unit
        kept, squares = kept_rows(rows, settings.alpha), abs(2 * solution.discriminant_sum)
        notices = []
        if squares <= kept * LEAST_VARIANCE:
            notices.append(Notice("exact_fit", "Every kept row lies exactly on its centre."))
        within_ss = squares * unit * unit
        return solution.as_fit(
            prepared,
            within_ss / kept,
            *notices,
            *few_rows(prepared.table),
            scales=prepared.scaling.scales,
            statistics={"within_ss": within_ss},
        )

    def sample_fitter(
        self,
        prepared: Scaled,
        settings: TrimmedKMeansSettings,
        judged: int,
        random: np.random.Generator,
    ) -> ResampledMeans | None:
        if settings.k > MOST_CLUSTERS:
            return None
        limits = settings.n_starts, settings.max_iterations
        return ResampledMeans(self.steps(settings), prepared.tiles, judged, *limits, random)

    def assign(self, model: Clusters, table: Table) -> Rows:
        return distance_rows(model, table)
