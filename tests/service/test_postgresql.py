"""PostgreSQL as it is really set up: pooled, restricted, read-only or down."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

from tests.postgres import free_port
from tests.server import TRIMWATCH, Server, eventually, ok, problem

JOB = {"method": "tkmeans", "data": [[0], [1], [9], [10]], "params": {"k": 2, "alpha": 0}}


@pytest.fixture
def url(postgres):
    return postgres.new_database()


def administer(url, statement):
    """Run it from another database. NAME stands for the name of this one."""
    server, name = url.rsplit("/", 1)
    with psycopg.connect(f"{server}/postgres", autocommit=True) as db:
        cursor = db.execute(statement.replace("NAME", name))
        return cursor.fetchall() if cursor.description else None


def alter(url, change):
    administer(url, f"ALTER DATABASE NAME {change}")
    administer(url, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'NAME'")


def list_keys(url):
    command = [TRIMWATCH, "keys", "list", "--database-url", url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    return done.returncode, done.stderr


def start_together(url):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(list_keys, [url] * 3)) == [(0, "")] * 3


@pytest.fixture
def pooled_url(url):
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program and not os.environ.get("CI"):
        pytest.skip("PgBouncer is not installed")
    direct = sa.make_url(url)
    pooled = str(direct.set(port=(port := free_port())))

    def answers():
        with suppress(psycopg.OperationalError), psycopg.connect(pooled):
            return True

    with tempfile.NamedTemporaryFile("w") as settings:
        Path(settings.name).write_text(
            f"[databases]\n* = host=127.0.0.1 port={direct.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
        )
        os.chmod(settings.name, 0o644)
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "--quiet", settings.name], user=user) as bouncer:
            try:
                eventually(answers)
                yield pooled
            finally:
                bouncer.kill()


def test_it_starts_and_works_through_pgbouncer_in_transaction_mode(pooled_url):
    start_together(pooled_url)
    with Server(pooled_url, workers=1) as server:
        for _ in range(8):  # psycopg would prepare a statement at its sixth use.
            assert server.result(server.run(**JOB))["labels"] == [0, 0, 1, 1]


def test_idle_fitting_processes_hold_no_connection(postgres_server):
    postgres_server.run(**JOB)
    eventually(lambda: not any(c.net_connections("tcp") for c in postgres_server.children()), 10)


def test_waiting_for_a_connection_is_no_failed_attempt(url, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as file, Server(url, workers=1, log=file) as server:
        server.run(**JOB)
        for child in server.children():  # Whatever they held, they must now connect anew.
            if child.net_connections("tcp"):
                child.kill()
        with psycopg.connect(url, autocommit=True) as db:
            administer(url, "ALTER DATABASE NAME ALLOW_CONNECTIONS false")
            job = server.submit(**JOB)
            eventually(lambda: log.read_text().count("trying again") >= 3)
            administer(url, "ALTER DATABASE NAME ALLOW_CONNECTIONS true")
            assert server.wait(job)["status"] == "succeeded"
            assert db.execute("SELECT max(attempts) FROM units").fetchone() == (1,)


def test_first_starts_may_coincide_under_repeatable_read(url):
    alter(url, "SET default_transaction_isolation = 'repeatable read'")
    start_together(url)


def test_a_role_that_may_not_create_is_told_so_in_one_line(url):
    administer(url, "CREATE ROLE role_NAME LOGIN")
    with psycopg.connect(url) as db:
        db.execute("GRANT CREATE ON SCHEMA public TO PUBLIC")
    parsed = sa.make_url(url)
    status, message = list_keys(str(parsed.set(username=f"role_{parsed.database}")))
    [line] = message.splitlines()
    assert (status, "permission denied for database" in line) == (1, True)


def test_a_read_only_database_serves_reads_and_one_that_is_down_leaves_the_metrics(url):
    assert list_keys(url) == (0, "")
    alter(url, "SET default_transaction_read_only = on")  # As hosts do when the disk is full.
    with Server(url, workers=1) as server:
        assert server.items("/v1/jobs") == []
        problem(server.http.get("/readyz"), 503)
        alter(url, "RESET default_transaction_read_only")
        ok(server.http.get("/readyz"))
        server.run(**JOB)
        assert "trimwatch_jobs{" in server.http.get("/metrics").text
        alter(url, "ALLOW_CONNECTIONS false")
        metrics = server.http.get("/metrics").raise_for_status().text
        assert "trimwatch_requests_total{" in metrics
        assert "trimwatch_jobs{" not in metrics
