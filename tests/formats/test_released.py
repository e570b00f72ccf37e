"""What each release stored opens whole, on both databases. `write.py` makes the fixtures."""

import json
import lzma
import math
import sqlite3
from contextlib import closing
from itertools import product
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from dbos import DBOS

from tests.server import Server, ok, problem
from trimwatch.algorithms.models.model import imported

FIXTURES = sorted(Path(__file__).parent.glob("format_*"))


def _unpack(folder, file):
    """The database as if its release had only just stopped, so that no job is past its timeout."""
    file.write_bytes(lzma.decompress((folder / "database.xz").read_bytes()))
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE jobs SET started_at = datetime() WHERE status = 'running'")
        db.execute("UPDATE workers SET seen_at = datetime()")
    return f"sqlite:///{file}"


def _copy_to_postgres(file, url):
    """The same rows, the queue's too, in the tables that the release would have made there."""
    with closing(sqlite3.connect(file)) as source:
        [revision] = source.execute("SELECT version_num FROM alembic_version").fetchone()
        engine = sa.create_engine(url.replace(":", "+psycopg:", 1), poolclass=sa.NullPool)
        with engine.begin() as db:
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", "trimwatch.migrations:")
            command.upgrade(config, revision)
        DBOS.migrate(url)
        tables = {name for [name] in source.execute("SELECT tbl_name FROM sqlite_master")}
        with psycopg.connect(url) as target:
            target.execute("SET search_path = public, dbos; SET timezone = 'UTC'")
            target.execute("SET session_replication_role = replica")  # Tables come in any order.
            for table in tables - {"alembic_version", "dbos_migrations"}:
                found = source.execute(f"SELECT * FROM {table}")
                names = ", ".join(f'"{column[0]}"' for column in found.description)
                if rows := found.fetchall():
                    with target.cursor().copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                        for row in rows:
                            copy.write_row(row)
    return url


@pytest.fixture(
    scope="module",
    params=list(product(FIXTURES, ["sqlite", "postgresql"])),
    ids=lambda param: f"{param[0].name}-{param[1]}",
)
def upgraded(request, tmp_path_factory):
    """Today's server on a release's database, and what that release recorded."""
    folder, database = request.param
    url = _unpack(folder, file := tmp_path_factory.mktemp("released") / "trimwatch.sqlite")
    if database == "postgresql":
        url = _copy_to_postgres(file, request.getfixturevalue("postgres").new_database())
    recorded = json.loads(lzma.decompress((folder / "recorded.json.xz").read_bytes()))
    with Server(url, workers=1) as server:
        server.http.headers["Authorization"] = f"Bearer {recorded['key']}"
        yield server, recorded


def differences(old, new, path=""):
    """Where a reply departs from the recorded one. It may have more fields, and better words."""
    field = path.rpartition("/")[2]
    if field in ("reasons", "message"):
        same = bool(new) or not old
    elif isinstance(old, dict) and isinstance(new, dict):
        return [
            found
            for name in old
            for found in differences(old[name], new.get(name, ...), f"{path}/{name}")
        ]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [
            found
            for at, pair in enumerate(zip(old, new, strict=True))
            for found in differences(*pair, f"{path}/{at}")
        ]
    elif isinstance(old, float) and type(new) in (int, float):
        # Processors differ in rounding.
        same = math.isclose(old, new, rel_tol=1e-7, abs_tol=0 if field == "p_value" else 1e-9)
    else:
        same = old == new or (field, old, new) == ("status", "ok", "partial")
    return [] if same else [f"{path}: {old!r:.80} became {new!r:.80}"]


def _changes(server, recorded, *, scores):
    asked = [entry for entry in recorded["replies"] if ("rows" in entry) == scores]
    assert asked
    found = []
    for entry in asked:
        body = {"data": recorded["new_rows"][entry["rows"]]} if scores else None
        verb, path = "POST" if scores else "GET", entry["path"]
        reply = server.http.request(verb, path, params=entry["query"], json=body)
        where = f"{entry['name']} {path} {entry['query']} "
        if reply.is_success:
            found += differences(entry["reply"], reply.json(), where)[:3]
        else:
            found.append(where + reply.text)
    return found


def test_jobs_results_rows_and_models_read_as_they_did(upgraded):
    changes = _changes(*upgraded, scores=False)
    assert not changes, "\n".join(changes)


def test_models_score_and_flag_as_they_did(upgraded):
    changes = _changes(*upgraded, scores=True)
    assert not changes, "\n".join(changes)


def test_the_key_is_still_needed(upgraded):
    server, _ = upgraded
    problem(server.http.get("/v1/jobs", headers={"Authorization": "Bearer another"}), 401)
    assert server.get("/v1/jobs")["items"]


def test_a_retry_still_finds_its_job(upgraded):
    server, recorded = upgraded
    job = ok(server.http.post("/v1/jobs", **recorded["retry"]))
    assert job["id"] == recorded["unfinished"]["queued"]["id"]


def test_an_old_job_makes_a_model_whose_version_number_is_new(upgraded):
    server, recorded = upgraded
    request = {"name": "versions", "job_id": server.get("/v1/models/versions@2")["job_id"]}
    assert ok(server.http.post("/v1/models", json=request))["version"] == 4
    ok(server.http.post("/v1/models/versions@1/promote"))
    rows = {"data": recorded["new_rows"]["plain"]}
    assert ok(server.http.post("/v1/models/versions@4/score", json=rows))["items"][5]["flagged"]


@pytest.mark.parametrize("name", ["queued", "queued_grid", "half_done"])
def test_unfinished_work_finishes(upgraded, name):
    server, recorded = upgraded
    before, expected = recorded["unfinished"][name], recorded["unfinished_fit"]
    assert before["status"] == ("running" if name == "half_done" else "queued")
    job = server.wait(before)
    assert job["status"] == "succeeded", job
    points = server.monitoring(job)["points"]
    assert [point["index"] for point in points] == list(range(before["progress"]["total"]))
    assert all(point["objective"] is not None for point in points)
    [index] = [p["index"] for p in points if expected["params"].items() <= p["params"].items()]
    assert server.result(job, fit=index)["labels"] == expected["labels"]


def test_every_released_model_passes_the_checks_of_an_import(upgraded):
    server = upgraded[0]
    for model in server.items("/v1/models"):
        imported(server.http.get(f"/v1/models/{model['id']}/file").content)
