"""Fits and models as bytes and back. Nothing is pickled, and all that is read is checked."""

import zlib
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

import msgspec
import numpy as np

from trimwatch.algorithms.catalog import METHODS
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.models.checks import check
from trimwatch.algorithms.models.layouts import ESTIMATES, VERSION
from trimwatch.algorithms.models.shapes import Layout, Mismatch, record_of

_SIGNATURE = b"TRIMWATCH"
_ARRAY = 1
_MOST_BYTES = 2**32
# Estimates hardly compress, so a file that unpacks to far more than its size holds none.
_FREE_BYTES, _MOST_RATIO = 2**24, 30
# A fit is read only from the service's own database, which has these other parts in tables.
_APART = ("params", "labels", "statistics", "source")
_FIT = {field.name: object for field in fields(Fit) if field.name not in _APART}


def encode_fit(fit: Fit[Any]) -> bytes:
    """Without its parameters, labels and statistics."""
    return encode(fit, _FIT)


def decode_fit(content: bytes, **others: Any) -> Fit[Any]:
    """`others` are the fields that `encode_fit` leaves out."""
    fit: Fit[Any] = decode(content, _FIT, Fit, others)
    return fit


def encode(value: Any, layout: Layout) -> bytes:
    record = record_of(value, layout | {"model": ESTIMATES[value.method]}, {}, "", None)
    return _SIGNATURE + bytes([VERSION]) + zlib.compress(_ENCODER.encode(record), 1)


def decode(
    content: bytes, layout: Layout, kind: Any, others: Mapping[str, Any], *, is_own: bool = True
) -> Any:
    """Bytes that did not come from this service's own database are checked more closely."""
    start = len(_SIGNATURE) + 1
    if len(content) < start or not content.startswith(_SIGNATURE):
        raise InvalidInput("This is not a Trimwatch model file.")
    if (version := content[start - 1]) > VERSION:
        raise InvalidInput(
            f"The file is in format {version}, and this Trimwatch reads up to {VERSION}. Upgrade."
        )
    try:
        unpacker = zlib.decompressobj()
        most = _MOST_BYTES if is_own else min(_FREE_BYTES + _MOST_RATIO * len(content), _MOST_BYTES)
        if len(unpacked := unpacker.decompress(content[start:], most)) == most:
            raise Mismatch(f"it unpacks to over {most:,} bytes")
        record = _DECODER.decode(unpacked)
        if version != VERSION or not unpacker.eof:
            raise Mismatch("it is cut short or altered")
        if (name := str(record.get("method"))) not in ESTIMATES:
            raise InvalidInput(f"The file's method {name!r:.60} is unknown. Upgrade Trimwatch.")
        layout = layout | {"model": ESTIMATES[name]}
        record = record_of(record, layout, {}, "", None if is_own else check)
    except InvalidInput:
        raise
    except (zlib.error, ValueError, TypeError, RecursionError) as error:
        cause = str(error).lstrip(".") if isinstance(error, Mismatch) else "it cannot be unpacked"
        raise InvalidInput(f"The file is damaged: {cause}.") from None
    return _built(kind[METHODS[name].model], record | others)


def _built(kind: Any, record: Any) -> Any:
    """The object of a type that has a record's parts as its fields."""
    if not isinstance(record, dict | list):
        return record
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return _built(arguments[0], record)
    if isinstance(record, list):
        return origin(_built(arguments[0], item) for item in record)
    if origin is dict or is_typeddict(origin):
        return record
    return origin(**{n: _built(t, record[n]) for n, t in _field_types(kind).items() if n in record})


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    origin = get_origin(kind) or kind
    bound = dict(zip(getattr(origin, "__parameters__", ()), get_args(kind), strict=False))
    return {name: bound.get(hint, hint) for name, hint in get_type_hints(origin).items()}


def _encode_numpy(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    parts = (value.dtype.str, value.shape, value.tobytes())
    return msgspec.msgpack.Ext(_ARRAY, msgspec.msgpack.encode(parts))


def _decode_array(code: int, data: memoryview) -> Any:
    dtype, shape, content = msgspec.msgpack.decode(data)
    return np.frombuffer(content, dtype).reshape(shape).copy()


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_encode_numpy)
_DECODER = msgspec.msgpack.Decoder(dict[str, Any], ext_hook=_decode_array)
