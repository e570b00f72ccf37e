"""Reading the rows of a large job: the time of a page, and the API's memory."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from benchmarks.harness import fresh_server, heading, peak_megabytes, row
from tests.planted import planted_clusters
from tests.server import ok

ROWS, READERS = 1_000_000, 24
PAGES = [
    ("rows", {}),
    ("rows", {"order": "score"}),
    ("rows", {"flagged": True}),
    ("rows", {"flagged": False, "order": "score"}),
    ("rows", {"trimmed": False}),
    ("cells", {}),
]
READS = [
    ("rows", {"limit": 100}),
    ("rows", {"limit": 100_000}),
    ("result", {}),
    ("report", {}),
    ("rows", {"format": "parquet"}),
    ("rows", {"format": "csv"}),
    ("rows", {"format": "csv", "order": "score", "include": "x0"}),
]


def run():
    file, table = pa.BufferOutputStream(), planted_clusters(ROWS, 10, 3)[0]
    pyarrow.parquet.write_table(pa.table({f"x{at}": x for at, x in enumerate(table.T)}), file)
    with fresh_server(workers=1) as server:
        dataset = ok(server.http.post("/v1/datasets", content=file.getvalue().to_pybytes()))
        began = time.perf_counter()
        job = server.run("sclust", dataset_id=dataset["id"], params={"k": 3})
        heading(f"sclust on {ROWS:,} x 10, k = 3.", "until", "seconds")
        row("the job succeeds", time.perf_counter() - began)
        server.get(job["links"]["summary"])
        row("its rows are stored", time.perf_counter() - began)
        pages(server, job)
        readers(server, job)


def pages(server, job):
    heading("Pages of 1,000 items at 40 cursors.", "list", "query", "median, ms", "slowest, ms")
    gc.freeze()  # A full collection in this client would pass for a slow page.
    for name, query in PAGES:
        path, times = job["links"][name], []
        if (reply := server.http.get(path, params=query | {"format": "parquet"})).is_success:
            count = pyarrow.parquet.read_metadata(pa.BufferReader(reply.content)).num_rows
            for cursor in np.linspace(0, max(count - 1000, 0), 40, dtype=int).tolist():
                began = time.perf_counter()
                server.http.get(path, params=query | {"cursor": cursor}).raise_for_status()
                times.append(1e3 * (time.perf_counter() - began))
            row(name, query, float(np.median(times)), max(times))


def readers(server, job):
    def read(name, query):
        with server.http.stream("GET", job["links"][name], params=query) as reply:
            return sum(map(len, reply.raise_for_status().iter_raw()))

    heading(f"{READERS} readers at once.", "of", "query", "seconds", "the API's peak, MB")
    for name, query in READS:
        with open(f"/proc/{server.process.pid}/clear_refs", "w") as peak:
            peak.write("5")  # Forget the peak so far, which the upload set.
        began = time.perf_counter()
        with ThreadPoolExecutor(READERS) as pool:
            list(pool.map(read, [name] * READERS, [query] * READERS))
        row(name, query, time.perf_counter() - began, peak_megabytes(server.process.pid))
