"""Keeping Python's garbage collector out of the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """What is loaded in this block lives for good, so the collector need never scan it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        # Reading a table makes millions of short-lived lists, and none of them is in a cycle.
        gc.set_threshold(50_000, 20, 20)
        gc.enable()
