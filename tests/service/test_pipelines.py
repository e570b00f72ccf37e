"""A model's life: staged, compared, moved, scoring in bulk and watched."""

import io
import secrets
import zlib
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

import trimwatch
from tests.planted import card_payments
from tests.server import Server, eventually, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.service.work.example import COLUMNS, example_request

FEATURES = ["a", "b", "c"]


def payments(rows, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(rows, 3)), columns=FEATURES)
    table.loc[::50, "b"] += 5
    table["customer"] = pd.Series(random.integers(0, 40, rows)).map("c{}".format)
    table["status"] = np.where(np.arange(rows) % 3, "paid", "=due")
    return table


HISTORY, DAY = payments(2000), payments(600, 1)


def upload(server, table):
    return ok(server.http.post("/v1/datasets", content=table.to_parquet()))["id"]


def fit(server, method="screen", features=FEATURES, **request):
    return server.run(method, dataset_id=upload(server, HISTORY), features=features, **request)


def freeze(server, job, name=None, **options):
    body = {"name": name or f"m{secrets.token_hex(4)}", "job_id": job["id"]} | options
    return ok(server.http.post("/v1/models", json=body))


def score(server, model, content, **query):
    return server.http.post(f"/v1/models/{model['id']}/score", content=content, params=query)


def score_stored(server, model, table, **options):
    request = {"model": model["name"], "dataset_id": upload(server, table)} | options
    job = server.wait(ok(server.http.post("/v1/jobs", json=request)))
    assert job["status"] == "succeeded", job
    return job


@pytest.fixture(scope="module")
def job(server):
    return fit(server)


@pytest.fixture(scope="module")
def model(server, job):
    return freeze(server, job)


def test_a_deletion_never_makes_live_a_staged_or_rolled_back_version(each_server):
    server, name = each_server, f"m{secrets.token_hex(4)}"
    path, job = f"/v1/models/{name}", fit(each_server)
    staged = freeze(server, job, name, promote=False, tags={"commit": "abc"})
    assert (staged["is_current"], staged["tags"]) == (False, {"commit": "abc"})
    assert f"{name}@1" in problem(server.http.get(path), 404)
    for _ in 2, 3, 4, 5:
        freeze(server, job, name)
    ok(server.http.post(f"{path}@3/promote"))
    freeze(server, job, name, promote=False)
    assert freeze(server, job, name)["version"] == 7
    for version in 7, 3, 2:
        assert server.get(path)["version"] == version
        assert server.http.delete(path).status_code == 204
    problem(server.http.post(f"{path}/score", json={"data": [[0, 0, 0]]}), 404)


def test_a_comparison_agrees_with_scikit_learn_and_the_library(server, model, tmp_path):
    baseline = freeze(server, fit(server, "mcd", ["a", "c"]))
    day = DAY.assign(fraud=np.where(DAY.index % 4 == 1, np.nan, DAY.index % 50 == 0))
    path, options = f"/v1/models/{model['id']}/compare", {"label_column": "fraud"}
    asked = options | {"baseline": baseline["name"]}
    found = ok(server.http.post(path, json=asked | {"dataset_id": upload(server, day)}))
    assert found == ok(server.http.post(path, params=asked, content=day.to_csv(index=False)))
    new, old = (
        pd.DataFrame(ok(score(server, one, day.to_parquet()))["items"]) for one in (model, baseline)
    )
    known = day.fraud.notna()
    assert found["shared_alerts"] == (new.flagged & old.flagged).sum()
    assert found["rank_agreement"] == pytest.approx(spearmanr(new.score, old.score)[0])
    for side, rows in (found["candidate"], new), (found["baseline"], old):
        truth = average_precision_score(day.fraud[known], rows.score[known])
        assert side["average_precision"] == pytest.approx(truth)
        assert side["alerts"] == rows.flagged.sum()
        for budget in side["budgets"]:
            top = day.fraud[rows.score.nlargest(budget["alerts"]).index]
            assert budget["precision"] == (top.mean() if top.count() else None)
            assert budget["recall"] == top.sum() / day.fraud.sum()
    first = found["differing_rows"][0]
    assert first["candidate_flagged"] != first["baseline_flagged"]
    assert first["baseline_rank"] == old.score.rank(ascending=False)[first["row"]]

    loaded = []
    for one in model, baseline:
        (tmp_path / "m").write_bytes(server.http.get(f"/v1/models/{one['id']}/file").content)
        loaded.append(trimwatch.load(tmp_path / "m"))
    assert loaded[0].compare(loaded[1], day, **options).rank_agreement == found["rank_agreement"]
    wrong = {"baseline": baseline["id"], "label_column": "status"}
    assert "Row 0" in problem(server.http.post(path, params=wrong, content=day.to_parquet()), 422)


