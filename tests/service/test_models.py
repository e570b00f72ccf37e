"""Stored models, and scoring against them."""

import csv
import io
import json
import secrets

import numpy as np
import pytest

from tests.planted import planted_clusters
from tests.server import Server, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.schemas.models import Scores
from trimwatch.service.work.example import COLUMNS, example_request

NAMES = ["a", "b", "c"]
TRAINING, NEW = np.split(planted_clusters(16_000, 3, 2, noise=0)[0], [6000])


def make_model(server, method="screen", name=None, **request):
    job = server.run(method, **({"data": TRAINING.tolist(), "columns": NAMES} | request))
    body = {"name": name or f"m{secrets.token_hex(4)}", "job_id": job["id"]}
    return ok(server.http.post("/v1/models", json=body))


def score(server, model, query=None, **body):
    path = f"/v1/models/{model['name']}/score"
    return ok(server.http.post(path, content=json.dumps(body), params=query))


@pytest.fixture(scope="module")
def model(server):
    return make_model(server)


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.assigns])
def test_every_method_that_assigns_rows_makes_a_model_that_scores(server, name):
    request = example_request(METHODS[name])
    found = score(server, make_model(server, **request), data=request["data"], columns=COLUMNS)
    items = Scores.model_validate(found).items
    assert {item.status for item in items} == {"ok"}
    assert all(item.flagged is not None and 0 <= item.p_value <= 1 for item in items)
    assert found["drift"]["observed_alert_rate"] == found["drift"]["expected_alert_rate"]
    assert found["drift"]["moved_columns"] == []


@pytest.mark.parametrize(("method", "params"), [("screen", {}), ("tclust", {"k": 2})])
@pytest.mark.parametrize("rate", [None, 0.05])
def test_new_rows_from_the_same_source_are_flagged_at_the_alert_rate(server, method, params, rate):
    model = make_model(server, method, params=params)
    found = score(server, model, data=NEW.tolist(), columns=NAMES, alert_rate=rate)
    share = np.mean([item["flagged"] for item in found["items"]])
    assert share == pytest.approx(rate or 0.01, rel=0.4)
    assert found["drift"]["observed_alert_rate"] == share
    assert found["drift"]["moved_columns"] == []


def test_drift_names_the_column_that_moved(server, model):
    drift = score(server, model, data=(NEW[:300] + np.array([0, 6, 0])).tolist())["drift"]
    [moved] = drift["moved_columns"]
    assert moved["column"] == "b"
    assert moved["observed_median"] == pytest.approx(np.median(NEW[:300, 1]) + 6, abs=0.2)
    assert moved["expected_median"] == pytest.approx(np.median(TRAINING[:, 1]), abs=0.2)
    assert drift["observed_alert_rate"] > 10 * drift["expected_alert_rate"]


def test_a_row_scores_the_same_alone_in_a_batch_in_any_shape_and_after_a_restart(database_url):
    with Server(database_url, workers=1) as first:
        model = make_model(first)
        [alone] = score(first, model, data=[[42, 12, 12.5]], columns=NAMES)["items"]
        assert alone["flagged"]
        assert alone["reasons"][0]["observed"] in (42, 12, 12.5)
        assert first.http.delete(f"/v1/jobs/{model['job_id']}").status_code == 204
    with Server(database_url, workers=0) as second:
        for body in (
            {"data": [[42, 12, 12.5]] * 5000},
            {"data": [[12.5, "x", 42, 12]], "columns": ["c", "note", "a", "b"]},
            {"data": [{"c": 12.5, "b": 12, "a": 42, "note": "x"}]},
        ):
            assert score(second, model, **body)["items"][0] == alone
        reply = second.http.post(f"/v1/models/{model['id']}/score", content="c;b;a\n12,5;12;42\n")
        assert ok(reply)["items"] == [alone]


