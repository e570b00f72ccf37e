"""tclust, tkmeans and mcd against R and scikit-learn."""

import numpy as np
from sklearn.mixture import GaussianMixture

from benchmarks.harness import (
    RSCRIPT,
    fresh_server,
    heading,
    row,
    timed,
    timed_in_r,
    timed_over_http,
)
from benchmarks.shapes import awkward_tables
from tests.planted import planted_clusters
from tests.public import DATA, columns_of
from trimwatch.algorithms import mcd, tclust, tkmeans

# What the table is like, its rows, columns and clusters, and the k that is fitted.
TABLES = [
    ("separate", (200, 2, 2), 2, {}),
    ("separate", (200, 6, 2), 2, {}),
    ("separate", (10_000, 2, 3), 3, {}),
    ("separate", (10_000, 10, 5), 5, {}),
    ("overlapping", (10_000, 5, 3), 3, {"apart": 2.5, "stretch": 2}),
    ("k too large", (10_000, 4, 3), 5, {"stretch": 2}),
    ("a 2% cluster", (10_000, 6, 3), 3, {"shares": [0.6, 0.38, 0.02]}),
    ("many clusters", (10_000, 5, 20), 20, {}),
    ("k too small", (10_000, 6, 5), 3, {"noise": 0.15}),
    ("wide", (10_000, 30, 4), 4, {"stretch": 2}),
    ("wide", (10_000, 100, 3), 3, {}),
    ("separate", (50_000, 8, 4), 4, {}),
]


def run():
    against_r()
    curves()
    grids()
    large()
    others()


def against_r():
    heading(
        "tclust, alpha = 0.1, against R tclust. The gap is our objective less R's, per kept row, "
        "at the worst of 5 seeds.",
        *(
            "table",
            "rows x columns, k",
            "R, ms",
            "library, ms",
            "ratio",
            "HTTP, ms",
            "ratio",
            "gap",
        ),
    )
    with fresh_server(workers=1) as server:
        for name, shape, k, options in TABLES:
            _against_r(server, name, planted_clusters(*shape, seed=101, **options)[0], k)


def _against_r(server, name, table, k):
    repeats = 5 if len(table) < 1000 else 1
    peer, objective = timed_in_r("tclust", f"tclust(x, {k}, 0.1)", table, "fit$obj", repeats)
    params = {"k": k, "alpha": 0.1, "restr_factor": 12, "scale": "none"}
    ours, fits = timed(lambda seed: tclust(table, seed=seed, **params))
    gap = min((fit.objective - objective) / fit.sizes.sum() for fit in fits)
    http = timed_over_http(server, table, {"method": "tclust", "params": params})
    shape = f"{len(table):,} x {table.shape[1]}, {k}"
    row(name, shape, 1e3 * peer, 1e3 * ours, peer / ours, 1e3 * http, peer / http, f"{gap:.0e}")


def curves():
    if not DATA.is_dir():
        return
    heading("A 4 x 6 grid on M5, against ctlcurves.", "R, ms", "ours, ms", "ratio", "worst gap")
    table, axes = columns_of("m5", "x", "y"), {"k": [1, 2, 3, 4], "alpha": np.linspace(0, 0.2, 6)}
    peer, objectives = timed_in_r("tclust", "ctlcurves(x, trace = 0)", table, "t(fit$obj)")
    ours, [found, *_] = timed(
        lambda seed: tclust.monitor(table, axes, seed=seed, restr_factor=50, scale="none")
    )
    row(1e3 * peer, 1e3 * ours, peer / ours, f"{_gaps(found, objectives).min():.0e}")


