"""Items as JSON, CSV or Parquet, a piece at a time."""

import io
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice, pairwise, repeat
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from trimwatch.algorithms.fitting.sentences import sentence
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import Items, Lists, Values, as_table, every, structs

PIECE_ROWS = 4096  # What each reader holds in memory.
JSON_ROWS = 2000
_PIECES_PER_GROUP = 3  # Parquet's writer keeps some 20 kB for each group of rows, until its end.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def pieces(items: Items, chosen: Indices | None = None) -> Iterator[pa.Table]:
    chosen = every(items) if chosen is None else chosen
    for start in range(0, max(len(chosen), 1), PIECE_ROWS):
        yield as_table(items, chosen[start : start + PIECE_ROWS])


def slices(table: pa.Table, start: int, stop: int) -> Iterator[pa.Table]:
    for at in range(start, max(stop, start + 1), PIECE_ROWS):
        yield table[at : min(at + PIECE_ROWS, stop)]


def json_pieces(lists: Iterable[list[Any]]) -> Iterator[bytes]:
    """The inside of a JSON array. Lists of JSON_ROWS let other threads run between."""
    for number, objects in enumerate(lists):
        yield b"," * (number > 0) + msgspec.json.encode(objects)[1:-1]


def object_lists(tables: Iterable[pa.Table]) -> Iterator[list[Any]]:
    for table in tables:
        for batch in table.combine_chunks().to_batches(JSON_ROWS):
            if len(batch):
                yield _plain(batch.to_struct_array())


def _plain(array: pa.Array) -> list[Any]:
    """As `to_pylist`, but several times as fast, and with a struct for each dictionary."""
    if pa.types.is_struct(array.type):
        return structs(dict(zip(array.type.names, map(_plain, array.flatten()), strict=True)))
    if pa.types.is_large_list(array.type):
        offsets = array.offsets.to_numpy()
        entries = _plain(array.values[offsets[0] : offsets[-1]])
        found: list[Any] = [entries[a:b] for a, b in pairwise((offsets - offsets[0]).tolist())]
    else:
        # With a null among them, integers would become floats.
        is_filled = array.null_count and pa.types.is_integer(array.type)
        found = (array.fill_null(0) if is_filled else array).to_numpy(False).tolist()
    if array.null_count:
        for at in np.flatnonzero(array.is_null().to_numpy(False)).tolist():
            found[at] = None
    return found


def file_pieces(
    tables: Iterator[pa.Table], form: str, lengths: Mapping[str, int]
) -> Iterator[bytes]:
    tables = map(_with_sentences, tables) if "reasons" in lengths else tables
    if form == "parquet":
        return _parquet_pieces(tables)
    return map(partial(_csv, lengths), tables, chain([True], repeat(False)))


def _with_sentences(items: pa.Table) -> pa.Table:
    reasons = items["reasons"].combine_chunks()
    said = pa.array(map(sentence, reasons.drop_null().to_pylist()), pa.string())
    column = pc.replace_with_mask(pa.nulls(len(items), pa.string()), reasons.is_valid(), said)
    return items.add_column(items.column_names.index("reasons"), "reason", column)


def _csv(lengths: Mapping[str, int], items: pa.Table, with_header: bool) -> bytes:
    flat = _flattened(items, lengths)
    names = _as_text(pa.array(list(flat), pa.string())).to_pylist()
    sink, options = io.BytesIO(), pyarrow.csv.WriteOptions(include_header=with_header)
    pyarrow.csv.write_csv(pa.table(list(map(_as_text, flat.values())), names), sink, options)
    return sink.getvalue()


def _parquet_pieces(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    groups = map(pa.concat_tables, iter(lambda: list(islice(tables, _PIECES_PER_GROUP)), []))
    sink, table = io.BytesIO(), next(groups)
    # Scores hardly repeat, and a dictionary of them costs time and memory.
    with pyarrow.parquet.ParquetWriter(sink, table.schema, use_dictionary=False) as writer:
        writer.write_table(table)
        del table  # No reader holds rows while it waits for its turn.
        for _ in map(writer.write_table, groups):
            yield sink.getvalue()
            sink.truncate(sink.seek(0))  # The writer counts its own offsets.
    yield sink.getvalue()


def list_lengths(items: Items) -> dict[str, int]:
    """The most entries that each column of lists can have. That depends on the model alone."""
    lengths = {}
    for name, column in items.items():
        if isinstance(column, Lists):
            lengths[name] = column.most
        elif isinstance(column, Values) and column.values.ndim > 1:
            lengths[name] = column.values.shape[1]
    return lengths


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
