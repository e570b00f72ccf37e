import pytest

from tests.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server for all the tests that do it no harm."""
    with Server(f"sqlite:///{tmp_path_factory.mktemp('shared')}/trimwatch.sqlite", workers=2) as up:
        yield up


@pytest.fixture
def database_url(tmp_path):
    """An empty database of the test's own."""
    return f"sqlite:///{tmp_path}/trimwatch.sqlite"
