"""Rows, cells, summaries, reports and models are made once, by a worker, and then only read."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import product

import numpy as np
import orjson
import pandas as pd
import pytest
import sqlalchemy as sa

from tests.planted import two_clusters_and_ten_outliers
from tests.server import Process, Server, eventually, ok, problem
from trimwatch.algorithms.models.items import Lists, Values, as_objects, every
from trimwatch.service.errors import FitCrashed
from trimwatch.service.storage import outputs, schema, units
from trimwatch.service.storage.database import connect
from trimwatch.service.storage.migrate import migrate
from trimwatch.service.tables.downloads import json_pieces, object_lists

GRID = {
    "method": "tclust",
    "data": two_clusters_and_ten_outliers().tolist(),
    "params": {"k": 2},
    "grid": {"alpha": [0, 0.05, 0.1, 0.15]},
}


def attempts(server, job):
    columns = schema.units.c
    query = sa.select(columns.unit, columns.attempts).where(columns.job_id == job["id"])
    with connect(server.database_url).connect() as db:
        return dict(db.execute(query.where(columns.unit < units.LAST)).all())


@pytest.mark.parametrize("falling", [None, "score"])
def test_any_page_of_any_selection_is_that_of_the_whole_list(sqlite_url, monkeypatch, falling):
    monkeypatch.setattr(outputs, "_CHUNK_ITEMS", 16)
    monkeypatch.setattr(outputs, "PIECE_ROWS", 50)
    random, count = np.random.default_rng(0), 320
    unused = random.random(count) < 0.1
    flagged, trimmed = random.random(count) < 0.03, np.arange(count) > 250
    owners = np.flatnonzero(flagged & ~unused).repeat(2)
    items = {
        "row": Values(np.arange(count)),
        "id": Values(np.arange(count, dtype=np.uint64) + 2**63, unused),
        "score": Values(random.integers(0, 40, count) / 4, unused),
        "flagged": Values(flagged, unused),
        "trimmed": Values(trimmed, unused),
        "memberships": Values(random.random((count, 3)), unused),
        "reasons": Lists(owners, {"column": Values(owners % 2, names=("a", "b"))}, ~flagged, 2),
    }
    migrate(engine := connect(sqlite_url))
    with engine.begin() as db:
        db.exec_driver_sql("PRAGMA foreign_keys = OFF")
        for unit in range(3):
            chunks = outputs.encode_list("x", items, ["flagged", "trimmed"], unit * count, falling)
            outputs.insert(db, "j", unit, chunks)
    whole = orjson.loads(b"[%b]" % b"".join(json_pieces([as_objects(items, every(items))]))) * 3
    if falling:
        whole.sort(key=lambda row: np.inf if row["score"] is None else -row["score"])
    for values in product([None, True, False], repeat=2):
        wanted = dict(zip(("flagged", "trimmed"), values, strict=True))
        expected = [r for r in whole if all(v in (None, r[name]) for name, v in wanted.items())]
        chosen = outputs.Outputs(engine, "j", range(3)).select("x", **wanted)
        assert len(chosen) == len(expected)
        for start, size in product([0, 1, 15, 16, 33, 200, 319, 320, 999], [1, 16, 400]):
            page = b"".join(json_pieces(object_lists(chosen.pieces(start, start + size))))
            assert orjson.loads(b"[%b]" % page) == expected[start : start + size]


def test_simultaneous_first_readers_share_one_unit(each_server):
    job = each_server.run(**GRID)
    other = (each_server.result(job)["index"] + 1) % 4
    with ThreadPoolExecutor(12) as pool:
        first, *others = pool.map(lambda _: each_server.rows(job, fit=other), range(12))
    assert all(rows == first for rows in others)
    assert [row["label"] for row in first] == each_server.result(job, fit=other)["labels"]
    each_server.rows(job)
    assert list(attempts(each_server, job).values()) == [1, 1]


def test_a_large_tables_rows_come_from_a_process_of_their_own(server):
    table = np.random.default_rng(0).normal(size=(30_000, 2)).round(3).tolist()
    job = server.run("tkmeans", data=table, params={"k": 2, "alpha": 0.1})
    rows = server.rows(job, limit=100_000)
    ranked = sorted(rows, key=lambda row: -row["score"])
    assert server.rows(job, order="score", limit=7001) == ranked
    assert server.rows(job, trimmed=True) == [row for row in rows if row["trimmed"]]
    assert list(attempts(server, job).values()) == [1]


def test_long_replies_are_whole_for_each_of_several_readers(server):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(150_000, 2)), columns=["a", "b"])
    dataset = ok(server.http.post("/v1/datasets", content=table.to_parquet()))
    job = server.run("tkmeans", dataset_id=dataset["id"], params={"k": 2, "alpha": 0.1})
    query = {"order": "score", "include": "a,b", "format": "parquet"}
    rows = pd.read_parquet(BytesIO(server.http.get(job["links"]["rows"], params=query).content))
    assert rows["score"].is_monotonic_decreasing
    rows = rows.sort_values("row", ignore_index=True)
    assert rows[["a", "b"]].equals(table)
    with ThreadPoolExecutor(4) as pool:
        for fit in pool.map(server.result, [job] * 4):
            assert fit["labels"] == rows["label"].tolist()


def test_a_failed_output_is_made_again_when_asked_for(server):
    rows = server.rows(job := server.run(**GRID))
    with connect(server.database_url).begin() as db:
        [unit] = attempts(server, job)
        db.execute(schema.outputs.delete().where(schema.outputs.c.job_id == job["id"]))
        units.update(db, job["id"], unit, is_stored=False)
        units.fail(db, job["id"], unit, FitCrashed("It died."))
    assert server.rows(job) == rows


def test_without_workers_what_is_stored_is_read_and_the_rest_is_awaited(sqlite_url):
    with Server(sqlite_url, workers=0, lease_seconds=60) as api, ThreadPoolExecutor() as pool:
        with Process("worker", sqlite_url, workers=1) as worker:
            job, doomed = api.run(**GRID), api.run(**GRID)
            rows, summary = api.rows(job), api.get(job["links"]["summary"])
            report = api.http.get(job["links"]["report"]).text
            ok(api.http.post("/v1/models", json={"name": "a", "job_id": job["id"]}))

        # The killed worker still looks alive, so these wait.
        def waiting_reader(of):
            reply = pool.submit(api.http.get, of["links"]["report"], params={"fit": other})
            eventually(lambda: units.output_unit(other, "report") in attempts(api, of))
            return reply

        assert worker.process.returncode
        other, engine = (summary["fit"] + 1) % 4, connect(sqlite_url)
        reply = waiting_reader(doomed)
        api.http.delete(doomed["links"]["self"])
        assert "deleted" in problem(reply.result(), 404)
        reply = waiting_reader(job)
        with engine.begin() as db:
            units.fail(db, job["id"], units.output_unit(other, "report"), FitCrashed("It died."))
        assert problem(reply.result(), 500) == "It died."

        with engine.begin() as db:
            db.execute(schema.workers.delete())
            db.execute(schema.dataset_chunks.delete())
        refused = api.http.get(job["links"]["rows"], params={"fit": other})
        assert "none is running" in problem(refused, 503)
        assert refused.headers["retry-after"]
        assert (api.rows(job), api.get(job["links"]["summary"])) == (rows, summary)
        assert api.http.get(job["links"]["report"]).text == report
        ok(api.http.post("/v1/models", json={"name": "b", "job_id": job["id"]}))


@pytest.mark.parametrize("name", ["rows", "report"])
def test_a_point_that_could_not_be_fitted_says_why(server, name):
    job = server.run("tkmeans", data=GRID["data"][:20], grid={"k": [2, 50]})
    assert "could not be fitted" in problem(server.http.get(f"{job['links'][name]}?fit=1"), 422)
