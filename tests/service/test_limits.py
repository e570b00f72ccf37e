"""Each limit refuses, in a server whose memory is capped far below what the request would take."""

import gzip
import http.client
import io
import resource
import time

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet
import pytest

from tests.server import Server, eventually, ok, problem

ROWS = np.random.default_rng(0).normal(size=(5000, 2)).round(3).tolist()
LIMITS = {
    "max_body_bytes": 5_000_000,
    "max_upload_bytes": 4_000_000,
    "max_cells": 100_000,
    "max_columns": 500,
    "max_job_memory_bytes": 100_000_000,
    "max_job_stored_bytes": 1_000_000,
    "max_queued_jobs": 3,
}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('capped')}/trimwatch.sqlite"
    with Server(url, workers=0, **LIMITS) as up:
        ok(up.http.post("/v1/datasets", content="a,b\n1,2\n"))
        process = psutil.Process(up.process.pid)
        cap = process.memory_info().data + 2**29
        process.rlimit(resource.RLIMIT_DATA, (cap, cap))
        up.http.timeout = 20
        yield up


def parquet(table):
    pyarrow.parquet.write_table(
        pa.table(table), sink := io.BytesIO(), store_schema=False, compression="zstd"
    )
    return sink.getvalue()


def arrow_of_zeros():
    table, sink = pa.table({"a": np.zeros(100_000_000)}), io.BytesIO()
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    return sink.getvalue()


BODIES = {
    "long": (lambda: b" " * 6_000_000, "5000000 bytes"),
    "chunked": (lambda: iter([b" " * 1_000_000] * 6), "5000000 bytes"),
    "compressed": (lambda: gzip.compress(b"0" * 10_000_000) * 200, "unpacks"),
    "json cells": (lambda: b'{"data": [' + b"[0]," * 1_000_000 + b"[0]]}", "100000 cells"),
    "sparse json": (
        lambda: (
            '{"data": [' + ",".join(f'{{"k{at}": 0}}' for at in range(40_000)) + "]}"
        ).encode(),
        "the limit is 500",
    ),
    "csv cells": (lambda: b"a,b\n" + b"1,2\n" * 1_000_000, "100000 cells"),
    "csv columns": (lambda: (b"1," * 600 + b"1\n") * 3, "601 columns"),
    "parquet cells": (lambda: parquet({"a": pa.nulls(100_000_000, pa.int8())}), "100000 cells"),
    "arrow": (arrow_of_zeros, "unpacks"),
    "parquet text": (
        lambda: parquet({"a": pa.DictionaryArray.from_arrays([0] * 50_000, ["x" * 100_000])}),
        "unpacks",
    ),
}


@pytest.mark.parametrize("name", BODIES)
def test_a_body_over_a_limit_is_a_413(capped, name):
    body, words = BODIES[name]
    assert words in problem(capped.http.post("/v1/datasets", content=body()), 413)


def _has_unread_input(server):
    """The server reads a little of every connection between any two of these replies."""
    process = psutil.Process(server.process.pid)
    before = process.io_counters().read_chars
    server.get("/healthz")
    return process.io_counters().read_chars - before > 10_000


def test_uploads_that_together_hold_too_much_are_a_503_until_one_ends(capped):
    padded = b'{"data": [[1]]' + b" " * 3_000_000
    others = [padded + b"}", gzip.compress(padded + b"}")]

    def slow_body():
        yield padded
        eventually(lambda: not _has_unread_input(capped))
        for other in others:
            reply = capped.http.post("/v1/datasets", content=other)
            assert "4000000 bytes at once" in problem(reply, 503)
            assert int(reply.headers["retry-after"]) > 0
        ok(capped.http.post("/v1/datasets", json={"data": ROWS}))
        yield b"}"

    ok(capped.http.post("/v1/datasets", content=slow_body()))
    for other in others:
        ok(capped.http.post("/v1/datasets", content=other))


