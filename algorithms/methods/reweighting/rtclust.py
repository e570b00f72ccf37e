"""Reweighted TCLUST."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.scaling import Scaled, Scaling, choose_scaling, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Assigns, Choice, Chooses, Recommends
from trimwatch.algorithms.fitting.boundary_search import solve_gaussians
from trimwatch.algorithms.fitting.cautions import (
    dropped_clusters,
    few_rows_for_gaussians,
    require_rows_for_gaussians,
)
from trimwatch.algorithms.fitting.cluster_steps import TclustSteps
from trimwatch.algorithms.fitting.clusters import fit_of_clusters, nearest_clusters, numbered
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt, Method
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Fit, Point, Rows, Statistics, cluster_sizes
from trimwatch.algorithms.fitting.settings import (
    USUAL_COUNTS,
    ChosenRestriction,
    ChosenShare,
    ClusterCount,
    Scale,
    SearchSettings,
    largest,
)
from trimwatch.algorithms.fitting.solving import Solution
from trimwatch.algorithms.fitting.statistics import partition_statistics
from trimwatch.algorithms.fitting.steps import take_clusters
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Indices
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.quadratics import Quadratics, mixture_discriminants
from trimwatch.algorithms.methods.reweighting.recommendation import before_masking, safest_start
from trimwatch.algorithms.methods.reweighting.steps import (
    choosers,
    require_some,
    reweight,
    squared_reach,
)
from trimwatch.algorithms.monitoring.choosing import counting_of, decide
from trimwatch.algorithms.monitoring.evidence import Evidence
from trimwatch.algorithms.monitoring.trials import Trials

_ROWS_PER_COLUMN = 10
_STARTING_LEVELS = (0.25, 0.15, 0.1, 0.05)


class RtclustSettings(SearchSettings):
    k: ClusterCount
    alpha: ChosenShare = 0.25
    """The trimming of the initial fit. It must exceed the share of outliers."""
    alpha_l: float = Field(0.025, ge=1e-300, lt=1)
    """The tail of each Gaussian cluster that is discarded in the end."""
    restr_factor: ChosenRestriction = 12.0
    """The most that the eigenvalues of the initial fit may differ by, as a factor."""
    rules: Literal["improved", "published"] = "improved"
    """`improved` assigns rows by density, not distance, and corrects for the discarded tail."""
    steps: int = Field(20, ge=1, le=1000)
    """The steps from alpha down to alpha_l."""
    scale: Scale = "auto"

    def initial(self) -> Self:
        """The same for all settings that share their initial TCLUST fit."""
        return self.model_copy(update={"alpha_l": 0.0, "rules": "improved", "steps": 0})


@dataclass(frozen=True)
class ReweightedClusters:
    """A fitted model, in standardised units."""

    scaling: Scaling
    densities: Quadratics
    choosers: Quadratics
    """What picks a row's cluster."""
    squared_reach: float


@dataclass(frozen=True)
class _Prepared:
    data: Scaled
    seed: int
    evidence: Evidence | None
    """Only for a grid."""
    initial_fits: dict[RtclustSettings, Solution] = field(default_factory=dict)

    def initial(self, settings: RtclustSettings, starts: Sequence[Fit[Any]] = ()) -> Solution:
        if (key := settings.initial()) not in self.initial_fits:
            steps, attempt = _initial_steps(settings), Attempt(self.seed, starts, float(not starts))
            self.initial_fits[key] = solve_gaussians(steps, self.data, settings, attempt)
        return self.initial_fits[key]


def _initial_steps(settings: RtclustSettings) -> TclustSteps:
    return TclustSteps(settings.k, settings.alpha, settings.restr_factor)


