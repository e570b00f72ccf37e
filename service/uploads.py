"""Bounding the bytes that all requests in this process hold at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from trimwatch.service.errors import Busy

_ALWAYS_ALLOWED = 1 << 20


class Uploads:
    """A request that is alone or small is never refused: it has only its own limits to meet."""

    def __init__(self, most_bytes: int) -> None:
        self._most, self._held, self._lock = most_bytes, 0, threading.Lock()

    @contextmanager
    def request(self) -> Iterator[None]:
        """What `hold` is given inside this block, on any of its threads, counts until it ends."""
        token = _SHARE.set(share := _Share(self))
        try:
            yield
        finally:
            _SHARE.reset(token)
            self.release(share)

    def add(self, share: "_Share", size: int) -> None:
        with self._lock:
            share.size += size
            self._held += size
            is_over = self._held > max(self._most, share.size) and share.size > _ALWAYS_ALLOWED
        if is_over:
            self.release(share)  # At once, so that two requests do not both fail on each other.
            raise Busy(f"Uploads may hold {self._most} bytes at once. Try again shortly.")

    def release(self, share: "_Share") -> None:
        with self._lock:
            self._held -= share.size
            share.size = 0


@dataclass
class _Share:
    uploads: Uploads
    size: int = 0


_SHARE: ContextVar[_Share | None] = ContextVar("share", default=None)


def hold(size: int) -> None:
    """Count more bytes, received or unpacked, against the request that is being served."""
    if share := _SHARE.get():
        share.uploads.add(share, size)