def test_a_stalled_upload_is_ended_but_a_slow_one_is_not(tmp_path):
    def body(pause):
        for piece in b'{"data":', b"[[1]", b",[2]", b"]}":
            yield piece
            time.sleep(pause)

    with Server(f"sqlite:///{tmp_path}/db", workers=0, max_upload_pause_seconds=1) as server:
        ok(server.http.post("/v1/datasets", content=body(0.35)))
        host, port = server.url.removeprefix("http://").split(":")
        stalled = http.client.HTTPConnection(host, int(port), timeout=20)
        stalled.request("POST", "/v1/datasets", b'{"data":', {"Content-Length": "100"})
        reply = stalled.getresponse()
        assert (reply.status, b"stopped arriving" in reply.read()) == (400, True)


def test_deep_json_and_a_vast_grid_are_a_422(capped):
    deep = b'{"params": ' + b'{"a":' * 17 + b"1" + b"}" * 18
    assert "16 levels" in problem(capped.http.post("/v1/jobs", content=deep), 422)
    axis = {"start": 1, "stop": 100, "step": 1}
    grid = dict.fromkeys(("k", "restr_factor", "shape_factor", "n_starts", "max_iterations"), axis)
    reply = capped.http.post("/v1/jobs", json={"method": "tclust", "data": ROWS, "grid": grid})
    assert "the limit is 2000" in problem(reply, 422)


def test_a_job_that_would_not_fit_is_a_413(capped):
    grid = {"alpha": {"start": 0, "stop": 0.5, "step": 0.002}}
    reply = capped.http.post("/v1/jobs", json={"method": "mcd", "data": ROWS, "grid": grid})
    assert "storage" in problem(reply, 413)
    wide = {"method": "tclust", "data": np.eye(200).tolist(), "params": {"k": 50}}
    assert "memory" in problem(capped.http.post("/v1/jobs", json=wide), 413)


def test_a_full_queue_is_a_429_until_a_job_ends(capped):
    jobs = [capped.submit("mcd", data=ROWS) for _ in range(3)]
    reply = capped.http.post("/v1/jobs", json={"method": "mcd", "data": ROWS})
    assert "limit is 3" in problem(reply, 429)
    assert int(reply.headers["retry-after"]) > 0
    ok(capped.http.post(jobs[0]["links"]["self"] + "/cancel"))
    capped.submit("mcd", data=ROWS)


def test_the_request_rate_is_a_429(sqlite_url):
    with Server(sqlite_url, workers=0, max_requests_per_second=0.01) as slow:
        ok(slow.http.get("/v1/jobs"))
        assert "0.01 requests" in problem(reply := slow.http.get("/v1/jobs"), 429)
        assert int(reply.headers["retry-after"]) > 0
        assert slow.http.get("/healthz").status_code == 200


def test_a_full_disk_is_a_503_that_keeps_nothing(sqlite_url):
    with Server(sqlite_url, workers=0) as server:
        process = psutil.Process(server.process.pid)
        process.rlimit(resource.RLIMIT_FSIZE, (2_000_000, resource.RLIM_INFINITY))
        job = {"method": "mcd", "data": np.random.default_rng(0).random((100_000, 5)).tolist()}
        assert "full" in problem(server.http.post("/v1/jobs", json=job), 503)
        assert server.items("/v1/jobs") == []
        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        server.submit(**job)


def test_jobs_and_data_sets_expire_if_asked_and_models_stay(database_url):
    with Server(database_url, workers=1) as server:
        dataset = ok(server.http.post("/v1/datasets", json={"data": ROWS}))
        job = server.run("mcd", dataset_id=dataset["id"])
        model = ok(server.http.post("/v1/models", json={"name": "m", "job_id": job["id"]}))
    with Server(database_url, workers=1, expire_after_days=1e-6) as server:
        eventually(lambda: not server.items("/v1/datasets"))
        assert (server.items("/v1/jobs"), server.items("/v1/models")) == ([], [model])
