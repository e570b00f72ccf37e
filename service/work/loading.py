"""Loading the code of a process that is Trimwatch's own, and never that of a library's caller."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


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


def _hide_pandas_from_arrow() -> None:
    """Arrow looks for it once, and importing it costs 40 MB and more time than a small fit."""
    import pyarrow as pa

    if "pandas" not in sys.modules:
        path, sys.path = sys.path, []
        pa.scalar(0)
        sys.path = path
