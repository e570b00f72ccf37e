"""Jobs that are small in rows and yet large in work: default grids, and a long forward search."""

import time

import numpy as np

from benchmarks.harness import heading, row
from trimwatch.algorithms import (
    double_kmeans,
    forward_search,
    fuzzy_regression,
    snipped_double_kmeans,
)


def run():
    heading("With no parameters, in seconds of CPU time.", "method", "table", "s", "found")
    random = np.random.default_rng(20)
    groups, noise = random.integers(3, size=2000), random.normal(size=(2000, 8))
    blocks = random.normal(0, 2, (3, 2))[groups].repeat(4, axis=1) + noise
    scattered = random.normal(0, 4, (3, 8))[groups] + noise
    scattered[:100] = random.uniform(-15, 15, (100, 8))
    for name, table in ("3 x 2 blocks", blocks), ("3 clusters and noise", scattered):
        for method in double_kmeans, snipped_double_kmeans:
            _report(method, f"2,000 x 8, {name}", table, ["k_rows", "k_columns"])

    lines = {f"x{at}": noise[:, at] for at in range(7)}
    slopes = random.normal(size=(3, 7))[groups]
    lines["y"] = (slopes * noise[:, :7]).sum(axis=1) + 2 * groups + 0.3 * noise[:, 7]
    _report(fuzzy_regression, "2,000 x 8, 3 lines", lines, ["k", "alpha"], response="y")

    clean = random.normal(size=(10_000, 10))
    for share in 0, 0.05, 0.2:
        moved = clean + 3 * (np.arange(len(clean)) < share * len(clean))[:, None]
        _report(forward_search, f"10,000 x 10, {share:.0%} moved", moved, ["outliers"])


def _report(method, name, table, figures, **params):
    """The quicker of two runs, since the first may load compiled code."""
    seconds = []
    for _ in range(2):
        start = time.process_time()
        fit = method(table, **params)
        seconds.append(time.process_time() - start)
    known = fit.params | fit.statistics
    row(method.method.name, name, min(seconds), ", ".join(f"{f} = {known[f]}" for f in figures))
