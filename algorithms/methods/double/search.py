"""From a table to its fitted blocks."""

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.robust import robust_scales
from trimwatch.algorithms.fitting.block_search import search_blocks, snip_budget
from trimwatch.algorithms.fitting.cells import cell_pairs
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt, NoGain
from trimwatch.algorithms.fitting.results import Fit, cluster_sizes, numbering, renumber
from trimwatch.algorithms.fitting.steps import join, take
from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.blocks import Blocks, Rules, Runs
from trimwatch.algorithms.kernels.capped import UNCAPPED, largest_cells
from trimwatch.algorithms.methods.double.model import BlockModel
from trimwatch.algorithms.methods.double.preparation import SAMPLE_ROWS, Prepared
from trimwatch.algorithms.methods.double.settings import DoubleSettings

_STARTS = 96
_CONTENDERS = 2
# Of a full search, for a point that starts from fits with fewer groups. Less misses more optima.
_EFFORT_FROM_FEWER = 0.2


def fit_blocks(
    prepared: Prepared, settings: DoubleSettings, attempt: Attempt[BlockModel]
) -> Fit[BlockModel]:
    sheet, shape = prepared.sheet, (settings.k_rows, settings.k_columns)
    rules = Rules(
        *settings.trimmed,
        snip_budget(sheet, settings.snipped_share or 0.0),
        prepared.charge if any(settings.trimmed) else 0.0,
        settings.max_iterations,
        float(settings.tolerance),
    )
    known = [fit.model.contenders for fit in attempt.warm_starts]
    alike, effort = (
        [blocks for blocks in known if blocks.centers.shape[1:] == shape],
        attempt.effort,
    )
    if not (warm := alike[attempt.has_incumbent :] or alike):
        warm = [grown for blocks in known if (grown := _grown(blocks, shape))]
        effort = max(effort, _EFFORT_FROM_FEWER) if warm else 1
    starts, given = round((settings.n_starts or _STARTS) * effort), join(warm) if warm else None
    blocks, runs = search_blocks(sheet, shape, rules, starts, attempt.random(), given, SAMPLE_ROWS)
    if attempt.has_incumbent and runs.costs[0] >= attempt.warm_starts[0].model.cost:
        raise NoGain
    return _as_fit(prepared, settings, rules, take(blocks, slice(_CONTENDERS)), runs)


def _grown(blocks: Blocks, shape: tuple[int, int]) -> Blocks | None:
    """With a group repeated to fill the shape. The search seeds such a twin anew."""
    rows, columns = np.subtract(shape, blocks.centers.shape[1:])
    if min(rows, columns) < 0:
        return None
    return blocks._replace(
        centers=np.pad(blocks.centers, ((0, 0), (0, rows), (0, columns)), "edge")
    )


def _as_fit(
    prepared: Prepared, settings: DoubleSettings, rules: Rules, blocks: Blocks, runs: Runs
) -> Fit[BlockModel]:
    """Not by `fit_of_clusters`: a block's centre spans columns, so it has no one column's unit."""
    centers, labels, column_labels = _numbered(
        blocks.centers[0], runs.labels[0], blocks.column_labels[0]
    )
    counted, kept = column_labels >= 0, labels >= 0
    residuals = prepared.sheet.values[kept][:, counted]
    residuals -= centers[:, column_labels[counted]].take(labels[kept], axis=0)
    errors = residuals * residuals
    snipped_cells = None
    if settings.snipped_share is not None:
        snipped_cells = cell_pairs(prepared.table, largest_cells(errors, rules.snips)[0])
    cutoff = UNCAPPED
    if rules.trim_rows:
        # The slack covers another order of summing when the same row is judged again.
        cutoff = np.where(errors == errors, errors, rules.charge).sum(axis=1).max() * (1 + 1e-12)
    deviation = 1.0
    if not np.isnan(errors).all():
        deviation = max(float(robust_scales(residuals.reshape(-1, 1))[0]), 1e-12)
    scaling, cap = prepared.scaling, float(blocks.caps[0])
    cost = float(runs.costs[0])
    model = BlockModel(
        scaling, centers, column_labels, rules, cost, cap, float(cutoff), deviation, blocks
    )
    is_pooled = (scaling.offsets == scaling.offsets[0]).all() and (scaling.scales == 1).all()
    return Fit(
        objective=cost * scaling.unit * scaling.unit,
        converged=bool(runs.iterations[0] < rules.max_iterations),
        iterations=int(runs.iterations[0]),
        warnings=_empty_groups(centers, settings),
        labels=prepared.table.in_callers_order(labels),
        sizes=cluster_sizes(labels, len(centers)),
        centers=centers * scaling.unit + scaling.offsets[0] if is_pooled else centers,
        scales=scaling.scales,
        column_labels=column_labels,
        snipped_cells=snipped_cells,
        details=Details(
            column_sizes=cluster_sizes(column_labels, centers.shape[1]),
            nearest_column_groups=_nearest_groups(prepared, centers, labels, column_labels),
        ),
        model=model,
    )


def _numbered(
    centers: Floats, labels: Labels, column_labels: Labels
) -> tuple[Floats, Labels, Labels]:
    """Drop empty groups, and number both kinds by falling size."""
    sizes = cluster_sizes(labels, len(centers))
    column_sizes = cluster_sizes(column_labels, centers.shape[1])
    columns = numbering(column_sizes, np.sort(centers[sizes > 0], axis=0).T)
    rows = numbering(sizes, centers[:, columns])
    return centers[rows[:, None], columns], renumber(labels, rows), renumber(column_labels, columns)


def _nearest_groups(
    prepared: Prepared, centers: Floats, labels: Labels, column_labels: Labels
) -> Labels:
    nearest, kept = column_labels.copy(), labels >= 0
    for column in np.flatnonzero(column_labels < 0):
        errors = (prepared.sheet.values[kept, column, None] - centers[labels[kept]]) ** 2
        nearest[column] = np.fmax(errors, 0).sum(axis=0).argmin()
    return nearest


def _empty_groups(centers: Floats, settings: DoubleSettings) -> tuple[Notice, ...]:
    asked = {"row": settings.k_rows, "column": settings.k_columns}
    return tuple(
        Notice("empty_clusters", f"Only {found} of the {k} {line} groups have members.")
        for (line, k), found in zip(asked.items(), centers.shape, strict=True)
        if found < k
    )
