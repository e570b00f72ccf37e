"""The webhooks that are still to be delivered. One has no due time until its job ends."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from trimwatch.schemas.jobs import Webhook
from trimwatch.service.storage.database import now
from trimwatch.service.storage.schema import jobs, webhooks

_IS_ONE = webhooks.c.job_id == sa.bindparam("job")
_SCHEDULE = webhooks.update().where(_IS_ONE).values(due_at=sa.bindparam("time"))


def insert(db: sa.Connection, job_id: str, webhook: Webhook) -> None:
    db.execute(webhooks.insert(), webhook.model_dump() | {"job_id": job_id, "attempts": 0})


def schedule(db: sa.Connection, job_id: str, seconds: float = 0) -> None:
    db.execute(_SCHEDULE, {"job": job_id, "time": now() + timedelta(seconds=seconds)})


def claim(db: sa.Connection, most: int, seconds: float) -> Sequence[sa.Row[Any]]:
    """Some that are due, each with its job's state. No other process gets them for a while."""
    query = sa.select(webhooks, *jobs.c["status", "finished_at"]).join(jobs)
    is_due = webhooks.c.due_at <= now()
    due = db.execute(query.where(is_due).order_by(webhooks.c.due_at).limit(most)).all()
    taken = webhooks.update().where(_IS_ONE, is_due)
    taken = taken.values(attempts=webhooks.c.attempts + 1, due_at=now() + timedelta(0, seconds))
    # In order, so that two processes which do this at once cannot deadlock.
    return [hook for hook in sorted(due) if db.execute(taken, {"job": hook.job_id}).rowcount]


def delete(db: sa.Connection, job_id: str) -> None:
    db.execute(webhooks.delete().where(_IS_ONE), {"job": job_id})
