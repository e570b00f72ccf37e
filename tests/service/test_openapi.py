"""The OpenAPI document is true, and good enough to generate a client from."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.generated import ROOT
from tests.server import Server, ok
from trimwatch.algorithms import METHODS
from trimwatch.service.work.example import COLUMNS, example_request, example_rows

BIN = Path(sys.executable).parent
CLIENTS = ROOT / "tests/clients"
TABLE = "\n".join(",".join(map(str, row)) for row in [COLUMNS, *example_rows()])
ANSWER = "150 succeeded true 150\n"
GENERATOR = os.environ.get("OPENAPI_GENERATOR_JAR", "")
needs_generator = pytest.mark.skipif(
    not GENERATOR, reason="These need a JDK, tsc and OPENAPI_GENERATOR_JAR"
)


def call(*command, folder):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_generated_python_client_uploads_fits_and_scores(server, tmp_path):
    options = ["--path", ROOT / "openapi.yaml", "--meta", "none", "--output-path", "generated"]
    call("openapi-python-client", "generate", *options, folder=tmp_path)
    program = (CLIENTS / "main.py").read_text()
    said = call(sys.executable, "-c", program, server.url, TABLE, folder=tmp_path)
    assert said == ANSWER + "5 [60, 50, 34]\n"


def generate(*options, folder):
    files = ["-i", ROOT / "openapi.yaml", "-o", "generated"]
    call("java", "-jar", GENERATOR, "generate", *files, *options, folder=folder)


@needs_generator
def test_a_generated_typescript_client_uploads_fits_and_scores(server, tmp_path):
    generate("-g", "typescript-fetch", folder=tmp_path)
    call(
        "tsc",
        "--strict",
        "--module",
        "node16",
        shutil.copy(CLIENTS / "main.ts", tmp_path),
        folder=tmp_path,
    )
    assert call("node", "main.js", server.url, TABLE, folder=tmp_path) == ANSWER


@needs_generator
def test_a_generated_java_client_uploads_fits_and_scores(server, tmp_path):
    """The generator's own jar holds Jackson, and CLASSPATH must add javax.annotation."""
    settings = "library=native,openApiNullable=false,useSingleRequestParameter=true"
    generate("-g", "java", "-p", settings, folder=tmp_path)
    sources = [CLIENTS / "Main.java", *tmp_path.glob("generated/src/main/**/*.java")]
    path = os.pathsep.join([".", GENERATOR, os.environ.get("CLASSPATH", "")])
    call("javac", "-cp", path, "-d", ".", *sources, folder=tmp_path)
    assert call("java", "-cp", path, "Main", server.url, TABLE, folder=tmp_path) == ANSWER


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


def test_every_example_in_the_reference_runs_as_it_is(server):
    job, ran = server.run(**example_request(METHODS["tclust"])), []
    ok(server.http.post("/v1/models", json={"name": "from-the-reference", "job_id": job["id"]}))
    for path, operations in server.get("/openapi.json")["paths"].items():
        content = operations.get("post", {}).get("requestBody", {}).get("content", {})
        for name, example in content.get("application/json", {}).get("examples", {}).items():
            address = path.format(ref="from-the-reference")
            reply = ok(server.http.post(address, json=example["value"]))
            assert path != "/v1/jobs" or server.wait(reply)["status"] == "succeeded"
            ran.append(name)
    assert set(ran) > set(METHODS)


def test_a_request_that_offers_http_2_as_java_does_keeps_its_body(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    for _ in range(2):
        assert ok(server.http.post("/v1/datasets", content=TABLE, headers=offer))["rows"] == 150
