"""Stored grid points: statistics as plain rows, partitions and masks as compressed chunks."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from trimwatch.algorithms.fitting.results import Point, Statistics
from trimwatch.algorithms.models.encoding import decode_fit, encode_fit
from trimwatch.service.errors import NotFound
from trimwatch.service.storage.compression import compressed, decompressed
from trimwatch.service.storage.schema import fits, masks, partitions, statistics

_CHUNK_ITEMS = 1 << 22
Encoded = dict[sa.Table, list[dict[str, Any]]]


def encode(job_id: str, points: Sequence[Point[Any]]) -> Encoded:
    """The points as rows of their tables. Do this before the transaction, to keep that short."""
    rows: Encoded = {fits: [], statistics: [], partitions: [], masks: []}
    for point in points:
        key, fit = {"job_id": job_id, "fit_index": point.index}, point.fit
        rows[fits].append(
            key
            | {"params": point.params, "cluster_map": point.cluster_map, "error": point.error}
            | {"objective": None, "warnings": [], "parts": None}
        )
        if fit is None:
            continue
        cells = fit.snipped_cells
        rest = replace(fit, snipped_cells=None if cells is None else cells[:0])
        rows[fits][-1] |= {
            "objective": _finite(fit.objective),
            "warnings": [asdict(notice) for notice in fit.warnings],
            "parts": encode_fit(rest),
        }
        rows[statistics] += _statistic_rows(key, fit.statistics)
        rows[partitions] += _chunks(key, fit.labels.astype("<i2"))
        if cells is not None:
            rows[masks] += _chunks(key, cells.astype("<i4").ravel())
    return rows


def save(db: sa.Connection, job_id: str, rows: Encoded) -> None:
    """Store points in place of any earlier ones."""
    indices = [row["fit_index"] for row in rows[fits]]
    db.execute(fits.delete().where(fits.c.job_id == job_id, fits.c.fit_index.in_(indices)))
    for table, items in rows.items():
        if items:
            db.execute(table.insert(), items)


def only_adds_to(stored: Point[Any], point: Point[Any]) -> bool:
    """Whether a point is one that was loaded, but for its cluster map and further statistics."""
    if stored.fit is None or point.fit is None:
        return stored is point
    before, now = vars(stored.fit), vars(point.fit)
    is_same = all(now[name] is before[name] for name in now if name != "statistics")
    return is_same and stored.fit.statistics.items() <= point.fit.statistics.items()


def amend(db: sa.Connection, job_id: str, pairs: Iterable[tuple[Point[Any], Point[Any]]]) -> None:
    """Store what each point adds to the stored one, and leave its large parts where they are."""
    maps, added = [], []
    for stored, point in pairs:
        if stored.fit and point.fit:
            maps.append({"index": point.index, "cluster_map": point.cluster_map})
            new = {n: v for n, v in point.fit.statistics.items() if n not in stored.fit.statistics}
            added += _statistic_rows({"job_id": job_id, "fit_index": point.index}, new)
    update = fits.update().where(fits.c.job_id == job_id, fits.c.fit_index == sa.bindparam("index"))
    for statement, rows in (update, maps), (statistics.insert(), added):
        if rows:
            db.execute(statement, rows)


def load(db: sa.Connection, job_id: str, indices: range) -> list[Point[Any]]:
    def select(table: sa.Table) -> Sequence[Any]:
        query = table.select().where(table.c.job_id == job_id)
        query = query.where(table.c.fit_index.between(indices[0], indices[-1]))
        return db.execute(query.order_by(*table.primary_key)).all()

    found = _by_point(select(statistics))
    labels, cells = _joined(select(partitions), "<i2"), _joined(select(masks), "<i4")
    # Read last, so that a job deleted meanwhile is not found, and not found in part.
    if len(rows := select(fits)) < len(indices):
        raise NotFound(f"Job {job_id} has been deleted.")
    points = []
    for row in rows:
        index, fit = row.fit_index, None
        if row.parts is not None:
            fit = decode_fit(
                row.parts, params=row.params, labels=labels[index], statistics=found[index]
            )
            if index in cells:
                fit = replace(fit, snipped_cells=cells[index].reshape(-1, 2).astype(np.int64))
        fields = {"params": row.params, "error": row.error, "cluster_map": tuple(row.cluster_map)}
        points.append(Point(index=index, fit=fit, **fields))
    return points


def indices(db: sa.Connection, job_id: str) -> Sequence[int]:
    return db.scalars(sa.select(fits.c.fit_index).where(fits.c.job_id == job_id)).all()


def summaries(db: sa.Connection, job_id: str) -> list[dict[str, Any]]:
    """Every point with its statistics, and without its fit."""
    found = _by_point(db.execute(statistics.select().where(statistics.c.job_id == job_id)))
    columns = fits.c["params", "objective", "cluster_map", "warnings", "error"]
    query = sa.select(fits.c.fit_index.label("index"), *columns).where(fits.c.job_id == job_id)
    rows = db.execute(query.order_by(fits.c.fit_index)).mappings()
    return [
        {str(name): value for name, value in row.items()} | {"statistics": found[row["index"]]}
        for row in rows
    ]


def _statistic_rows(key: dict[str, Any], values: Statistics) -> list[dict[str, Any]]:
    return [key | {"name": name, "value": _finite(value)} for name, value in values.items()]


def _by_point(rows: Iterable[Any]) -> dict[int, Statistics]:
    found: dict[int, Statistics] = defaultdict(dict)
    for _, index, name, value in sorted(map(tuple, rows)):
        found[index][name] = value
    return found


def _chunks(key: dict[str, Any], values: NDArray[Any]) -> list[dict[str, Any]]:
    return [
        key | {"chunk": at, "payload": compressed(values[start : start + _CHUNK_ITEMS].tobytes())}
        for at, start in enumerate(range(0, len(values), _CHUNK_ITEMS))
    ]


def _joined(chunks: Iterable[Any], dtype: str) -> dict[int, NDArray[Any]]:
    found: dict[int, bytearray] = defaultdict(bytearray)
    for chunk in chunks:
        found[chunk.fit_index] += decompressed(chunk.payload)
    return {index: np.frombuffer(content, dtype) for index, content in found.items()}


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
