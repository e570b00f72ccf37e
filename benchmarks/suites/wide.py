"""tclust and sclust on wide tables, and sclust's growth on a long one."""

import time

from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import heading, row
from tests.bad_cells import planted_cells
from tests.planted import planted_clusters
from trimwatch.algorithms import cluster, sclust, tclust

# The method, the table's rows, columns and clusters, and the parameters that are given.
CASES = [
    (tclust, (10_000, 100, 3), {"k": 3, "alpha": 0.1, "restr_factor": 12}),
    (tclust, (10_000, 100, 3), {"k": 3}),
    (sclust, (10_000, 100, 3), {"k": 3}),
    (tclust, (2000, 200, 3), {"k": 3}),
    (sclust, (2000, 200, 3), {"k": 3}),
    (cluster, (2000, 200, 3), {}),
    (tclust, (2000, 200, 3), {}),
    (sclust, (2000, 200, 3), {}),
    (tclust, (1000, 100, 5), {}),
    (sclust, (1000, 100, 5), {}),
    (sclust, (25_000, 7, 4), {"k": 4}),
    (sclust, (250_000, 7, 4), {"k": 4}),
    (sclust, (25_000, 7, 4), {"k": 4, "alpha": 0.05}),
    (sclust, (250_000, 7, 4), {"k": 4, "alpha": 0.05}),
]


def run():
    for method in tclust, sclust, cluster:
        method(planted_clusters(1000, 20, 2)[0], k=2)
    heading(
        "Planted clusters, with noise rows or, for sclust, bad cells.",
        *("method", "rows x columns", "given", "CPU, s", "clusters", "ARI"),
    )
    for case in CASES:
        measure(*case)


def measure(method, shape, params):
    table, labels, *_ = (planted_cells if method is sclust else planted_clusters)(*shape, seed=101)
    start = time.process_time()
    fit = method(table, **params)
    seconds = time.process_time() - start
    given = ", ".join(f"{name} = {value}" for name, value in params.items()) or "nothing"
    found = fit.cluster_count, adjusted_rand_score(labels, fit.labels)
    row(method.method.name, f"{shape[0]:,} x {shape[1]}", given, seconds, *found)
