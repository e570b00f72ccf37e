"""Stored grid points: statistics as plain rows, partitions and masks as compressed chunks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from trimwatch.algorithms.core.method import AnyMethod
from trimwatch.algorithms.core.results import Fit, Point, Statistics
from trimwatch.service.errors import NotFound
from trimwatch.service.storage.packing import compress, decompress, pack, unpack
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
        rest = replace(
            fit,
            params={},
            statistics={},
            labels=fit.labels[:0],
            snipped_cells=None if cells is None else cells[:0],
        )
        rows[fits][-1] |= {
            "objective": _finite(fit.objective),
            "warnings": [asdict(notice) for notice in fit.warnings],
            "parts": pack(rest),
        }
        rows[statistics] += [
            key | {"name": n, "value": _finite(v)} for n, v in fit.statistics.items()
        ]
        rows[partitions] += _chunks(key, fit.labels.astype("<i2"))
        if cells is not None:
            rows[masks] += _chunks(key, cells.astype("<i4").ravel())
    return rows


def save(db: sa.Connection, job_id: str, rows: Encoded) -> None:
    """Store points in place of any earlier ones, so that work done twice leaves one result."""
    indices = [row["fit_index"] for row in rows[fits]]
    db.execute(fits.delete().where(fits.c.job_id == job_id, fits.c.fit_index.in_(indices)))
    for table, items in rows.items():
        if items:
            db.execute(table.insert(), items)


def load(db: sa.Connection, job_id: str, index: int, method: AnyMethod) -> Point[Any]:
    row = db.execute(
        fits.select().where(fits.c.job_id == job_id, fits.c.fit_index == index)
    ).first()
    if row is None:
        raise NotFound(f"Job {job_id} has no fit {index}.")
    point = Point[Any](
        index=index, params=row.params, error=row.error, cluster_map=tuple(row.cluster_map)
    )
    if row.parts is None:
        return point
    fit = unpack(row.parts, Fit[method.model])  # type: ignore[name-defined]
    if fit.snipped_cells is not None:
        cells = _joined(db, masks, job_id, index, "<i4").reshape(-1, 2)
        fit = replace(fit, snipped_cells=cells.astype(np.int64))
    labels = _joined(db, partitions, job_id, index, "<i2").astype(np.int16)
    found = _statistics(db, job_id, statistics.c.fit_index == index)[index]
    return replace(point, fit=replace(fit, params=row.params, labels=labels, statistics=found))


def summaries(db: sa.Connection, job_id: str) -> list[dict[str, Any]]:
    """Every point with its statistics, and without its fit."""
    found = _statistics(db, job_id)
    columns = fits.c["params", "objective", "cluster_map", "warnings", "error"]
    query = sa.select(fits.c.fit_index.label("index"), *columns).where(fits.c.job_id == job_id)
    rows = db.execute(query.order_by(fits.c.fit_index)).mappings()
    return [
        {str(name): value for name, value in row.items()} | {"statistics": found[row["index"]]}
        for row in rows
    ]


def _statistics(db: sa.Connection, job_id: str, *where: Any) -> dict[int, Statistics]:
    query = sa.select(*statistics.c["fit_index", "name", "value"])
    found: dict[int, Statistics] = defaultdict(dict)
    for index, name, value in sorted(
        db.execute(query.where(statistics.c.job_id == job_id, *where))
    ):
        found[index][name] = value
    return found


def _chunks(key: dict[str, Any], values: NDArray[Any]) -> list[dict[str, Any]]:
    return [
        key | {"chunk": at, "payload": compress(values[start : start + _CHUNK_ITEMS].tobytes())}
        for at, start in enumerate(range(0, len(values), _CHUNK_ITEMS))
    ]


def _joined(
    db: sa.Connection, table: sa.Table, job_id: str, index: int, dtype: str
) -> NDArray[Any]:
    query = sa.select(table.c.payload).where(table.c.job_id == job_id, table.c.fit_index == index)
    return np.frombuffer(
        b"".join(map(decompress, db.scalars(query.order_by(table.c.chunk)))), dtype
    )


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