def test_an_imported_model_scores_as_its_source_and_a_damaged_one_is_refused(server, model):
    file = server.http.get(f"/v1/models/{model['name']}/file").content
    query, once = {"name": f"m{secrets.token_hex(4)}"}, {"Idempotency-Key": secrets.token_hex()}
    copy, again = (
        ok(server.http.post("/v1/models/import", params=query, content=file, headers=once))
        for _ in range(2)
    )
    assert copy == again
    first, second = (ok(score(server, one, DAY.to_parquet()))["items"] for one in (model, copy))
    assert first == second
    for content, words in (file[:-9], "damaged"), (file[:9] + b"c" + file[10:], "Upgrade"):
        reply = server.http.post("/v1/models/import", params=query, content=content)
        assert words in problem(reply, 422)


def test_a_scoring_job_says_what_scoring_at_once_says(each_server):
    server, day = each_server, DAY.assign(a=DAY.a + 3)
    day.loc[7, FEATURES] = np.nan
    model = freeze(server, fit(server))
    job = score_stored(server, model, day, alert_rate=0.05)
    at_once = ok(score(server, model, day.to_parquet(), alert_rate=0.05))
    assert server.rows(job) == at_once["items"]
    assert job["request"]["model"] == model["id"]
    summary = server.get(job["links"]["summary"])
    assert summary["drift"]["flagged_rows"] == at_once["drift"]["flagged_rows"]
    assert "'a'" in summary["finding"]
    assert summary["top_rows"][0]["row"] == server.rows(job, order="score")[0]["row"]
    server.http.delete(f"/v1/models/{model['id']}")
    assert (
        f"{at_once['drift']['flagged_rows']} of 599" in server.http.get(job["links"]["report"]).text
    )
    for path in "result", "monitoring", "cells":
        assert "scoring job" in problem(server.http.get(f"{job['links']['self']}/{path}"), 422)
    problem(server.http.post("/v1/models", json={"name": "x", "job_id": job["id"]}), 422)


def test_a_scoring_job_is_refused_if_its_table_lacks_a_column(server, model):
    request = {"model": model["id"], "dataset_id": upload(server, DAY.drop(columns="b"))}
    assert "'b'" in problem(server.http.post("/v1/jobs", json=request), 422)


def test_killing_a_worker_midway_loses_and_repeats_no_row(sqlite_url):
    table = payments(950_000, 2)[FEATURES]
    with Server(sqlite_url, workers=1) as server:
        model = freeze(server, fit(server))
        expected = pd.read_parquet(
            io.BytesIO(score(server, model, table.to_parquet(), format="parquet").content)
        )
        request = {"model": model["id"], "dataset_id": upload(server, table)}
        job = ok(server.http.post("/v1/jobs", json=request))
        eventually(lambda: server.get(job["links"]["self"])["progress"]["done"])
    with Server(sqlite_url, workers=2) as server:
        assert server.wait(job)["status"] == "succeeded"
        ranked = expected.sort_values("score", ascending=False, kind="stable")
        for order, rows in ("row", expected), ("score", ranked):
            query = {"format": "parquet", "order": order}
            found = server.http.get(job["links"]["rows"], params=query).content
            found = pd.read_parquet(io.BytesIO(found), columns=["row", "id", "score"])
            np.testing.assert_array_equal(found, rows[["row", "id", "score"]])


