"""Bringing a database up to this version."""

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from dbos import DBOS

from trimwatch.service.errors import CannotStart
from trimwatch.service.storage.database import lock_all, reason_of


def alembic_config(db: sa.Connection) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "trimwatch.migrations:")
    return config


def migrate(engine: sa.Engine) -> None:
    """Safe when several processes start at once: they take turns under a lock."""
    try:
        with engine.begin() as db:
            lock_all(db)
            config = alembic_config(db)
            known = {
                script.revision for script in ScriptDirectory.from_config(config).walk_revisions()
            }
            if (found := MigrationContext.configure(db).get_current_revision()) not in {
                None,
                *known,
            }:
                raise CannotStart(
                    f"The database is at version {found}, which is newer than this Trimwatch. "
                    "Upgrade Trimwatch."
                )
            command.upgrade(config, "head")
    except sa.exc.DatabaseError as error:
        raise CannotStart(f"The database cannot be opened: {reason_of(error)}.") from None
    DBOS.migrate(engine.url.render_as_string(hide_password=False))
