"""Screening over HTTP."""

import numpy as np
import pytest

from tests.algorithms.methods.screening.tables import segmented_orders
from tests.planted import two_clusters_and_ten_outliers
from tests.raw_tables import card_payments
from tests.server import ok, problem
from trimwatch.algorithms import screen

BASE = two_clusters_and_ten_outliers()


def test_a_raw_table_gives_ranked_alerts_with_reasons(server):
    data = BASE.tolist()
    data[4][0], data[5][1], data[6] = None, 1e300, [None] * 3
    job = server.run("screen", data=data, params={"top_n": 11})
    alerts = server.rows(job, flagged=True, order="score")
    assert {alert["row"] for alert in alerts[1:]} == set(range(300, 310))
    assert alerts[-1]["score"] == server.result(job)["statistics"]["threshold"]
    [reason] = alerts[0]["reasons"]
    assert (reason["column"], reason["observed"]) == ("x1", 1e300)
    assert reason["expected"] == pytest.approx(0, abs=2)
    partial, _, empty = server.rows(job)[4:7]
    assert (partial["status"], partial["flagged"], partial["group"]) == ("ok", False, None)
    assert (empty["status"], empty["flagged"]) == ("missing_cells", None)


def test_segments_give_what_the_library_does_and_a_missing_one_is_named(server):
    data, _ = segmented_orders(50)
    records = list(zip(*(column.tolist() for column in data.values()), strict=True))
    request = {"columns": list(data), "params": {"segment_by": "product"}}
    job = server.run("screen", data=records, **request)
    assert server.result(job)["logged_columns"] == ["quantity", "value"]
    expected = screen.rows(screen(data, segment_by="product"), data).score
    np.testing.assert_array_equal([row["score"] for row in server.rows(job)], expected)
    job = server.run("screen", data=[(None, 3.0, 50.0), *records], **request)
    assert server.rows(job)[0]["status"] == "missing_segment"


def test_the_budget_can_be_a_grid_axis(server):
    job = server.run("screen", data=BASE.tolist(), grid={"top_n": [5, 10]})
    assert [point["statistics"]["flagged"] for point in server.monitoring(job)["points"]] == [5, 10]


@pytest.mark.parametrize(
    ("data", "params", "cause"),
    [
        ([[1, 2]] * 50, {}, "No column varies"),
        ([[1], [2]], {}, "at least 3 rows"),
        (BASE.tolist(), {"top_n": 3, "alert_rate": 0.1}, "not both"),
        (BASE.tolist(), {"segment_by": "shop"}, "'shop'"),
    ],
)
def test_what_cannot_be_screened_is_refused_before_queueing(server, data, params, cause):
    request = {"method": "screen", "data": data, "params": params}
    assert cause in problem(server.http.post("/v1/jobs", json=request), 422)


def test_a_raw_file_is_screened_and_scored_alike_as_json_and_as_a_file(server):
    table = card_payments(3000, 60)
    table.loc[7, "country"] = "BR"
    dataset = ok(server.http.post("/v1/datasets", content=table.to_csv(index=False)))
    params = {"bursts_by": ["customer_id"], "direction": {"items": "high"}}
    job = server.run("screen", dataset_id=dataset["id"], params=params)
    assert server.result(job)["roles"]["mcc"] == "category"
    rows = server.rows(job)
    expected = screen.rows(screen(table, **params), table).score
    np.testing.assert_array_equal([row["score"] for row in rows], expected)
    assert rows[7]["reasons"][0]["observed"] == "BR"
    assert "country is BR" in server.http.get(job["links"]["rows"], params={"format": "csv"}).text
    assert server.http.get(job["links"]["report"]).is_success

    ok(server.http.post("/v1/models", json={"name": "raw", "job_id": job["id"]}))
    new = card_payments(300, 60, seed=1, days=1)
    bodies = (
        {"content": new.to_csv(index=False)},
        {"json": {"data": new.astype({"time": str}).to_dict("records")}},
    )
    replies = [ok(server.http.post("/v1/models/raw/score", **body))["items"] for body in bodies]
    scores = screen.assign(screen(table, **params), new).score.tolist()
    assert [[row["score"] for row in items] for items in replies] == [scores, scores]
