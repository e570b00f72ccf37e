"""The service behind a real nginx, and the headers that proxies and probes depend on."""

import asyncio
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest
from starlette.requests import Request

from tests.generated import ROOT
from tests.postgres import free_port
from tests.server import TRIMWATCH, Server, eventually, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.service.api.routes.jobs import _seconds_to_wait
from trimwatch.service.work.example import example_request

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
needs_nginx = pytest.mark.skipif(not (NGINX or os.environ.get("CI")), reason="No nginx")


@contextmanager
def nginx(folder, location):
    port = free_port()
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{ listen 127.0.0.1:{port}; location / {{ {location} }} }}
        }}""")
    command = [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    url, headers = f"http://127.0.0.1:{port}", {"Host": "trimwatch.example"}
    with (
        subprocess.Popen(command) as process,
        httpx.Client(base_url=url, headers=headers, trust_env=False) as outsider,
    ):

        def answers():
            with suppress(httpx.ConnectError):
                return outsider.get("/healthz")

        try:
            eventually(answers)
            yield outsider
        finally:
            process.terminate()


@needs_nginx
def test_a_bare_proxy_pass_opens_nothing(server, tmp_path):
    with nginx(tmp_path, f"proxy_pass {server.url};") as outsider:
        for reply in outsider.get("/v1/jobs"), outsider.post("/v1/jobs"), outsider.get("/metrics"):
            assert "trimwatch keys create" in problem(reply, 403)


@needs_nginx
def test_the_manuals_recipe_is_shut_until_a_key_is_made(sqlite_url, tmp_path):
    recipe = re.search(r"location / {(.*?)}", (ROOT / "docs/deployment.md").read_text(), re.S)[1]
    with (
        Server(sqlite_url, workers=0) as server,
        nginx(tmp_path, re.sub(r"http://[^;]+", server.url, recipe)) as outsider,
    ):
        problem(outsider.get("/v1/jobs"), 403)
        create = [TRIMWATCH, "keys", "create", "--workspace=default", "--database-url", sqlite_url]
        key = subprocess.check_output(create, text=True).strip()
        eventually(lambda: outsider.get("/healthz").is_success)
        problem(outsider.get("/v1/jobs"), 401)
        ok(outsider.get("/v1/jobs", headers={"Authorization": f"Bearer {key}"}))


def test_a_wait_ends_before_a_proxy_gives_up():
    request = Request({"type": "http", "headers": [(b"prefer", b"wait=60")]})
    assert asyncio.run(_seconds_to_wait(request)) == 55


def test_a_second_prefer_header_counts(server):
    headers = [("Prefer", "respond-async"), ("Prefer", "wait=50")]
    reply = server.http.post("/v1/jobs", json=example_request(METHODS["tkmeans"]), headers=headers)
    assert ok(reply)["status"] == "succeeded"


def test_a_405_lists_every_method_of_the_path(server):
    routes = server.get("/openapi.json")["paths"]
    for template in routes:
        reply = server.http.put(path := re.sub(r"{\w+}", "0", template))
        problem(reply, 405)
        # /v1/models/import is also the address of a model named "import".
        matching = [t for t in routes if re.fullmatch(re.sub(r"{\w+}", "[^/]+", t), path)]
        operations = [operation for each in matching for operation in routes[each]]
        assert set(reply.headers["allow"].lower().split(", ")) == set(operations)


def test_the_images_health_check_follows_the_port_and_ignores_a_proxy(server):
    check = re.search(r"HEALTHCHECK.*?CMD (\[.*?\])\n", (ROOT / "Dockerfile").read_text(), re.S)
    live = str(httpx.URL(server.url).port)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        dead = str(unheard.getsockname()[1])

        def status(port, metrics_port):
            settings = {"TRIMWATCH_PORT": port, "TRIMWATCH_METRICS_PORT": metrics_port}
            others = {"TRIMWATCH_HOST": "0.0.0.0", "http_proxy": f"http://127.0.0.1:{dead}"}
            command = [sys.executable, *json.loads(check[1])[1:]]
            return subprocess.call(command, env=os.environ | settings | others | {"no_proxy": ""})

        assert [status(live, dead), status(dead, live), status(dead, dead)] == [0, 0, 1]
