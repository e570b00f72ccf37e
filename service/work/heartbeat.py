"""A worker's sign of life, and its view of who else is alive."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from trimwatch.service.config import Config
from trimwatch.service.storage import workers
from trimwatch.service.storage.database import new_id


class Heartbeat:
    def __init__(self, engine: sa.Engine, config: Config) -> None:
        self.id, self._engine, self._slots = new_id(), engine, config.workers
        self._lease = timedelta(seconds=config.lease_seconds)
        self._last = self._trusted_from = datetime.min.replace(tzinfo=UTC)

    def begin(self) -> None:
        with self._engine.begin() as db:
            self._last = self._trusted_from = workers.beat(db, self.id, self._slots)

    def beat(self) -> None:
        with self._engine.begin() as db:
            time = workers.beat(db, self.id, self._slots)
            workers.forget_silent(db, time, self._lease)
        if time - self._last > self._lease / 2:
            self._trusted_from = time + self._lease
        self._last = time

    def alive(self) -> dict[str, int] | None:
        """Each live worker's slots; None for a lease after an outage, when all look dead."""
        with self._engine.connect() as db:
            time = workers.clock(db)
            is_trusted = time - self._last <= self._lease / 2 and time >= self._trusted_from
            return workers.alive(db, time, self._lease) if is_trusted else None

    def end(self) -> None:
        """With the heartbeat gone, the next worker to look takes over this one's units at once."""
        with self._engine.begin() as db:
            workers.forget(db, self.id)
