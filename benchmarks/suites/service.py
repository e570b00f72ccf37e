"""What the service adds around a fit: start-up, latency and memory."""

import tempfile
import time

from benchmarks.harness import fresh_server, heading, peak_megabytes, row, timed
from benchmarks.suites.trimming import timed_over_http
from tests.planted import planted_clusters
from tests.server import WAIT, ok

SMALL = {"method": "tclust", "params": {"k": 2}, "data": planted_clusters(200, 6, 2)[0].tolist()}


def run():
    start_up()
    latency()
    memory()


def start_up():
    heading("From `trimwatch serve` to the first result.", "start", "seconds")
    with tempfile.TemporaryDirectory() as cache:
        for name in "the very first, which compiles", "a later one":
            start = time.perf_counter()
            with fresh_server(cache_dir=cache) as server:
                server.result(server.run(**SMALL))
                row(name, time.perf_counter() - start)


def latency():
    heading("A job on 200 x 6, with `Prefer: wait`.", "while", "median, ms")
    with fresh_server() as server:

        def call(seed):
            return ok(server.http.post("/v1/jobs", json=SMALL, headers=WAIT))

        call(0)
        while server.busy_children():
            pass
        row("idle", 1e3 * timed(call, 40)[0])
        table = planted_clusters(50_000, 10, 5)[0].tolist()
        axes = {"k": list(range(2, 12)), "alpha": {"start": 0, "stop": 0.2, "step": 0.002}}
        grid = server.submit("tclust", data=table, grid=axes)
        time.sleep(2)
        seconds = timed(call, 40)[0]
        assert server.get(grid["links"]["self"])["status"] == "running"
        row("a big grid keeps every core busy", 1e3 * seconds)


def memory():
    heading(
        "tclust over HTTP on a stored table, k = 5, with one worker.",
        *("rows x columns", "matrix, MB", "worker's peak, MB", "ms"),
    )
    for rows in 1000, 100_000, 1_000_000:
        table = planted_clusters(rows, 10, 5)[0]
        with fresh_server(workers=1) as server:
            request = {"method": "tclust", "params": {"k": 5, "alpha": 0.1}}
            seconds = timed_over_http(server, table, request, 3)
            peak = max(peak_megabytes(child.pid) for child in server.children())
            row(f"{rows:,} x 10", table.nbytes / 1e6, peak, 1e3 * seconds)
