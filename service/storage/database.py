"""Opening the database."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from trimwatch.service.errors import Unavailable
from trimwatch.service.failure import Failure
from trimwatch.service.storage.disk import BUSY_WAIT_MS, PAGE_BYTES, Disk


def connect(url: str, *, durable: bool = True) -> sa.Engine:
    """An engine for SQLite or PostgreSQL.

    On SQLite, a commit that is not `durable` skips the wait for the disk. A power cut may then
    undo it, whole, which is harmless for work that would simply be done again.
    """
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise Failure("The database URL must look like sqlite:///path/to/file.") from None
    if parsed.get_backend_name() in ("postgresql", "postgres"):
        return _postgresql(parsed)
    if parsed.get_backend_name() == "sqlite":
        return _sqlite(parsed, durable)
    raise Failure("The database URL must begin with sqlite:/// or postgresql://.")


def _postgresql(url: sa.URL) -> sa.Engine:
    """Nothing is kept in a session, not even prepared statements: PgBouncer shares sessions."""
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        # Whatever the server's default, a statement must see what a lock's last holder wrote.
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
        pool_size=5,
        max_overflow=15,
        connect_args={"connect_timeout": 5, "tcp_user_timeout": 30_000, "prepare_threshold": None},
    )

    @sa.event.listens_for(engine, "begin")
    def limit_idling(db: sa.Connection) -> None:
        # A frozen process must not hold a job's row for ever.
        if db.get_execution_options().get("isolation_level") != "AUTOCOMMIT":
            db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")

    return engine


def _sqlite(parsed: sa.URL, durable: bool) -> sa.Engine:
    if parsed.database in (None, "", ":memory:"):
        raise Failure("A SQLite database needs a file, because the workers are other processes.")
    if sqlite3.sqlite_version_info < (3, 35):
        raise Failure(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Trimwatch needs 3.35 or later. "
            "Use a newer Python, or PostgreSQL."
        )
    file = Path(parsed.database or "")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.touch(0o600)
    except OSError as error:
        raise Failure(f"The database file cannot be made: {error}.") from None
    disk = Disk(file)
    # Parameters hold cell values, which must stay out of errors and so out of logs.
    engine = sa.create_engine(parsed, hide_parameters=True, max_overflow=-1, pool_size=16)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # Taking the write lock at the first write lets writers queue instead of deadlock.
        connection.isolation_level = "IMMEDIATE"
        connection.execute(f"PRAGMA busy_timeout = {BUSY_WAIT_MS}")
        connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        connection.execute(f"PRAGMA wal_autocheckpoint = {disk.spare_bytes // 2 // PAGE_BYTES}")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        if sqlite3.sqlite_version_info < (3, 42):
            # In a file that a later SQLite made, DBOS's defaults call unixepoch('subsec').
            connection.create_function("unixepoch", 1, lambda _: int(time.time()))

    @sa.event.listens_for(engine, "checkout")
    def limit_growth(connection: Any, *_: Any) -> None:
        connection.execute(f"PRAGMA max_page_count = {disk.most_pages()}").fetchall()

    @sa.event.listens_for(engine, "handle_error")
    def give_space_back(context: sa.engine.ExceptionContext) -> None:
        code = getattr(context.original_exception, "sqlite_errorcode", 0) & 0xFF
        if context.connection and code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            (connection := _driver(context.connection)).rollback()
            disk.empty_wal(connection)

    return engine


OUTAGES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
)
"""What a database that is down, full or overloaded raises."""


def disk_of(engine: sa.Engine) -> Disk | None:
    """None for PostgreSQL, which looks after its own."""
    return Disk(Path(engine.url.database or "")) if engine.name == "sqlite" else None


def _driver(db: sa.Connection) -> Any:
    return db.connection.driver_connection


@contextmanager
def deleting(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A transaction that works on a full disk, and leaves no copy of what it deletes in SQLite."""
    if (disk := disk_of(engine)) is None:
        with engine.begin() as db:
            yield db
        return
    with disk.lending_spare(), engine.connect() as db:
        connection = _driver(db)
        changes = connection.total_changes
        if not disk.can_rewrite_all():
            disk.empty_wal(connection)
            # Zeroing the freed pages would take their size in the WAL. Shrinking removes them.
            connection.execute("PRAGMA secure_delete = FAST")
            connection.execute(f"PRAGMA max_page_count = {2**30}").fetchall()
        try:
            with db.begin():
                yield db
        finally:
            connection.execute("PRAGMA secure_delete = ON")
        if connection.total_changes > changes:
            disk.shrink(connection)


def check_room(engine: sa.Engine) -> None:
    if (disk := disk_of(engine)) and disk.is_full():
        raise Unavailable("The database's disk is full. Delete jobs or data sets.")


def close(engine: sa.Engine) -> None:
    """Leave a SQLite file whole by itself, even if other connections to it are still open."""
    if disk := disk_of(engine):
        with disk.lending_spare(), engine.connect() as db:
            disk.empty_wal(_driver(db))
    engine.dispose()


@contextmanager
def starting() -> Iterator[None]:
    """Whatever the database refuses in here ends the command in one line."""
    try:
        yield
    except sa.exc.DBAPIError as error:
        raise Failure(f"The database cannot be opened: {reason_of(error)}.") from None


def lock_all(db: sa.Connection) -> None:
    """Wait for any other process that has called this, until its transaction ends."""
    is_sqlite = db.dialect.name == "sqlite"
    db.exec_driver_sql("BEGIN IMMEDIATE" if is_sqlite else "SELECT pg_advisory_xact_lock(74776174)")


def upsert(db: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can be told what to do on a conflict."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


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
