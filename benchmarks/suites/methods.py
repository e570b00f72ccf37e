"""Every method, as the table grows and on awkward shapes."""

import json
import tempfile
import tracemalloc

import numpy as np

from benchmarks.harness import (
    fresh_server,
    heading,
    row,
    stored,
    timed,
    timed_command,
    timed_over_http,
)
from benchmarks.shapes import awkward_tables
from tests.planted import planted_clusters
from trimwatch.algorithms import METHODS
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.library import Estimator

SIZES = 300, 10_000, 100_000


def run():
    interfaces()
    outputs()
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


def _table(rows):
    return planted_clusters(rows, 10, 3, seed=201, noise=0.03)[0]


def interfaces():
    heading(
        "Each method's example settings on 10 columns and 3 clusters: milliseconds in the library "
        "/ over HTTP on a stored table / by `trimwatch run --url` on a CSV.",
        *("method", *(f"{rows:,} rows" for rows in SIZES), "growth of time", "of memory"),
    )
    tables = [_table(rows) for rows in SIZES]
    with fresh_server(workers=1) as server:
        for name, method in METHODS.items():
            times = [_three_ways(server, method, table) for table in tables]
            usual, large = (_peak_bytes(_fit(method, table, 3)) for table in tables[1:])
            cells = (" / ".join(f"{1e3 * each:,.0f}" for each in three) for three in times)
            row(f"`{name}`", *cells, f"{times[2][0] / times[1][0]:.1f}", f"{large / usual:.1f}")


def _three_ways(server, method, table):
    params = _params(method, 3)
    library = timed(_fit(method, table, 3), 3)[0]
    http = timed_over_http(server, table, {"method": method.name, "params": params}, 3)
    options = [f"--param={name}={value}" for name, value in params.items()]
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        np.savetxt(file.name, table, "%.6g", ",")
        arguments = "run", file.name, "--url", server.url, "--method", method.name, *options
        return library, http, timed_command(*arguments, warm=False)


def outputs():
    paths = "rows", "rows?order=score&cursor=100", "rows?format=csv", "summary", "report"
    heading(
        "Milliseconds to read each of those jobs on 100,000 rows, in this order; to make a model; "
        "and to score 10,000 rows.",
        *("method", "first page", "a page by score", "CSV", "summary", "report", "model", "scores"),
    )
    table = _table(SIZES[-1])
    with fresh_server(workers=1) as server:
        dataset, new_rows = stored(server, table), json.dumps({"data": table[:10_000].tolist()})
        for name, method in METHODS.items():
            # The first job only loads the method's kernels.
            for _ in range(2):
                job = server.run(name, dataset_id=dataset, params=_params(method, 3))
                replies = [server.http.get(f"{job['links']['self']}/{path}") for path in paths]
                if method.assigns:
                    model = {"name": name, "job_id": job["id"]}
                    replies.append(server.http.post("/v1/models", json=model))
                    replies.append(server.http.post(f"/v1/models/{name}/score", content=new_rows))
            times = [1e3 * reply.raise_for_status().elapsed.total_seconds() for reply in replies]
            row(f"`{name}`", *(f"{each:,.0f}" for each in times), *"–" * (7 - len(times)))


def shapes():
    tables = awkward_tables()
    heading("Milliseconds in the library, on 10,000 rows.", "method", *tables)
    for name, method in METHODS.items():
        calls = (_fit(method, table, k) for table, _, k in tables.values())
        row(f"`{name}`", *(f"{1e3 * timed(call, 1)[0]:,.0f}" for call in calls))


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
        seconds = timed(lambda _, tiles=tiles, models=models: len(discriminate(tiles, models)), 30)[
            0
        ]
        speed = 20_000 * 5 * (p * (p + 1) + 2 * p) / seconds / 1e9
        row(p, speed, speed / blas)
