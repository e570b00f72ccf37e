"""What an API process does besides answering, each on a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

import sqlalchemy as sa

from trimwatch.service.config import Config
from trimwatch.service.storage import jobs
from trimwatch.service.storage.database import OUTAGES, reason_of
from trimwatch.service.storage.tallies import Tallies
from trimwatch.service.work.webhooks import deliver_webhooks

log = logging.getLogger(__name__)


def start_chores(engine: sa.Engine, config: Config, tallies: Tallies) -> None:
    chores: list[tuple[str, float, Callable[[], None]]] = [
        ("Checking timeouts", 1, partial(_enforce_deadlines, engine)),
        ("Storing counts", 3, tallies.store),
    ]
    if config.webhook_hosts:
        chores.append(("Delivering webhooks", 0.5, partial(deliver_webhooks, engine, config)))
    for chore in chores:
        threading.Thread(target=_repeat, args=chore, daemon=True).start()


def _enforce_deadlines(engine: sa.Engine) -> None:
    """Workers watch the time too, but a job may have lost every worker, or its units."""
    with engine.begin() as db:
        jobs.fail_overdue(db)


def _repeat(name: str, seconds: float, chore: Callable[[], None]) -> None:
    while True:
        time.sleep(seconds)
        try:
            chore()
        except OUTAGES as error:
            log.debug("%s must wait: %s", name, reason_of(error))
        except Exception as error:
            log.error("%s failed", name, exc_info=error)
