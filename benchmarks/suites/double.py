"""Double k-means on the E. coli grid, and on long tables. It has no maintained peer."""

import numpy as np

from benchmarks.harness import fresh_server, heading, row, timed
from tests.bad_cells import numeric, planted_blocks
from tests.public import DATA, reference
from tests.server import ok
from trimwatch.algorithms import double_kmeans, snipped_double_kmeans

GROUPS = {"k_rows": 3, "k_columns": 2}


def run():
    if DATA.is_dir():
        e_coli()
    large()


def e_coli():
    heading(
        "41 x 5 points on the E. coli matrix. Points are counted against the best known sums of "
        "squares, at the worst of 5 seeds.",
        *("through", "s", "points worse", "points better"),
    )
    table, grid = numeric("ecoli"), {"trim_rows": list(range(41)), "trim_columns": list(range(5))}
    known = [point["withinSS"] for point in reference("snipping")["ecoli_double"]]

    def report(name, fit_grid):
        seconds, objectives = timed(fit_grid)
        gaps = np.subtract(objectives, known)
        row(name, seconds, (gaps > 1e-6).sum(axis=1).max(), (gaps < -1e-6).sum(axis=1).min())

    def in_library(seed):
        points = double_kmeans.monitor(table, grid, seed=seed, **GROUPS).points
        return [point.fit.objective for point in points]

    report("library", in_library)
    with fresh_server(workers=1) as server:
        stored = ok(server.http.post("/v1/datasets", json={"data": table.tolist()}))["id"]

        def over_http(seed):
            job = server.run(
                "double_kmeans", dataset_id=stored, params=GROUPS, grid=grid, seed=seed
            )
            return [point["objective"] for point in server.monitoring(job)["points"]]

        report("HTTP", over_http)


def large():
    heading("Planted blocks in 20 columns, in seconds.", "rows", "trimmed", "snipped")
    for rows in 1_000, 10_000, 100_000:
        row(f"{rows:,}", *_times(planted_blocks(101, rows)[0]))


def _times(table):
    trimming = {"trim_rows": len(table) // 20, "trim_columns": 1}
    return (
        timed(lambda seed: double_kmeans(table, seed=seed, **GROUPS, **trimming), 3)[0],
        timed(lambda seed: snipped_double_kmeans(table, seed=seed, **GROUPS), 3)[0],
    )