@pytest.mark.parametrize("is_scored", [False, True])
def test_alerts_come_with_their_own_columns_or_as_cases(server, job, model, is_scored):
    table = DAY.assign(customer=DAY.customer.mask(DAY.index < 3)) if is_scored else HISTORY
    job = score_stored(server, model, table) if is_scored else job
    rows = pd.DataFrame(server.rows(job, order="score", include="customer,status", limit=250))
    assert rows.data_status.tolist() == table.status[rows.row].tolist()
    cases = pd.DataFrame(server.rows(job, group_by="customer", limit=7))
    groups = rows.groupby(rows.customer.fillna(rows.row.astype(str)), sort=False)
    assert cases.row.tolist() == groups.row.first().tolist()
    assert cases.rows.tolist() == groups.size().tolist()
    assert cases.flagged_rows.tolist() == groups.flagged.sum().tolist()
    query = {"group_by": "customer", "flagged": True, "format": "csv"}
    alerts = pd.read_csv(io.BytesIO(server.http.get(job["links"]["rows"], params=query).content))
    assert alerts.row.tolist() == cases.row[cases.flagged].tolist()
    assert alerts.reason[0].startswith(f"{alerts.reasons_0_column[0]} is ")
    assert "'nope'" in problem(server.http.get(job["links"]["rows"] + "?include=nope"), 422)


def test_scoring_returns_only_the_alerts_with_their_columns(server, model):
    day = DAY.rename(columns={"customer": "paid by"})
    flagged = [
        row["row"] for row in ok(score(server, model, day.to_csv()))["items"] if row["flagged"]
    ]
    for content in day.to_csv(index=False), f'{{"data": {day.to_json(orient="records")}}}':
        found = ok(score(server, model, content, flagged=True, include=["paid by", "b"]))
        assert [row["row"] for row in found["items"]] == flagged
        assert [row["paid by"] for row in found["items"]] == day["paid by"][flagged].tolist()
        assert [row["b"] for row in found["items"]] == pytest.approx(day.b[flagged].tolist())
        assert found["drift"]["rows"] == len(day)


def test_included_columns_may_be_named_like_the_parts_of_a_reason(server, model):
    day = DAY[:1].assign(share=0.5, observed_text="seen").to_parquet()
    [row] = ok(score(server, model, day, include="share,observed_text"))["items"]
    assert (row["share"], row["observed_text"]) == (0.5, "seen")


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.assigns])
def test_a_download_has_the_same_columns_on_a_wild_a_quiet_and_an_empty_day(server, name):
    request = example_request(METHODS[name])
    model = freeze(server, server.run(**request))
    table = pd.DataFrame(request["data"], columns=COLUMNS)
    days = [day.to_csv(index=False) for day in (table * 99, table[:1], table[:0])]
    days += ["", '{"data": []}', table[:0].to_parquet()]
    replies = [score(server, model, day, format="csv").raise_for_status() for day in days]
    assert len({reply.text.splitlines()[0] for reply in replies}) == 1
    assert [reply.text.count("\n") for reply in replies[1:]] == [2, 1, 1, 1, 1]
    assert ok(score(server, model, days[2]))["items"] == []
    job = score_stored(server, model, table)
    assert f"{model['name']}@1 flags" in server.http.get(job["links"]["report"]).text


def test_an_unnamed_row_of_another_width_is_refused(server):
    model = freeze(server, server.run("mcd", data=HISTORY[FEATURES].to_numpy().tolist()))
    assert "without names" in problem(score(server, model, '{"data": [[1, 2, 3, 4]]}'), 422)


