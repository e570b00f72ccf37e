"""The heartbeats that show which workers are alive. All times are the database's own."""

from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from trimwatch.service.storage.schema import Moment, workers


def beat(db: sa.Connection, worker_id: str, slots: int) -> datetime:
    time: datetime = db.execute(sa.select(sa.type_coerce(_clock(db), Moment))).scalar_one()
    if not db.execute(
        workers.update().where(workers.c.id == worker_id), {"seen_at": time}
    ).rowcount:
        db.execute(workers.insert(), {"id": worker_id, "slots": slots, "seen_at": time})
    return time


def _clock(db: sa.Connection) -> sa.ColumnElement[Any]:
    # SQLite's CURRENT_TIMESTAMP has whole seconds only.
    is_sqlite = db.dialect.name == "sqlite"
    return sa.func.strftime("%Y-%m-%d %H:%M:%f", "now") if is_sqlite else sa.func.now()


def alive(db: sa.Connection, time: datetime, lease: timedelta) -> dict[str, int]:
    """The slots of each worker that has been heard from within a lease."""
    query = sa.select(workers.c.id, workers.c.slots).where(workers.c.seen_at >= time - lease)
    return {row.id: row.slots for row in db.execute(query)}


def forget_silent(db: sa.Connection, time: datetime, lease: timedelta) -> None:
    db.execute(workers.delete().where(workers.c.seen_at < time - lease))


def forget(db: sa.Connection, worker_id: str) -> None:
    db.execute(workers.delete().where(workers.c.id == worker_id))
