"""What reweighting adds to the time of its initial tclust fit."""

from benchmarks.harness import heading, row, timed
from tests.planted import planted_clusters
from trimwatch.algorithms import rtclust, tclust

GIVEN = {"k": 3, "alpha": 0.25, "restr_factor": 12}
GRID = {"alpha_l": [0.05, 0.025, 0.01, 0.005, 1e-3, 1e-4, 1e-5, 1e-6]}


def run():
    heading("rtclust, k = 3, in ms.", "rows x columns", "tclust", "rtclust", "8 values of alpha_l")
    for rows in 1_000, 10_000, 100_000:
        _time(planted_clusters(rows, 6, 3, seed=131)[0])


def _time(table):
    calls = (
        lambda seed: tclust(table, seed=seed, **GIVEN),
        lambda seed: rtclust(table, seed=seed, **GIVEN),
        lambda seed: rtclust.monitor(table, GRID, seed=seed, **GIVEN),
    )
    row(f"{len(table):,} x {table.shape[1]}", *(1e3 * timed(call, 3)[0] for call in calls))
