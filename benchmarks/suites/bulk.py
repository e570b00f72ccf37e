"""A stored table, scored as a job. ROWS in the environment sets its length."""

import os
import time

import numpy as np
import pandas as pd
import psutil

from benchmarks.harness import fresh_server, heading, row
from tests.server import ok

ROWS = int(os.environ.get("ROWS", 10_000_000))


def run():
    heading(
        f"{ROWS:,} rows of 10 columns against a screen model.",
        *("workers", "seconds", "workers' CPU seconds", "largest worker, MB", "top page, ms"),
    )
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, 10)).round(3)).add_prefix("c")
    history, content = table[:20_000].to_parquet(), table.to_parquet()
    del table
    for workers in 1, 2:
        with fresh_server(workers=workers) as server:
            small, large = (
                ok(server.http.post("/v1/datasets", content=file, timeout=600))["id"]
                for file in (history, content)
            )
            fit = server.run("screen", dataset_id=small)
            ok(server.http.post("/v1/models", json={"name": "m", "job_id": fit["id"]}))
            _score(server, small)
            while server.busy_children():
                pass
            job, *figures = _score(server, large)
            start = time.perf_counter()
            server.get(job["links"]["rows"], order="score", flagged=True, limit=100)
            row(workers, *figures, 1e3 * (time.perf_counter() - start))


def _score(server, dataset_id):
    before = {child: sum(child.cpu_times()[:2]) for child in server.children()}
    start, peak, used = time.perf_counter(), 0, {}
    job = ok(server.http.post("/v1/jobs", json={"model": "m", "dataset_id": dataset_id}))
    while job["status"] in ("queued", "running"):
        job = ok(server.http.get(job["links"]["self"], headers={"Prefer": "wait=0.2"}))
        for child in server.children():
            try:
                peak = max(peak, _peak_bytes(child))
                used[child] = sum(child.cpu_times()[:2]) - before.get(child, 0)
            except (psutil.Error, OSError, StopIteration):
                continue
    assert job["status"] == "succeeded", job
    return job, time.perf_counter() - start, sum(used.values()), peak / 1e6


def _peak_bytes(process):
    with open(f"/proc/{process.pid}/status") as status:
        return 1024 * next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
