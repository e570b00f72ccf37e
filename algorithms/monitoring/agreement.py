"""Comparing partitions, and following clusters from one grid point to the next."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from trimwatch.algorithms.fitting.results import Fit, M, Point, Statistics
from trimwatch.algorithms.kernels.arrays import Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.monitoring.grid import Grid

# Lower lets more of a border between clusters shift before they count as others.
_LEAST_OVERLAP = 0.9
_MOST_LOST = 0.2


def cross_tables(first: NDArray[np.integer], others: NDArray[np.integer]) -> Indices:
    """For each of the others, the usable rows counted by their two labels, the trimmed first."""
    height, width = max(int(first.max()), 0) + 3, max(int(others.max()), 0) + 3
    tables = np.zeros((len(others), height, width), np.int64)
    # A copy, since stored labels may be read-only and the kernel would be compiled again for them.
    _tally(first.astype(np.int16), others, tables)
    return tables[:, 1:, 1:]


def cross_table(first: Labels, second: Labels) -> Indices:
    return np.asarray(cross_tables(first, second[None].astype(np.int16))[0])


@kernel
def _tally(first: Labels, others: NDArray[np.integer], tables: Indices) -> None:
    for other in range(len(others)):
        for row in range(len(first)):
            tables[other, np.uint64(first[row] + 2), np.uint64(others[other, row] + 2)] += 1


def adjusted_rand_index(table: Indices) -> float:
    """Of a cross table: 1 for equal partitions, about 0 for chance (Hubert and Arabie, 1985)."""
    sizes = table, table.sum(axis=1), table.sum(axis=0), table.sum()
    both, rows, columns, every = (float((size * (size - 1)).sum()) for size in sizes)
    chance = rows * columns / max(every, 1)
    room = (rows + columns) / 2 - chance
    return (both - chance) / room if room > 1e-12 * every else 1.0


def has_same_clusters(table: Indices) -> bool:
    """Whether each cluster of either partition is one of the other's, on the rows that both keep.

    Unlike `are_alike`, this sees a small cluster that has moved.
    """
    kept = table[1:, 1:]
    return kept.shape[0] == kept.shape[1] > 0 and all(
        (kept.max(axis=axis) > _LEAST_OVERLAP * kept.sum(axis=axis)).all() for axis in (0, 1)
    )


def keeps_clusters(labels: Labels, base: Labels) -> bool:
    """Whether the clusters are those of `base`, and none has lost much to heavier trimming."""
    table = cross_table(base, labels)
    return has_same_clusters(table) and all(table[1:, 0] <= _MOST_LOST * table[1:].sum(axis=1))


def best_matching(table: Indices) -> tuple[Indices, Indices]:
    """The pairs of a row and a column, none used twice, that hold the most counts."""
    # Importing scipy.optimize takes a third of a second, which a single fit need not pay.
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(table, maximize=True)
    shared = table[rows, columns] > 0
    return rows[shared], columns[shared]


def compare_neighbors(points: Sequence[Point[M]], grid: Grid, count_axis: str) -> list[Point[M]]:
    """Give each point its cluster map, and its agreement with the point before it on each axis."""
    compared: list[Point[M]] = []
    new_numbers = count()
    for point in points:
        if point.fit is None:
            compared.append(point)
            continue
        statistics, numbers = dict(point.fit.statistics), dict[int, int]()
        for axis, index in grid.earlier(point.index).items():
            if (before := compared[index].fit) is None:
                continue
            table = cross_table(point.fit.labels, before.labels)
            ours, theirs = best_matching(table[1:, 1:])
            found = _agreement(table, point.fit, before, ours, theirs)
            if (
                axis == count_axis
                and point.fit.objective is not None
                and before.objective is not None
            ):
                found["objective_change"] = point.fit.objective - before.objective
            statistics |= {f"{name}_{axis}": value for name, value in found.items()}
            for cluster, match in zip(ours.tolist(), theirs, strict=True):
                if (number := compared[index].cluster_map[match]) not in numbers.values():
                    numbers.setdefault(cluster, number)
        clusters = range(point.fit.cluster_count)
        tracked = tuple(numbers[at] if at in numbers else next(new_numbers) for at in clusters)
        fit = replace(point.fit, statistics=statistics)
        compared.append(replace(point, fit=fit, cluster_map=tracked))
    return compared


def _agreement(
    table: Indices, fit: Fit[M], before: Fit[M], ours: Indices, theirs: Indices
) -> Statistics:
    found: Statistics = {
        "ari": adjusted_rand_index(table),
        "kept_ari": adjusted_rand_index(table[1:, 1:]),
    }
    for name, now, then in (
        ("center_shift", fit.centers, before.centers),
        ("covariance_shift", fit.covariances, before.covariances),
    ):
        if (
            now is not None
            and then is not None
            and now.shape == then.shape
            and len(now) == len(ours)
        ):
            with np.errstate(over="ignore", invalid="ignore"):
                found[name] = float(((now[ours] - then[theirs]) ** 2).sum())
    return found
