"""Starting on machines unlike the one that made the database."""

import sqlite3
from contextlib import closing

import pytest

from tests.server import Server
from trimwatch.machine import core_limits, memory_limits
from trimwatch.service import config
from trimwatch.service.failure import Failure
from trimwatch.service.storage.database import connect
from trimwatch.service.storage.migrate import migrate


def test_an_old_sqlite_is_refused_by_name(sqlite_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(Failure, match=r"needs 3\.35"):
        connect(sqlite_url)


def test_a_file_made_by_a_newer_sqlite_works(sqlite_url, tmp_path):
    migrate(engine := connect(sqlite_url))
    engine.dispose()
    with closing(sqlite3.connect(tmp_path / "trimwatch.sqlite")) as db, db:
        db.execute("PRAGMA writable_schema = ON")
        defaults = "strftime('%s','now')", "unixepoch('subsec')"
        db.execute("UPDATE sqlite_master SET sql = replace(sql, ?, ?)", defaults)
        assert db.execute("SELECT 1 FROM sqlite_master WHERE sql LIKE '%subsec%'").fetchall()
    with Server(sqlite_url, workers=1) as server:
        server.run("tkmeans", data=[[0], [1], [9], [10]], params={"k": 2, "alpha": 0})


def write_cgroups(root, groups, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/a/b", {"a/cpu.max": "150000 100000", "a/b/cpu.max": "max 100000"}, [2]),
        ("2:cpu,cpuacct:/x", {"cpu/cpu.cfs_quota_us": "500", "cpu/cpu.cfs_period_us": "1000"}, [1]),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "1000"}, []),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, groups, files, cores):
    write_cgroups(tmp_path, groups, files)
    assert list(core_limits(tmp_path)) == cores


def test_a_temporary_folder_too_deep_for_a_socket_is_no_obstacle(sqlite_url, tmp_path, monkeypatch):
    (deep := tmp_path / ("d" * 120)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(deep))
    with Server(sqlite_url, workers=1) as server:
        server.run("tkmeans", data=[[0], [1], [9], [10]], params={"k": 2, "alpha": 0})
        server.process.terminate()
        assert server.process.wait(30) == 0


@pytest.mark.parametrize(
    ("groups", "files", "allowed"),
    [
        ("0::/", {"memory.max": "4000"}, 3000),
        ("0::/a/b", {"a/memory.max": "4000", "a/b/memory.max": "max"}, 3000),
        ("4:memory:/docker/a\n1:cpu:/", {"memory/memory.limit_in_bytes": "4000"}, 3000),
        ("0::/", {"memory.max": "max"}, 8 * 2**30),
    ],
)
def test_a_job_may_take_three_quarters_of_the_cgroups_memory(
    tmp_path, monkeypatch, groups, files, allowed
):
    write_cgroups(tmp_path, groups, files)
    monkeypatch.setattr(config, "memory_limits", lambda: memory_limits(tmp_path))
    assert config.Config(workers=1).max_job_memory_bytes == allowed
    assert config.Config(workers=0).max_job_memory_bytes == 8 * 2**30
    assert config.Config(workers=1, max_job_memory_bytes=5000).max_job_memory_bytes == 5000
