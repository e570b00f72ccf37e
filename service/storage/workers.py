"""The heartbeats that show which workers are alive. All times are the database's own."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from trimwatch.service.storage.schema import Moment, workers


def clock(db: sa.Connection) -> datetime:
    # SQLite's CURRENT_TIMESTAMP has whole seconds only.
    is_sqlite = db.dialect.name == "sqlite"
    reading = sa.func.strftime("%Y-%m-%d %H:%M:%f", "now") if is_sqlite else sa.func.now()
    time: datetime = db.execute(sa.select(sa.type_coerce(reading, Moment))).scalar_one()
    return time


def beat(db: sa.Connection, worker_id: str, slots: int) -> datetime:
    seen = {"seen_at": clock(db)}
    if not db.execute(workers.update().where(workers.c.id == worker_id), seen).rowcount:
        db.execute(workers.insert(), seen | {"id": worker_id, "slots": slots})
    return seen["seen_at"]


def alive(db: sa.Connection, time: datetime, lease: timedelta) -> dict[str, int]:
    """The slots of each worker that has been heard from within a lease."""
    query = sa.select(workers.c.id, workers.c.slots).where(workers.c.seen_at >= time - lease)
    return {row.id: row.slots for row in db.execute(query)}


def forget_silent(db: sa.Connection, time: datetime, lease: timedelta) -> None:
    db.execute(workers.delete().where(workers.c.seen_at < time - lease))


def forget(db: sa.Connection, worker_id: str) -> None:
    db.execute(workers.delete().where(workers.c.id == worker_id))
