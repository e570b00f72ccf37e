"""Scoring over HTTP, beside IsolationForest in process."""

import asyncio
import io
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import orjson
from sklearn.ensemble import IsolationForest

from benchmarks.harness import fresh_server, heading, row, timed
from tests.planted import planted_clusters
from tests.raw_tables import card_payments
from tests.server import ok

TABLE = planted_clusters(20_000, 10, 4)[0]
ROWS = TABLE.tolist()
COLUMNS = "while", "connections", "median, ms", "99th percentile, ms", "ratio", "requests a second"


def run():
    forest = IsolationForest(random_state=0).fit(TABLE)
    peer = timed(lambda seed: forest.score_samples(TABLE[seed : seed + 1]), 50)[0]
    heading(
        "One row of 10 columns against a screen model, with the default log level. "
        f"IsolationForest takes {1e3 * peer:.2f} ms in process.",
        *COLUMNS,
    )
    with fresh_server() as server:
        job = server.run("screen", data=TABLE.tolist())
        ok(server.http.post("/v1/models", json={"name": "m", "job_id": job["id"]}))
        ok(server.http.post("/v1/models/m/score", json={"data": TABLE[:1].tolist()}))
        while server.busy_children():
            pass
        _measure(server, peer, "idle", 1)
        _measure(server, peer, "idle", 8)

        batch = orjson.dumps({"data": TABLE.repeat(50, 0)}, option=orjson.OPT_SERIALIZE_NUMPY)
        alone = timed(lambda _: _drain(server, batch), 3)[0]
        with ThreadPoolExecutor(1) as pool:
            start = time.perf_counter()
            scored = pool.submit(_drain, server, batch)
            _measure(server, peer, "a million rows are scored", 1)
            seconds = scored.result() - start

        axes = {"k": list(range(2, 12)), "alpha": {"start": 0, "stop": 0.2, "step": 0.002}}
        server.submit("tclust", dataset_id=job["request"]["dataset_id"], grid=axes)
        time.sleep(2)
        _measure(server, peer, "fits keep every core busy", 1)
    print(
        f"\nA million rows as JSON, both ways, took {alone:.1f} s alone, and {seconds:.1f} s then."
    )
    raw_row()


def raw_row():
    heading(
        "One raw row of 12 columns, against a model of 100,000 rows and 10,000 customers",
        *COLUMNS,
    )
    rows = card_payments(2000, 10_000, seed=1).astype({"time": str}).to_dict("records")
    with fresh_server() as server:
        table = card_payments(100_000, 10_000).to_csv(index=False)
        job = server.run(
            "screen", dataset_id=ok(server.http.post("/v1/datasets", content=table))["id"]
        )
        ok(server.http.post("/v1/models", json={"name": "m", "job_id": job["id"]}))
        ok(server.http.post("/v1/models/m/score", json={"data": rows[:1]}))
        _measure(server, float("nan"), "idle", 1, rows=rows)


def _drain(server, batch):
    with server.http.stream("POST", "/v1/models/m/score", content=io.BytesIO(batch)) as reply:
        for _ in reply.raise_for_status().iter_raw():
            pass
    return time.perf_counter()


def _measure(server, peer, name, connections, seconds=4, rows=ROWS):
    async def clients():
        callers = (_call_for(server.http.base_url.port, seconds, rows) for _ in range(connections))
        return [time for times in await asyncio.gather(*callers) for time in times]

    times = asyncio.run(clients())
    median, tail = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    row(name, connections, 1e3 * median, 1e3 * tail, peer / median, len(times) / seconds)


async def _call_for(port, seconds, rows):
    """A bare HTTP client: a full one would cost more than the server does, on the same cores."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    times, end = [], time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        body = orjson.dumps({"data": [rows[len(times) % len(rows)]]})
        head = f"POST /v1/models/m/score HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
        writer.write(head.encode() + b"\r\n\r\n" + body)
        reply = await reader.readuntil(b"\r\n\r\n")
        assert reply.startswith(b"HTTP/1.1 200"), reply
        await reader.readexactly(int(reply.split(b"content-length:")[1].split()[0]))
        times.append(time.perf_counter() - start)
    writer.close()
    return times
