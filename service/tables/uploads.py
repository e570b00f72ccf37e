"""Bounding the bytes that all requests in this process hold at once."""

import threading
from contextvars import ContextVar

from trimwatch.service.errors import Busy

_ALWAYS_ALLOWED = 1 << 20


class Uploads:
    def __init__(self, most_bytes: int) -> None:
        self.most, self.held, self.lock = most_bytes, 0, threading.Lock()


class Share:
    """What `hold` is given inside this block, on any of its threads, counts until the block ends.

    A request that is alone or small is never refused: it has only its own limits to meet.
    """

    def __init__(self, uploads: Uploads) -> None:
        self._uploads, self._size = uploads, 0

    def __enter__(self) -> None:
        _SHARE.set(self)

    def __exit__(self, *_: object) -> None:
        self._change(-self._size)

    def add(self, size: int) -> None:
        most = self._uploads.most
        if self._change(size) > max(most, self._size) and self._size > _ALWAYS_ALLOWED:
            self._change(-self._size)  # At once, so that the other requests are not refused too.
            raise Busy(f"Uploads may hold {most} bytes at once. Try again shortly.")

    def _change(self, size: int) -> int:
        with self._uploads.lock:
            self._size += size
            self._uploads.held += size
            return self._uploads.held


_SHARE: ContextVar[Share | None] = ContextVar("share", default=None)


def hold(size: int) -> None:
    """Count more bytes, received or unpacked, against the request that is being served."""
    if share := _SHARE.get():
        share.add(size)
