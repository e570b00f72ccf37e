"""Seeing one unit through: its process, its deadline, its cancellation and its failures."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field

import sqlalchemy as sa
from loky import BrokenProcessPool

from trimwatch.algorithms.core.problems import InvalidInput
from trimwatch.service import metrics
from trimwatch.service.config import Config
from trimwatch.service.errors import (
    FitCrashed,
    InternalError,
    InvalidRequest,
    NotFound,
    ServiceError,
    TimedOut,
)
from trimwatch.service.storage import jobs, units
from trimwatch.service.storage.database import OUTAGES, now, reason_of
from trimwatch.service.work.execute import execute
from trimwatch.service.work.processes import QueueName
from trimwatch.service.work.queue import Queue
from trimwatch.service.work.slots import Slot, Slots
from trimwatch.service.work.warmup import warm_up

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.2
_MOST_ATTEMPTS = 25


@dataclass
class Supervisor:
    config: Config
    engine: sa.Engine
    queue: Queue
    slots: dict[QueueName, Slots]
    on_change: Callable[[str], None]
    """Told the id of a job that may have ended."""
    stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, name: QueueName, job_id: str, unit: int) -> None:
        """Return only once the unit is stored or its job has ended. A unit may run twice."""
        failure: ServiceError | None = None
        while True:
            try:
                if failure is None:
                    with self.slots[name].borrowed() as slot:
                        failure = self._attempt(slot, job_id, unit)
                self._conclude(name, job_id, unit, failure)
                return self.on_change(job_id)
            except OUTAGES as error:
                log.warning(
                    "The database failed; trying again: %s",
                    reason_of(error),
                    extra={"job_id": job_id},
                )
                self.stopping.wait(1)
            except Exception as error:
                self._halt_if_stopping()
                log.error("A fit failed", exc_info=error, extra={"job_id": job_id})
                self.stopping.wait(0 if failure is None else 1)
                failure = InternalError(f"The fit failed with {type(error).__name__}. See the log.")
            self._halt_if_stopping()

    def _attempt(self, slot: Slot, job_id: str, unit: int) -> ServiceError | None:
        with self.engine.begin() as db:
            begun = units.begin(db, job_id, unit)
        if begun is None or begun.is_stored:
            return None
        log.info("Unit %d began", unit, extra={"job_id": job_id})
        if begun.waited is not None:
            metrics.WAIT_SECONDS.observe(begun.waited.total_seconds())
        if begun.attempts > _MOST_ATTEMPTS:
            return FitCrashed(
                f"The job's work was cut off {_MOST_ATTEMPTS} times. Submit it again."
            )
        for _ in range(2):
            try:
                self._halt_if_stopping()
                arguments = (
                    self.config.database_url,
                    begun.workspace,
                    job_id,
                    unit,
                    self._threads(),
                )
                with metrics.FIT_SECONDS.labels(begun.method).time():
                    return self._watch(slot, slot.submit(execute, *arguments), job_id, begun)
            except BrokenProcessPool:
                self._halt_if_stopping()
                log.warning("A fitting process died", extra={"job_id": job_id})
                self._replace(slot)
            except InvalidInput as error:
                return InvalidRequest(str(error))
            except NotFound:  # The job was deleted.
                return None
            except MemoryError:
                return FitCrashed(
                    "The fit ran out of memory. Use fewer rows, columns or grid points."
                )
        return FitCrashed("The fit's process died twice, perhaps for lack of memory.")

    def _watch(
        self, slot: Slot, future: Future[None], job_id: str, begun: units.Begun
    ) -> ServiceError | None:
        while True:
            left = (begun.deadline - now()).total_seconds()
            if wait([future], min(max(left, 0), _WATCH_SECONDS)).done:
                return future.result()
            if left <= 0:
                self._replace(slot)
                return TimedOut("The job ran past `timeout_seconds`. Allow more, or ask for less.")
            with suppress(*OUTAGES), self.engine.connect() as db:
                # A job that this very process has just finished looks ended too, hence the grace.
                if not jobs.is_unended(db, job_id) and not wait([future], _WATCH_SECONDS).done:
                    self._replace(slot)
                    return None

    def _conclude(
        self, name: QueueName, job_id: str, unit: int, failure: ServiceError | None
    ) -> None:
        if failure is None and unit == units.LAST:
            return
        with self.engine.begin() as db:
            if failure is not None:
                log.warning("Job failed: %s", failure.type(), extra={"job_id": job_id})
                jobs.fail(db, job_id, failure)
            elif jobs.update_unended(db, job_id):
                stored = units.stored(db, job_id)
                if all(stored.values()):
                    self.queue.add(db, name, job_id, [units.LAST])

    def _threads(self) -> int:
        """A fit that begins while other slots are idle takes their cores too."""
        busy = sum(slots.busy for slots in self.slots.values())
        return max(self.config.workers // busy, 1)

    def _replace(self, slot: Slot) -> None:
        slot.restart()
        slot.submit(warm_up)

    def _halt_if_stopping(self) -> None:
        """Returning would mark the unit done. It must stay pending, for another worker."""
        if self.stopping.is_set():
            threading.Event().wait()
