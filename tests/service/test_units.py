"""Units mean what they meant when they were queued, and no job outlives its timeout."""

import hashlib
import json
from datetime import timedelta

import pytest
import sqlalchemy as sa
from alembic import command

from tests.planted import two_clusters_and_ten_outliers
from tests.server import Server, eventually, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.algorithms.monitoring.joint_search import JointSearch
from trimwatch.schemas.jobs import JobRequest
from trimwatch.service.config import Config
from trimwatch.service.storage import jobs, schema, units
from trimwatch.service.storage.database import connect, now
from trimwatch.service.storage.idempotency import Idempotency
from trimwatch.service.storage.migrate import alembic_config, migrate
from trimwatch.service.work import submit
from trimwatch.service.work.execute import execute
from trimwatch.service.work.queue import Queue

DATA = two_clusters_and_ten_outliers().tolist()
GRID = {"k": [2, 3], "alpha": [step / 100 for step in range(30)]}


@pytest.fixture
def queued_grid(sqlite_url, monkeypatch):
    """A grid that was queued by a version which cut it into six units, and not two."""
    migrate(engine := connect(sqlite_url))
    body = bytearray(json.dumps({"method": "tkmeans", "data": DATA, "grid": GRID}).encode())
    with monkeypatch.context() as patch:
        patch.setattr(submit, "_QUICK_SECONDS", 0)
        patch.setattr(type(METHODS["tkmeans"]), "points_per_unit", 10)
        job = submit.submit(engine, Queue(engine), Config(), "default", body, {})
    with engine.connect() as db:
        assert len(units.stored(db, job.id)) == 6
    return engine, job


def test_a_version_that_plans_otherwise_finishes_a_queued_grid(
    queued_grid, sqlite_url, monkeypatch
):
    engine, job = queued_grid
    with engine.begin() as db:  # As if `n_starts` were new, and had a default axis.
        request = job.request.model_dump()
        del request["params"]["n_starts"]
        jobs.update_unended(db, job.id, request=request)
    monkeypatch.setattr(type(METHODS["tkmeans"]), "default_axes", lambda *_: {"n_starts": [5, 9]})
    execute(sqlite_url, "default", job.id, 5, 1)
    with Server(sqlite_url, workers=1) as server:
        assert server.wait(server.get(job.links["self"]))["status"] == "succeeded"
        points = server.get(job.links["monitoring"])["points"]
    found = [(point["params"]["k"], point["params"]["alpha"]) for point in points]
    assert found == [(k, alpha) for k in GRID["k"] for alpha in GRID["alpha"]]


@pytest.mark.parametrize("stop", ["cancel", "time out"])
def test_a_stopped_grid_keeps_its_finished_points(queued_grid, sqlite_url, stop):
    engine, job = queued_grid
    execute(sqlite_url, "default", job.id, 4, 1)
    with engine.begin() as db:
        kept = units.tasks(db, job.id)[4]["points"]
        if stop == "cancel":
            jobs.cancel(db, "default", job.id)
        else:
            jobs.fail(db, job.id, jobs.timed_out())
    with Server(sqlite_url, workers=1) as server:
        found = server.get(job.links["monitoring"])
        assert [point["index"] for point in found["points"]] == kept
        assert found["recommended"] is None
        point = found["points"][-1]
        fit = server.get(job.links["result"], fit=point["index"])
        assert (fit["params"], fit["objective"]) == (point["params"], point["objective"])
        rows = server.items(job.links["rows"], fit=point["index"])
        assert [row["label"] for row in rows] == fit["labels"]
        assert server.get(job.links["summary"], fit=point["index"])["fit"] == point["index"]
        for name, query in ("result", {}), ("rows", {"fit": 0}), ("report", {"fit": kept[0]}):
            assert job.id in problem(server.http.get(job.links[name], params=query), 409)