def test_single_rows_and_jobs_add_up_to_a_history_of_drift(each_server):
    server = each_server
    model = freeze(server, fit(server))
    path, moved = f"/v1/models/{model['name']}/drift", DAY[FEATURES].assign(c=DAY.c + 2)
    assert server.get(path)["history"] == []
    replies = [
        ok(score(server, model, f'{{"data": [{row}]}}')) for row in moved[:40].values.tolist()
    ]
    flagged = sum(reply["items"][0]["flagged"] for reply in replies)
    flagged += len(server.rows(score_stored(server, model, moved[40:50]), flagged=True))
    found = eventually(lambda: (drift := server.get(path))["rows"] == 50 and drift)
    assert sum(day["flagged_rows"] for day in found["history"]) == flagged
    assert [column["column"] for column in found["moved_columns"]] == ["c"]
    tomorrow = (datetime.now(UTC) + timedelta(1)).date().isoformat()
    assert server.get(path, since=tomorrow)["rows"] == 0
    problem(server.http.get(path, params={"since": "monday"}), 422)
    line = f'trimwatch_scored_rows_total{{model="{model["name"]}"}} 50.0'
    eventually(lambda: line in server.http.get("/metrics").text)


def test_bursts_count_across_the_borders_of_units(server):
    history = upload(server, pd.DataFrame(card_payments(3000)))
    model = freeze(
        server, server.run("screen", dataset_id=history, params={"bursts_by": ["customer"]})
    )
    table = pd.DataFrame(card_payments(240_000, 1))
    table["time"] = table.time[0] + (table.time - table.time[0]) * 80  # As busy as the history.
    table = pd.concat([table, table[::500]])  # Some rows lie far from their neighbours in time.
    job = score_stored(server, model, table.reset_index(drop=True))
    whole = score(server, model, table.to_parquet(index=False), format="parquet")
    in_units = server.http.get(job["links"]["rows"], params={"format": "parquet"})
    whole, in_units = (pq.read_table(io.BytesIO(reply.content)) for reply in (whole, in_units))
    assert in_units.equals(whole)
    assert server.get(job["links"]["summary"])["drift"]["rows"] == len(table)
    assert server.http.get(job["links"]["report"]).is_success
    days = (table[:size].to_csv(index=False) for size in (0, 1, 5000))
    assert len({score(server, model, day, format="csv").text.split("\n")[0] for day in days}) == 1


@pytest.mark.parametrize("params", [{}, {"bursts_by": ["customer"]}, {"segment_by": "customer"}])
def test_a_forgotten_customer_is_a_stranger_and_leaves_no_name(server, params):
    table, once = pd.DataFrame(card_payments(3000)), {"Idempotency-Key": secrets.token_hex()}
    old = freeze(server, server.run("screen", dataset_id=upload(server, table), params=params))
    gone = table.customer.mode()[0]
    path, body = f"/v1/models/{old['name']}/forget", {"column": "customer", "values": [gone]}
    new, again = (ok(server.http.post(path, json=body, headers=once)) for _ in range(2))
    assert (new["version"], new["is_current"], new) == (2, True, again)
    files = (server.http.get(f"/v1/models/{model['id']}/file").content for model in (old, new))
    assert [gone.encode() in zlib.decompress(file[10:]) for file in files] == [True, False]

    def scores(model, rows):
        return [row["score"] for row in ok(score(server, model, rows.to_parquet()))["items"]]

    own, others = table[table.customer == gone], table[table.customer != gone]
    assert scores(new, own) == scores(new, own.assign(customer="stranger")) != scores(old, own)
    assert scores(new, others) == scores(old, others)
    assert not ok(server.http.post(f"/v1/models/{old['id']}/forget", json=body))["is_current"]
    assert "'customer'" in problem(server.http.post(path, json=body | {"column": "net"}), 422)
    typo = server.http.post(f"/v1/models/{old['id']}/forget", json=body | {"values": [gone, "zz"]})
    assert "nothing of 'zz' in 'customer'" in problem(typo, 422)


