"""Parquet and Arrow files, whose columns come typed."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from trimwatch.algorithms.data.columns import from_decimal, typed
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.tables.typed import check_size
from trimwatch.service.tables.uploads import hold


def read_parquet(body: bytes | bytearray, config: Config) -> pa.Table:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(body))
        check_size(file.metadata.num_rows, file.metadata.num_columns, config)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        _check_bytes(sum(group.total_byte_size for group in groups), config)
        # Text stays a dictionary until its full size is known.
        text = [field.name for field in file.schema_arrow if _is_text(field.type)]
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(body), read_dictionary=text)
        return _plain(file.schema_arrow, file.iter_batches(), config)
    except InvalidInput:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise MalformedBody("The body is not a whole Parquet file.") from None


def read_arrow(body: bytes | bytearray, config: Config) -> pa.Table:
    _check_bytes(_declared_size(body), config)
    try:
        if not body.startswith(b"ARROW1"):
            stream = pa.ipc.open_stream(pa.py_buffer(body))
            return _plain(stream.schema, stream, config)
        file = pa.ipc.open_file(pa.py_buffer(body))
        return _plain(file.schema, map(file.get_batch, range(file.num_record_batches)), config)
    except InvalidInput:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise MalformedBody("The body is not a whole Arrow file or stream.") from None


def _declared_size(body: bytes | bytearray) -> int:
    """What an Arrow file's compressed buffers unpack to, which pyarrow learns only by doing it.

    Each is its full length in 8 aligned bytes, and then an LZ4 or Zstandard frame.
    """
    words = np.frombuffer(body, "<i8", len(body) // 8)
    starts = words.view("<u4")[2::2]
    lengths = words[:-1][(starts == 0x184D2204) | (starts == 0xFD2FB528)]
    return int(lengths[(lengths > 0) & (lengths < 2**45)].sum(dtype=float))


def _plain(schema: pa.Schema, batches: Iterable[pa.RecordBatch], config: Config) -> pa.Table:
    """Integers, floats and text. The names of a pandas index stay in the metadata."""
    kept, rows, size = [], 0, 0
    for batch in batches:
        rows += len(batch)
        check_size(rows, batch.num_columns, config)
        batch.validate(full=True)
        size += sum(map(_full_size, batch.columns))
        _check_bytes(size, config)
        columns = list(map(typed, schema.names, batch.columns))
        kept.append(pa.RecordBatch.from_arrays(columns, schema.names))
        hold(kept[-1].nbytes)
    if not rows:
        raise InvalidRequest("The table has no rows.")
    columns = pa.Table.from_batches(kept).columns
    columns = [from_decimal(c) if pa.types.is_decimal(c.type) else c for c in columns]
    return pa.table(columns, schema.names, metadata=schema.metadata)


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def _full_size(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type) and _is_text(column.type.value_type):
        return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)
    return int(column.nbytes)


def _check_bytes(size: int, config: Config) -> None:
    if size > 2 * config.max_body_bytes:
        raise TooLarge(f"The table unpacks to over the limit of {2 * config.max_body_bytes} bytes.")