def test_a_grid_that_is_cancelled_inside_a_unit_keeps_every_point_that_was_done(
    queued_grid, sqlite_url, monkeypatch
):
    engine, job = queued_grid
    fit, fitted = JointSearch.fit, []

    def fit_until_cancelled(search, index):
        if len(fitted) == 3:
            with engine.begin() as db:
                jobs.cancel(db, "default", job.id)
        fitted.append(index)
        return fit(search, index)

    monkeypatch.setattr(JointSearch, "fit", fit_until_cancelled)
    monkeypatch.setattr("trimwatch.service.work.execute._PROGRESS_SECONDS", 0)
    execute(sqlite_url, "default", job.id, 4, 1)
    with Server(sqlite_url, workers=1) as server:
        assert server.get(job.links["self"])["progress"]["done"] == 3
        points = server.get(job.links["monitoring"])["points"]
        assert [point["index"] for point in points] == sorted(fitted[:3])
        assert len(server.items(job.links["rows"], fit=fitted[0])) == len(DATA)


def test_a_grid_with_points_missing_fails_at_once(queued_grid, sqlite_url):
    engine, job = queued_grid
    with engine.begin() as db:
        units.update(db, job.id, 0, is_stored=True)
    with Server(sqlite_url, workers=1) as server:
        ended = server.wait(server.get(job.links["self"]))
    assert ended["error"]["type"] == "urn:trimwatch:internal-error"


def test_a_job_that_has_lost_every_worker_still_times_out(database_url):
    with Server(database_url, workers=0) as server:
        late, timely, queued = [server.submit("tkmeans", data=DATA) for _ in range(3)]
        with connect(database_url).begin() as db:
            for job, minutes in (late, 61), (timely, 50):
                began = now() - timedelta(minutes=minutes)
                jobs.update_unended(db, job["id"], status="running", started_at=began)
        error = eventually(lambda: server.get(late["links"]["self"])["error"])
        assert error["type"] == "urn:trimwatch:timed-out"
        statuses = [ok(server.http.get(job["links"]["self"]))["status"] for job in (timely, queued)]
        assert statuses == ["running", "queued"]


def test_the_first_schemas_units_get_their_points_and_its_keys_still_work(database_url):
    engine, body = connect(database_url), bytearray(b"{}")
    request = JobRequest(method="tkmeans", grid={"alpha": GRID["alpha"], "k": GRID["k"]})
    with engine.begin() as db:
        command.upgrade(alembic_config(db), "0001")
        table = {"row_count": 1, "types": {}, "has_row_ids": False, "reading": {}}
        table |= {"id": "d", "workspace": "w", "belongs_to_job": True, "created_at": now()}
        db.execute(schema.datasets.insert(), table)
        key = {"idempotency_key": "old", "request_hash": hashlib.sha256(body).hexdigest()}
        fields = {"workspace": "w", "dataset_id": "d", "point_count": 60, "warnings": []}
        job_id = jobs.insert(db, request=request.model_dump(), **fields, **key)
        fresh = {"job_id": job_id, "attempts": 0, "points_done": 0}
        rows = [fresh | {"unit": unit, "is_stored": unit == 1} for unit in range(-1, 2)]
        db.execute(schema.units.insert(), rows)
    migrate(engine)
    with engine.connect() as db:
        halves = [range(0, 60, 2), range(1, 60, 2)]
        fitting = {at: {"kind": "fit", "points": list(half)} for at, half in enumerate(halves)}
        assert units.tasks(db, job_id) == {-1: {"kind": "finish"}} | fitting
        assert [unit for unit, is_stored in units.stored(db, job_id).items() if is_stored] == [1]
    retry = Idempotency(engine, "w", "old", body, [])
    assert retry.create(schema.jobs, jobs.get, lambda key: None).id == job_id
    with engine.begin() as db:
        jobs.delete(db, "w", job_id)
        assert db.scalar(sa.select(sa.func.count()).select_from(schema.units)) == 0


def test_a_stopped_grid_does_not_return_the_refits_that_it_held(sqlite_url):
    migrate(engine := connect(sqlite_url))
    request = {"method": "tkmeans", "data": DATA, "grid": {"k": [2, 3]}, "params": {"alpha": 0.1}}
    body = bytearray(json.dumps(request | {"stability": {"resamples": 2}}).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(submit, "_QUICK_SECONDS", 0)
        job = submit.submit(engine, Queue(engine), Config(), "default", body, {})
    execute(sqlite_url, "default", job.id, 0, 1)
    with engine.begin() as db:
        jobs.cancel(db, "default", job.id)
    with Server(sqlite_url, workers=0) as server:
        fit = server.get(job.links["result"], fit=0)
    assert fit["params"]["k"] == 2
    assert "held_refits" not in fit
