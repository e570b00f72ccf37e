"""Robust linear grouping: clusters that are affine subspaces."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.scaling import (
    Scaled,
    Scaling,
    choose_scaling,
    column_spreads,
    scaled,
)
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice, Chooses, Explains
from trimwatch.algorithms.fitting.cautions import few_rows, require_kept_rows
from trimwatch.algorithms.fitting.cells import CellVerdicts
from trimwatch.algorithms.fitting.climbing import Found
from trimwatch.algorithms.fitting.clusters import ClusterMethod, Clusters, distance_rows
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.reach import reach_of
from trimwatch.algorithms.fitting.results import Fit, Reasons, Rows
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import (
    MOST_CLUSTERS,
    ChosenShare,
    Role,
    Scale,
    SearchSettings,
)
from trimwatch.algorithms.fitting.solving import Solution, best_solution, climb, solution_at
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.regression.subspace_steps import (
    SubspaceSteps,
    bounded_discriminants,
)
from trimwatch.algorithms.methods.regression.trimming_level import TRIAL_LEVELS
from trimwatch.algorithms.monitoring.trials import trimming_to_scale_at

_SAMPLE_ROWS = 2048
# A subspace ends at this many times the reach of its rows, which the first such gap limits.
_GAP, _MOST_CUTS = 2.0, 4
_TRIAL_EFFORT = 0.4
# Lower keeps more fits that outliers have swayed, and higher loses more small clusters.
_TIGHTER = 1 / 3


class LinearGroupingSettings(SearchSettings):
    dimensions: Annotated[list[Annotated[int, Field(ge=0)]], Role.PER_JOB] = Field(
        min_length=1, max_length=MOST_CLUSTERS
    )
    """One for each cluster: 0 is a point, 1 a line, 2 a plane, and so on."""
    alpha: ChosenShare = 0.05
    """The share of rows left out of the fit. By default just enough for those that lie far out."""
    scale: Scale = "auto"

    @property
    def clusters(self) -> int:
        return len(self.dimensions)


@dataclass(frozen=True)
class Subspaces(Clusters):
    ends: Floats | None = None
    """(k,): how far from its centre each subspace reaches. None if they have no ends."""

    def judge(self, table: Table) -> tuple[Floats, Labels, Floats]:
        tiles = self.scaling.tiles(table)
        values, labels, _ = bounded_discriminants(tiles, self.quadratics, self.ends)
        best = values[0, : tiles.rows]
        return best, labels[0, : tiles.rows], np.sqrt(np.abs(2 * best))


def _ends(tiles: Tiles, solution: Solution, k: int) -> Floats:
    """Each subspace ends where its rows, by their distance from its centre, leave a wide gap."""
    ends, centers = np.full(k, np.inf), solution.clusters.quadratics.centers[0]
    for cluster, squares in enumerate(squared_distances(tiles, centers)):
        own = np.sqrt(np.sort(squares[solution.labels == cluster]))
        outer = np.append(own[len(own) // 2 :], np.inf)
        if end := _GAP * outer[(outer[1:] > _GAP * outer[:-1]).argmax()]:
            ends[cluster] = end
    return ends


def _extents(table: Table, scaling: Scaling, alpha: float) -> Scaling:
    """Scale each column by how far its kept rows reach. Its MAD would be mere noise if most rows
    lay on a subspace that is flat in it."""
    sample = table.values[table.order[:_SAMPLE_ROWS]]
    reaches = np.sort(np.abs(sample / 2 - scaling.offsets / 2), axis=0)
    extents = reaches[max(kept_rows(len(sample), max(alpha, 0.1)) - 1, 0)]
    return Scaling(scaling.offsets, np.where(extents > 0, extents, scaling.scales))


def _steps(settings: LinearGroupingSettings) -> SubspaceSteps:
    # A subspace can span two smaller ones, so optima multiply with the clusters.
    effort = min(max(0.6 * settings.clusters - 1.35, 0.45), 3.0)
    return SubspaceSteps(settings.clusters, settings.alpha, np.array(settings.dimensions), effort)


def _solve(
    steps: SubspaceSteps, data: Scaled, settings: LinearGroupingSettings, attempt: Attempt[Clusters]
) -> Solution:
    """The search knows no ends. They are set from its solution, which then climbs again."""
    tiles = data.tiles
    is_wide = tiles.columns > tiles.rows
    found = (_climb_in_span if is_wide else climb)(steps, tiles, settings, attempt)
    solution = best_solution(steps, data, found)
    for _ in range(_MOST_CUTS if settings.scale == "auto" and steps.dimensions.any() else 0):
        steps = replace(steps, ends=_ends(tiles, solution, steps.k))
        state, before = steps.warm([solution.clusters.moments]), solution
        solution = solution_at(steps, data, state, before.iterations, before.converged)
        if np.array_equal(solution.labels, before.labels):
            break
        found = search(steps, tiles, settings, attempt.random(), state, 0.0)
        solution = best_solution(steps, data, found)
    ends = None if steps.ends is None else steps.ends[solution.order]
    return replace(solution, clusters=Subspaces(**vars(solution.clusters), ends=ends))


def _climb_in_span(
    steps: SubspaceSteps, tiles: Tiles, settings: SearchSettings, attempt: Attempt[Clusters]
) -> Found[Moments]:
    """Search in the space that the rows span. It keeps every distance, and on a wide table each
    start's matrices are far smaller there. Only the best state is brought back."""

    def rotated(states: Moments, axes: Floats) -> Moments:
        return Moments(states.counts, states.centers @ axes, axes.T @ states.scatters @ axes)

    rows = tiles.as_rows()
    span = np.linalg.qr(rows.T)[0]
    starts = [rotated(fit.model.moments, span) for fit in attempt.warm_starts]
    warm = steps.warm(starts) if starts else None
    found = search(steps, tile(rows @ span), settings, attempt.random(), warm, attempt.effort)
    return replace(found, states=rotated(take(found.states, slice(1)), span.T))


