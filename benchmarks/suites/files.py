"""Files in and out."""

import io
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import orjson
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.harness import fresh_server, heading, peak_megabytes, row, timed, timed_command
from tests.planted import planted_clusters
from tests.server import ok


def run():
    uploads()
    outputs()
    command_line()
    largest()


def _file(write, values):
    write(pa.table({f"c{at}": column for at, column in enumerate(values.T)}), sink := io.BytesIO())
    return sink.getvalue()


def uploads():
    values = planted_clusters(1_000_000, 10, 5)[0]
    files = {
        "CSV": _file(pyarrow.csv.write_csv, values),
        "Parquet": _file(pyarrow.parquet.write_table, values),
    }
    peer = timed(lambda _: len(pyarrow.csv.read_csv(pa.BufferReader(files["CSV"]))), 3)[0]
    heading(
        f"Uploading 1,000,000 x 10. pyarrow reads the CSV in {peer:.2f} s.",
        *("format", "MB", "seconds", "times pyarrow's", "slowest /healthz meanwhile, ms"),
    )
    with fresh_server(workers=0) as server:
        for name, content in files.items():
            seconds, waits = _upload(server, content)
            row(name, len(content) / 1e6, seconds, seconds / peer, 1e3 * max(waits))


def _upload(server, content):
    def upload(_):
        pieces = (content[at : at + 2**20] for at in range(0, len(content), 2**20))
        return ok(server.http.post("/v1/datasets", content=pieces))

    waits = []
    with ThreadPoolExecutor(1) as pool, httpx.Client(trust_env=False) as other:
        uploaded = pool.submit(timed, upload, 3)
        while not uploaded.done():
            waits.append(other.get(f"{server.url}/healthz").elapsed.total_seconds())
            time.sleep(0.05)
    return uploaded.result()[0], waits


def outputs():
    heading("Reading a screen job on 1,000,000 x 10, in this order.", "request", "seconds", "MB")
    content = _file(pyarrow.parquet.write_table, planted_clusters(1_000_000, 10, 5)[0])
    with fresh_server() as server:
        job = server.run(
            "screen", dataset_id=ok(server.http.post("/v1/datasets", content=content))["id"]
        )
        for path in (
            "result",
            "rows",
            "rows?order=score",
            "rows?format=parquet",
            "rows?format=csv",
        ):
            reply = server.http.get(f"{job['links']['self']}/{path}").raise_for_status()
            row(f"`{path}`", reply.elapsed.total_seconds(), len(reply.content) / 1e6)


def command_line():
    heading(
        "`trimwatch run FILE`, which screens a CSV.",
        "rows x columns",
        "on its own, s",
        "with --url, s",
    )
    with fresh_server() as server, tempfile.NamedTemporaryFile(suffix=".csv") as file:
        for rows in 1000, 100_000, 1_000_000:
            np.savetxt(file.name, planted_clusters(rows, 10, 5)[0], "%.6g", ",")
            ways = [], ["--url", server.url]
            row(f"{rows:,} x 10", *(timed_command("run", file.name, *way) for way in ways))


def largest():
    heading(
        "The largest tables that the docs promise.",
        "table",
        "upload, s",
        "API's peak, MB",
        "tclust, s",
    )
    for name, shape, encode in (
        (
            "1,000,000 x 20, JSON",
            (1_000_000, 20),
            lambda x: orjson.dumps({"data": x}, option=orjson.OPT_SERIALIZE_NUMPY),
        ),
        (
            "10,000,000 x 10, Parquet",
            (10_000_000, 10),
            lambda x: _file(pyarrow.parquet.write_table, x),
        ),
    ):
        content = encode(planted_clusters(*shape, 5)[0])
        with fresh_server() as server:
            reply = server.http.post("/v1/datasets", content=io.BytesIO(content))
            start = time.perf_counter()
            server.run("tclust", dataset_id=ok(reply)["id"], params={"k": 5, "alpha": 0.1})
            seconds = time.perf_counter() - start
            row(name, reply.elapsed.total_seconds(), peak_megabytes(server.process.pid), seconds)
