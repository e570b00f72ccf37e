"""A real `trimwatch` process to test or time."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

TRIMWATCH = str(Path(sys.executable).with_name("trimwatch"))
WAIT = {"Prefer": "wait=60"}


class Process:
    def __init__(self, command, database_url, executable=TRIMWATCH, log=None, **settings):
        settings = {
            "database_url": database_url,
            "port": 0,
            "lease_seconds": 2,
            "log_level": "warning",
        } | settings
        environment = {f"TRIMWATCH_{name.upper()}": str(value) for name, value in settings.items()}
        self.database_url = database_url
        self._temp = tempfile.TemporaryDirectory()  # A killed process leaves a socket there.
        self.process = subprocess.Popen(
            [executable, command],
            env=os.environ | environment | {"TMPDIR": self._temp.name},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )
        self.greeting = self.process.stdout.readline()
        assert self.greeting, f"trimwatch {command} ended with status {self.process.wait()}"

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def busy_children(self, seconds=0.4):
        """The child processes that compute during the next moments."""
        before = {child: _cpu_seconds(child) for child in self.children()}
        time.sleep(seconds)
        return [
            child for child, used in before.items() if _cpu_seconds(child) - used > seconds / 20
        ]

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal_all(signal.SIGKILL)
        self.process.wait()
        self.process.stdout.close()
        self._temp.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


def _cpu_seconds(process):
    try:
        return sum(process.cpu_times()[:2])
    except psutil.NoSuchProcess:
        return 0


class Server(Process):
    def __init__(self, database_url, **settings):
        super().__init__("serve", database_url, **settings)
        self.url = self.greeting.split()[-1]
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def kill(self):
        self.http.close()
        super().kill()

    def get(self, path, **query):
        return ok(self.http.get(path, params=query))

    def submit(self, method, **request):
        return ok(self.http.post("/v1/jobs", json={"method": method, **request}))

    def wait(self, job):
        for _ in range(4):
            if job["status"] in ("queued", "running"):
                job = ok(self.http.get(f"/v1/jobs/{job['id']}", headers=WAIT))
        return job

    def run(self, method, **request):
        """Submit a job, and return it once it has succeeded."""
        job = self.wait(self.submit(method, **request))
        assert job["status"] == "succeeded", job
        return job

    def result(self, job, **query):
        return self.get(job["links"]["result"], **query)

    def monitoring(self, job):
        return self.get(job["links"]["monitoring"])

    def items(self, path, **query):
        """Every item of a list, page after page."""
        page = self.get(path, **query)
        items = page["items"]
        while page["next_cursor"]:
            page = self.get(path, **query, cursor=page["next_cursor"])
            items += page["items"]
        return items

    def rows(self, job, **query):
        return self.items(job["links"]["rows"], **query)


def ok(reply):
    assert reply.is_success, f"{reply.status_code}: {reply.text}"
    return reply.json()


def problem(reply, status):
    """The detail of an error reply, which must have this status."""
    assert reply.status_code == status, f"{reply.status_code}: {reply.text}"
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.json()["status"] == status
    return reply.json()["detail"]


def eventually(condition, seconds=30):
    """The first true value of condition(). The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.05)
    return value