class LinearGrouping(
    ClusterMethod[LinearGroupingSettings],
    Chooses[LinearGroupingSettings, Scaled, Clusters],
    Explains[Subspaces],
):
    """Clusters along lines, planes or other subspaces, fitted to all but the farthest rows.

    The objective is the sum of the kept rows' squared distances from their subspaces, in scaled
    units; lower is better. García-Escudero, Gordaliza, San Martín, Van Aelst and Zamar (2009).
    """

    name = "rlg"
    settings = LinearGroupingSettings
    example: ClassVar = {"dimensions": [1, 1, 1], "alpha": 0.05}
    model = Subspaces
    maximizes = False
    is_euclidean = True

    def cost(self, settings: LinearGroupingSettings, rows: int, columns: int) -> Cost:
        in_span = min(rows / columns, 1) ** 2
        return cost_of_matrices(settings, rows, columns, copies=round(10 + 190 * in_span))

    def check(self, table: Table, settings: LinearGroupingSettings) -> None:
        dimensions, p = settings.dimensions, len(table.columns)
        if max(dimensions) >= p:
            raise InvalidInput(
                f"`dimensions` holds {max(dimensions)}, but with p = {p} columns that vary, a "
                f"subspace has at most {p - 1} dimensions."
            )
        needed = sum(dimensions) + settings.clusters
        require_kept_rows(table, settings.alpha, needed, f"dimensions = {dimensions}")
        table.require_distinct_rows(settings.clusters, f"dimensions = {dimensions}")

    def prepare(self, table: Table, grid: Sequence[LinearGroupingSettings], seed: int) -> Scaled:
        first, alpha = grid[0], trimming_to_scale_at(grid)
        if first.scale == "auto" and any(first.dimensions):
            return scaled(table, _extents(table, column_spreads(table)[0], alpha))
        return scaled(table, choose_scaling(table, first.scale, [first.clusters], alpha))

    def choose(
        self, prepared: Scaled, grid: Sequence[LinearGroupingSettings], seed: int
    ) -> Choice[Clusters]:
        """Heavy trimming can lose a small cluster, so it must fit far more tightly than light."""
        settings, rows, least = grid[0], prepared.tiles.rows, np.inf
        most = max(1 - (sum(settings.dimensions) + settings.clusters) / rows, 0.0)
        for level in TRIAL_LEVELS:
            steps = replace(_steps(settings), alpha=min(level, most))
            tried = _solve(steps, prepared, settings, Attempt(seed, effort=_TRIAL_EFFORT)).clusters
            distances = tried.judge(prepared.table)[2][prepared.table.order]
            if (reach := reach_of(distances, steps.alpha)) < _TIGHTER * least:
                model, least, far = tried, reach, int(np.count_nonzero(distances > reach))
            if level > TRIAL_LEVELS[0] and np.mean(distances > reach) < level / 2:
                break
        alpha = min(-(-1000 * far // rows) / 1000, most, 0.5)
        return Choice(
            {"alpha": alpha}, Fit(objective=None, labels=np.empty(0, np.int16), model=model)
        )

    def fit(
        self, prepared: Scaled, settings: LinearGroupingSettings, attempt: Attempt[Clusters]
    ) -> Fit[Clusters]:
        steps, scaling = _steps(settings), prepared.scaling
        solution = _solve(steps, prepared, settings, attempt)
        state = steps.warm([solution.clusters.moments])
        variances, axes = decompose(state.scatters[0])
        dimensions, bases = steps.dealt(state.counts, variances[None])[0], []
        for at in range(len(solution.order)):
            leading = axes[at, (-variances[at]).argsort(kind="stable")[: dimensions[at]]]
            bases.append(_in_callers_units(leading, scaling.scales).tolist())
        squares, notices = abs(2 * solution.discriminant_sum), [*few_rows(prepared.table)]
        if squares <= prepared.tiles.rows * LEAST_VARIANCE:
            notices.append(Notice("exact_fit", "Every kept row lies exactly on its subspace."))
        within_ss = squares * scaling.unit * scaling.unit
        return solution.as_fit(
            prepared,
            within_ss,
            *notices,
            scales=scaling.scales,
            statistics={"within_ss": within_ss},
            details=Details(dimensions=dimensions[: len(bases)], bases=bases),
        )

    def assign(self, model: Clusters, table: Table) -> Rows:
        return distance_rows(model, table)

    def reasons(self, model: Subspaces, table: Table, rows: Indices) -> Reasons:
        """A row is compared with the nearest point of its subspace."""
        table, (centers, normals, _) = table.take(rows), model.quadratics
        nearest, cells = model.judge(table)[1], model.scaling.tiles(table).as_rows()
        expected = centers[0, nearest]
        for cluster, end in enumerate(
            np.full(len(centers[0]), np.inf) if model.ends is None else model.ends
        ):
            gaps = (cells - expected)[nearest == cluster]
            along = gaps - gaps @ normals[0, cluster].T @ normals[0, cluster]
            lengths = np.linalg.norm(along, axis=1, keepdims=True).clip(1e-100)
            expected[nearest == cluster] += along * np.minimum(end / lengths, 1)
        sizes = np.abs(cells - expected)
        is_marked = 2 * sizes > sizes.max(axis=1, keepdims=True)
        expected, units = model.scaling.restore_centers(expected), model.scaling.divisors
        return CellVerdicts(table.values, expected, units, is_marked).reasons()


def _in_callers_units(axes: Floats, scales: Floats) -> Floats:
    """An orthonormal basis (p, dimension) whose vectors each have a positive largest entry."""
    basis = np.linalg.qr((axes * (scales / scales.max())).T).Q
    return np.asarray(basis * np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(len(axes))]))
