"""Every method, as the table grows and on awkward shapes."""

import tracemalloc

import numpy as np

from benchmarks.harness import fresh_server, heading, row, timed, timed_over_http
from tests.planted import planted_clusters
from trimwatch.algorithms import METHODS
from trimwatch.algorithms.core.scoring import Quadratics, score
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.library import Estimator


def run():
    growth()
    over_http()
    shapes()
    scoring_pass()


def _params(method, k):
    """The method's example, with this many clusters."""
    counts = {"k": k, "k_rows": k, "dimensions": [1] * k, "response": "x0"}
    return {name: counts.get(name, value) for name, value in method.example.items()}


def _fit(method, table, k):
    return lambda seed: Estimator(method)(table, seed=seed, **_params(method, k))


def _peak_bytes(call):
    tracemalloc.start()
    call(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _tables():
    return [
        planted_clusters(rows, 10, 3, seed=201, noise=0.03)[0] for rows in (300, 20_000, 200_000)
    ]


def growth():
    heading(
        "Each method's example settings in the library, on 10 columns and 3 clusters.",
        *("method", "300 rows, ms", "20,000", "200,000", "growth of time", "of memory"),
    )
    for name, method in METHODS.items():
        calls = [_fit(method, table, 3) for table in _tables()]
        seconds = [timed(call, 3 if at < 2 else 1, warm=not at)[0] for at, call in enumerate(calls)]
        memory = _peak_bytes(calls[2]) / _peak_bytes(calls[1])
        row(f"`{name}`", *(1e3 * each for each in seconds), seconds[2] / seconds[1], memory)


def over_http():
    heading("The same over HTTP, with one worker.", "method", "300 rows, ms", "20,000", "200,000")
    with fresh_server(workers=1) as server:
        for name, method in METHODS.items():
            request = {"method": name, "params": _params(method, 3)}
            row(f"`{name}`", *(1e3 * timed_over_http(server, t, request, 1) for t in _tables()))


def shapes():
    usual = planted_clusters(10_000, 6, 3, seed=202)[0]
    tables = {
        "100 columns": (planted_clusters(10_000, 100, 3, seed=202)[0], 3),
        "20 clusters": (planted_clusters(10_000, 6, 20, seed=202)[0], 20),
        "overlapping": (planted_clusters(10_000, 6, 3, seed=202, apart=2, stretch=2)[0], 3),
        "98% copies": (usual[:200].repeat(50, axis=0), 3),
        "a 2% cluster": (planted_clusters(10_000, 6, 3, seed=202, shares=[0.6, 0.38, 0.02])[0], 3),
    }
    heading("Milliseconds in the library, on 10,000 rows.", "method", *tables)
    for name, method in METHODS.items():
        _fit(method, usual[:300], 3)(0)
        row(
            f"`{name}`",
            *(1e3 * timed(_fit(method, *pair), 1, False)[0] for pair in tables.values()),
        )


def scoring_pass():
    random = np.random.default_rng(0)
    square = random.normal(size=(1000, 1000))
    blas = 2 * 1000**3 / timed(lambda _: square @ square)[0] / 1e9
    heading(
        f"The Gaussian scoring pass, k = 5. BLAS multiplies at {blas:.0f} GFLOP/s.",
        "columns",
        "GFLOP/s",
        "share",
    )
    for p in 5, 10, 30:
        tiles = tile(random.normal(size=(20_000, p)))
        whitening = np.tril(random.normal(size=(1, 5, p, p)))
        models = Quadratics(random.normal(size=(1, 5, p)), whitening, np.zeros((1, 5)))
        seconds = timed(lambda _, tiles=tiles, models=models: len(score(tiles, models)), 30)[0]
        speed = 20_000 * 5 * (p * (p + 1) + 2 * p) / seconds / 1e9
        row(p, speed, speed / blas)
