"""The forward search: its speed, its false alarms on clean data, and its power."""

import tracemalloc

import numpy as np

from benchmarks.harness import heading, row, timed
from tests.public import DATA, banknotes, reference
from trimwatch.algorithms import forward_clusters, forward_search
from trimwatch.algorithms.methods.forward.starts import random_starts
from trimwatch.algorithms.methods.forward.walk import walk

CLEAN_SHAPES = [(200, 2), (200, 6), (200, 10), (500, 3), (500, 8), (1000, 2), (1000, 5), (1000, 10)]


def run():
    """The timings. The simulations take minutes: ask for each by its name."""
    against_fsda()
    large()


def against_fsda():
    if not DATA.is_dir():
        return
    table, peer = banknotes(), reference("forward_search")["timing"]["peer"]["seconds"]
    heading(
        f"500 starts of 10 rows on the banknotes, against FSDA's recorded {peer} s under Octave.",
        *("what is timed", "ms", "ratio"),
    )

    def searches(seed):
        starts = random_starts(200, 500, 10, np.random.default_rng(seed))
        return walk((table - table.mean(axis=0)) / table.std(axis=0), starts)

    def clusters(seed):
        return forward_clusters(table, seed=seed, n_starts=500, initial_size=10)

    for name, call in ("the trajectories", searches), ("all of forward_clusters", clusters):
        seconds, _ = timed(call, repeats=9)
        row(name, 1000 * seconds, peer / seconds)


def large():
    heading(
        "5 columns, with 5% of the rows moved by 4 in each.",
        *("method", "rows", "seconds", "peak MB", "cluster sizes", "flagged"),
    )
    for method in forward_search, forward_clusters:
        for rows in 1000, 10_000, 50_000, 100_000:
            _large(method, rows)


def _large(method, rows):
    table = np.random.default_rng(rows).normal(size=(rows, 5))
    table[: rows // 20] += 4
    tracemalloc.start()
    method(table, n_simulations=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    seconds, [fit] = timed(lambda _: method(table, n_simulations=0), repeats=1, warm=False)
    row(method.method.name, rows, seconds, peak / 1e6, fit.sizes, fit.statistics["outliers"])


def _clean(rows, columns, samples):
    random = np.random.default_rng([2027, rows, columns])
    return (random.normal(size=(rows, columns)) for _ in range(samples))


def _share(events):
    return f"{np.mean(events):.1%}"


def false_alarms(samples=1000):
    heading(
        f"forward_search: the share of {samples} clean normal samples that get any flag.",
        *("rows x columns", "improved", "published"),
    )
    for shape in [(50, 5), (100, 25), *CLEAN_SHAPES]:
        shares = []
        for rules in "improved", "published":
            tables = _clean(*shape, samples)
            fits = (forward_search(table, rules=rules, n_simulations=0) for table in tables)
            shares.append(_share([fit.statistics["outliers"] > 0 for fit in fits]))
        row("{} x {}".format(*shape), *shares)


def false_clusters(samples=200):
    heading(
        f"forward_clusters on {samples} clean normal samples.",
        *("rows x columns", "any flag", "any second cluster"),
    )
    for shape in CLEAN_SHAPES:
        found = [forward_clusters(t, n_simulations=0).statistics for t in _clean(*shape, samples)]
        row(
            "{} x {}".format(*shape),
            _share([statistics["outliers"] > 0 for statistics in found]),
            _share([statistics["clusters"] > 1 for statistics in found]),
        )


def more_samples():
    heading(
        "Clean normal samples that get any flag: a longer run, and the approximate routes.",
        *("method", "rows x columns", "samples", "any flag"),
    )
    for method, shape, samples in (
        (forward_clusters, (500, 8), 700),
        (forward_clusters, (4000, 3), 150),
        (forward_search, (12_000, 3), 1000),
    ):
        fits = (method(table, n_simulations=0) for table in _clean(*shape, samples))
        flagged = _share([fit.statistics["outliers"] > 0 for fit in fits])
        row(method.method.name, "{} x {}".format(*shape), samples, flagged)


def power(samples=20):
    heading(
        f"forward_clusters on {samples} samples of two round clusters of 500 in 5 columns.",
        *("distance between centres", "both found", "median rows misplaced"),
    )
    truth = np.repeat([0, 1], 500)
    for distance in 5, 4, 3.5, 3:
        misplaced = []
        for table in _clean(1000, 5, samples):
            fit = forward_clusters(table + truth[:, None] * distance / 5**0.5, n_simulations=0)
            if len(fit.sizes) == 2:
                misplaced.append(min(sum(fit.labels != truth), sum(fit.labels != 1 - truth)))
        row(distance, len(misplaced), float(np.median(misplaced or np.nan)))
