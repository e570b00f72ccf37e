"""The snipping methods against the recorded runs of R's snipEM, and on large tables."""

import numpy as np

from benchmarks.harness import heading, row, timed
from tests.bad_cells import f1, numeric, planted_cells, truth
from tests.public import DATA, reference
from trimwatch.algorithms import sclust, skmeans


def run():
    if DATA.is_dir():
        against_r()
        water()
    large()


def against_r():
    heading(
        "Against R's recorded runs, with our defaults and the true share of bad cells.",
        *("table", "R function", "R, s", "ours, ms", "ratio", "R's F1", "F1", "released F1"),
    )
    for run in reference("snipping")["runs"]:
        if run["method"] not in ("skmeans_layout_corrected", "stEM"):
            _against_r(run)


def _against_r(run):
    name, k = run["dataset"].removesuffix(".csv"), run["params"]["k"]
    table, (_, bad) = numeric(name), truth(name)
    method = skmeans if run["method"] == "skmeans" else sclust
    ours, fits = timed(lambda seed: method(table, k=k, alpha=bad.mean(), seed=seed), 3)
    peer, found = float(run["cpu_seconds"]), (f1(fits[0], bad), f1(method(table, k=k), bad))
    row(name, run["method"], peer, 1e3 * ours, peer / ours, run["f1"], *found)


def water():
    heading("sclust on the water treatment data, k = 3.", "rows", "alpha", "s")
    table = numeric("water_treatment")
    for rows in table[~np.isnan(table).any(axis=1)], table:
        seconds, _ = timed(lambda seed, rows=rows: sclust(rows, k=3, alpha=0.1, seed=seed), 3)
        row(len(rows), 0.1, seconds)
    grid = {"alpha": {"start": 0, "stop": 0.2, "step": 0.025}}
    seconds, _ = timed(lambda seed: sclust.monitor(table, grid, k=3), 1, warm=False)
    row(len(table), "9 levels", seconds)


def large():
    heading(
        "20 columns, k = 3 and 5% of the cells bad: gross ones for skmeans.",
        *("method", "rows", "alpha", "s", "F1"),
    )
    for method in sclust, skmeans:
        method(planted_cells(3000, 20, 3)[0], k=3)
        for rows in 10_000, 30_000, 100_000:
            table, _, bad = planted_cells(rows, 20, 3, seed=101, gross=method is skmeans)
            for alpha in (None, 0.05, 0.1) if rows == 10_000 else (None, 0.05):
                _large(method, table, bad, alpha)


def _large(method, table, bad, alpha):
    seconds, [fit] = timed(lambda seed: method(table, k=3, alpha=alpha), 1, warm=False)
    row(method.method.name, f"{len(table):,}", alpha or "released", seconds, f1(fit, bad))
