"""Robust linear grouping: clusters that are affine subspaces."""

from collections.abc import Sequence
from dataclasses import replace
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
from trimwatch.algorithms.fitting.cautions import few_rows, require_kept_rows
from trimwatch.algorithms.fitting.climbing import Found
from trimwatch.algorithms.fitting.clusters import ClusterMethod, Clusters, distance_rows
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Rows
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import (
    MOST_CLUSTERS,
    Role,
    Scale,
    SearchSettings,
    TrimmedShare,
    largest,
)
from trimwatch.algorithms.fitting.solving import best_solution, climb
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.regression.subspace_steps import SubspaceSteps

_SAMPLE_ROWS = 2048


class LinearGroupingSettings(SearchSettings):
    dimensions: Annotated[list[Annotated[int, Field(ge=0)]], Role.PER_JOB] = Field(
        min_length=1, max_length=MOST_CLUSTERS
    )
    """One for each cluster: 0 is a point, 1 a line, 2 a plane, and so on."""
    alpha: TrimmedShare = 0.05
    scale: Scale = "auto"

    @property
    def clusters(self) -> int:
        return len(self.dimensions)


def _extents(table: Table, scaling: Scaling, alpha: float) -> Scaling:
    """Scale each column by how far its kept rows reach. Its MAD would be mere noise if most rows
    lay on a subspace that is flat in it."""
    sample = table.values[table.order[:_SAMPLE_ROWS]]
    reaches = np.sort(np.abs(sample / 2 - scaling.offsets / 2), axis=0)
    extents = reaches[max(kept_rows(len(sample), max(alpha, 0.1)) - 1, 0)]
    return Scaling(scaling.offsets, np.where(extents > 0, extents, scaling.scales))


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


class LinearGrouping(ClusterMethod[LinearGroupingSettings]):
    """Clusters along lines, planes or other subspaces, fitted to all but the farthest rows.

    The objective is the sum of the kept rows' squared distances from their subspaces, in scaled
    units; lower is better. García-Escudero, Gordaliza, San Martín, Van Aelst and Zamar (2009).
    """

    name = "rlg"
    settings = LinearGroupingSettings
    example: ClassVar = {"dimensions": [1, 1, 1], "alpha": 0.05}
    maximizes = False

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
        first, alpha = grid[0], largest(grid, "alpha")
        if first.scale == "auto" and any(first.dimensions):
            return scaled(table, _extents(table, column_spreads(table)[0], alpha))
        return scaled(table, choose_scaling(table, first.scale, first.clusters, alpha))

    def fit(
        self, prepared: Scaled, settings: LinearGroupingSettings, attempt: Attempt[Clusters]
    ) -> Fit[Clusters]:
        dimensions, scaling = np.array(settings.dimensions), prepared.scaling
        # A subspace can span two smaller ones, so optima multiply with the clusters.
        effort = min(max(0.6 * settings.clusters - 1.35, 0.45), 3.0)
        steps = SubspaceSteps(settings.clusters, settings.alpha, dimensions, effort)
        is_wide = prepared.tiles.columns > prepared.tiles.rows
        found = (_climb_in_span if is_wide else climb)(steps, prepared.tiles, settings, attempt)
        state = take(found.states, slice(1))
        solution = best_solution(steps, prepared, found)
        variances, axes = decompose(state.scatters[0])
        dimensions, bases = steps.dealt(state.counts, variances[None])[0], []
        for at in solution.order:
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
            details=Details(dimensions=dimensions[solution.order], bases=bases),
        )

    def distance_unit(self, model: Clusters) -> float:
        return model.scaling.unit

    def assign(self, model: Clusters, table: Table) -> Rows:
        return distance_rows(model, table)


def _in_callers_units(axes: Floats, scales: Floats) -> Floats:
    """An orthonormal basis (p, dimension) whose vectors each have a positive largest entry."""
    basis = np.linalg.qr((axes * (scales / scales.max())).T).Q
    return np.asarray(basis * np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(len(axes))]))
