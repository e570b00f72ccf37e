"""Keys, workspaces, and the open service on loopback."""

import json
import re
import socket
import subprocess

import httpx
import pytest

from tests.server import TRIMWATCH, Process, Server, eventually, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.service.cli.server import _ensure_keys
from trimwatch.service.storage import keys, schema
from trimwatch.service.storage.database import connect
from trimwatch.service.storage.migrate import migrate
from trimwatch.service.work.example import example_request

JOB = example_request(METHODS["tclust"])


def run_keys(url, *arguments):
    command = [TRIMWATCH, "keys", *arguments, "--database-url", url]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def bearer(key):
    return {"Authorization": f"Bearer {key.strip()}"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1:80.rebound.example"},
        {"Origin": "http://page.example"},
        {"Origin": "null"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=unknown"},
    ],
)
def test_the_open_service_refuses_what_comes_from_elsewhere(server, headers):
    for path in "/v1/jobs", "/metrics":
        assert "trimwatch keys create" in problem(server.http.get(path, headers=headers), 403)


def test_the_open_service_answers_its_own_pages(server):
    assert server.http.get("/v1/jobs", headers={"Origin": server.url}).status_code == 200
    assert server.http.get("/v1/jobs", headers={"Host": "localhost:8000"}).status_code == 200


def test_where_it_may_not_run_open_the_first_start_makes_the_one_first_key(database_url):
    migrate(engine := connect(database_url))
    assert _ensure_keys(engine, may_run_open=True) == (None, False)
    key, has_keys = _ensure_keys(engine, may_run_open=False)
    assert has_keys
    assert _ensure_keys(engine, may_run_open=False) == (None, True)
    with engine.connect() as db:
        assert keys.workspace_of(db, keys.hashed(key)) == "default"
        assert key[-32:] not in str(db.execute(schema.api_keys.select()).all())


def test_no_route_gives_anything_without_a_key_or_to_another_workspace(database_url):
    with Server(database_url, workers=1) as server:
        once = {"Idempotency-Key": "once"}
        job = server.wait(ok(server.http.post("/v1/jobs", json=JOB, headers=once)))
        dataset = ok(server.http.post("/v1/datasets", json={"data": JOB["data"]}))
        model = ok(server.http.post("/v1/models", json={"name": "mine", "job_id": job["id"]}))
        owner = bearer(run_keys(database_url, "create", "--workspace", "default"))
        stranger = run_keys(database_url, "create", "--workspace", "other")
        values = {"job_id": job["id"], "dataset_id": dataset["id"], "ref": model["id"]}
        walked = 0
        for template, operations in server.get("/openapi.json")["paths"].items():
            path = re.sub(r"{(\w+)}", lambda name: values.get(name[1], "0"), template)
            for verb in operations if path.startswith("/v1") else ():
                walked += 1
                for headers in {}, bearer("tw_guess"):
                    problem(server.http.request(verb, path, headers=headers), 401)
                body = {"data": JOB["data"]} if verb == "post" else None
                if verb != "delete" and path.endswith("score"):
                    ok(server.http.request(verb, path, json=body, headers=owner))
                query = {"step": 5} if "frequencies" in template else {}
                reply = server.http.request(
                    verb, path, json=body, params=query, headers=bearer(stranger)
                )
                assert "{" not in template or reply.status_code == 404, (verb, path)
                assert reply.is_error or not any(own in reply.text for own in values.values())
        assert walked > 20

        server.http.headers.update(bearer(stranger))
        problem(server.http.get("/v1/models/mine"), 404)
        problem(
            server.http.post("/v1/jobs", json={"method": "mcd", "dataset_id": dataset["id"]}), 404
        )
        problem(server.http.post("/v1/models", json={"name": "x", "job_id": job["id"]}), 404)
        own = server.wait(ok(server.http.post("/v1/jobs", json=JOB, headers=once)))
        assert own["id"] != job["id"]
        ok(server.http.post("/v1/models", json={"name": "own", "job_id": own["id"]}))
        for ref, table in (model["id"], own["request"]["dataset_id"]), ("own", dataset["id"]):
            problem(server.http.post("/v1/jobs", json={"model": ref, "dataset_id": table}), 404)
            compared = {"baseline": ref, "dataset_id": table}
            problem(server.http.post("/v1/models/own/compare", json=compared), 404)
        assert ok(server.http.get(job["links"]["self"], headers=owner)) == job
        for headers in owner, bearer(stranger), {"Authorization": ""}:
            metrics = server.http.get("/metrics", headers=headers).text
            assert "trimwatch_requests_total{" in metrics
            assert ('scored_rows_total{model="mine"}' in metrics) == (headers is owner)
            assert ('"mine"' in metrics) == (headers is owner)

        for line in run_keys(database_url, "list").splitlines():
            run_keys(database_url, "revoke", line.split()[0])
        eventually(lambda: server.http.get("/v1/jobs").status_code == 401)
        assert httpx.get(f"{server.url}/v1/jobs", trust_env=False).status_code == 401
        assert server.http.get("/readyz").status_code == 200


