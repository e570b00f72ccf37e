"""How stored bytes are compressed."""

import pyarrow as pa

_ZSTD = pa.Codec("zstd", 1)


def compressed(content: bytes) -> bytes:
    return bytes(_ZSTD.compress(content, asbytes=True))


def decompressed(payload: bytes) -> bytes:
    return bytes(pa.CompressedInputStream(pa.BufferReader(payload), "zstd").read())
