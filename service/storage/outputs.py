"""What a unit stores for the API to hand out as it is: documents, and lists of items.

A list is stored in each order that it can be read in. Within an order, the items that agree on
every filter form a group with chunks of its own, so a page reads little more than it returns,
however rare its items are.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import Items, as_table, numbers
from trimwatch.service.errors import NotFound
from trimwatch.service.storage.datasets import from_chunk, to_chunk
from trimwatch.service.storage.schema import outputs
from trimwatch.service.tables.downloads import list_lengths

Chunks = dict[str, list[Any]]
"""The payloads to store under each name."""

_CHUNK_ITEMS = 4096  # Fewer would make a short page quicker, and a download slower.
_PIECE_ITEMS = 8192  # What each reader holds in memory.
_POSITION = ""
_ZSTD = pa.Codec("zstd", 1)
_SPAN = (
    sa.select(outputs.c.payload)
    .where(*(outputs.c[key] == sa.bindparam(key) for key in ("job_id", "unit", "name")))
    .where(outputs.c.chunk.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(outputs.c.chunk)
)


def encode_document(name: str, content: bytes) -> Chunks:
    return {name: [_ZSTD.compress(content, asbytes=True)]}


def encode_list(name: str, items: Items, order: Indices, filters: Sequence[str]) -> Chunks:
    """The items in this order. `filters` name the columns of true, false or null to select by."""
    values = {column: np.nan_to_num(numbers(items, column), nan=-1)[order] for column in filters}
    codes = np.zeros(len(order))
    for column in values.values():
        codes = 3 * codes + column
    marks = np.arange(0, len(order) + _CHUNK_ITEMS, _CHUNK_ITEMS)
    chunks, groups = {f"{name}/empty": [to_chunk(as_table(items, order[:0]))]}, []
    for number, code in enumerate(np.unique(codes)):
        positions = np.flatnonzero(codes == code)
        chunks[f"{name}/{number}"] = [
            to_chunk(as_table(items, order[at]).append_column(_POSITION, pa.array(at)))
            for at in np.split(positions, range(_CHUNK_ITEMS, len(positions), _CHUNK_ITEMS))
        ]
        shared = {column: int(found[positions[0]]) for column, found in values.items()}
        groups.append({"values": shared, "before": positions.searchsorted(marks).tolist()})
    index = {"filters": filters, "lengths": list_lengths(items), "groups": groups}
    return chunks | encode_document(name, orjson.dumps(index))


def insert(db: sa.Connection, job_id: str, unit: int, chunks: Chunks) -> None:
    rows = [
        {"job_id": job_id, "unit": unit, "name": name, "chunk": at, "payload": payload}
        for name, payloads in chunks.items()
        for at, payload in enumerate(payloads)
    ]
    db.execute(outputs.insert(), rows)


@dataclass(frozen=True)
class Outputs:
    """What one unit has stored. Each read takes a connection for itself alone."""

    engine: sa.Engine
    job_id: str
    unit: int

    def has(self, name: str) -> bool:
        with self.engine.connect() as db:
            return bool(self._found(db, name, 0, 0))

    def document(self, name: str) -> bytes:
        [payload] = self.chunks(name, 0, 0)
        return bytes(pa.CompressedInputStream(pa.BufferReader(payload), "zstd").read())

    def select(self, name: str, **wanted: bool | None) -> "Selection":
        """The items of a list that have these values. None stands for any."""
        index = orjson.loads(self.document(name))
        wanted = {column: value for column, value in wanted.items() if value is not None}
        before = {
            f"{name}/{number}": np.array(group["before"])
            for number, group in enumerate(index["groups"])
            if wanted.items() <= group["values"].items()
        }
        return Selection(self, name, before, index["filters"], index["lengths"])

    def chunks(self, name: str, first: int, last: int) -> Sequence[bytes]:
        with self.engine.connect() as db:
            if len(found := self._found(db, name, first, last)) <= last - first:
                raise NotFound(f"Job {self.job_id} has been deleted.")
        return found

    def _found(self, db: sa.Connection, name: str, first: int, last: int) -> Sequence[bytes]:
        key = {"job_id": self.job_id, "unit": self.unit, "name": name}
        return db.scalars(_SPAN, key | {"first": first, "last": last}).all()


@dataclass(frozen=True)
class Selection:
    outputs: Outputs
    name: str
    before: dict[str, Indices]
    """For each chosen group, how many of its items come before evenly spaced marks in the list."""
    filters: list[str]
    lengths: dict[str, int]
    """The longest list in each column of lists, which CSV must know before its first line."""

    def __len__(self) -> int:
        return sum(int(counts[-1]) for counts in self.before.values())

    def pieces(self, start: int, stop: int) -> Iterator[pa.Table]:
        """The chosen items from start to stop, as one table or more."""
        if start >= (stop := min(stop, len(self))):
            yield from_chunk(self.outputs.chunks(f"{self.name}/empty", 0, 0)[0])
        for at in range(start, stop, _PIECE_ITEMS):
            yield self._read(at, min(at + _PIECE_ITEMS, stop))

    def _read(self, start: int, stop: int) -> pa.Table:
        totals = np.sum(list(self.before.values()), axis=0)
        marks = [totals.searchsorted(start, "right") - 1, totals.searchsorted(stop)]
        parts = []
        for name, counts in self.before.items():
            first, end = counts[marks].tolist()
            if first < end:
                chunks = self.outputs.chunks(name, first // _CHUNK_ITEMS, (end - 1) // _CHUNK_ITEMS)
                whole = pa.concat_tables(map(from_chunk, chunks))
                parts.append(whole.slice(first % _CHUNK_ITEMS, end - first))
        items = pa.concat_tables(parts)
        order = items[_POSITION].to_numpy().argsort(kind="stable")
        return items.drop_columns(_POSITION).take(order[start - totals[marks[0]] :][: stop - start])
