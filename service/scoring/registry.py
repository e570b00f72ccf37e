"""Keeping models ready in memory."""

import threading
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sqlalchemy as sa
from cachetools import LRUCache, TTLCache

from trimwatch.algorithms.data.table import Segments, Table, table_to_assign
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.results import Reasons
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.encoding import decode_model
from trimwatch.algorithms.models.model import Detector
from trimwatch.schemas.models import Model
from trimwatch.service.storage import models
from trimwatch.service.tables.features import Roles
from trimwatch.service.work.resolve import method_named

_NAME_SECONDS = 1
_MODELS_KEPT = 256


@dataclass(frozen=True)
class Loaded:
    id: str
    method: AnyMethod
    roles: Roles
    detector: Detector[Any]
    no_reasons: Reasons | None
    """What the method gives for no rows, which is the usual case and need not be asked again."""

    def reasons(self, table: Table, rows: Indices) -> Reasons | None:
        return (
            self.method.reasons(self.detector.model, table, rows) if len(rows) else self.no_reasons
        )


class Registry:
    """A model never changes, so it is cached for good; what a name points at, for a second."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._lock = engine, threading.Lock()
        self._by_id = LRUCache[str, Loaded](_MODELS_KEPT)
        self._by_ref: TTLCache[tuple[str, str], Loaded] = TTLCache(_MODELS_KEPT, _NAME_SECONDS)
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
            loaded = loaded or _loaded(model, models.payload(db, model))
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


def _loaded(model: Model, payload: bytes) -> Loaded:
    method, roles = (
        method_named(model.method),
        Roles.of(model.features, model.params, model.id_column),
    )
    roles = replace(roles, segments_are_numbers=model.types.get(roles.segment_by or "") != "text")
    found = decode_model(payload)
    # Small batches are scored on the event loop, which must never wait for a kernel to load.
    response = None if roles.response is None else np.zeros(1)
    segments = None if roles.segment_by is None else Segments(("",), np.zeros(1, np.int64))
    table = table_to_assign(
        found.profile.medians[None], model.features, method.accepts, response, segments
    )
    method.assign(found.model, table)
    method.reasons(found.model, table, np.zeros(1, np.int64))
    method.assign_cells(found.model, table)
    return Loaded(
        model.id, method, roles, found, method.reasons(found.model, table, np.zeros(0, np.int64))
    )