def test_a_bad_row_gets_a_status_and_the_others_their_scores(server):
    model = make_model(server, "tclust", params={"k": 2})
    rows = [[0, 0, 0], [0, None, 0], [0, float("inf"), 0], [0, "oops", 0], [0, 0], [1e300, 0, 0]]
    items = score(server, model, data=rows, columns=NAMES, row_ids=list("uvwxyz"))["items"]
    statuses = ["ok", "missing_cells", "infinite_cell", "unreadable", "unreadable", "ok"]
    assert [item["status"] for item in items] == statuses
    assert [item["id"] for item in items] == list("uvwxyz")
    assert all(item["score"] is item["flagged"] is item["label"] is None for item in items[1:5])
    assert items[5]["flagged"]
    assert items[5]["score"] > 1e50

    file = "id,a,b,c\n007,0,0,0\n008,0,oops,0\n009,0,inf,0\n010,0,,0\n"
    reply = server.http.post(f"/v1/models/{model['id']}/score?format=csv", content=file)
    found = [(row["id"], row["status"]) for row in csv.DictReader(io.StringIO(reply.text))]
    assert found == [
        ("007", "ok"),
        ("008", "unreadable"),
        ("009", "infinite_cell"),
        ("010", "missing_cells"),
    ]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"data": [[1, 2]], "columns": ["a", "b"]}, "lacks the column 'c'"),
        ({"data": [[1, 2]]}, "lacks the column"),
        ({"data": [[1, 2, 3]], "alert_rate": 2}, "`alert_rate`"),
        ({"data": [[1, 2, 3]], "rate": 0.1}, "Unknown field `rate`"),
    ],
)
def test_a_batch_that_cannot_be_scored_is_refused(server, model, body, words):
    assert words in problem(server.http.post(f"/v1/models/{model['id']}/score", json=body), 422)


def test_a_segment_that_the_model_never_saw_is_said_so(server):
    data = [[*row, at % 5] for at, row in enumerate(TRAINING[:500].tolist())]
    model = make_model(server, data=data, columns=[*NAMES, "shop"], params={"segment_by": "shop"})
    rows = [{"a": 0, "b": 0, "c": 0, "shop": shop} for shop in (3, "3", 3.0, 99)]
    *known, unseen = score(server, model, data=rows)["items"]
    assert {(item["status"], item["score"]) for item in known} == {("ok", known[0]["score"])}
    assert "segment" in unseen["status"]


def test_no_row_of_a_file_is_lost_or_read_differently_because_of_another(server):
    lines = [
        f"t{at},{('1.10', '2.20')[at % 2]},{a + 9 * (at % 2)},{b}"
        for at, (a, b, _) in enumerate(TRAINING[:400])
    ]
    dataset = ok(server.http.post("/v1/datasets", content="\n".join(["txn_id,s,a,b", *lines])))
    model = make_model(
        server, data=None, columns=None, dataset_id=dataset["id"], params={"segment_by": "s"}
    )

    def items(*rows):
        content = "\n".join(["txn_id,s,a,b", *rows])
        return ok(server.http.post(f"/v1/models/{model['id']}/score", content=content))["items"]

    [alone] = items("t9,2.20,0.5,0.25")
    found = items(
        "t1,2.20,err,oops", "t9,2.20,0.5,0.25", "t9,NA,1,1", "t2,1", "t4,1.1,1,1,1", "t3,1.1,1,1"
    )
    assert found[1] == alone | {"row": 1}
    assert [(item["id"], item["status"]) for item in found] == [
        ("t1", "unreadable"),
        ("t9", "ok"),
        ("t9", "unseen_segment"),
        ("t2", "missing_cells"),
        ("t4", "unreadable"),
        ("t3", "ok"),
    ]
    row = {"txn_id": "t9", "s": "2.20", "a": 0.5, "b": 0.25}
    assert score(server, model, data=[row])["items"] == [alone]


def test_versions_never_change_and_a_name_can_be_pointed_back(each_server):
    server, data = each_server, TRAINING[:300]
    first = make_model(server, "mcd", "cards", data=data.tolist())
    second = make_model(server, "mcd", "cards", data=data[::-1].tolist(), seed=4)
    assert (first["version"], second["version"], second["seed"]) == (1, 2, 4)
    assert first["data_hash"] == second["data_hash"]

    def answering():
        return score(server, first, data=[[0, 0, 0]])["model_id"]

    assert answering() == second["id"]
    assert ok(server.http.post("/v1/models/cards@1/promote")) == first
    assert answering() == first["id"]
    assert server.http.delete("/v1/models/cards").status_code == 204
    problem(server.http.post("/v1/models/cards/score", json={"data": [[0, 0, 0]]}), 404)
    assert server.http.delete(f"/v1/models/{second['id']}").status_code == 204
    third = make_model(server, "mcd", "cards", data=data[1:].tolist())
    assert server.items("/v1/models", name="cards") == [third]
    assert (third["version"], third["data_hash"] == first["data_hash"]) == (3, False)
