"""Dataclasses and arrays as compressed MessagePack. Nothing is pickled."""

from functools import cache
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

_ARRAY = 1
_ZSTD = pa.Codec("zstd", 1)


def pack(value: Any) -> bytes:
    return compress(_ENCODER.encode(value))


def unpack(payload: bytes, kind: Any) -> Any:
    return _decoder(kind).decode(decompress(payload))


def compress(data: bytes | memoryview) -> bytes:
    return bytes(_ZSTD.compress(data, asbytes=True))


def decompress(payload: bytes) -> bytes:
    return bytes(pa.CompressedInputStream(pa.BufferReader(payload), "zstd").read())


def _encode_numpy(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    fields = (value.dtype.str, value.shape, value.tobytes())
    return msgspec.msgpack.Ext(_ARRAY, msgspec.msgpack.encode(fields))


def _decode_array(code: int, data: memoryview) -> Any:
    dtype, shape, content = msgspec.msgpack.decode(data)
    return np.frombuffer(content, dtype).reshape(shape).copy()


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_encode_numpy)


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind, ext_hook=_decode_array, dec_hook=lambda _, array: array)
