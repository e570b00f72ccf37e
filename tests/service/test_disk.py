"""The SQLite file: backups, deleted text and a full disk."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

from tests.server import Server, ok, problem

JOB = {"method": "tkmeans", "data": [[0], [1], [9], [10]], "params": {"k": 2, "alpha": 0}}


def upload(server, megabytes):
    table = np.random.default_rng(0).random((int(megabytes * 12_500), 10))
    return server.http.post("/v1/datasets", json={"data": table.tolist()})


def test_a_copy_of_a_stopped_file_and_a_live_backup_each_restore_all(sqlite_url, tmp_path):
    file = tmp_path / "trimwatch.sqlite"
    with Server(sqlite_url, workers=1) as server:
        result = server.result(job := server.run(**JOB))
        with closing(sqlite3.connect(file)) as db:
            db.execute(f"VACUUM INTO '{tmp_path}/live'")
        server.process.terminate()
        assert server.process.wait(30) == 0
    shutil.copy(file, tmp_path / "stopped")
    for backup in "stopped", "live":
        with Server(f"sqlite:///{tmp_path}/{backup}", workers=0) as restored:
            assert restored.result(job) == result


def test_a_deleted_table_is_in_none_of_the_files(server):
    def is_on_disk(text):
        file = Path(server.database_url.removeprefix("sqlite:///"))
        return any(text.encode() in part.read_bytes() for part in file.parent.glob("*"))

    dataset = ok(server.http.post("/v1/datasets", json={"data": [{"salary_of_q7": 1}] * 3}))
    job = server.run(**JOB | {"data": [{"bonus_of_q7": x} for x in (0, 1, 9, 10)]})
    for path, text in (
        (f"/v1/datasets/{dataset['id']}", "salary_of_q7"),
        (job["links"]["self"], "bonus_of_q7"),
    ):
        assert is_on_disk(text)
        assert server.http.delete(path).status_code == 204
        assert not is_on_disk(text)


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs the rights of root")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(disk):
    with suppress(OSError), (disk / "other").open("ab", buffering=0) as other:
        while True:
            other.write(bytes(4096))


def test_on_a_full_disk_a_user_can_start_read_and_free_space(small_disk, sqlite_url):
    with Server(sqlite_url, workers=1) as server:
        result = server.result(job := server.run(**JOB))
        stored = [ok(upload(server, 3))["id"] for _ in range(4)]
        # The first would fit in the WAL but never in the file, and the second in neither.
        for megabytes in 6, 12:
            assert "full" in problem(upload(server, megabytes), 503)
            assert os.path.getsize(small_disk / "trimwatch.sqlite-wal") < 2**20
        ok(server.http.get("/readyz"))
        fill(small_disk)
        assert "full" in problem(server.http.get("/readyz"), 503)
        assert server.http.delete(f"/v1/datasets/{stored.pop(0)}").status_code == 204
        server.process.terminate()
        assert server.process.wait(30) == 0
    fill(small_disk)
    with Server(sqlite_url, workers=1) as server:
        assert server.result(job) == result
        problem(upload(server, 1), 503)
        for dataset in stored:
            assert server.http.delete(f"/v1/datasets/{dataset}").status_code == 204
        ok(server.http.get("/readyz"))
        ok(upload(server, 2))
        server.run(**JOB)
