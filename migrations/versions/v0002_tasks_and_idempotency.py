"""Each unit stores its task, and data sets and models their idempotency keys."""

import itertools
from collections import defaultdict
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_POINTS_PER_UNIT = {
    "tclust": 25,
    "screen": 2000,
    "tkmeans": 25,
    "mcd": 25,
    "rtclust": 200,
    "rlg": 25,
    "tclustreg": 25,
    "fuzzy_regression": 25,
    "cmeans": 25,
    "fuzzy_outliers": 25,
    "skmeans": 25,
    "sclust": 25,
    "snipem": 25,
    "stem": 25,
    "double_kmeans": 250,
    "snipped_double_kmeans": 250,
    "forward_search": 25,
    "forward_clusters": 25,
}
_UNITS_WITH_STABILITY = 16

_jobs = sa.table("jobs", sa.column("id"), sa.column("request", sa.JSON))
_units = sa.table("units", sa.column("job_id"), sa.column("unit"), sa.column("task", sa.JSON))


def upgrade() -> None:
    for table in "datasets", "models":
        op.add_column(table, sa.Column("idempotency_key", sa.String()))
        op.add_column(table, sa.Column("request_hash", sa.String()))
        columns = ["workspace", "idempotency_key"]
        op.create_index(f"ix_{table}_workspace_idempotency_key", table, columns, unique=True)
    op.add_column("units", sa.Column("task", sa.JSON()))
    _store_tasks(op.get_bind())
    with op.batch_alter_table("units") as units:
        units.alter_column("task", existing_type=sa.JSON(), nullable=False)


def _store_tasks(db: sa.Connection) -> None:
    db.execute(_units.update().where(_units.c.unit < 0).values(task={"kind": "finish"}))
    grids = sa.select(_units.c.job_id).where(_units.c.unit >= 0)
    for job_id, request in db.execute(_jobs.select().where(_jobs.c.id.in_(grids))).all():
        for number, points in enumerate(_points_of_units(request)):
            unit = _units.update().where(_units.c.job_id == job_id, _units.c.unit == number)
            db.execute(unit.values(task={"kind": "fit", "points": points}))


def _points_of_units(request: dict[str, Any]) -> list[list[int]]:
    """What a unit's number meant at revision 0001. It must not follow later changes to plans."""
    axes = request["grid"]
    grid = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    most = _POINTS_PER_UNIT[request["method"]]
    if request["stability"] is not None:
        most = min(most, -(-len(grid) // _UNITS_WITH_STABILITY))
    by_k = defaultdict[int, list[int]](list)
    for index, point in enumerate(grid):
        by_k[point.get("k") or 0].append(index)
    pieces = [
        piece.tolist()
        for points in by_k.values()
        for piece in np.array_split(points, -(-len(points) // most))
    ]
    together = round(most / len(pieces[0]))
    return [
        [index for piece in pieces[at : at + together] for index in piece]
        for at in range(0, len(pieces), together)
    ]
