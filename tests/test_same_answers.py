"""The library, the command line and HTTP say the same of one file, with every method."""

import json
import re
from dataclasses import asdict

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

import trimwatch
from tests.generated import ROOT
from tests.server import ok
from trimwatch.algorithms import METHODS
from trimwatch.service.cli.main import app

FILE = ROOT / "examples/payments.csv"


def as_in_json(row):
    """A frame holds a reason's numbers and its texts in fields of their own."""
    for reason in row.get("reasons") or ():
        for side in "observed", "expected":
            reason[side] = reason.pop(f"{side}_text", None) or reason[side]
    return row


def unnamed(report):
    """Only the command line and the service know the file or the job that a report is of."""
    return re.sub(r" (·|on) (payments\.csv|job \w+)<", "<", report)


@pytest.mark.parametrize("name", METHODS)
def test_rows_flags_reasons_summary_and_report_are_the_same(server, tmp_path, name):
    params, method = dict(METHODS[name].example), getattr(trimwatch, name)
    frame = pa.Table.from_pandas(pd.read_csv(FILE, parse_dates=["time"]))
    fit = method(frame, seed=3, **params)
    rows, summary = method.rows(fit, frame).to_frame(), method.summary(fit, frame)

    dataset = ok(server.http.post("/v1/datasets", content=FILE.read_bytes()))
    job = server.run(name, dataset_id=dataset["id"], params=params, seed=3)
    assert server.rows(job) == list(map(as_in_json, rows.to_pylist()))
    assert server.get(job["links"]["summary"]) == asdict(summary)

    report = method.report(fit, frame).html

    def command(*more):
        options = [
            f"--param={key}={v if isinstance(v, str) else json.dumps(v)}"
            for key, v in params.items()
        ]
        options += ["--method", name, "--seed", "3", "--out", str(tmp_path / "rows.parquet")]
        options += ["--report", str(tmp_path / "report.html")]
        done = CliRunner().invoke(app, ["run", str(FILE), *options, *more], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        written = pq.read_table(tmp_path / "rows.parquet")
        assert [name for name in written.column_names if name != "reason"] == rows.column_names
        assert written.select(rows.column_names).to_pylist() == rows.to_pylist()
        assert unnamed((tmp_path / "report.html").read_text()) == report
        return done.stdout.splitlines()

    printed = command()
    assert printed[1] == summary.finding
    assert {table.title for table in summary.estimates} <= set(printed)
    assert command("--url", server.url)[:-1] == printed
