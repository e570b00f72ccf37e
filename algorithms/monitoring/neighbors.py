"""Following clusters, and their changes, from one grid point to the next."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from trimwatch.algorithms.fitting.results import M, Point
from trimwatch.algorithms.monitoring.agreement import (
    adjusted_rand_index,
    best_matching,
    cross_table,
)
from trimwatch.algorithms.monitoring.grid import Grid


def compare_neighbors(points: Sequence[Point[M]], grid: Grid, count_axis: str) -> list[Point[M]]:
    """Give each point its cluster map, and its agreement with the point before it on each axis."""
    compared, new_numbers = list(points), count()
    for point in points:
        if (fit := point.fit) is None:
            continue
        statistics, numbers = dict(fit.statistics), dict[int, int]()
        for axis, index in grid.earlier(point.index).items():
            if (before := points[index].fit) is None:
                continue
            table = cross_table(fit.labels, before.labels)
            ours, theirs = best_matching(table[1:, 1:])
            found = {
                "ari": adjusted_rand_index(table),
                "kept_ari": adjusted_rand_index(table[1:, 1:]),
            }
            for name in "center", "covariance":
                now, then = getattr(fit, f"{name}s"), getattr(before, f"{name}s")
                if now is not None and now.shape == np.shape(then) and len(now) == len(ours):
                    with np.errstate(over="ignore", invalid="ignore"):
                        found[f"{name}_shift"] = float(((now[ours] - then[theirs]) ** 2).sum())
            if axis == count_axis and fit.objective is not None and before.objective is not None:
                found["objective_change"] = fit.objective - before.objective
            statistics |= {f"{name}_{axis}": value for name, value in found.items()}
            for cluster, match in zip(ours.tolist(), theirs, strict=True):
                if (number := compared[index].cluster_map[match]) not in numbers.values():
                    numbers.setdefault(cluster, number)
        tracked = [
            numbers[at] if at in numbers else next(new_numbers) for at in range(fit.cluster_count)
        ]
        fit = replace(fit, statistics=statistics)
        compared[point.index] = replace(point, fit=fit, cluster_map=tuple(tracked))
    return compared
