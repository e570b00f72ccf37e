"""Items as JSON, CSV or Parquet, a piece at a time."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import Items, Lists, Values, as_objects, as_table

_PIECE_ROWS = 65_536
JSON_ROWS = 2000
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def pieces(items: Items, chosen: Indices) -> Iterator[pa.Table]:
    for start in range(0, max(len(chosen), 1), _PIECE_ROWS):
        yield as_table(items, chosen[start : start + _PIECE_ROWS])


def json_pieces(items: Items, chosen: Indices) -> Iterator[bytes]:
    """The inside of a JSON array, in pieces small enough to let other threads run between."""
    for start in range(0, len(chosen), JSON_ROWS):
        objects = as_objects(items, chosen[start : start + JSON_ROWS])
        yield b"," * (start > 0) + msgspec.json.encode(objects)[1:-1]


def csv_pieces(tables: Iterable[pa.Table], lengths: Mapping[str, int]) -> Iterator[bytes]:
    for number, table in enumerate(tables):
        flat = _flattened(table, lengths)
        names = _as_text(pa.array(list(flat), pa.string())).to_pylist()
        sink, options = io.BytesIO(), pyarrow.csv.WriteOptions(include_header=not number)
        pyarrow.csv.write_csv(pa.table(list(map(_as_text, flat.values())), names), sink, options)
        yield sink.getvalue()


def parquet_pieces(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    sink, first = _Tap(), next(tables)
    with pyarrow.parquet.ParquetWriter(sink, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            yield sink.drain()
    yield sink.drain()


def list_lengths(items: Items) -> dict[str, int]:
    """The longest list of each column that holds lists."""
    lengths = {}
    for name, column in items.items():
        if isinstance(column, Lists):
            lengths[name] = int(np.bincount(column.owners).max(initial=0))
        elif isinstance(column, Values) and column.values.ndim > 1:
            lengths[name] = column.values.shape[1]
    return lengths


def point_items(points: Sequence[Mapping[str, Any]], axes: Sequence[str]) -> pa.Table:
    """A monitoring table with a column for each axis and each statistic."""
    names = sorted({name for point in points for name in point["statistics"]} - set(axes))
    return pa.table(
        {
            "index": [point["index"] for point in points],
            **{axis: [point["params"][axis] for point in points] for axis in axes},
            "objective": pa.array([point["objective"] for point in points], pa.float64()),
            **{n: pa.array([p["statistics"].get(n) for p in points], pa.float64()) for n in names},
            "error": pa.array([point["error"] for point in points], pa.string()),
        }
    )


def _flattened(items: pa.Table, lengths: Mapping[str, int]) -> dict[str, Any]:
    """A list becomes a column for each of its places, such as reasons_0_column."""
    flat = {}
    for name, column in zip(items.column_names, items.columns, strict=True):
        if name not in lengths:
            flat[name] = column
            continue
        lists = column.combine_chunks()
        offsets = lists.offsets.to_numpy()
        counts = np.diff(offsets) * lists.is_valid().to_numpy(zero_copy_only=False)
        for place in range(lengths[name]):
            entries = lists.values.take(pa.array(offsets[:-1] + place, mask=counts <= place))
            if pa.types.is_struct(entries.type):
                fields = zip(entries.type.names, entries.flatten(), strict=True)
                flat |= {f"{name}_{place}_{field}": values for field, values in fields}
            else:
                flat[f"{name}_{place}"] = entries
    return flat


def _as_text(column: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if column.type not in (pa.string(), pa.large_string()):
        return column
    return pc.replace_substring_regex(column, _FORMULA, r"'\1", max_replacements=1)


class _Tap(io.RawIOBase):
    """A file that hands over what was written to it."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(self._pieces[-1])

    def drain(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)
