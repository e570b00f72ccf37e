"""`trimwatch run`, as a user calls it."""

import csv
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from tests.generated import ROOT
from tests.planted import planted_clusters
from tests.public import DATA, needs_public_data
from tests.server import TRIMWATCH, eventually
from trimwatch import screen, tclust
from trimwatch.service.cli.main import app

EXAMPLE = ROOT / "examples/payments.csv"


def run(*arguments):
    return subprocess.run([TRIMWATCH, "run", *map(str, arguments)], capture_output=True, text=True)


def test_with_no_server_and_no_options_it_screens_and_leaves_nothing_behind(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    done = run(EXAMPLE, "--out", tmp_path / "rows.csv", "--report", tmp_path / "report.html")
    assert (done.returncode, done.stderr) == (0, "")
    with (tmp_path / "rows.csv").open() as file:
        flagged = [row["id"] for row in csv.DictReader(file) if row["flagged"] == "true"]
    assert len(flagged) == 15
    assert sum(name in done.stdout for name in flagged) == 10
    assert "country is NG" in done.stdout
    assert "rows (1.0%) are flagged" in (tmp_path / "report.html").read_text()
    assert list((tmp_path / "temp").iterdir()) == []


def test_with_no_url_it_loads_no_server_and_no_database(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = run(EXAMPLE)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert (done.returncode, "numpy" in loaded) == (0, True)
    assert not loaded & {"fastapi", "starlette", "sqlalchemy", "dbos"}


def test_parameters_and_grids_reach_the_service(server):
    done = run(
        EXAMPLE,
        "--url",
        server.url,
        "--method",
        "tclust",
        "--param",
        "k=3",
        "--grid",
        "alpha=0:0.1:0.02",
    )
    grid = {"alpha": {"start": 0, "stop": 0.1, "step": 0.02}}
    sizes = tclust.monitor(pd.read_csv(EXAMPLE), grid, k=3).fit.sizes
    assert "3 clusters, of {}, {} and {} rows".format(*sizes) in done.stdout
    assert "tried 0 to 0.1" in done.stdout


@pytest.mark.parametrize("is_remote", [False, True])
def test_stability_is_offered_with_its_reference(server, is_remote):
    where = ("--url", server.url) if is_remote else ()
    done = run(EXAMPLE, *where, "--method", "tkmeans", "--param", "k=3", "--stability")
    assert "tables with no clusters get" in done.stdout


@needs_public_data
@pytest.mark.parametrize(("name", "rows"), [("wholesale", 440), ("water_treatment", 527)])
def test_public_files_need_no_options(server, name, rows):
    done = run(DATA / f"{name}.csv", "--url", server.url)
    assert f"of {rows} rows" in done.stdout
    assert "against about" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.csv"], "No such file"),
        ([EXAMPLE, "--method", "magic"], "Unknown method"),
        ([EXAMPLE, "--param", "k"], "NAME=VALUE"),
        ([EXAMPLE, "--out", EXAMPLE], "is the input file"),
        ([EXAMPLE, "--out", "same", "--report", "same"], "for two outputs"),
        ([EXAMPLE, "--out", "rows.xlsx"], ".csv or .parquet"),
        ([EXAMPLE, "--grid", "k=1,2", "--grid", "k=3"], "names 'k' twice"),
        ([EXAMPLE, "--read", "decimal=x"], "`decimal`"),
        ([EXAMPLE, "--feature", "absent"], "`features` names 'absent'"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(server, arguments, words):
    done = run(*arguments, "--url", server.url)
    [line] = done.stderr.splitlines()
    assert (done.returncode, words in line) == (1, True)
    alone = CliRunner().invoke(app, ["run", *map(str, arguments)])
    assert (alone.exit_code, alone.stderr) == (1, done.stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_job(server, tmp_path, number):
    np.savetxt(tmp_path / "table.csv", planted_clusters(3000, 5, 3)[0], delimiter=",")
    endless = ["--method", "tclust", "--param", "k=100", "--param", "n_starts=100000"]
    command = [TRIMWATCH, "run", tmp_path / "table.csv", "--url", server.url, *endless]
    # A suite that is run in the background ignores the signal, and the command would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed) as client:
        [job] = eventually(lambda: server.get("/v1/jobs", status="running")["items"])
        eventually(server.busy_children)
        client.send_signal(number)
        assert client.wait(30) == 128 + number
    assert server.get(job["links"]["self"])["status"] == "cancelled"


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_saved_model_scores_a_file(server, tmp_path, is_remote):
    where, model = (["--url", server.url], "by-hand") if is_remote else ([], str(tmp_path / "m"))

    def call(*arguments):
        return CliRunner().invoke(app, [*map(str, arguments), *where])

    assert call("run", EXAMPLE, "--save-model", model).exit_code == 0
    # A fit leaves each row out of its own counts, so its flags are not those of its model.
    table = pd.read_csv(EXAMPLE, parse_dates=["time"])
    flagged = table["id"][screen.model(screen(table), table).score(table).flagged].tolist()
    assert flagged
    done = call("score", model, EXAMPLE, "--flagged", "--include", "amount")
    alerts = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["id"] for row in alerts] == flagged
    assert all(row["amount"] and row["reason"] for row in alerts)
    assert f"flagged {len(flagged)}." in done.stderr
    assert call("score", "absent", EXAMPLE).stderr.startswith("Error: ")


def test_a_plain_run_imports_nothing_slow_that_it_does_not_need(tmp_path):
    file = tmp_path / "rows.csv"
    file.write_text("a,b\n" + "".join(f"{-at / 8},{at * at % 17}\n" for at in range(60)))
    command = [sys.executable, "-X", "importtime", TRIMWATCH, "run", file]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "numba" in loaded
    assert not loaded & {"pandas.core", "scipy.stats", "clevercsv", "httpx", "sqlalchemy"}


def test_a_model_of_a_file_without_a_header_refuses_a_wider_file(tmp_path):
    table, model = planted_clusters(200, 4, 2)[0], str(tmp_path / "model")
    np.savetxt(narrow := str(tmp_path / "narrow.csv"), table[:, 1:], delimiter=",")
    np.savetxt(wide := str(tmp_path / "wide.csv"), table, delimiter=",")
    assert CliRunner().invoke(app, ["run", narrow, "--save-model", model]).exit_code == 0
    assert CliRunner().invoke(app, ["score", model, narrow]).exit_code == 0
    assert "4 columns without names" in CliRunner().invoke(app, ["score", model, wide]).stderr


def test_a_file_may_come_through_a_pipe_to_a_service(server):
    command = [TRIMWATCH, "run", "/dev/stdin", "--url", server.url]
    done = subprocess.run(command, input=EXAMPLE.read_bytes(), capture_output=True, check=True)
    assert b"Read 1,500 rows" in done.stdout


def test_options_that_json_cannot_hold_are_refused_in_one_line(server):
    done = run(EXAMPLE, "--method", "tkmeans", "--param", "alpha=nan", "--url", server.url)
    assert done.stderr == "Error: The options must hold finite numbers, and text in UTF-8.\n"
