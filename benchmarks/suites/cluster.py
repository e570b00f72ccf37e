"""A cluster on PostgreSQL: faults, speed-up and the database's share. And load on SQLite."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psutil

from benchmarks.harness import fresh_server, heading, row
from benchmarks.suites.service import SMALL
from tests.planted import planted_clusters
from tests.postgres import Postgres
from tests.server import Process, Server, ok
from tests.storm import Storm, mixed_jobs, outcomes


def run():
    faults()
    speed_up()
    database_share()
    load()


def faults():
    heading(
        "500 mixed jobs among faults.",
        "ended once",
        "as in a calm run",
        "retried requests",
        "seconds",
    )
    requests = mixed_jobs(500)
    with fresh_server() as server:
        calm = outcomes(server, [server.submit(**request) for request in requests])
    start = time.perf_counter()
    with Postgres() as postgres, Storm(postgres) as storm:
        found, endings = storm.run(requests)
    same = sum(ours == theirs for ours, theirs in zip(found, calm, strict=True))
    row(endings.count(1), same, storm.refusals, time.perf_counter() - start)


def _cluster(stack, postgres, workers):
    url = postgres.new_database()
    api = stack.enter_context(Server(url, workers=0))
    started = [
        stack.enter_context(Process("worker", url, workers=1, lease_seconds=10))
        for _ in range(workers)
    ]
    while any(worker.busy_children() for worker in started):
        pass
    return api


def speed_up():
    heading("tclust grids.", "grid", "one worker, s", "two workers, s", "speed-up")
    for rows, columns, step in (20_000, 10, 0.001), (20_000, 25, 0.002), (100_000, 10, 0.001):
        table = planted_clusters(rows, columns, 4)[0].tolist()
        grid = {"k": [2, 3, 4], "alpha": {"start": step, "stop": 0.2, "step": step}}
        one, two = (_time_grid(table, grid, workers) for workers in (1, 2))
        row(f"{3 * round(0.2 / step)} points on {rows:,} x {columns}", one, two, one / two)


def _time_grid(table, grid, workers):
    with Postgres() as postgres, ExitStack() as stack:
        api = _cluster(stack, postgres, workers)
        dataset = ok(api.http.post("/v1/datasets", json={"data": table}))
        start = time.perf_counter()
        api.run("tclust", dataset_id=dataset["id"], grid=grid)
        return time.perf_counter() - start


def database_share():
    heading(
        "PostgreSQL's processor time.", "for each small job, ms", "for an idle worker, ms a second"
    )
    with Postgres() as postgres, ExitStack() as stack:
        api = _cluster(stack, postgres, 1)
        before = postgres.cpu_seconds()
        time.sleep(10)
        idle = postgres.cpu_seconds() - before
        for job in [api.submit(**SMALL) for _ in range(300)]:
            api.wait(job)
        row(1e3 * (postgres.cpu_seconds() - before - idle) / 300, 1e3 * idle / 10)


def load(seconds=60):
    heading(
        "64 clients submit and poll for a minute on SQLite.", "jobs", "replies", "MB at each 10 s"
    )
    statuses, stop = Counter(), threading.Event()
    with fresh_server() as server, ThreadPoolExecutor(64) as pool:

        def client():
            with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as http:
                while not stop.is_set():
                    reply = http.post("/v1/jobs", json=SMALL)
                    statuses[reply.status_code] += 1
                    while reply.json().get("status") in ("queued", "running"):
                        time.sleep(0.25)
                        reply = http.get(reply.json()["links"]["self"])
                        statuses[reply.status_code] += 1
                    statuses[reply.json()["status"]] += 1

        clients, memory = [pool.submit(client) for _ in range(64)], []
        for _ in range(seconds // 10):
            time.sleep(10)
            memory.append(round(psutil.Process(server.process.pid).memory_info().rss / 1e6))
        stop.set()
        for finished in clients:
            finished.result()
    row(statuses.pop("succeeded"), dict(statuses), memory)
