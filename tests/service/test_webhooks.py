"""Webhooks, delivered to a receiver that the test starts on loopback."""

import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook

from tests.server import Server, eventually, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.work.example import example_request
from trimwatch.service.work.webhooks import allowed_url

JOB = example_request(METHODS["tclust"])
SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.status
        self.server.calls.append((self.path, Webhook(SECRET).verify(body, dict(self.headers))))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as up:
        up.calls, up.status, up.host = [], 204, f"127.0.0.1:{up.server_port}"
        up.webhook = {"url": f"http://{up.host}/hook", "secret": SECRET}
        threading.Thread(target=up.serve_forever, daemon=True).start()
        yield up
        up.shutdown()


def test_a_webhook_outlives_the_server_is_retried_and_follows_no_redirect(database_url, receiver):
    receiver.status = 307
    with Server(database_url, workers=1, webhook_hosts=receiver.host) as server:
        job = server.run(**JOB, webhook=receiver.webhook)
        assert SECRET not in str(job)
    before = len(receiver.calls)
    with Server(database_url, workers=0, webhook_hosts=receiver.host) as server:
        eventually(lambda: len(receiver.calls) > before)
        receiver.status = 204
        eventually(lambda: len(receiver.calls) > before + 1)
        told = {"job_id": job["id"], "status": "succeeded"}
        assert all((path, call["data"]) == ("/hook", told) for path, call in receiver.calls)

        queued = server.submit(**JOB, webhook=receiver.webhook)
        ok(server.http.post(f"{queued['links']['self']}/cancel"))
        eventually(lambda: receiver.calls[-1][1]["type"] == "job.cancelled")


def test_by_default_no_host_is_allowed(server, receiver):
    reply = server.http.post("/v1/jobs", json=JOB | {"webhook": receiver.webhook})
    assert "TRIMWATCH_WEBHOOK_HOSTS" in problem(reply, 422)
    assert receiver.calls == []


@pytest.mark.parametrize(
    "url",
    [
        "https://hooks.example.other.example/",
        "https://hooks.example@other.example/",
        "https://ports.example:444/",
        "ftp://hooks.example/",
        "hooks.example",
        "http://[",
    ],
)
def test_a_url_must_name_a_listed_host_exactly(url):
    config = Config(webhook_hosts="Hooks.example, ports.example:443")
    for listed in "http://hooks.example:81/a", "https://PORTS.example/":
        allowed_url(listed, config)
    with pytest.raises(InvalidRequest):
        allowed_url(url, config)
