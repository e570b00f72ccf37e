"""A cluster on PostgreSQL that loses its processes and its database while it works."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import sqlalchemy as sa

from tests.planted import planted_clusters
from tests.server import Process, Server, eventually, ok
from trimwatch.service.storage.database import connect

_COUNT_ENDINGS = """
CREATE TABLE endings (job_id text);
CREATE FUNCTION note_ending() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN INSERT INTO endings VALUES (NEW.id); RETURN NEW; END $$;
CREATE TRIGGER endings AFTER UPDATE ON jobs FOR EACH ROW
    WHEN (NEW.finished_at IS DISTINCT FROM OLD.finished_at) EXECUTE FUNCTION note_ending();
"""


def mixed_jobs(count):
    grid = {"k": [2, 3, 4], "alpha": {"start": 0, "stop": 0.2, "step": 0.005}}
    kinds = [
        {"method": "tclust", "grid": grid},
        *[{"method": name, "params": {"k": 3}} for name in ("tclust", "tkmeans")] * 2,
        *[{"method": name} for name in ("mcd", "screen")] * 2,
        {"method": "tkmeans", "grid": {"k": [2, 3, 4]}},
    ]
    tables = [
        planted_clusters(rows, 4, 3, seed=rows)[0].round(3).tolist() for rows in (300, 900, 2000)
    ]
    return [kinds[at % 10] | {"data": tables[at % 3], "seed": at} for at in range(count)]


def outcomes(server, jobs):
    ended = [server.wait(job) for job in jobs]
    assert {job["status"] for job in ended} == {"succeeded"}
    return [(server.monitoring(job), server.result(job, fit=0)) for job in ended]


class Storm(ExitStack):
    """Two APIs and two workers, all started at once on an empty database."""

    def __init__(self, postgres):
        super().__init__()
        self.postgres, self.url = postgres, postgres.new_database()
        self.refusals = 0

    def run(self, requests):
        """Submit the requests among the faults. Returns their outcomes and how often each ended."""
        with ThreadPoolExecutor(4) as pool:
            started = list(pool.map(lambda start: start(), [self._api, self._worker] * 2))
        self.apis, self.workers = started[::2], started[1::2]
        engine = connect(self.url)
        with engine.begin() as db:
            db.exec_driver_sql(_COUNT_ENDINGS)
        faults = [
            self._kill_worker,
            self._kill_api,
            self._freeze_worker,
            self._crash_database,
            self._lose_worker,
        ]
        jobs, share = [], -(-len(requests) // len(faults))
        for number, fault in enumerate(faults):
            batch = list(enumerate(requests))[number * share : (number + 1) * share]
            with ThreadPoolExecutor(1) as pool:
                later = pool.submit(lambda batch=batch: [self._submit(*pair) for pair in batch])
                eventually(lambda: self.apis[1].get("/v1/jobs", status="running")["items"], 120)
                fault()
                jobs += later.result()
        found = outcomes(self.apis[1], jobs)
        assert len(self.apis[1].items("/v1/jobs")) == len(requests)
        with engine.connect() as db:
            endings = db.scalars(sa.text("SELECT count(*) FROM endings GROUP BY job_id")).all()
        return found, endings

    def _api(self):
        return self.enter_context(Server(self.url, workers=0, log_level="error"))

    def _worker(self):
        return self.enter_context(Process("worker", self.url, workers=1, log_level="error"))

    def _submit(self, number, request):
        for attempt in range(600):
            url, key = self.apis[(number + attempt) % 2].url, {"Idempotency-Key": str(number)}
            try:
                reply = httpx.post(
                    f"{url}/v1/jobs", json=request, headers=key, timeout=90, trust_env=False
                )
                if reply.status_code != 503:
                    return ok(reply)
            except httpx.TransportError:
                pass
            self.refusals += 1
            time.sleep(0.1)
        raise AssertionError("The job was never accepted.")

    def _kill_worker(self):
        self.workers[0].kill()
        self.workers[0] = self._worker()

    def _kill_api(self):
        self.apis[0].kill()
        self.apis[0] = self._api()

    def _freeze_worker(self):
        self.workers[1].signal_all(signal.SIGSTOP)
        time.sleep(4)  # Two leases, so that the other takes its work.
        self.workers[1].signal_all(signal.SIGCONT)

    def _crash_database(self):
        self.postgres.crash()
        assert self.apis[1].http.get("/readyz").status_code == 503
        time.sleep(1)
        self.postgres.start()

    def _lose_worker(self):
        self.workers.pop(0).kill()
