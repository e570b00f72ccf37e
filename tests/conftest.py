import os

import pytest

from tests.postgres import BINARIES, Postgres
from tests.server import Server
from trimwatch.algorithms.kernels import threads

DATABASES = ["sqlite", "postgresql"]


@pytest.fixture(scope="session")
def postgres():
    if not BINARIES and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server for all the tests that do it no harm."""
    with Server(f"sqlite:///{tmp_path_factory.mktemp('shared')}/trimwatch.sqlite", workers=2) as up:
        yield up


@pytest.fixture(scope="session")
def postgres_server(postgres):
    with Server(postgres.new_database(), workers=1) as up:
        yield up


@pytest.fixture(params=DATABASES)
def each_server(request):
    """A shared server on each kind of database."""
    return request.getfixturevalue("server" if request.param == "sqlite" else "postgres_server")


@pytest.fixture
def thread_tasks(monkeypatch):
    """The tasks that went to other threads. A test of threads proves nothing while it is empty."""
    tasks, pool = [], threads._pool()
    submit = pool.submit
    monkeypatch.setattr(pool, "submit", lambda *task: tasks.append(task[0]) or submit(*task))
    return tasks


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/trimwatch.sqlite"


@pytest.fixture(params=DATABASES)
def database_url(request, sqlite_url):
    """An empty database of the test's own, of each kind."""
    is_sqlite = request.param == "sqlite"
    return sqlite_url if is_sqlite else request.getfixturevalue("postgres").new_database()
