"""What a process does over and over besides its work, each on a thread of its own."""

import logging
import threading
from collections.abc import Callable

import sqlalchemy as sa

from trimwatch.service.config import Config
from trimwatch.service.storage import jobs
from trimwatch.service.storage.database import OUTAGES, reason_of
from trimwatch.service.storage.tallies import Tallies
from trimwatch.service.work.webhooks import deliver_webhooks

log = logging.getLogger(__name__)

_NEVER = threading.Event()


def start_chores(engine: sa.Engine, config: Config, tallies: Tallies) -> None:
    """Those of an API process."""

    def enforce_deadlines() -> None:
        """Workers watch the time too, but a job may have lost every worker, or its units."""
        with engine.begin() as db:
            jobs.fail_overdue(db)

    repeat(enforce_deadlines, 1)
    repeat(tallies.store, 3)
    if config.webhook_hosts:
        repeat(lambda: deliver_webhooks(engine, config), 0.5)


def repeat(
    chore: Callable[[], None], seconds: float, until: threading.Event = _NEVER
) -> threading.Thread:
    def run() -> None:
        level = logging.WARNING
        while not until.is_set():
            try:
                chore()
                level = logging.WARNING
            except OUTAGES as error:
                log.log(level, "A chore must wait for the database: %s", reason_of(error))
                level = logging.DEBUG  # One warning for each outage.
            except Exception as error:
                log.error("A chore failed", exc_info=error)
            until.wait(seconds)

    (thread := threading.Thread(target=run, daemon=True)).start()
    return thread
