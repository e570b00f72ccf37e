"""A real PostgreSQL on loopback, from the installed binaries."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil
import psycopg

_INITDB = shutil.which("initdb") or max(
    Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
)
BINARIES = _INITDB and Path(_INITDB).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="trimwatch-postgres-"))
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port = free_port()
        self._run("initdb", "--username=postgres", "--auth=trust", "--no-sync", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash(check=False)
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -N 200"
        self._run("pg_ctl", "start", "--log", self._folder / "log", "--options", options)

    def crash(self, check=True):
        self._run("pg_ctl", "stop", "--mode=immediate", check=check)

    def new_database(self):
        server, name = f"postgresql://postgres@127.0.0.1:{self._port}", f"t{secrets.token_hex(6)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def cpu_seconds(self):
        main = psutil.Process(int((self._folder / "data/postmaster.pid").read_text().split()[0]))
        return sum(sum(process.cpu_times()[:4]) for process in [main, *main.children()])

    def _run(self, program, *arguments, check=True):
        command = [BINARIES / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=check, capture_output=True)
