"""A job from its request to its results, over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from tests.public import ODD_FORGERIES, banknotes, needs_public_data
from tests.server import WAIT, ok, problem
from trimwatch.algorithms import METHODS, tclust
from trimwatch.schemas.monitoring import Monitoring
from trimwatch.schemas.results import Fit, Row

BASE = two_clusters_and_ten_outliers().tolist()
K2 = {"params": {"k": 2}, "data": BASE}


@pytest.mark.parametrize("name", METHODS)
def test_the_example_of_every_method_runs_and_answers_in_the_schemas(server, name):
    [listed] = [method for method in server.get("/v1/methods")["items"] if method["name"] == name]
    job = server.run(**listed["example"])
    fit = Fit.model_validate(server.result(job))
    Monitoring.model_validate(server.monitoring(job))
    assert (
        server.get(job["links"]["summary"])["finding"]
        in server.http.get(job["links"]["report"]).text
    )
    assert listed["defaults"].keys() <= fit.params.keys()
    assert [Row.model_validate(row).label for row in server.rows(job)] == fit.labels


@needs_public_data
def test_monitoring_the_banknotes_separates_the_forgeries_and_trims_the_odd_ones(server):
    grid = {"alpha": {"start": 0, "stop": 0.2, "step": 0.02}}
    job = server.run("tclust", data=banknotes().tolist(), params={"k": 2}, grid=grid)
    points = server.monitoring(job)["points"]
    assert [point["params"]["alpha"] for point in points] == [step / 50 for step in range(11)]
    assert points[0]["statistics"]["min_d"] is None
    for name in "min_d", "max_d", "silhouette", "separation", "ari_alpha", "kept_ari_alpha":
        assert all(point["statistics"][name] > 0 for point in points[1:])
    labels = server.result(job, fit=5)["labels"]
    assert (set(labels[:100]), set(labels[100:])) == ({-1, 0}, {-1, 1})
    assert {row["row"] for row in server.rows(job, fit=5, trimmed=True)} >= ODD_FORGERIES


def test_the_service_returns_what_the_library_does(each_server):
    server = each_server
    x, _ = planted_clusters(5000, 4, 3)
    grid = {"alpha": {"start": 0, "stop": 0.2, "step": 0.005}, "k": [2, 3, 4]}
    job = server.run("tclust", data=x.tolist(), grid=grid, seed=5)
    assert job["progress"] == {"done": 123, "total": 123}
    expected = tclust.monitor(x, grid, seed=5).points
    for served, point in zip(server.monitoring(job)["points"], expected, strict=True):
        assert served["objective"] == point.fit.objective
        assert served["statistics"] == point.fit.statistics
        assert served["cluster_map"] == list(point.cluster_map)
    assert server.result(job, fit=77)["covariances"] == expected[77].fit.covariances.tolist()


def test_columns_are_chosen_and_what_is_left_out_is_named(each_server):
    server = each_server
    records = [
        {"txn": 9_100_000_000_000_000_001 + at, "shop": "a", "fee": 1, "a": a, "b": b, "c": c}
        for at, (a, b, c) in enumerate(BASE)
    ]
    records[4]["a"] = None
    del records[6]["b"]
    job = server.run("tclust", data=records, id_column="txn", params={"k": 2})
    warnings = {notice["code"]: notice["message"] for notice in job["warnings"]}
    assert "'shop'" in warnings["text_columns"]
    assert "'fee'" in warnings["constant_columns"]
    assert "2 of 310 rows" in warnings["missing_cells"]
    assert "data" not in job["request"]
    fit, rows = server.result(job), server.rows(job)
    assert fit["features"] == ["a", "b", "c"]
    assert [at for at, label in enumerate(fit["labels"]) if label is None] == [4, 6]
    assert [row["id"] for row in rows] == [record["txn"] for record in records]
    assert (rows[4]["status"], rows[4]["label"], rows[4]["score"]) == ("missing_cells", None, None)
    assert rows[5]["status"] == "ok"


def test_a_column_named_like_an_id_is_no_feature_in_json_either(server):
    records = [{"txn_id": 1000 + at, "a": a, "b": b} for at, (a, b, _) in enumerate(BASE)]
    dataset = ok(server.http.post("/v1/datasets", json={"data": records}))
    for table in {"data": records}, {"dataset_id": dataset["id"]}:
        job = server.run("mcd", **table)
        assert job["request"]["features"] == ["a", "b"]
        assert [notice["code"] for notice in job["warnings"]] == ["id_columns"]


def test_rows_are_filtered_ordered_and_paged(server):
    job = server.run("tclust", **K2, row_ids=[f"t{at}" for at in range(310)])
    ranked = server.rows(job, order="score", limit=7)
    assert len(ranked) == 310
    assert {row["id"] for row in ranked[:10]} == {f"t{at}" for at in range(300, 310)}
    assert server.rows(job, trimmed=True, order="score", limit=5) == ranked[:10]
    detail = problem(server.http.get(job["links"]["rows"], params={"flagged": True}), 422)
    assert "trimmed=true" in detail


def test_equal_rows_at_the_trimming_boundary_get_the_same_label_by_id_in_any_order(server):
    x = np.vstack([BASE[:300], np.full((20, 3), 16.0)])
    verdicts = []
    for order in np.arange(320), np.random.default_rng(0).permutation(320):
        table = {"data": x[order].tolist(), "row_ids": order.tolist()}
        job = server.run("tkmeans", **table, params={"k": 2, "alpha": 0.03})
        verdicts.append({row["id"]: row["label"] for row in server.rows(job)})
    assert verdicts[0] == verdicts[1]
    assert sum(verdicts[0][at] == -1 for at in range(300, 320)) == 10


def test_a_point_that_cannot_be_fitted_does_not_fail_the_others(each_server):
    server = each_server
    job = server.run("tclust", data=BASE, grid={"k": [2, 90]})
    good, bad = server.monitoring(job)["points"]
    assert (good["error"], bad["objective"]) == (None, None)
    assert "360 kept rows" in bad["error"]
    assert "360 kept rows" in problem(
        server.http.get(job["links"]["result"], params={"fit": 1}), 422
    )
    assert "0 to 1" in problem(server.http.get(job["links"]["result"], params={"fit": 2}), 422)


def test_an_idempotency_key_makes_one_job_even_from_simultaneous_requests(each_server):
    server = each_server

    def post(seed):
        body = {"method": "tkmeans", "seed": seed, **K2}
        return server.http.post("/v1/jobs", json=body, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor(6) as pool:
        assert len({ok(reply)["id"] for reply in pool.map(post, [0] * 6)}) == 1
    assert "another body" in problem(post(1), 409)


def test_waiting_returns_the_ended_job_and_its_location(each_server):
    server = each_server
    server.run("tkmeans", **K2)
    reply = server.http.post("/v1/jobs", json={"method": "tkmeans", **K2}, headers=WAIT)
    assert (reply.status_code, reply.json()["status"]) == (202, "succeeded")
    assert server.get(reply.headers["location"]) == reply.json()
    assert "succeeded" in problem(server.http.post(reply.headers["location"] + "/cancel"), 409)


def test_a_data_set_outlives_its_jobs_and_an_inline_table_does_not(each_server):
    server = each_server
    stored = ok(server.http.post("/v1/datasets", json={"data": BASE, "columns": ["a", "b", "c"]}))
    assert (stored["rows"], stored["columns"]) == (310, ["a", "b", "c"])
    path = f"/v1/datasets/{stored['id']}"
    jobs = [server.run("mcd", dataset_id=stored["id"]), server.run("mcd", data=BASE)]
    assert "jobs" in problem(server.http.delete(path), 409)
    for job in jobs:
        assert server.http.delete(job["links"]["self"]).status_code == 204
        problem(server.http.get(job["links"]["result"]), 404)
    problem(server.http.get(f"/v1/datasets/{jobs[1]['request']['dataset_id']}"), 404)
    assert server.get(path) == stored
    assert server.http.delete(path).status_code == 204
    problem(server.http.get(path), 404)


def test_lists_page_from_the_newest(each_server):
    server = each_server
    made = [ok(server.http.post("/v1/datasets", json={"data": [[at]]}))["id"] for at in range(5)]
    assert [item["id"] for item in server.items("/v1/datasets", limit=2)][:5] == made[::-1]
    job = server.run("mcd", data=BASE)
    assert server.get("/v1/jobs", limit=1, status="succeeded")["items"] == [job]


def test_the_docs_page_needs_nothing_from_outside(server):
    page = server.http.get("/docs").text
    assert "http" not in page
    assert server.http.get("/static-offline-docs/swagger-ui-bundle.js").status_code == 200
