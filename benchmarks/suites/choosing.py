"""Recommendations on planted problems; the criteria and stability against R."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import heading, row, timed, timed_in_r
from tests.algorithms.monitoring.problems import KINDS, planted_problem
from tests.planted import planted_clusters
from trimwatch.algorithms import tclust, tkmeans

_RESAMPLES, _STARTS = 100, 20


def run():
    planted()
    left_out()
    criteria()
    stability()


def planted(estimator=tclust):
    heading(
        f"{estimator.method.name} with no parameters, on 100 planted problems and 10 clouds. "
        "The adjusted Rand index is on the clean rows, and counts against any that are trimmed.",
        *("clusters", "problems", "true k", "decisive and wrong", "median index", "median ms"),
    )
    found = {
        kind: [_solved(estimator, seed, kind) for seed in range(10 if kind == "one cloud" else 25)]
        for kind in KINDS
    }
    found["all 100"] = [one for kind in KINDS if kind != "one cloud" for one in found[kind]]
    for kind, results in found.items():
        is_right, is_misleading, indices, seconds = np.array(results).T
        counts = len(results), int(is_right.sum()), int(is_misleading.sum())
        row(kind, *counts, np.median(indices), 1e3 * np.median(seconds))


def left_out():
    heading(
        "What leaving parameters out costs tclust at k = 3, in fits with all of them given.",
        *("rows x columns", "all given, ms", "no restr_factor", "nor alpha"),
    )
    for shape in (200, 6), (2000, 5), (10_000, 10), (100_000, 10):
        table = planted_clusters(*shape, 3, seed=108, stretch=2)[0]
        given, *others = (
            timed(lambda seed, t=table, p=params: tclust(t, k=3, seed=seed, **p))[0]
            for params in ({"alpha": 0.1, "restr_factor": 12}, {"alpha": 0.1}, {})
        )
        row(_shape(table), 1e3 * given, *(seconds / given for seconds in others))


def planted_tkmeans():
    planted(tkmeans)


def _solved(estimator, seed, kind):
    table, truth = planted_problem(seed, kind)
    seconds, [found] = timed(lambda _: estimator.monitor(table, {}), 1, warm=False)
    fit, clean = found.points[found.recommended.index].fit, truth >= 0
    is_right = fit.params["k"] == truth.max() + 1
    index = adjusted_rand_score(truth[clean], fit.labels[clean]) if truth.max() else np.nan
    return is_right, found.recommended.is_decisive and not is_right, index, seconds


def criteria():
    heading(
        "Information criteria over k = 1..5 and 8 restrictions, against R tclustIC. The gap is our "
        "least CLACLA less R's; lower is better.",
        *("rows x columns", "criteria", "R, ms", "ours, ms", "ratio", "gap"),
    )
    _criteria((300, 2), "ALL", ["classification", "mixture"])
    _criteria((2000, 5), "CLACLA", ["classification"])


def _criteria(shape, which, likelihoods):
    table = planted_clusters(*shape, 3, seed=106, noise=0.05, stretch=2)[0]
    grid = {"likelihood": likelihoods, "k": range(1, 6), "restr_factor": 2 ** np.arange(8)}
    call = f'tclustIC(x, alpha = 0.05, whichIC = "{which}")'
    peer, least = timed_in_r("tclust", call, table, "min(fit$CLACLA)")
    given = {"alpha": 0.05, "scale": "none"}
    ours, [found, *_] = timed(lambda seed: tclust.monitor(table, grid, seed=seed, **given), 3)
    gap = min(point.fit.statistics["bic"] for point in found.points[:40]) - least
    row(_shape(table), which, 1e3 * peer, 1e3 * ours, peer / ours, f"{gap:.0e}")


def stability():
    heading(
        f"Stability of k-means with {_RESAMPLES} resamples of {_STARTS} starts, against fpc "
        "clusterboot, which gives the Jaccard indices alone.",
        *("rows x columns, k", "R, ms", "ours, ms", "ratio", "R's mean Jaccard", "ours"),
    )
    for rows, columns, k in (600, 2, 3), (2000, 5, 4), (10_000, 10, 5):
        _stability(planted_clusters(rows, columns, k, seed=107, noise=0, apart=4)[0], k)


def _stability(table, k):
    call = (
        f"clusterboot(x, B = {_RESAMPLES}, clustermethod = kmeansCBI, krange = {k}, "
        f"runs = {_STARTS}, count = FALSE)"
    )
    peer, jaccard = timed_in_r("fpc", call, table, "mean(fit$bootmean)")
    params = {"k": k, "alpha": 0, "scale": "none", "n_starts": _STARTS}
    ours, [fit, *_] = timed(
        lambda seed: tkmeans(table, seed=seed, stability={"resamples": _RESAMPLES}, **params), 3
    )
    found = f"{jaccard:.4f}", f"{fit.statistics['mean_jaccard']:.4f}"
    row(f"{_shape(table)}, {k}", 1e3 * peer, 1e3 * ours, peer / ours, *found)


def _shape(table):
    return f"{len(table):,} x {table.shape[1]}"
