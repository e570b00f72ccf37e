"""A worker: it takes units from the queues, keeps a heartbeat and rescues the work of the dead."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer

from trimwatch.service.config import Config
from trimwatch.service.logs import adopt
from trimwatch.service.storage import jobs, units
from trimwatch.service.storage.database import OUTAGES, connect, deleting, now, reason_of
from trimwatch.service.work.chores import repeat
from trimwatch.service.work.heartbeat import Heartbeat
from trimwatch.service.work.kernels import are_all_compiled, compile_kernels
from trimwatch.service.work.queue import APPLICATION, VERSION, WORKFLOW, Queue, QueueName
from trimwatch.service.work.slots import compiling_slot
from trimwatch.service.work.supervise import Supervisor

log = logging.getLogger(__name__)

_BEATS_PER_LEASE = 5
_LOWEST_PRIORITY = 19


class Worker:
    """There is one to a process, as DBOS is global."""

    def __init__(
        self, config: Config, on_change: Callable[[str], None] = lambda job_id: None
    ) -> None:
        self._config = config
        self._engine = connect(config.database_url, durable=False)
        self._queue = Queue(self._engine)
        self._queue.wake = self.wake
        self._supervisor = Supervisor(config, self._engine, self._queue, on_change)
        self._stopping = self._supervisor.stopping
        self._heartbeat = Heartbeat(self._engine, config)
        self._beat_seconds = config.lease_seconds / _BEATS_PER_LEASE
        self._largest_worker = 0
        self._launched = threading.Event()

    def start(self) -> None:
        """On a full disk the work begins later, so that the API can serve reads and deletions."""
        if self._enrol():
            self._launch()
        else:
            threading.Thread(target=self._launch_later, daemon=True).start()

    def _enrol(self) -> bool:
        try:
            self._heartbeat.begin()
            # Once launched, DBOS would take a second to notice a new queue.
            self._size_queues(self._config.workers)
        except OUTAGES as error:
            log.warning("Fits wait until the database takes writes: %s", reason_of(error))
            return False
        return True

    def _launch_later(self) -> None:
        while not self._stopping.wait(self._beat_seconds):
            if self._enrol():
                self._launch()
                return

    def _launch(self) -> None:
        self._heart = repeat(self._heartbeat.beat, self._beat_seconds, self._stopping)
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": VERSION,
                "executor_id": self._heartbeat.id,
                "system_database_url": self._engine.url.render_as_string(hide_password=False),
                "system_database_engine": self._engine,
                "serializer": DBOSPortableJSONSerializer(),
                "enable_otlp": False,
                "run_migrations": False,
                "log_level": "ERROR" if self._config.log_level == "error" else "WARNING",
                "use_listen_notify": False,
            }
        )
        adopt("dbos")

        # Attempts are counted with the unit, where reaching the limit can fail its job.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
        def run_unit(name: QueueName, job_id: str, unit: int) -> None:
            DBOS.run_step({"name": "supervise"}, self._supervisor.run, name, job_id, unit)
            # DBOS counts this unit as running until a moment after it returns.
            threading.Thread(target=self._wake_soon, args=(name,), daemon=True).start()

        DBOS.launch()
        self._launched.set()
        # Apart from the heartbeat, because DBOS can back off for many seconds after an outage.
        repeat(self._keep_house, self._beat_seconds, self._stopping)
        if not are_all_compiled():
            threading.Thread(target=_compile_ahead, daemon=True).start()

    def wake(self, name: QueueName) -> None:
        if self._launched.is_set() and not self._stopping.is_set():
            DBOS.wake_queue(name)

    def begin(self, job_id: str) -> None:
        """Taking a small job from the queue would last longer than its fit.

        It stays queued, in case this process dies. When its turn comes there is nothing left to do.
        """
        if self._launched.is_set() and self._supervisor.has_room("quick"):
            unit = "quick", job_id, units.LAST
            threading.Thread(target=self._supervisor.run, args=unit, daemon=True).start()
        else:
            self.wake("quick")

    def stop(self) -> None:
        """Hand the running units back. The process must then exit, which ends their fits."""
        self._stopping.set()
        if self._launched.is_set():
            self._heart.join()
            DBOS.destroy()
        with suppress(*OUTAGES):
            self._heartbeat.end()

    def _wake_soon(self, name: QueueName) -> None:
        for pause in 0.004, 0.02:
            time.sleep(pause)
            self.wake(name)

    def _size_queues(self, largest_worker: int) -> None:
        if largest_worker != self._largest_worker:
            self._queue.declare(largest_worker)
            self._largest_worker = largest_worker

    def _keep_house(self) -> None:
        bare: dict[str, Any] = {"load_input": False, "load_output": False}
        # Listed first: a worker beats before it takes work, so a newcomer is never missed below.
        holders = {status.executor_id for status in DBOS.list_workflows(status="PENDING", **bare)}
        if alive := self._heartbeat.alive():
            if dead := [holder for holder in holders if holder and holder not in alive]:
                log.warning("Taking over the work of %d lost workers", len(dead))
                DBOS.recover_workflows(dead)
            self._size_queues(max(alive.values()))
        if (days := self._config.expire_after_days) is not None:
            with deleting(self._engine) as db:
                jobs.expire(db, now() - timedelta(days=days))
        if done := DBOS.list_workflows(status="SUCCESS", limit=500, **bare):
            DBOS.delete_workflows([status.workflow_id for status in done])


def _compile_ahead() -> None:
    try:
        with compiling_slot(_LOWEST_PRIORITY) as slot:
            slot.call(compile_kernels)
            slot.returned(None)
    except Exception as error:
        log.warning("Compiling ahead failed, so jobs will compile for themselves", exc_info=error)
