"""cmeans against R's e1071."""

from benchmarks.harness import heading, row, timed, timed_in_r
from tests.planted import planted_clusters
from trimwatch.algorithms import cmeans

# Rows, columns, clusters and m.
TABLES = [
    (200, 4, 3, 2),
    (1_000, 4, 3, 2),
    (3_000, 4, 3, 2),
    (10_000, 2, 3, 2),
    (10_000, 10, 5, 2),
    (10_000, 10, 5, 1.5),
    (10_000, 5, 12, 2),
    (100_000, 10, 5, 2),
]


def run():
    heading(
        "cmeans against e1071, which makes one start. The objective is ours over e1071's.",
        *("rows x columns, k", "m", "R, ms", "ours, ms", "ratio", "objective"),
    )
    for *shape, m in TABLES:
        _against_r(planted_clusters(*shape, seed=121, noise=0)[0], shape[2], m)


def _against_r(table, k, m):
    call, objective = f"cmeans(x, {k}, m = {m})", "fit$withinerror * nrow(x)"
    peer, theirs = timed_in_r("e1071", call, table, objective, 5 if len(table) < 10**5 else 3)
    ours, fits = timed(lambda seed: cmeans(table, k=k, m=m, scale="none", seed=seed))
    shape, worst = f"{len(table):,} x {table.shape[1]}, {k}", max(fit.objective for fit in fits)
    row(shape, m, 1e3 * peer, 1e3 * ours, peer / ours, f"{worst / theirs:.4f}")
