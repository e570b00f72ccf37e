"""rlg against R, and the regression methods on growing tables and awkward shapes."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import heading, row, timed, timed_in_r
from tests.algorithms.methods.regression.shapes import planted_lines, planted_subspaces
from tests.public import DATA, columns_of
from trimwatch.algorithms import fuzzy_regression, rlg, tclustreg


def run():
    against_r()
    growth()
    shapes()


def against_r():
    heading(
        "rlg, alpha = 0.1, against R. The objective is ours over R's, at the worst of 5 seeds.",
        *("rows x columns", "dimensions", "R, ms", "ours, ms", "ratio", "objective"),
    )
    if DATA.is_dir():
        _rlg(columns_of("lg5", *(f"x{at}" for at in range(1, 11))), [2, 2, 2])
    for rows, columns, dimensions in [
        (200, 2, [1, 1]),
        (2_000, 3, [1, 1, 2]),
        (2_000, 10, [2, 2, 2]),
        (10_000, 10, [0, 1, 2, 3]),
        (2_000, 30, [3, 3, 3]),
        (1_000, 100, [1, 1, 1]),
        (2_000, 6, [1] * 20),
    ]:
        _rlg(planted_subspaces(rows, columns, dimensions, seed=111)[0], dimensions)


def _rlg(table, dimensions):
    listed = ", ".join(map(str, dimensions))
    repeats = 5 if len(table) < 1000 else 1
    peer, theirs = timed_in_r("tclust", f"rlg(x, c({listed}), 0.1)", table, "fit$obj", repeats)
    ours, fits = timed(
        lambda seed: rlg(table, dimensions=dimensions, alpha=0.1, scale="none", seed=seed)
    )
    worst = f"{max(fit.objective for fit in fits) / theirs:.4f}"
    shown = listed if len(dimensions) < 10 else f"{len(dimensions)} of {dimensions[0]}"
    row(f"{len(table):,} x {table.shape[1]}", shown, 1e3 * peer, 1e3 * ours, peer / ours, worst)


def growth():
    heading(
        "Three lines on 5 covariates, in ms.",
        *("rows", "tclustreg", "with alpha_x = 0.05", "fuzzy_regression"),
    )
    for rows in 1_000, 10_000, 100_000:
        table = planted_lines(rows, 5, 3, seed=112)[0]
        row(
            f"{rows:,}",
            _milliseconds(tclustreg, table),
            _milliseconds(tclustreg, table, alpha_x=0.05),
            _milliseconds(fuzzy_regression, table),
        )


def _milliseconds(method, table, **params):
    return 1e3 * timed(lambda seed: method(table, response="y", k=3, seed=seed, **params), 3)[0]


def shapes():
    heading(
        "10,000 rows. The adjusted Rand index is on the clean rows, at the worst of 3 seeds.",
        *("lines", "of the true lines", "tclustreg", "ms", "fuzzy_regression", "ms"),
    )
    for name, covariates, k, options in [
        ("100 covariates", 100, 3, {}),
        ("100 covariates, crossing", 100, 3, {"crossing": True}),
        ("20 lines", 5, 20, {}),
        ("20 lines, crossing", 5, 20, {"crossing": True}),
        ("5 lines, crossing", 8, 5, {"crossing": True}),
        ("a 2% line", 5, 3, {"shares": [0.6, 0.38, 0.02]}),
    ]:
        table, truth, lines = planted_lines(10_000, covariates, k, seed=113, **options)
        design = np.column_stack([np.ones(len(truth)), *list(table.values())[:-1]])
        nearest = np.abs(table["y"][:, None] - design @ lines.T).argmin(axis=1)
        found = (_recovery(method, table, truth, k) for method in (tclustreg, fuzzy_regression))
        row(name, _agreement(truth, nearest), *(figure for pair in found for figure in pair))


def _recovery(method, table, truth, k):
    seconds, fits = timed(lambda seed: method(table, response="y", k=k, seed=seed), 3)
    return min(_agreement(truth, fit.labels) for fit in fits), 1e3 * seconds


def _agreement(truth, labels):
    is_compared = (truth >= 0) & (labels >= 0)
    return adjusted_rand_score(truth[is_compared], labels[is_compared])
