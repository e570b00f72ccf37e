"""Setting up a process that is Trimwatch's own, and never that of a library's caller."""

import ctypes
import gc
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8  # As in malloc.h.


@contextmanager
def loading() -> Iterator[None]:
    """What is loaded in this block lives for good, so the collector need never scan it."""
    gc.disable()
    try:
        _hide_pandas_from_arrow()
        yield
    finally:
        gc.freeze()
        # Reading a table makes millions of short-lived lists, and none of them is in a cycle.
        gc.set_threshold(50_000, 20, 20)
        gc.enable()


def hold_little_spare_memory() -> None:
    """Call it before Arrow loads. Both allocators would keep, for each of the API's threads, much
    of the most that an upload or a download has ever needed."""
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "0")
    os.environ.setdefault("MIMALLOC_ALLOW_THP", "0")
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)


def _hide_pandas_from_arrow() -> None:
    """Arrow looks for it once, and importing it costs 40 MB and more time than a small fit."""
    import pyarrow as pa

    if "pandas" not in sys.modules:
        path, sys.path = sys.path, []
        pa.scalar(0)
        sys.path = path
