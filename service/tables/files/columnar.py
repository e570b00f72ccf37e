"""Parquet and Arrow files, whose columns come typed."""

import struct
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from trimwatch.algorithms.data.columns import typed
from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.problems import InvalidInput, listed, notices_of
from trimwatch.algorithms.models.model import Model
from trimwatch.schemas.datasets import Reading
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge
from trimwatch.service.tables.files.arrow_size import unpacked_size
from trimwatch.service.tables.files.layout import Upload
from trimwatch.service.tables.files.text_table import ReadFile
from trimwatch.service.tables.typed import check_size, with_options
from trimwatch.service.tables.uploads import hold

Batches = Iterable[pa.RecordBatch]

_TEXT = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()


def read_columnar(upload: Upload, form: Literal["parquet", "arrow"]) -> ReadFile:
    """Columns of other types are left out. The names of a pandas index stay in the metadata."""
    config, model = upload.config, upload.model
    try:
        schema, batches = (_parquet if form == "parquet" else _arrow)(upload.body, config)
        table, names, columns = _gathered(batches, config) or schema.empty_table(), [], []
        for name, column in zip(table.column_names, table.columns, strict=True):
            with suppress(InvalidInput):
                columns.append(typed(name, _as_fitted(name, column, model) if model else column))
                names.append(name)
        others = [name for name in schema.names if name not in names]
    except (pa.ArrowException, OSError, ValueError, EOFError, struct.error):
        raise MalformedBody(f"The body is not a whole {form.title()} file.") from None
    if others and not names:
        raise InvalidRequest(f"Column {others[0]!r} holds no numbers, text or times.")
    if not len(table):
        raise NoRows
    message = f"Left out, as they hold no numbers, text or times: {listed(others)}."
    notices = notices_of(other_columns=message * bool(others))
    table = pa.table(columns, names, metadata=schema.metadata)
    table = table if model else with_options(table, upload.options)  # A model has its own types.
    return ReadFile(table, Reading(format=form, warnings=notices, missing=upload.options.missing))


def _parquet(body: bytes | bytearray, config: Config) -> tuple[pa.Schema, Batches]:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(body))
    check_size(file.metadata.num_rows, file.metadata.num_columns, config)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    _check_bytes(sum(group.total_byte_size for group in groups), config)
    # Text stays a dictionary until its full size is known.
    schema = file.schema_arrow
    text = [field.name for field in schema if field.type in _TEXT]
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(body), read_dictionary=text)
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    return schema, file.iter_batches(columns=flat)


def _arrow(body: bytes | bytearray, config: Config) -> tuple[pa.Schema, Batches]:
    _check_bytes(unpacked_size(body), config)
    if not body.startswith(b"ARROW1"):
        return (stream := pa.ipc.open_stream(pa.py_buffer(body))).schema, stream
    file = pa.ipc.open_file(pa.py_buffer(body))
    return file.schema, map(file.get_batch, range(file.num_record_batches))


def _gathered(batches: Batches, config: Config) -> pa.Table | None:
    kept, rows, size = [], 0, 0
    for batch in batches:
        check_size(rows := rows + len(batch), batch.num_columns, config)
        batch.validate(full=True)
        more = sum(int(_sizes(column).sum()) for column in batch.columns)
        _check_bytes(size := size + more, config)
        hold(more)
        kept.append(batch)
    return pa.Table.from_batches(kept) if kept else None


def _as_fitted(name: str, column: pa.ChunkedArray, model: Model[Any]) -> pa.ChunkedArray:
    """Numbers may come as categories, and segments that were fitted as text may come as times."""
    if name in model.roles.numeric and pa.types.is_dictionary(column.type):
        with suppress(pa.ArrowException):
            return column.cast(column.type.value_type)
    is_text = name == model.roles.segment_by and model.types.get(name) == "text"
    return column.cast(pa.string()) if is_text and pa.types.is_temporal(column.type) else column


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