def test_a_stored_day_is_read_with_the_models_order_of_day_and_month(server):
    def saved(table):
        return table.to_csv(index=False, date_format="%d/%m/%Y %H:%M:%S")

    def store(content):
        return ok(server.http.post("/v1/datasets", content=content))["id"]

    table, params = pd.DataFrame(card_payments(3000)), {"bursts_by": ["customer"]}
    model = freeze(server, server.run("screen", dataset_id=store(saved(table)), params=params))
    day = table[table.time.dt.day == 4]
    content = "Payments of the day\n" + saved(pd.concat([day, *[day[:1]] * 12]))
    at_once, stored = ok(score(server, model, content)), {"dataset_id": store(content)}
    assert at_once["items"][-1]["flagged"]
    job = server.wait(ok(server.http.post("/v1/jobs", json={"model": model["id"]} | stored)))
    assert server.rows(job) == at_once["items"]
    assert job["warnings"] == at_once["warnings"] != []
    path, question = f"/v1/models/{model['id']}/compare", {"baseline": model["id"]} | stored
    compared = ok(server.http.post(path, json=question))
    assert compared["shared_alerts"] == at_once["drift"]["flagged_rows"]


@pytest.mark.parametrize(
    ("cell", "unit", "status"),
    [("-999.0", "kr", "partial"), ("lost", "kr", "partial"), ("7.5 kr", "EUR", "unreadable")],
)
def test_a_stored_day_is_read_with_the_models_missing_words_and_units(server, cell, unit, status):
    def saved(table, unit):
        table = table.assign(a=table.a.map(f"{{:.2f}} {unit}".format), b=table.b.astype(object))
        return table[FEATURES]

    def store(table, **query):
        content = table.to_csv(index=False)
        return {
            "dataset_id": ok(server.http.post("/v1/datasets", content=content, params=query))["id"]
        }

    stored = store(saved(HISTORY, "kr"), missing=["-999", "lost"])
    model, day = freeze(server, server.run("screen", **stored)), saved(DAY, unit)
    day.loc[0, "b"] = cell if unit == "kr" else 1.5
    at_once = ok(score(server, model, day.to_csv(index=False)))
    assert at_once["items"][0]["status"] == status
    stored = store(day, text=["b"] * (cell == "lost"))
    job = server.wait(ok(server.http.post("/v1/jobs", json={"model": model["id"]} | stored)))
    assert server.rows(job) == at_once["items"]
    path, question = f"/v1/models/{model['id']}/compare", {"baseline": model["id"]}
    for request in (
        {"json": question | stored},
        {"content": day.to_csv(index=False), "params": question},
    ):
        found = ok(server.http.post(path, **request))["candidate"]
        assert found["alerts"] == at_once["drift"]["flagged_rows"]
        assert found["scored_rows"] == at_once["drift"]["scored_rows"]
    if unit == "kr":
        row = {"a": round(DAY.a[0], 2), "b": cell, "c": DAY.c[0]}
        alone = ok(server.http.post(f"/v1/models/{model['id']}/score", json={"data": [row]}))
        assert alone["items"] == at_once["items"][:1]


@pytest.mark.parametrize("name", [" customer", "customer,status", "absent"])
def test_a_scoring_job_refuses_an_id_column_that_the_table_lacks(server, name):
    model = {"name": secrets.token_hex(6), "job_id": fit(server)["id"]}
    ok(server.http.post("/v1/models", json=model))
    request = {"model": model["name"], "dataset_id": upload(server, DAY), "id_column": name}
    assert f"`id_column` names {name!r}" in problem(server.http.post("/v1/jobs", json=request), 422)


def test_the_option_missing_holds_for_rows_to_score_in_every_format(server):
    model = {"name": secrets.token_hex(6), "job_id": fit(server, "tkmeans")["id"]}
    ok(server.http.post("/v1/models", json=model))
    day = pd.DataFrame({"a": [0.5, -999.0], "b": [0.5, 0.5], "c": [0.5, 0.5]})
    as_json = f'{{"data": {day.to_json(orient="records")}}}'
    for body in day.to_csv(index=False), day.to_parquet(), as_json:
        reply = server.http.post(f"/v1/models/{model['name']}/score?missing=-999", content=body)
        assert [item["status"] for item in ok(reply)["items"]] == ["ok", "missing_cells"]
