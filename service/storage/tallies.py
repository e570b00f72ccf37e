"""What each model has scored on each day, in UTC. These are counts, and never a cell's value."""

import threading
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import sqlalchemy as sa

from trimwatch.algorithms.models.drift import Tally
from trimwatch.service.storage.database import now, upsert
from trimwatch.service.storage.schema import model_days, models


def plain(tally: Tally) -> dict[str, Any]:
    return vars(tally) | {"bins": tally.bins.tolist()}


def tally_of(fields: dict[str, Any]) -> Tally:
    return replace(Tally(**fields), bins=np.array(fields["bins"], np.int64))


def add(db: sa.Connection, model_id: str, day: date, tally: Tally) -> None:
    """Nothing is kept for a model that has been deleted."""
    model = sa.select(models.c.id, sa.literal(day)).where(models.c.id == model_id)
    # The empty update locks the day's row against other processes.
    locked = (
        upsert(db, model_days)
        .from_select(["model_id", "day"], model.with_for_update(read=True, key_share=True))
        .on_conflict_do_update(index_elements=["model_id", "day"], set_={"day": day})
    )
    if (row := db.execute(locked.returning(model_days.c.tally)).first()) is not None:
        total = tally + tally_of(row.tally) if row.tally else tally
        is_one = (model_days.c.model_id == model_id) & (model_days.c.day == day)
        db.execute(model_days.update().where(is_one).values(tally=plain(total)))


def history(db: sa.Connection, model_id: str, since: date) -> dict[date, Tally]:
    query = model_days.select().where(model_days.c.model_id == model_id, model_days.c.day >= since)
    return {row.day: tally_of(row.tally) for row in db.execute(query.order_by(model_days.c.day))}


class Tallies:
    """The counts that a process has yet to store, so that no request waits for a write."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._adding, self._storing = engine, threading.Lock(), threading.Lock()
        self._unstored: dict[tuple[str, date], Tally] = {}

    def add(self, model_id: str, tally: Tally, day: date | None = None) -> None:
        key = model_id, day or now().date()
        with self._adding:
            self._unstored[key] = self._unstored[key] + tally if key in self._unstored else tally

    def store(self) -> None:
        with self._storing:
            with self._adding:
                taken, self._unstored = self._unstored, {}
            try:
                for key in list(taken):
                    with self._engine.begin() as db:
                        add(db, *key, taken[key])
                    del taken[key]
            finally:
                for (model_id, day), tally in taken.items():
                    self.add(model_id, tally, day)
