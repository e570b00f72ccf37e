"""Bringing a database up to this version."""

import time

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from dbos import DBOS
from dbos._migration import ensure_dbos_schema, run_dbos_migrations, should_migrate

from trimwatch.service.failure import Failure
from trimwatch.service.storage.database import disk_of, lock_all, starting


def alembic_config(db: sa.Connection) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "trimwatch.migrations:")
    return config


@starting()
def migrate(engine: sa.Engine) -> None:
    """Safe when several processes start at once: they take turns under a lock."""
    if disk := disk_of(engine):
        with disk.lending_spare():
            _migrate_tables(engine)
            DBOS.migrate(engine.url.render_as_string(hide_password=False))
            if disk.can_rewrite_all():
                _allow_shrinking(engine)
    else:
        _migrate_tables(engine)
        _migrate_postgresql_queues(engine)


def _migrate_tables(engine: sa.Engine) -> None:
    with engine.begin() as db:
        lock_all(db)
        config = alembic_config(db)
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if (found := MigrationContext.configure(db).get_current_revision()) not in {None, *known}:
            raise Failure(
                f"The database is at version {found}, which is newer than this Trimwatch. "
                "Upgrade Trimwatch."
            )
        command.upgrade(config, "head")


def _allow_shrinking(engine: sa.Engine) -> None:
    with engine.connect() as db:
        if not db.exec_driver_sql("PRAGMA auto_vacuum").scalar():
            db.exec_driver_sql("PRAGMA auto_vacuum = INCREMENTAL")
            db.exec_driver_sql("VACUUM")


def _migrate_postgresql_queues(engine: sa.Engine) -> None:
    """DBOS.migrate locks a session and prepares statements, and PgBouncer breaks both."""
    while should_migrate(engine, "dbos", True):
        # Waiting inside a statement would block the holder's CREATE INDEX CONCURRENTLY for good.
        with engine.begin() as db:
            if db.exec_driver_sql("SELECT pg_try_advisory_xact_lock(74776175)").scalar():
                ensure_dbos_schema(engine, "dbos")
                return run_dbos_migrations(engine, "dbos", True)
        time.sleep(0.2)
    return None
