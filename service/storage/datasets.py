"""Stored tables, as compressed Arrow chunks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.data.columns import column_types
from trimwatch.algorithms.data.roles import ROW_IDS
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.schemas.common import Page
from trimwatch.schemas.datasets import Dataset, Reading
from trimwatch.schemas.jobs import JobRequest
from trimwatch.service.errors import DatasetInUse, NotFound
from trimwatch.service.storage.database import new_id, newest_first, now
from trimwatch.service.storage.idempotency import KeyColumns
from trimwatch.service.storage.schema import dataset_chunks, datasets

# Small chunks stay in the processor's cache, but each costs a call for every column.
_BYTES_PER_COLUMN, _SMALLEST_CHUNK, _LARGEST_CHUNK = 1 << 16, 1 << 19, 1 << 23
_LZ4 = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_ONE = datasets.select().where(
    datasets.c.id == sa.bindparam("id"), datasets.c.workspace == sa.bindparam("workspace")
)
_CHUNK = sa.select(dataset_chunks.c.payload).where(
    dataset_chunks.c.dataset_id == sa.bindparam("id"), dataset_chunks.c.chunk == sa.bindparam("at")
)


def describe(table: pa.Table, reading: Reading) -> Dataset:
    types = column_types(table)
    return Dataset(
        id=new_id(),
        rows=len(table),
        columns=list(types),
        types=types,
        has_row_ids=ROW_IDS in table.column_names,
        reading=reading,
        created_at=now(),
    )


def encode(table: pa.Table) -> list[pa.Buffer]:
    """Do this before the transaction, which holds up other writers for as long as it lasts."""
    size = min(max(_BYTES_PER_COLUMN * table.num_columns, _SMALLEST_CHUNK), _LARGEST_CHUNK)
    step = max(size * len(table) // max(table.nbytes, 1), 1)
    return [to_chunk(table.slice(start, step)) for start in range(0, len(table), step)]


def to_chunk(table: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=_LZ4) as writer:
        writer.write_table(table.combine_chunks())
    return sink.getvalue()


def from_chunk(payload: bytes, fields: list[int] | None = None) -> pa.Table:
    options = pa.ipc.IpcReadOptions(use_threads=False, included_fields=fields)
    return pa.ipc.open_stream(payload, options=options).read_all()


def insert(
    db: sa.Connection,
    workspace: str,
    dataset: Dataset,
    chunks: Sequence[pa.Buffer],
    key_columns: KeyColumns,
    *,
    belongs_to_job: bool = False,
) -> None:
    fields = dataset.model_dump(include={"id", "types", "has_row_ids", "reading", "created_at"})
    own = {"workspace": workspace, "row_count": dataset.rows, "belongs_to_job": belongs_to_job}
    db.execute(datasets.insert(), fields | own | key_columns)
    rows = [{"dataset_id": dataset.id, "chunk": at, "payload": c} for at, c in enumerate(chunks)]
    db.execute(dataset_chunks.insert(), rows)


def get(db: sa.Connection, workspace: str, dataset_id: str) -> Dataset:
    if (row := db.execute(_ONE, {"id": dataset_id, "workspace": workspace}).first()) is None:
        raise NotFound(f"There is no data set {dataset_id!r}.")
    return _dataset(row)


def of(db: sa.Connection, workspace: str, request: JobRequest) -> Dataset:
    assert request.dataset_id is not None  # A table that came inside the request has been stored.
    return get(db, workspace, request.dataset_id)


def page(db: sa.Connection, workspace: str, limit: int, cursor: str | None) -> Page[Dataset]:
    query = datasets.select().where(datasets.c.workspace == workspace, ~datasets.c.belongs_to_job)
    rows, next_cursor = newest_first(db, query, limit, cursor)
    return Page(items=[_dataset(row) for row in rows], next_cursor=next_cursor)


def pieces(db: sa.Connection, dataset: Dataset) -> Iterator[pa.Table]:
    """The table, one chunk at a time."""
    chunk, rows = 0, 0
    while rows < dataset.rows:
        piece = from_chunk(_payload(db, dataset, chunk))
        chunk, rows = chunk + 1, rows + len(piece)
        yield piece


def take(db: sa.Connection, dataset: Dataset, rows: Indices, columns: Sequence[str]) -> pa.Table:
    """These rows of those of the columns that it has. Every chunk but the last is equally long."""
    first = from_chunk(_payload(db, dataset, 0))
    fields = [at for at, name in enumerate(first.column_names) if name in columns]
    order = rows.argsort(kind="stable")
    chunks, places = np.divmod(rows[order], len(first))
    numbers, starts = np.unique(chunks, return_index=True)
    parts = [first.select(fields)[:0]] + [
        from_chunk(_payload(db, dataset, number), fields).take(at)
        for number, at in zip(numbers.tolist(), np.split(places, starts[1:]), strict=False)
    ]
    found = pa.concat_tables(parts)
    found = found.select([name for name in dict.fromkeys(columns) if name in found.column_names])
    return found.take(order.argsort(kind="stable")) if (np.diff(rows) < 0).any() else found


def _payload(db: sa.Connection, dataset: Dataset, chunk: int) -> bytes:
    payload: bytes | None = db.scalar(_CHUNK, {"id": dataset.id, "at": chunk})
    if payload is None:
        raise NotFound(f"Data set {dataset.id!r} has been deleted.")
    return payload


def delete(db: sa.Connection, workspace: str, dataset_id: str) -> None:
    get(db, workspace, dataset_id)
    try:
        db.execute(datasets.delete().where(datasets.c.id == dataset_id))
    except sa.exc.IntegrityError:
        raise DatasetInUse(f"Delete the jobs that use data set {dataset_id!r} first.") from None


def _dataset(row: sa.Row[Any]) -> Dataset:
    return Dataset.model_validate(
        {**row._mapping, "rows": row.row_count, "columns": list(row.types)}
    )
