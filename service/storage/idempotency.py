"""Making a thing once, however often its request is sent."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import sqlalchemy as sa

from trimwatch.service.errors import KeyReused, ServiceError

Made = TypeVar("Made")
KeyColumns = dict[str, str]
"""To be stored in the new row, so that a key lasts exactly as long as what it made."""


@dataclass(frozen=True)
class Idempotency:
    engine: sa.Engine
    workspace: str
    key: str | None
    body: bytearray
    query: list[tuple[str, str]]

    def create(
        self,
        table: sa.Table,
        get: Callable[[sa.Connection, str, str], Made],
        make: Callable[[KeyColumns], Made],
    ) -> Made:
        """What this request has already made in the table, or else what `make` makes."""
        if self.key is None:
            return make({})
        if (earlier := self.earlier(table, get)) is not None:
            return earlier
        try:
            return make({"idempotency_key": self.key, "request_hash": self._request_hash})
        except (sa.exc.IntegrityError, ServiceError):
            # A simultaneous copy of the request may have taken the key, or the queue's last place.
            if (earlier := self.earlier(table, get)) is None:
                raise
            return earlier

    def earlier(
        self, table: sa.Table, get: Callable[[sa.Connection, str, str], Made]
    ) -> Made | None:
        if self.key is None:
            return None
        has_key = (table.c.workspace == self.workspace) & (table.c.idempotency_key == self.key)
        request_hash = self._request_hash  # It can take seconds, so no connection is held for it.
        with self.engine.connect() as db:
            row = db.execute(sa.select(table.c.id, table.c.request_hash).where(has_key)).first()
            if row is None:
                return None
            if row.request_hash != request_hash:
                raise KeyReused(
                    f"This Idempotency-Key made /v1/{table.name}/{row.id} from another body or "
                    "query. Use a new key."
                )
            return get(db, self.workspace, row.id)

    @cached_property
    def _request_hash(self) -> str:
        """It is stored, so a change here would refuse the retries of earlier requests."""
        digest = hashlib.sha256(self.body).hexdigest()
        query = repr(sorted(self.query)).encode()
        return digest + hashlib.sha256(query).hexdigest() if self.query else digest
