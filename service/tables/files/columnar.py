"""Parquet and Arrow files, whose columns come typed."""

import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from trimwatch.algorithms.data.columns import typed
from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.tables.files.arrow_size import unpacked_size
from trimwatch.service.tables.typed import check_size
from trimwatch.service.tables.uploads import hold

_TEXT = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()
_DAMAGE = pa.ArrowException, OSError, ValueError, EOFError, struct.error


def read_parquet(body: bytes | bytearray, config: Config) -> tuple[pa.Table, list[str]]:
    """The table, and the columns left out of it, which hold neither numbers, text nor times."""
    with _unless_damaged("Parquet file"):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(body))
        check_size(file.metadata.num_rows, file.metadata.num_columns, config)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        _check_bytes(sum(group.total_byte_size for group in groups), config)
        # Text stays a dictionary until its full size is known.
        schema = file.schema_arrow
        text = [field.name for field in schema if field.type in _TEXT]
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(body), read_dictionary=text)
        flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
        return _plain(schema, file.iter_batches(columns=flat), config)


def read_arrow(body: bytes | bytearray, config: Config) -> tuple[pa.Table, list[str]]:
    with _unless_damaged("Arrow file or stream"):
        _check_bytes(unpacked_size(body), config)
        if not body.startswith(b"ARROW1"):
            stream = pa.ipc.open_stream(pa.py_buffer(body))
            return _plain(stream.schema, stream, config)
        file = pa.ipc.open_file(pa.py_buffer(body))
        return _plain(file.schema, map(file.get_batch, range(file.num_record_batches)), config)


@contextmanager
def _unless_damaged(kind: str) -> Iterator[None]:
    try:
        yield
    except NoRows:
        raise
    except _DAMAGE:
        raise MalformedBody(f"The body is not a whole {kind}.") from None


def _plain(
    schema: pa.Schema, batches: Iterable[pa.RecordBatch], config: Config
) -> tuple[pa.Table, list[str]]:
    """The names of a pandas index stay in the metadata."""
    kept, rows, size = [], 0, 0
    for batch in batches:
        check_size(rows := rows + len(batch), batch.num_columns, config)
        batch.validate(full=True)
        more = sum(int(_sizes(column).sum()) for column in batch.columns)
        _check_bytes(size := size + more, config)
        hold(more)
        kept.append(batch)
    if not rows and kept == []:
        raise NoRows
    table, names, columns = pa.Table.from_batches(kept), [], []
    for name, column in zip(table.column_names, table.columns, strict=True):
        with suppress(InvalidInput):
            columns.append(typed(name, column))
            names.append(name)
    if not (rows and columns):
        what = f"Column {schema.names[0]!r} holds no numbers, text or times." if schema else ""
        raise InvalidRequest(what) if what and not columns else NoRows
    left_out = [name for name in schema.names if name not in names]
    return pa.table(columns, names, metadata=schema.metadata), left_out


def _sizes(column: pa.Array) -> np.ndarray:
    """The bytes of each cell, once it no longer shares them with others."""
    if pa.types.is_dictionary(column.type) and len(column.dictionary):
        return np.asarray(_sizes(column.dictionary)[column.indices.fill_null(0).to_numpy()])
    if column.type in (pa.string_view(), pa.binary_view()) and len(column):
        lengths = np.frombuffer(column.buffers()[1], np.uint32, 4 * len(column), 16 * column.offset)
        return np.asarray(lengths[::4] * np.asarray(column.is_valid()))
    if column.type in _TEXT:
        return np.asarray(pc.binary_length(column).fill_null(0))
    return np.broadcast_to(column.nbytes // max(len(column), 1), len(column))


def _check_bytes(size: int, config: Config) -> None:
    if size > 2 * config.max_body_bytes:
        raise TooLarge(f"The table unpacks to over the limit of {2 * config.max_body_bytes} bytes.")
