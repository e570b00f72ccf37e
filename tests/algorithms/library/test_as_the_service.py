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
