"""Ending the jobs that are past their timeout and that no worker is watching."""

import logging
import time

import sqlalchemy as sa

from trimwatch.service.storage import jobs
from trimwatch.service.storage.database import OUTAGES, reason_of

log = logging.getLogger(__name__)

_CHECK_SECONDS = 1


def enforce_deadlines(engine: sa.Engine) -> None:
    """It never returns. The API runs it, as a job may have lost every worker, or its units."""
    while True:
        time.sleep(_CHECK_SECONDS)
        try:
            with engine.begin() as db:
                jobs.fail_overdue(db)
        except OUTAGES as error:
            log.debug("Timeouts cannot be checked: %s", reason_of(error))
        except Exception as error:
            log.error("Timeouts cannot be checked", exc_info=error)
