"""Timing a call, running a peer in R, and printing a table."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import orjson

from tests.server import TRIMWATCH, WAIT, Server, ok

RSCRIPT = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
_AS_INSTALLED = {"lease_seconds": 10, "log_level": "info"}


def timed(call, repeats=5, warm=True):
    """The median seconds of call(seed) over several seeds, and what each call returned."""
    if warm:
        call(0)
    seconds, results = [], []
    for seed in range(repeats):
        start = time.perf_counter()
        results.append(call(seed))
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), results


def timed_in_r(library, call, table, figure="NA", repeats=1):
    """The median seconds of an R call on the matrix `x`, and a figure of its result `fit`.

    Both are NaN without R. R's start-up and the reading of the table are not timed.
    """
    if RSCRIPT is None:
        return np.nan, np.nan
    script = f"""
        suppressMessages(library({library}))
        x <- matrix(readBin("table", "double", {table.size}), ncol = {table.shape[1]}, byrow = TRUE)
        seconds <- c()
        for (seed in 1:{repeats}) {{
            set.seed(seed); start <- Sys.time(); fit <- {call}
            seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
        }}
        cat("\\n", sprintf("%.17g", c(median(seconds), as.numeric({figure}))))
    """
    one_core = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as folder:
        table.astype(float).tofile(Path(folder, "table"))
        Path(folder, "peer.R").write_text(script)
        done = subprocess.run(
            [RSCRIPT, "peer.R"],
            cwd=folder,
            env=os.environ | one_core,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, *figures = map(float, done.stdout.splitlines()[-1].replace("NA", "nan").split())
    return seconds, figures[0] if len(figures) == 1 else np.array(figures)


@contextmanager
def fresh_server(**settings):
    with (
        tempfile.TemporaryDirectory() as folder,
        open(f"{folder}/log", "w") as log,
        Server(
            f"sqlite:///{folder}/trimwatch.sqlite", log=log, **_AS_INSTALLED, **settings
        ) as server,
    ):
        yield server


def stored(server, table):
    """The id of a new data set."""
    body = orjson.dumps({"data": table}, option=orjson.OPT_SERIALIZE_NUMPY)
    return ok(server.http.post("/v1/datasets", content=body))["id"]


def timed_command(*arguments, warm=True):
    command = [TRIMWATCH, *arguments]
    return timed(lambda _: subprocess.run(command, check=True, capture_output=True), 1, warm)[0]


def timed_over_http(server, table, request, repeats=7):
    """Seconds from submitting a job on a stored table to holding its result."""
    request = request | {"dataset_id": stored(server, table)}

    def call(seed):
        job = ok(server.http.post("/v1/jobs", json=request | {"seed": seed}, headers=WAIT))
        return server.result(job, fit=0)

    return timed(call, repeats)[0]


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    """One line of a Markdown table."""
    texts = [_number(cell) if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def _number(value):
    return "–" if np.isnan(value) else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
