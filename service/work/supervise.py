"""Seeing one unit through: its process, its deadline, its cancellation and its failures."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

import sqlalchemy as sa

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.service import metrics
from trimwatch.service.config import Config
from trimwatch.service.errors import (
    FitCrashed,
    InternalError,
    InvalidRequest,
    ServiceError,
    Unavailable,
)
from trimwatch.service.storage import jobs, units
from trimwatch.service.storage.database import OUTAGES, now, reason_of
from trimwatch.service.work.execute import execute
from trimwatch.service.work.kernels import NotCompiled
from trimwatch.service.work.queue import Queue, QueueName, slot_counts
from trimwatch.service.work.scoring import count_scored
from trimwatch.service.work.slots import ProcessDied, Slot, Slots, compiling_slot

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.2
_MOST_ATTEMPTS = 25
_LOW_PRIORITY = 10


class Supervisor:
    def __init__(
        self, config: Config, engine: sa.Engine, queue: Queue, on_change: Callable[[str], None]
    ) -> None:
        """`on_change` is told the id of a job that may have ended."""
        self._config, self._engine, self._queue, self._on_change = config, engine, queue, on_change
        self._slots = {
            name: Slots(count, _LOW_PRIORITY * (name != "quick"))
            for name, count in slot_counts(config.workers).items()
        }
        self._busy: set[Slot] = set()
        self._running = WeakValueDictionary[tuple[str, str, int], threading.Semaphore]()
        self.stopping = threading.Event()

    def run(self, name: QueueName, job_id: str, unit: int) -> None:
        """Return only once the unit is stored or moved, or is not wanted. It may run twice."""
        with self._running.setdefault((name, job_id, unit), threading.Semaphore()):
            self._see_through(name, job_id, unit)

    def _see_through(self, name: QueueName, job_id: str, unit: int) -> None:
        failure: ServiceError | None = None
        is_new_attempt = True
        while True:
            try:
                if failure is None:
                    with self._slot(name) as slot:
                        failure = self._attempt(name, slot, job_id, unit, is_new_attempt)
                self._conclude(name, job_id, unit, failure)
                self._on_change(job_id)
                return self._make_outputs(name, job_id) if unit == units.LAST else None
            except OUTAGES as error:
                if units.makes_output(unit):  # Tell those who wait. They can ask again.
                    failure = Unavailable()
                is_new_attempt = False  # Waiting for the database is no fault of the unit's.
                log.warning(
                    "The database failed; trying again: %s",
                    reason_of(error),
                    extra={"job_id": job_id},
                )
                self.stopping.wait(1)
            except Exception as error:
                self._halt_if_stopping()
                # Deleting a job takes its rows from under its fits.
                if not self._is_wanted(job_id, unit):
                    return self._on_change(job_id)
                log.error("A fit failed", exc_info=error, extra={"job_id": job_id})
                self.stopping.wait(0 if failure is None else 1)
                failure = InternalError(f"The fit failed with {type(error).__name__}. See the log.")
            self._halt_if_stopping()

    def has_room(self, name: QueueName) -> bool:
        return self._slots[name].has_idle()

    def _make_outputs(self, name: QueueName, job_id: str) -> None:
        """Those that the job's last unit asked for. Queueing a small one takes longer than it."""
        with self._engine.connect() as db:
            awaited = units.awaited_outputs(db, job_id)
        for unit, task in awaited.items():
            if task["is_small"]:
                self.run(name, job_id, unit)
            else:
                with self._engine.begin() as db:
                    queued = self._queue.add_output(db, job_id, task)
                self._queue.wake(queued)

    @contextmanager
    def _slot(self, name: QueueName) -> Iterator[Slot]:
        shared = self._slots.get(name)
        with shared.borrowed() if shared else compiling_slot(_LOW_PRIORITY) as slot:
            self._busy.add(slot)
            try:
                yield slot
            finally:
                self._busy.remove(slot)

    def _attempt(
        self, name: QueueName, slot: Slot, job_id: str, unit: int, is_new: bool
    ) -> ServiceError | None:
        with self._engine.begin() as db:
            begun = units.begin(db, job_id, unit, is_new)
        if begun is None:
            return None
        log.info("Unit %d began", unit, extra={"job_id": job_id})
        if begun.waited is not None:
            metrics.WAIT_SECONDS.observe(begun.waited.total_seconds())
        if begun.attempts > _MOST_ATTEMPTS:
            return FitCrashed(
                f"The job's work was cut off {_MOST_ATTEMPTS} times. Submit it again."
            )
        seconds = metrics.OUTPUT_SECONDS if units.makes_output(unit) else metrics.FIT_SECONDS
        for _ in range(2):
            self._halt_if_stopping()
            # A fit that begins while other slots are idle takes their cores too.
            threads = max(self._config.workers // len(self._busy), 1)
            try:
                with seconds.labels(begun.method).time():
                    url = self._config.database_url
                    slot.call(execute, url, begun.workspace, job_id, unit, threads)
                    failure = self._watch(slot, job_id, unit, begun)
                if begun.model and unit == units.LAST:
                    count_scored(self._engine, begun.workspace, job_id, begun.model)
                return failure
            except ProcessDied:
                self._halt_if_stopping()
                log.warning("A fitting process died", extra={"job_id": job_id})
            except NotCompiled:
                with self._engine.begin() as db:
                    self._queue.move_to_compiling(db, f"{begun.method}:{name}", job_id, unit)
                self._queue.wake("compiling")
                return None
            except (InvalidInput, InvalidRequest) as error:
                return InvalidRequest(str(error))
            except MemoryError:
                return FitCrashed(
                    "The fit ran out of memory. Use fewer rows, columns or grid points."
                )
        return FitCrashed("The fit's process died twice, perhaps for lack of memory.")

    def _watch(self, slot: Slot, job_id: str, unit: int, begun: units.Begun) -> ServiceError | None:
        while True:
            left = (begun.deadline - now()).total_seconds()
            if slot.returned(min(max(left, 0), _WATCH_SECONDS)):
                return None
            if left <= 0:
                slot.kill()
                return jobs.timed_out()
            # A job that this very process has just finished looks ended too, hence the grace.
            if not self._is_wanted(job_id, unit):
                if not slot.returned(_WATCH_SECONDS):
                    slot.kill()
                return None

    def _is_wanted(self, job_id: str, unit: int) -> bool:
        with suppress(*OUTAGES), self._engine.connect() as db:
            return units.is_wanted(db, job_id, unit)
        return True

    def _conclude(
        self, name: QueueName, job_id: str, unit: int, failure: ServiceError | None
    ) -> None:
        if failure is None and unit <= units.LAST:
            return
        with self._engine.begin() as db:
            if failure is None:
                if jobs.update_unended(db, job_id) and all(units.stored(db, job_id).values()):
                    self._queue.add(db, name if name == "quick" else "bulk", job_id, units.FINISH)
            elif units.makes_output(unit):
                log.warning("An output failed: %s", failure.type(), extra={"job_id": job_id})
                units.fail(db, job_id, unit, failure)
            else:
                log.warning("Job failed: %s", failure.type(), extra={"job_id": job_id})
                jobs.fail(db, job_id, failure)

    def _halt_if_stopping(self) -> None:
        """Returning would mark the unit done. It must stay pending, for another worker."""
        if self.stopping.is_set():
            threading.Event().wait()
