"""Parquet and Arrow files, whatever types their columns have."""

import io
import json
from datetime import datetime
from decimal import Decimal
from functools import partial
from uuid import UUID

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

from tests.service.test_files import read, written
from trimwatch.algorithms.data.frames import frame_of
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import TooLarge
from trimwatch.service.tables.any_body import read_dataset
from trimwatch.service.tables.files.reader import read_file


@pytest.mark.parametrize("write", ["write_parquet", "write_ipc", "write_ipc_stream"])
def test_columns_of_other_types_are_left_out_and_named(write):
    kept = {"shop": ["x", "y"], "amount": [1.5, 2], "at": [datetime(2026, 1, 2, 3)] * 2}
    others = {"tags": [[1], [2]], "place": [{"a": 1}] * 2, "image": [b"\xff", b"\0"]}
    frame = pl.DataFrame(kept | others).cast({"shop": pl.Categorical})
    frame = frame.with_columns(pl.col("at").dt.replace_time_zone("Asia/Tokyo"))
    getattr(frame, write)(sink := io.BytesIO(), compression="zstd")
    file = read(sink.getvalue())
    assert file.table.drop_columns("").to_pydict() == kept
    assert "'tags', 'place', 'image'" in file.reading.warnings[0].message


def test_a_uuid_is_an_id_and_a_decimal_is_the_float_that_its_text_gives():
    cents = [f"{at / 100:.2f}" for at in range(1, 2000)]
    ids = [UUID(int=at) for at in range(len(cents))]
    columns = {"id": pa.array([i.bytes for i in ids], pa.uuid()), "a": list(map(Decimal, cents))}
    table = read(written(pyarrow.parquet.write_table, columns)).table
    assert table[""].to_pylist() == list(map(str, ids))
    assert table["a"].to_pylist() == list(map(float, cents))


def test_categories_of_numbers_are_text_as_in_the_library():
    table = pa.table({"a": [0.5, 1], "grade": pa.array([1, 2]).dictionary_encode()})
    assert read(written(pyarrow.feather.write_feather, table)).table == frame_of(table).cells
    assert frame_of(table).types["grade"] == "text"


@pytest.mark.parametrize("compression", ["uncompressed", "lz4"])
def test_data_that_looks_like_a_compressed_buffer_is_data(compression):
    columns = {"a": [2**40, 0x184D2204, 2**41, 0xFD2FB528]}
    write = partial(pyarrow.feather.write_feather, compression=compression)
    assert read(written(write, columns)).table.to_pydict() == columns


@pytest.mark.parametrize("writer", [pa.ipc.new_file, pa.ipc.new_stream])
@pytest.mark.parametrize(
    "column",
    [
        pa.array(np.zeros(10**6)),
        pa.array(["a" * 10**7]).dictionary_encode(),
        pa.DictionaryArray.from_arrays([0] * 1000, pa.array(["a" * 10**4], pa.string_view())),
    ],
    ids=["numbers", "dictionary", "views"],
)
def test_a_small_file_cannot_unpack_to_a_vast_table(writer, column):
    table, options = pa.table({"a": column}), pa.ipc.IpcWriteOptions(compression="zstd")
    with writer(sink := io.BytesIO(), table.schema, options=options) as file:
        file.write_table(table)
    with pytest.raises(TooLarge, match="unpacks"):
        read_file(sink.getvalue(), "", ReadOptions(), Config(max_body_bytes=10**6))


@pytest.mark.parametrize("form", ["parquet", "arrow", "json"])
def test_the_options_missing_and_text_hold_as_for_a_csv(form):
    frame = pl.DataFrame({"a": [1.5, -999.0, 2.5], "b": [-999, 7, 5], "shop": ["x", "y", "none"]})
    frame = frame.with_columns(zone=pl.Series([11, 15, 11]))
    options = ReadOptions(missing=["-999", "none"], text=["zone"])
    body = {
        "parquet": written(pyarrow.parquet.write_table, frame.to_dict(as_series=False)),
        "arrow": frame.write_ipc(None).getvalue(),
        "json": json.dumps({"data": frame.to_dicts()}).encode(),
    }[form]
    found, usual = (
        read_dataset(bytearray(content), "", options, Config())
        for content in (body, frame.write_csv().encode())
    )
    assert found.table.to_pydict() == usual.table.to_pydict()
    assert found.table["a"].to_pylist() == [1.5, None, 2.5]
    assert found.reading.missing == options.missing
    with pytest.raises(InvalidInput, match="`text` names 'absent'"):
        read_dataset(bytearray(body), "", ReadOptions(text=["absent"]), Config())
