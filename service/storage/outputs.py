"""What a unit stores for the API to hand out as it is: documents, and lists of items.

A list is stored in each order that it can be read in, by one unit or in parts by several. Items
that agree on every filter have chunks of their own, and an index says where each chunk begins and
ends. So a page reads little more than it returns, however rare its items are.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import sqlalchemy as sa
from numpy.typing import NDArray

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.models.items import Items, as_table, every, numbers
from trimwatch.service.errors import NotFound
from trimwatch.service.storage.compression import compressed, decompressed
from trimwatch.service.storage.datasets import from_chunk, to_chunk
from trimwatch.service.storage.schema import outputs
from trimwatch.service.tables.downloads import PIECE_ROWS, list_lengths

Chunks = dict[str, list[Any]]
"""The payloads to store under each name."""

_CHUNK_ITEMS = 4096  # Fewer would make a short page quicker, and a download slower.
_POSITION = ""
_NAMED = sa.select(outputs.c.unit, outputs.c.payload).where(
    outputs.c.job_id == sa.bindparam("job"),
    outputs.c.name == sa.bindparam("name"),
    outputs.c.unit.in_(sa.bindparam("units", expanding=True)),
    outputs.c.chunk.in_(sa.bindparam("chunks", expanding=True)),
)


def encode_document(name: str, content: bytes) -> Chunks:
    return {name: [compressed(content)]}


def encode_rows(items: Items, first: int = 0) -> Chunks:
    filters = [name for name in ("flagged", "trimmed") if name in items]
    by_score = encode_list("rows by score", items, filters, first, "score")
    return encode_list("rows by row", items, filters, first) | by_score


def encode_list(
    name: str, items: Items, filters: Sequence[str], first: int = 0, falling: str | None = None
) -> Chunks:
    """Items that begin at a position of the whole list, in its order or by a falling column.

    `filters` name the columns of true, false or null to select by.
    """
    positions = every(items)
    keys = _keys(first + positions, numbers(items, falling)[positions] if falling else None)
    order = keys.real.argsort(kind="stable")
    values = {
        column: np.nan_to_num(numbers(items, column), nan=-1)[positions] for column in filters
    }
    codes = np.zeros(len(positions))
    for column in values.values():
        codes = 3 * codes + column
    payloads, entries = [to_chunk(as_table(items, order[:0]))], []
    for code in np.unique(codes):
        group = order[codes[order] == code]
        table = as_table(items, group).append_column(_POSITION, pa.array(first + group))
        shared = {column: int(found[group[0]]) for column, found in values.items()}
        for start in range(0, len(group), _CHUNK_ITEMS):
            payloads.append(to_chunk(table.slice(start, _CHUNK_ITEMS)))
            at = group[start : start + _CHUNK_ITEMS]
            entries.append([shared, len(at), keys[at[[0, -1]]].view(float).tolist()])
    index = {"filters": filters, "falling": falling, "lengths": list_lengths(items)}
    described = encode_document(name, orjson.dumps(index | {"chunks": entries}))
    return described | {f"{name}/items": payloads}


def _keys(positions: Indices, falling: Floats | None) -> NDArray[np.complex128]:
    """Complex numbers sort by their real part first, and so serve as pairs. Null comes last."""
    leading = 0 if falling is None else np.nan_to_num(-falling, nan=np.finfo(float).max)
    return np.asarray(leading + 1j * positions)


def insert(db: sa.Connection, job_id: str, unit: int, chunks: Chunks) -> None:
    rows = [
        {"job_id": job_id, "unit": unit, "name": name, "chunk": at, "payload": payload}
        for name, payloads in chunks.items()
        for at, payload in enumerate(payloads)
    ]
    db.execute(outputs.insert(), rows)


class _Chunk(NamedTuple):
    unit: int
    number: int
    size: int
    first: complex
    last: complex


@dataclass(frozen=True)
class Outputs:
    """What some units of a job have stored. Each read takes a connection for itself alone."""

    engine: sa.Engine
    job_id: str
    units: Sequence[int]

    def documents(self, name: str) -> dict[int, bytes]:
        """By unit."""
        found = self._found(name, self.units, [0], 1)
        return {row.unit: decompressed(row.payload) for row in found}

    def document(self, name: str) -> bytes:
        [content] = self.documents(name).values()
        return content

    def has(self, name: str) -> bool:
        return bool(self._found(name, self.units, [0], 0))

    def select(self, name: str, **wanted: bool | None) -> "Selection":
        """The items of a list that have these values. None stands for any."""
        indexes = {unit: orjson.loads(text) for unit, text in self.documents(name).items()}
        wanted = {column: value for column, value in wanted.items() if value is not None}
        chunks = [
            _Chunk(unit, number, size, complex(*ends[:2]), complex(*ends[2:]))
            for unit, index in indexes.items()
            for number, (shared, size, ends) in enumerate(index["chunks"], 1)
            if wanted.items() <= shared.items()
        ]
        unit, index = indexes.popitem()
        facts = index["filters"], index["falling"], index["lengths"]
        return Selection(self, f"{name}/items", unit, chunks, *facts)

    def tables(self, name: str, unit: int, numbers: Sequence[int]) -> list[pa.Table]:
        return [from_chunk(row.payload) for row in self._found(name, [unit], numbers, len(numbers))]

    def _found(
        self, name: str, units: Sequence[int], chunks: Sequence[int], least: int
    ) -> Sequence[Any]:
        key = {"job": self.job_id, "name": name, "units": list(units), "chunks": chunks}
        with self.engine.connect() as db:
            if len(found := db.execute(_NAMED, key).all()) < least:
                raise NotFound(f"Job {self.job_id} has been deleted.")
        return found


@dataclass(frozen=True)
class Selection:
    outputs: Outputs
    name: str
    any_unit: int
    """Its chunk 0 has the columns and no item."""
    chunks: list[_Chunk]
    filters: list[str]
    falling: str | None
    lengths: dict[str, int]
    """The most entries in each column of lists, which CSV must know before its first line."""

    def __len__(self) -> int:
        return sum(chunk.size for chunk in self.chunks)

    def pieces(self, start: int, stop: int) -> Iterator[pa.Table]:
        """The chosen items from start to stop, as one table or more."""
        if start >= (stop := min(stop, len(self))):
            yield from self.outputs.tables(self.name, self.any_unit, [0])
        # Units' chunks interleave by score, and smaller pieces would read each one many times.
        interleaved = len(self.outputs.units) * _CHUNK_ITEMS if self.falling else 0
        step = max(PIECE_ROWS, interleaved)
        for at in range(start, stop, step):
            yield self._read(at, min(at + step, stop))

    @cached_property
    def _spans(self) -> tuple[Indices, Indices, Indices]:
        """Each chunk's size, and the places in the selection that its items must lie between."""
        _, _, sizes, firsts, lasts = map(np.array, zip(*self.chunks, strict=True))

        def items_up_to(ends: NDArray[Any], keys: NDArray[Any], side: Any) -> Indices:
            order = ends.argsort()
            return np.asarray(np.r_[0, sizes[order].cumsum()][ends[order].searchsorted(keys, side)])

        return sizes, items_up_to(lasts, firsts, "left"), items_up_to(firsts, lasts, "right")

    def _read(self, start: int, stop: int) -> pa.Table:
        sizes, begins, ends = self._spans
        needed: dict[int, list[int]] = {}
        for at in np.flatnonzero((begins < stop) & (ends > start)):
            needed.setdefault(self.chunks[at].unit, []).append(self.chunks[at].number)
        items = pa.concat_tables(
            table for pair in needed.items() for table in self.outputs.tables(self.name, *pair)
        )
        falling = items[self.falling].to_numpy() if self.falling else None
        order = _keys(items[_POSITION].to_numpy(), falling).argsort(kind="stable")
        skipped = start - sizes[ends <= start].sum()
        return items.drop_columns(_POSITION).take(order[skipped:][: stop - start])
