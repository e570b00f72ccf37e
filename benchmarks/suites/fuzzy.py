"""cmeans against R's e1071."""

from benchmarks.harness import heading, row, timed, timed_in_r
from benchmarks.shapes import awkward_tables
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
    (100_000, 10, 5, 2),
]


def run():
    heading(
        "cmeans against e1071, which makes one start. The objective is our worst over e1071's.",
        *("table", "m", "R, ms", "ours, ms", "ratio", "objective"),
    )
    for rows, p, k, m in TABLES:
        table = planted_clusters(rows, p, k, seed=121, noise=0)[0]
        _against_r(f"{rows:,} x {p}, k = {k}", table, k, m)
    for name, (table, _, k) in awkward_tables(noise=0).items():
        # Each at the m that keeps its clusters apart.
        _against_r(name, table, k, cmeans(table, k=k, scale="none").statistics["m"])


def _against_r(name, table, k, m):
    call, objective = f"cmeans(x, {k}, m = {m})", "fit$withinerror * nrow(x)"
    peer, theirs = timed_in_r("e1071", call, table, objective, 9 if len(table) < 10**4 else 3)
    ours, fits = timed(lambda seed: cmeans(table, k=k, m=m, scale="none", seed=seed), 9)
    worst = max(fit.objective for fit in fits)
    row(name, m, 1e3 * peer, 1e3 * ours, peer / ours, f"{worst / theirs:.4f}")