def test_logs_are_json_with_ids_and_no_cell_values_and_metrics_count(sqlite_url, tmp_path):
    with (
        (tmp_path / "log").open("w") as log,
        Server(sqlite_url, workers=1, log=log, log_level="info") as server,
    ):
        job = server.run(**JOB)
        refused = server.http.post("/v1/datasets?missing=hidden", content="a\n1\nsecret\n2\n")
        assert "secret" in problem(refused, 422)
        ok(server.http.post("/v1/models", json={"name": "m", "job_id": job["id"]}))
        ok(server.http.post("/v1/models/m/score", json={"data": JOB["data"]}))
        metrics = server.http.get("/metrics").text
    text = (tmp_path / "log").read_text()
    lines = [json.loads(line) for line in text.splitlines()]
    assert not re.search("secret|hidden", text)
    assert any(line.get("job_id") == job["id"] and "request_id" in line for line in lines)
    [line] = [line for line in lines if line.get("request_id") == refused.headers["x-request-id"]]
    assert line["status"] == 422
    for sample in (
        'trimwatch_jobs{status="queued"} 0.0',
        "trimwatch_wait_seconds_count 1.0",
        'trimwatch_fit_seconds_count{method="tclust"} 1.0',
        "trimwatch_score_seconds_count 1.0",
    ):
        assert sample in metrics


def test_without_keys_a_workers_metrics_name_no_model_to_a_proxy(sqlite_url):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def metrics(**headers):
        return httpx.get(f"http://127.0.0.1:{port}/metrics", headers=headers, trust_env=False).text

    with (
        Server(sqlite_url, workers=0) as server,
        Process("worker", sqlite_url, workers=1, metrics_port=port),
    ):
        job = server.run(**JOB)
        ok(server.http.post("/v1/models", json={"name": "mine", "job_id": job["id"]}))
        scoring = {"model": "mine", "dataset_id": job["request"]["dataset_id"]}
        ok(server.http.post("/v1/jobs", json=scoring))
        eventually(lambda: "mine" in metrics())
        assert "mine" not in metrics(via="1.1 proxy") + metrics(host="elsewhere.example")


def test_a_workers_metrics_name_a_model_only_to_its_own_workspace(sqlite_url):
    owner, stranger = (run_keys(sqlite_url, "create", "--workspace", name) for name in ("a", "b"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def metrics(key):
        url = f"http://127.0.0.1:{port}/metrics"
        return httpx.get(url, headers=bearer(key), trust_env=False).text

    with (
        Server(sqlite_url, workers=0) as server,
        Process("worker", sqlite_url, workers=1, metrics_port=port),
    ):
        server.http.headers.update(bearer(owner))
        job = server.run(**JOB)
        ok(server.http.post("/v1/models", json={"name": "mine", "job_id": job["id"]}))
        scoring = {"model": "mine", "dataset_id": job["request"]["dataset_id"]}
        ok(server.http.post("/v1/jobs", json=scoring))
        eventually(lambda: 'scored_rows_total{model="mine"}' in metrics(owner))
        for key in stranger, "unknown":
            assert "trimwatch_fit_seconds_count" in (text := metrics(key))
            assert "mine" not in text
