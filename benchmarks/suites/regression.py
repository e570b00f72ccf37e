"""rlg against R, and the regression methods on growing tables."""

from benchmarks.harness import heading, row, timed, timed_in_r
from tests.algorithms.regression.shapes import planted_lines, planted_subspaces
from tests.public import DATA, columns_of
from trimwatch.algorithms import fuzzy_regression, rlg, tclustreg


def run():
    against_r()
    growth()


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
    row(f"{len(table):,} x {table.shape[1]}", listed, 1e3 * peer, 1e3 * ours, peer / ours, worst)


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
