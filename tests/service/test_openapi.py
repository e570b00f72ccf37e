"""The OpenAPI document is true, and good enough to generate a client from."""

import os
import subprocess
import sys
from pathlib import Path

from tests.generated import ROOT
from tests.server import Server, ok
from trimwatch.algorithms import METHODS
from trimwatch.service.work.example import example_request

BIN = Path(sys.executable).parent
CLIENT = """
import sys
from generated import Client
from generated.api.jobs import create_job
from generated.api.results import get_monitoring, get_result
from generated.models import Range, TclustJob, TclustJobGrid, TclustSettings
from trimwatch.service.work.example import example_rows

client, grid = Client(sys.argv[1]), TclustJobGrid()
grid["alpha"] = Range(start=0, stop=0.08, step=0.02)
request = TclustJob(method="tclust", params=TclustSettings(k=3), grid=grid, data=example_rows())
job = create_job.sync(client=client, body=request, prefer="wait=60")
print(len(get_monitoring.sync(job.id, client=client).points))
print(get_result.sync(job.id, client=client, fit=2).sizes)
"""


def call(*command, folder):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_generated_client_submits_a_grid_and_reads_its_result(server, tmp_path):
    options = ["--path", ROOT / "openapi.yaml", "--meta", "none", "--output-path", "generated"]
    call("openapi-python-client", "generate", *options, folder=tmp_path)
    assert call(sys.executable, "-c", CLIENT, server.url, folder=tmp_path) == "5\n[60, 50, 34]\n"


def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(sqlite_url, tmp_path):
    with Server(sqlite_url, workers=1) as server:
        job = server.run(**example_request(METHODS["forward_search"]))
        ok(server.http.post("/v1/models", json={"name": "m", "job_id": job["id"]}))
        # Real ids for the routes that read, so that it gets past their 404.
        (tmp_path / "schemathesis.toml").write_text(
            '[[operations]]\nexclude-method = "DELETE"\n'
            f'parameters."path.job_id" = "{job["id"]}"\n'
            'parameters."path.ref" = "m"\nparameters.Prefer = "wait=0"\n'
        )
        kinds = ("status_code", "content_type", "response_schema")
        checks = ",".join(["not_a_server_error", *(f"{kind}_conformance" for kind in kinds)])
        effort = ["--max-examples", os.environ.get("TRIMWATCH_TEST_EXAMPLES", "12"), "--seed", "1"]
        phases = ["--phases", "examples,fuzzing", "--suppress-health-check", "all"]
        document = f"{server.url}/openapi.json"
        call("schemathesis", "run", document, "--checks", checks, *effort, *phases, folder=tmp_path)
