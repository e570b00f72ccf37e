"""cluster beside R's Mclust and scikit-learn's HDBSCAN. `battery` measures its quality."""

from sklearn.cluster import HDBSCAN

from benchmarks.harness import heading, row, timed, timed_in_r
from benchmarks.suites.battery import agreement
from tests.planted import planted_clusters
from trimwatch import cluster

COLUMNS = "rows x columns, k", "peer, s", "cluster, s", "ratio", "peer's index", "our index"


def run():
    mclust()
    hdbscan()
    large()


def mclust():
    heading("cluster against R's Mclust, both with no parameters.", *COLUMNS)
    for shape in (2000, 2, 3), (2000, 5, 4), (2000, 10, 5), (10_000, 5, 4):
        table, truth = _planted(*shape)
        peer, labels = timed_in_r(
            "mclust", "Mclust(x, verbose = FALSE)", table, "fit$classification"
        )
        _beside(shape, table, truth, peer, labels)


def hdbscan():
    heading("cluster against HDBSCAN, with clusters of at least 100 rows.", *COLUMNS)
    table, truth = _planted(*(shape := (100_000, 10, 5)))
    fit = HDBSCAN(min_cluster_size=100, min_samples=5, copy=True).fit_predict
    peer, (labels,) = timed(lambda _: fit(table), 1, warm=False)
    _beside(shape, table, truth, peer, labels)


def large():
    heading("cluster on large tables.", "rows x columns, k", "seconds", "found", "index")
    for shape in (100_000, 10, 5), (100_000, 10, 40), (100_000, 100, 5), (1_000_000, 10, 5):
        table, truth = _planted(*shape)
        cluster(table[:5000])
        seconds, (fit,) = timed(lambda _, table=table: cluster(table), 1, warm=False)
        row(_name(*shape), seconds, len(fit.sizes), agreement(truth, fit.labels))


def _planted(rows, columns, k):
    return planted_clusters(rows, columns, k, seed=101, noise=0.03, stretch=1.5)


def _name(rows, columns, k):
    return f"{rows:,} x {columns}, {k}"


def _beside(shape, table, truth, peer, labels):
    ours, fits = timed(lambda seed: cluster(table, seed=seed), 3)
    index = agreement(truth, labels) if peer == peer else peer
    row(_name(*shape), peer, ours, peer / ours, index, agreement(truth, fits[0].labels))
