"""Real processes, stopped and killed while they work."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.planted import planted_clusters
from tests.server import TRIMWATCH, Server, eventually, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.algorithms.kernels.compiled import CACHE
from trimwatch.service.work.example import example_request

TABLE = planted_clusters(3000, 5, 3)[0].tolist()
SMALL = {"method": "tclust", "data": TABLE[:200], "params": {"k": 2}}
GRID = {
    "method": "tclust",
    "data": TABLE,
    "grid": {"k": [2, 3, 4], "alpha": {"start": 0, "stop": 0.2, "step": 0.004}},
}
ENDLESS = {"method": "tclust", "data": TABLE, "params": {"k": 100, "n_starts": 100_000}}


@pytest.fixture
def calm(server):
    return server.monitoring(server.run(**GRID))


@pytest.fixture
def own(sqlite_url):
    """A server of the test's own, which has finished warming up."""
    with Server(sqlite_url, workers=1) as up:
        up.run(**SMALL)
        eventually(lambda: not up.busy_children(), 300)
        yield up


def under_way(server, job):
    eventually(lambda: server.get(job["links"]["self"])["progress"]["done"])
    assert server.get(job["links"]["self"])["status"] == "running"


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_after_kill_9_a_restart_finishes_every_accepted_job(database_url, calm):
    with Server(database_url, workers=1) as first:
        jobs = [first.submit(**GRID), first.submit(**GRID)]
        under_way(first, jobs[0])
        jobs += [first.submit(**SMALL) for _ in range(3)]
    with Server(database_url, workers=3) as second:
        assert [second.wait(job)["status"] for job in jobs] == ["succeeded"] * 5
        assert second.monitoring(jobs[0]) == second.monitoring(jobs[1]) == calm


def test_sigterm_hands_the_work_back_without_waiting_for_the_lease(database_url, calm):
    with Server(database_url, workers=1) as first:
        under_way(first, job := first.submit(**GRID))
        first.process.terminate()
        assert first.process.wait(30) == 0
    with Server(database_url, workers=1, lease_seconds=3600) as second:
        assert second.wait(job)["status"] == "succeeded"
        assert second.monitoring(job) == calm


def test_cancelling_deleting_and_timing_out_stop_the_work(own):
    for stop in "cancel", "delete":
        path = own.submit(**ENDLESS)["links"]["self"]
        eventually(own.busy_children)
        own.run(**SMALL)
        assert "running" in problem(own.http.get(f"{path}/result"), 409)
        if stop == "cancel":
            assert ok(own.http.post(f"{path}/cancel"))["status"] == "cancelled"
        else:
            assert own.http.delete(path).status_code == 204
        eventually(lambda: not own.busy_children())
    job = own.wait(own.submit(**ENDLESS, timeout_seconds=1))
    assert (job["status"], job["error"]["type"]) == ("failed", "urn:trimwatch:timed-out")
    eventually(lambda: not own.busy_children())
    own.run(**GRID)


def test_a_fit_that_crashes_its_process_fails_that_job_alone(own):
    doomed, queued = own.submit(**ENDLESS), own.submit(**GRID)
    crashed = set()
    for _ in range(2):
        [victim] = eventually(lambda: set(own.busy_children()) - crashed)
        victim.kill()
        crashed.add(victim)
    assert own.wait(doomed)["error"]["type"] == "urn:trimwatch:fit-crashed"
    assert own.wait(queued)["status"] == "succeeded"


def test_jobs_go_on_after_every_idle_child_is_killed(own):
    for child in (children := own.children()):
        child.kill()
    eventually(lambda: all(map(is_gone, children)))
    own.run(**SMALL)


def test_fitting_processes_do_not_outlive_a_killed_server(own):
    own.submit(**ENDLESS)
    [fitting] = eventually(own.busy_children)
    own.process.send_signal(signal.SIGKILL)
    assert eventually(lambda: is_gone(fitting))


def test_no_job_waits_while_other_methods_compile(sqlite_url, tmp_path, server, calm):
    server.run(**SMALL)
    (cache := tmp_path / "cache").mkdir()
    for entry in CACHE.iterdir():
        if not entry.name.startswith(("fuzzy-", "forward-")):
            (cache / entry.name).symlink_to(entry)
    with Server(sqlite_url, workers=1, cache_dir=cache) as new:
        cold = [new.submit(**example_request(METHODS[m])) for m in ("cmeans", "forward_search")]

        def compiling():
            """No large job has begun, so nothing else runs at this priority."""
            busy = new.busy_children(0.1)  # The quicker of the two compiles in under a second.
            found = [child for child in busy if child.nice() == os.nice(0) + 10]
            return len(found) == len(cold) and found

        for child in (compilers := eventually(compiling)):
            child.suspend()
        new.run(**SMALL)
        assert new.monitoring(new.run(**GRID)) == calm
        assert [new.get(job["links"]["self"])["status"] for job in cold] == ["running"] * 2
        ok(new.http.post(cold[1]["links"]["self"] + "/cancel"))
        for child in compilers:
            with suppress(psutil.NoSuchProcess):
                child.resume()
        assert new.wait(cold[0])["status"] == "succeeded"
        eventually(lambda: not any(child.is_running() for child in compilers))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--database-url", "mysql://x"], "sqlite:/// or postgresql://"),
        (["--workers", "-1"], "`workers`"),
        (["--database-url", "sqlite://"], "needs a file"),
    ],
)
def test_a_bad_set_up_ends_in_one_line(sqlite_url, options, words):
    command = [TRIMWATCH, "serve", "--port", "0", "--database-url", sqlite_url, *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert words in line


def test_jobs_go_on_after_the_temporary_folder_is_cleaned(tmp_path):
    with Server(f"sqlite:///{tmp_path}/db", workers=1) as server:
        [folder] = Path(psutil.Process(server.process.pid).environ()["TMPDIR"]).iterdir()
        shutil.rmtree(folder)
        job = server.run("tkmeans", data=[[0], [1], [9], [10]], params={"k": 2, "alpha": 0})
        assert server.result(job)["labels"] == [0, 0, 1, 1]
