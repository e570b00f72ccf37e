"""The library and the service say the same of the same file."""

import re
from dataclasses import asdict

import pandas as pd
import pytest

import trimwatch
from tests.generated import ROOT
from tests.server import ok

FILE = ROOT / "examples/payments.csv"
CSV = {"Content-Type": "text/csv"}


@pytest.mark.parametrize(
    ("name", "params"), [("screen", {}), ("tclust", {}), ("snipem", {"alpha": 0.02})]
)
def test_summary_report_and_scores_are_the_same(server, tmp_path, name, params):
    frame, method = pd.read_csv(FILE, parse_dates=["time"]), getattr(trimwatch, name)
    dataset = ok(server.http.post("/v1/datasets", content=FILE.read_bytes(), headers=CSV))
    job, fit = server.run(name, dataset_id=dataset["id"], params=params), method(frame, **params)
    assert asdict(method.summary(fit, frame)) == server.get(job["links"]["summary"])

    method.report(fit, frame).save(tmp_path / "report.html")
    pages = (tmp_path / "report.html").read_text(), server.http.get(job["links"]["report"]).text
    ours, theirs = (re.findall("<h2.*?</h2>", page) for page in pages)
    assert ours == theirs != []

    stored = ok(server.http.post("/v1/models", json={"name": f"same-{name}", "job_id": job["id"]}))
    method.model(fit, frame).save(tmp_path / "model")
    model = trimwatch.load(tmp_path / "model")
    assert (model.data_hash, model.id_column) == (stored["data_hash"], stored["id_column"])
    new = frame.assign(amount=frame.amount * 2, minutes=frame.minutes.mask(frame.index == 3))
    path = f"/v1/models/{stored['id']}/score?alert_rate=0.05"
    reply = ok(server.http.post(path, content=new.to_csv(index=False), headers=CSV))
    for rows in new, new.to_dict("records"):
        scores = model.score(rows, alert_rate=0.05)
        assert scores.to_dicts() == reply["items"]
        assert asdict(scores.drift) == reply["drift"]
        assert scores.reasons == [row.get("reasons") for row in reply["items"]]
        assert scores.flagged.tolist() == [bool(row["flagged"]) for row in reply["items"]]


def test_words_among_numbers_are_scored_in_a_frame_as_in_a_csv(server):
    table = pd.read_csv(FILE, usecols=["amount", "minutes"])
    job = server.run("tkmeans", data=table.to_dict("records"), params={"k": 2})
    ok(server.http.post("/v1/models", json={"name": "words", "job_id": job["id"]}))
    day = pd.DataFrame({"amount": ["12", " NA", "-", "True", "twelve"], "minutes": 3})
    reply = server.http.post("/v1/models/words/score", content=day.to_csv(index=False), headers=CSV)
    scores = trimwatch.tkmeans.model(trimwatch.tkmeans(table, k=2), table).score(day)
    statuses = ["ok", "missing_cells", "missing_cells", "ok", "unreadable"]
    assert [item["status"] for item in ok(reply)["items"]] == statuses
    assert scores.to_frame()["status"].tolist() == statuses


@pytest.mark.parametrize("time", ["2026-03-02T1030", "2026-W10-1", "2026-03-02 10:30:05.25+01:00"])
def test_a_time_is_read_alike_in_a_batch_of_any_size(time):
    table = pd.read_csv(FILE, parse_dates=["time"])
    model = trimwatch.screen.model(trimwatch.screen(table), table)
    row = table.to_dict("records")[0] | {"time": time}
    alone, among = (model.score([row] * count).to_frame().iloc[0] for count in (1, 200))
    pd.testing.assert_series_equal(alone, among)
