"""What an Arrow file's compressed buffers unpack to, which pyarrow learns only by doing it.

The numbers of the fields are those of File.fbs and Message.fbs in Arrow's specification.
"""

import struct
from typing import Any

import pyarrow as pa


def unpacked_size(body: bytes | bytearray) -> int:
    data = pa.py_buffer(body)
    if not body.startswith(b"ARROW1"):
        return sum(map(_size, pa.ipc.MessageReader.open_stream(data)))
    footer = _follow(body, len(body) - 10 - struct.unpack("<I", body[-10:-6])[0])
    blocks = [block for field in (2, 3) for block in _vector(body, footer, field, "<Q16x")]
    return sum(_size(pa.ipc.read_message(data[at:])) for (at,) in blocks)


def _size(message: pa.ipc.Message) -> int:
    """Each compressed buffer begins with its full length."""
    about = message.metadata.to_pybytes()
    batch = _child(about, _follow(about, 0), 2)
    batch = _child(about, batch, 1) if message.type == "dictionary" else batch
    if message.type not in ("dictionary", "record batch") or not _child(about, batch, 3):
        return 0
    starts = [at for at, length in _vector(about, batch, 2, "<qq") if length]
    return sum(max(struct.unpack_from("<q", message.body, at)[0], 0) for at in starts)


def _follow(data: Any, at: int) -> int:
    return at + int(struct.unpack_from("<I", data, at)[0])


def _child(data: Any, table: int, field: int) -> int:
    """Where a field of a FlatBuffers table points, or 0 if it is absent."""
    fields = table - struct.unpack_from("<i", data, table)[0]
    length, *_, offset = struct.unpack_from(
        f"<{3 + field}H", data[fields : fields + 16] + bytes(16)
    )
    return _follow(data, table + offset) if offset and 4 + 2 * field < length else 0


def _vector(data: Any, table: int, field: int, item: str) -> Any:
    at = _child(data, table, field)
    size = at and struct.unpack_from("<I", data, at)[0] * struct.calcsize(item)
    return struct.iter_unpack(item, data[at + 4 : at + 4 + size])
