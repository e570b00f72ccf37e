"""Keeping models ready in memory."""

import threading
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache, TTLCache

from trimwatch.algorithms.models.model import Model, decode_model
from trimwatch.service.storage import models

_NAME_SECONDS = 1
_BYTES_KEPT = 2**27  # Of model files. Ready to score, a model takes several times as much.
_LEAST_BYTES = _BYTES_KEPT // 256


@dataclass(frozen=True)
class Loaded:
    id: str
    name: str
    model: Model[Any]
    size: int


class Registry:
    """A model never changes, so it is cached for good; what a name points at, for a second."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._lock = engine, threading.Lock()
        self._by_id = LRUCache[str, Loaded](_BYTES_KEPT, attrgetter("size"))
        self._by_ref: TTLCache[tuple[str, str], Loaded] = TTLCache(
            _BYTES_KEPT, _NAME_SECONDS, getsizeof=attrgetter("size")
        )
        self._changes = 0

    def cached(self, workspace: str, ref: str) -> Loaded | None:
        with self._lock:
            return self._by_ref.get((workspace, ref))

    def load(self, workspace: str, ref: str) -> Loaded:
        changes = self._changes
        with self._engine.connect() as db:
            model = models.get(db, workspace, ref)
            with self._lock:
                loaded = self._by_id.get(model.id)
            loaded = loaded or _loaded(model.id, model.name, models.payload(db, model))
        with self._lock:
            if changes == self._changes:
                self._by_id[model.id] = self._by_ref[workspace, ref] = loaded
        return loaded

    def forget(self, model_id: str) -> None:
        """Call it after any change to a name, so that this process sees the change at once."""
        with self._lock:
            self._changes += 1
            self._by_ref.clear()
            self._by_id.pop(model_id, None)


def _loaded(model_id: str, name: str, payload: bytes) -> Loaded:
    model = decode_model(payload)
    model.warm_up()  # Small batches are scored on the event loop, which must never wait.
    return Loaded(model_id, name, model, min(max(len(payload), _LEAST_BYTES), _BYTES_KEPT // 2))