class Rtclust(
    Method[RtclustSettings, _Prepared, ReweightedClusters],
    Assigns[ReweightedClusters],
    Chooses[RtclustSettings, _Prepared, ReweightedClusters],
    Recommends[ReweightedClusters],
):
    """Gaussian clusters that trim heavily at first, and then estimate the contamination.

    The objective is the log-likelihood of the rows that are kept in the end; it is not what the
    method maximises. Dotto, Farcomeni, García-Escudero and Mayo-Iscar (2018).
    """

    name = "rtclust"
    settings = RtclustSettings
    model = ReweightedClusters
    example: ClassVar = {"k": 3, "alpha": 0.15, "alpha_l": 0.01}
    uses_warm_starts = False
    # One unit holds a whole grid of alpha_l, so that its initial fit is made once.
    points_per_unit = 200

    def cost(self, settings: RtclustSettings, rows: int, columns: int) -> Cost:
        return cost_of_matrices(settings, rows, columns, copies=100).slower(1.5)

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return {} if "k" in given else {"k": [*USUAL_COUNTS], "alpha": sorted(_STARTING_LEVELS)}

    def check(self, table: Table, settings: RtclustSettings) -> None:
        if settings.alpha_l >= settings.alpha:
            raise InvalidInput(
                f"alpha_l = {settings.alpha_l:g} must be below alpha = {settings.alpha:g}, the "
                "initial trimming."
            )
        require_rows_for_gaussians(table, settings.k, settings.alpha)

    def prepare(self, table: Table, grid: Sequence[RtclustSettings], seed: int) -> _Prepared:
        scaling = choose_scaling(
            table, grid[0].scale, {one.k for one in grid}, largest(grid, "alpha")
        )
        return _Prepared(scaled(table, scaling), seed, Evidence(table) if len(grid) > 1 else None)

    def choose(
        self, prepared: _Prepared, grid: Sequence[RtclustSettings], seed: int
    ) -> Choice[ReweightedClusters]:
        trials = Trials([*map(_initial_steps, grid)], prepared.data, grid[0], seed)
        best = trials.best()
        if "alpha" in grid[0].left_open:
            least = round(best.steps.alpha + largest(grid, "alpha_l"), 3) + 0.005
            best = trials.safest(best, [*(a for a in _STARTING_LEVELS if a > least), least])
        return trials.choice(best)

    def fit(
        self, prepared: _Prepared, settings: RtclustSettings, attempt: Attempt[ReweightedClusters]
    ) -> Fit[ReweightedClusters]:
        tiles, scaling = prepared.data.tiles, prepared.data.scaling
        initial, improved = (
            prepared.initial(settings, attempt.warm_starts),
            settings.rules == "improved",
        )
        widens = improved and settings.scale == "auto"
        start = _initial_steps(settings).restricted(Gaussians.of(*initial.clusters.moments))
        ended = reweight(
            tiles, start, settings.alpha, settings.alpha_l, settings.steps, improved, widens
        )

        found, reach = ended.gaussians, squared_reach(tiles.columns, settings.alpha_l)
        nearest, squares = nearest_clusters(tiles, choosers(found.quadratics, improved))
        labels = np.where(squares <= reach, nearest, np.int16(TRIMMED))
        require_some(kept := int(np.count_nonzero(labels >= 0)), settings.alpha_l)
        order, labels = numbered(labels, found.centers[0])
        found, sizes = take_clusters(found, order), cluster_sizes(labels, len(order))
        densities = found.quadratics
        model = ReweightedClusters(scaling, densities, choosers(densities, improved), reach)
        likelihood = (sizes * model.densities.constants[0]).sum() - squares[labels >= 0].sum() / 2
        return fit_of_clusters(
            prepared.data,
            labels,
            found.centers[0],
            found.covariances[0],
            objective=float(likelihood) - kept * scaling.log_volume,
            converged=initial.converged,
            iterations=initial.iterations + settings.steps,
            warnings=(
                *dropped_clusters(len(order), settings.k),
                *few_rows_for_gaussians(prepared.data.table, settings.k),
                *_doubts(sizes, ended.is_stale[order], tiles.columns, widens),
            ),
            statistics={
                "contamination": (tiles.rows - kept) / tiles.rows,
                "discarded": tiles.rows - kept,
                "min_weight": float(sizes.min() / tiles.rows),
            },
            weights=sizes / tiles.rows,
            scales=scaling.scales,
            details=Details({"contamination_path": ended.path, "distance_cutoff": reach**0.5}),
            model=model,
        )

    def statistics(self, prepared: _Prepared, fit: Fit[ReweightedClusters]) -> Statistics:
        """k and alpha are chosen by the initial fits: the final ones differ in their rows."""
        found = partition_statistics(prepared.data, fit.model.choosers, fit.labels)
        if prepared.evidence is None:
            return found
        initial = prepared.initial(self.settings.parse(fit.params))
        return found | prepared.evidence.of(initial.as_fit(prepared.data, 0.0))

    def assign(self, model: ReweightedClusters, table: Table) -> Rows:
        tiles = model.scaling.tiles(table)
        nearest, squares = nearest_clusters(tiles, model.choosers)
        density = mixture_discriminants(tiles, model.densities).values[0, : tiles.rows]
        distances = np.sqrt(squares)
        return Rows(
            label=np.where(squares <= model.squared_reach, nearest, np.int16(TRIMMED)),
            score=distances,
            loss=squares,
            nearest_cluster=nearest,
            distance=distances,
            log_density=density - model.scaling.log_volume,
        )

    def recommend(self, points: Sequence[Point[ReweightedClusters]]) -> Recommendation | None:
        counting = counting_of(self, points)
        start = safest_start(counting.choose_alpha)
        return decide(
            self, points, {"k": counting.choose_k, "alpha": start, "alpha_l": before_masking}
        )


def _doubts(sizes: Indices, is_stale: Flags, columns: int, widens: bool) -> list[Notice]:
    notices = [
        Notice(
            "singular_cluster", f"Cluster {at} is flat or tiny, so it keeps an earlier covariance."
        )
        for at in np.flatnonzero(is_stale)
    ]
    if not widens and sizes[-1] < _ROWS_PER_COLUMN * columns:
        message = (
            f"The smallest cluster has {sizes[-1]} rows in p = {columns} columns. So few rows "
            "lose far more than the share alpha_l even when they are clean."
        )
        notices.append(Notice("small_clusters", message))
    return notices