def grids():
    heading(
        "Grids of 100 points on 10,000 x 10 with 4 clusters, against each point's own single fit. "
        "Gaps are in the objective, per kept row.",
        *("grid", "ms", "in single fits", "over 0.001 worse", "over 0.001 better", "worst gap"),
    )
    table, alphas = planted_clusters(10_000, 10, 4, seed=106)[0], np.arange(100) / 400
    _grid("100 of `alpha`", table, {"alpha": alphas}, k=4)
    ratios = [2, 5, 12, 50, 100]
    _grid("`alpha` × `restr_factor`", table, {"alpha": alphas[::5], "restr_factor": ratios}, k=4)
    _grid("`k` = 2..5 × `alpha`", table, {"k": range(2, 6), "alpha": alphas[::4]})
    _grid("`k` = 1..10 × `alpha`", table, {"k": range(1, 11), "alpha": alphas[::10]})


def _grid(name, table, axes, **params):
    params |= {} if "restr_factor" in axes else {"restr_factor": 12}
    # A grid is scaled once and a single fit for itself, so only unscaled objectives compare.
    ours, [found] = timed(lambda _: tclust.monitor(table, axes, scale="none", **params), 1)
    cold, [fits] = timed(lambda _: [tclust(table, **p.params) for p in found.points], 1, False)
    gaps = _gaps(found, [fit.objective for fit in fits])
    counts = np.count_nonzero(gaps < -1e-3), np.count_nonzero(gaps > 1e-3)
    row(name, 1e3 * ours, 100 * ours / cold, *counts, f"{gaps.min():.0e}")


def _gaps(monitoring, objectives):
    ours = np.array([(point.fit.objective, point.fit.sizes.sum()) for point in monitoring.points])
    return (ours[:, 0] - objectives) / ours[:, 1]


def large():
    heading(
        "tclust with its defaults and k = 5, against scikit-learn's GaussianMixture.",
        *("rows x columns", "theirs, ms", "ours, ms", "ratio"),
    )
    for rows in 100_000, 1_000_000:
        _large(planted_clusters(rows, 10, 5, seed=103)[0])


def _large(table):
    peer, _ = timed(lambda seed: GaussianMixture(5, random_state=seed).fit(table), 3, warm=False)
    ours, _ = timed(lambda seed: tclust(table, k=5, alpha=0.1, seed=seed), 3)
    row(f"{len(table):,} x 10", 1e3 * peer, 1e3 * ours, peer / ours)


def others():
    heading(
        "mcd against robustbase covMcd, and tkmeans against R. Lower objectives are better.",
        *("method", "rows x columns", "R, ms", "ours, ms", "ratio", "R's objective", "ours"),
    )
    for shape in (200, 6), (10_000, 2), (10_000, 10), (100_000, 10):
        _mcd("one cloud", planted_clusters(*shape, 1, seed=104, stretch=2)[0])
    for shape in (200, 6), (10_000, 10):
        _tkmeans("separate", planted_clusters(*shape, 4, seed=105)[0], 4)
    for name, (table, _, k) in awkward_tables().items():
        _mcd(name, table)
        _tkmeans(name, table, k)


def _mcd(name, table):
    peer, (kept, theirs) = (
        timed_in_r("robustbase", "covMcd(x, alpha = 0.75)", table, "c(fit$quan, fit$crit)", 3)
        if RSCRIPT
        else (np.nan, (0.75 * len(table), np.nan))
    )
    ours, fits = timed(lambda seed: mcd(table, alpha=1 - kept / len(table), seed=seed))
    # robustbase divides the scatter by h - 1.
    found = max(fit.statistics["log_determinant"] for fit in fits)
    found += table.shape[1] * np.log(kept / (kept - 1))
    _versus(f"mcd, {name}", table, peer, ours, theirs, found)


def _tkmeans(name, table, k):
    peer, theirs = timed_in_r("tclust", f"tkmeans(x, {k}, 0.1)", table, "fit$obj")
    ours, fits = timed(lambda seed: tkmeans(table, k=k, alpha=0.1, scale="none", seed=seed))
    _versus(f"tkmeans, {name}", table, peer, ours, theirs, max(fit.objective for fit in fits))


def _versus(name, table, peer, ours, theirs, found):
    shape = f"{len(table):,} x {table.shape[1]}"
    row(name, shape, 1e3 * peer, 1e3 * ours, peer / ours, f"{theirs:.5f}", f"{found:.5f}")
