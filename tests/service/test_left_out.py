"""What was skipped is said everywhere, and a model reads new files as it read its own."""

import numpy as np
import pandas as pd
import pytest

import trimwatch
from tests.server import ok

SIZES = np.random.default_rng(0).normal(50, 5, 60).round(2)
SIZES[7] = 950
LINES = [f"{at % 12 + 1:02}/01/2025,{size},\n" for at, size in enumerate(SIZES)]
FILE = f"Ledger\ndate,amount,memo\n{''.join(LINES)},{SIZES.sum():.2f},\n"


def test_the_reading_the_summary_and_the_report_each_say_it_once(server):
    dataset = ok(server.http.post("/v1/datasets", content=FILE))
    said = dataset["reading"]["warnings"]
    assert [w["code"] for w in said] == ["skipped_rows", "unclear_dates", "empty_columns"]
    job = server.run("screen", dataset_id=dataset["id"])
    summary = server.get(job["links"]["summary"])
    assert (job["request"]["features"], summary["top_rows"][0]["row"]) == (["amount"], 7)
    assert [warning for warning in summary["warnings"] if warning in said] == said
    report = server.http.get(job["links"]["report"]).text
    for words in "1 row above the table; 1 row of totals", "as empty", "cannot be told apart":
        assert report.count(words) == 1
    settled = ok(server.http.post("/v1/datasets?dates=mdy", content=FILE))
    assert (settled["types"]["date"], settled["reading"]["left_out"]) == ("timestamp", ["memo"])


@pytest.mark.parametrize("holder", [np.asarray, lambda x: pd.DataFrame(x, columns=["x0", "x1"])])
def test_the_library_leaves_out_an_empty_column(holder):
    fit = trimwatch.screen(holder(np.c_[SIZES, np.full(60, np.nan)]))
    assert fit.features == ("x0",)
    assert [w.message for w in fit.warnings].count("Left out as empty: 'x1'.") == 1


def test_a_model_reads_one_row_as_it_read_its_own_file(server):
    header = "amount;weight\nkr;g\n"
    lines = [f"{size} kr;{1000 + at},5".replace(".", ",") for at, size in enumerate(SIZES)]
    lines[1:4] = "20,00 kr CR;1.020", "48,00 kr;-999,0", "49,00 kr;1.020"
    content = header + "\n".join(lines)
    dataset = ok(server.http.post("/v1/datasets?missing=-999", content=content))
    job = server.run("screen", dataset_id=dataset["id"])
    model = ok(server.http.post("/v1/models", json={"name": "habits", "job_id": job["id"]}))

    def verdict(line):
        url = f"/v1/models/{model['id']}/score?include=amount,weight"
        [item] = ok(server.http.post(url, content=header + line))["items"]
        return item["amount"], item["weight"], item["status"] == "unreadable"

    assert verdict(lines[1]) == (-20, 1020, False)
    assert verdict(lines[2]) == (48, None, False)
    assert verdict("48,00 EUR;1020") == (None, 1020, True)


def test_a_code_is_no_quantity_for_any_method(server):
    frame = pd.DataFrame({"amount": SIZES, "postal_code": 10_000 + np.arange(60) * 7 % 13})
    dataset = ok(server.http.post("/v1/datasets", content=frame.to_csv(index=False)))
    job = server.run("tkmeans", dataset_id=dataset["id"], params={"k": 1, "alpha": 0.1})
    assert job["request"]["features"] == ["amount"]
    assert trimwatch.tkmeans(frame, k=1, alpha=0.1).features == ("amount",)
    assert len(trimwatch.tkmeans(frame, k=1, alpha=0.1, features=list(frame)).features) == 2


def test_segments_that_are_times_are_found_as_they_were_sent(server):
    rows = [{"hour": f"2026-01-01T0{at % 2}:00Z", "a": a} for at, a in enumerate([*SIZES] * 4)]
    job = server.run("screen", data=rows, params={"segment_by": "hour"})
    model = ok(server.http.post("/v1/models", json={"name": "hours", "job_id": job["id"]}))
    scored = ok(server.http.post(f"/v1/models/{model['id']}/score", json={"data": rows[:2]}))
    assert [item["status"] for item in scored["items"]] == ["ok", "ok"]
