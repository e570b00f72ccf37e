"""Opening the database."""

import secrets
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from trimwatch.service.errors import CannotStart


def connect(url: str, *, durable: bool = True) -> sa.Engine:
    """An engine for SQLite or PostgreSQL.

    On SQLite, a commit that is not `durable` skips the wait for the disk. A power cut may then
    undo it, whole, which is harmless for work that would simply be done again.
    """
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise CannotStart("The database URL must look like sqlite:///path/to/file.") from None
    if parsed.get_backend_name() in ("postgresql", "postgres"):
        return _postgresql(parsed)
    if parsed.get_backend_name() == "sqlite":
        return _sqlite(parsed, durable)
    raise CannotStart("The database URL must begin with sqlite:/// or postgresql://.")


def _postgresql(url: sa.URL) -> sa.Engine:
    # A frozen process must not hold a job's row for ever, nor a dead server hold a connection.
    options = f"-c idle_in_transaction_session_timeout=60s {url.query.get('options', '')}"
    return sa.create_engine(
        url.set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=5,
        max_overflow=15,
        connect_args={"connect_timeout": 5, "tcp_user_timeout": 30_000, "options": options},
    )


def _sqlite(parsed: sa.URL, durable: bool) -> sa.Engine:
    if parsed.database in (None, "", ":memory:"):
        raise CannotStart(
            "A SQLite database needs a file, because the workers are other processes."
        )
    file = Path(parsed.database or "")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.touch(0o600)
    except OSError as error:
        raise CannotStart(f"The database file cannot be made: {error}.") from None
    # Parameters hold cell values, which must stay out of errors and so out of logs.
    engine = sa.create_engine(parsed, hide_parameters=True, max_overflow=-1, pool_size=16)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # Taking the write lock at the first write lets writers queue instead of deadlock.
        connection.isolation_level = "IMMEDIATE"
        connection.execute("PRAGMA busy_timeout = 60000")
        connection.execute("PRAGMA page_size = 16384")  # Halves the time to write a large table.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")

    return engine


OUTAGES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
)
"""What a database that is down, full or overloaded raises."""


def lock_all(db: sa.Connection) -> None:
    """Wait for any other process that has called this, until its transaction ends."""
    is_sqlite = db.dialect.name == "sqlite"
    db.exec_driver_sql("BEGIN IMMEDIATE" if is_sqlite else "SELECT pg_advisory_xact_lock(74776174)")


def reason_of(outage: BaseException) -> str:
    """The first line alone, as the others may quote a statement's values."""
    return str(getattr(outage, "orig", outage)).strip().partition("\n")[0]


def new_id() -> str:
    """An id that cannot be guessed and sorts by its time of making, so it serves as a cursor."""
    return f"{time.time_ns() // 1000:013x}{secrets.token_hex(10)}"[:32]


def now() -> datetime:
    return datetime.now(UTC)


def newest_first(
    db: sa.Connection, query: sa.Select[Any], limit: int, cursor: str | None
) -> tuple[list[sa.Row[Any]], str | None]:
    """A page of a query that has an `id`, and the cursor of the next."""
    key = query.selected_columns.id
    query = query if cursor is None else query.where(key < cursor)
    rows = list(db.execute(query.order_by(key.desc()).limit(limit + 1)))
    return rows[:limit], rows[limit - 1].id if len(rows) > limit else None
