"""Running a kernel's independent tasks on several threads."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from trimwatch.machine import usable_cores

# Waking a thread costs about as much as 200,000 multiplications.
_LEAST_WORK_PER_THREAD = 1_000_000
_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


@contextmanager
def thread_limit(threads: int) -> Iterator[None]:
    """Fit on at most this many threads inside the block. Results do not depend on it."""
    token = _limit.set(threads)
    try:
        yield
    finally:
        _limit.reset(token)


def spread(run: Callable[..., None], tasks: int, work: float, *arguments: Any) -> None:
    """Cover range(tasks) with calls of run(*arguments, first, last).

    `work` is a rough count of all the multiplications. A task writes only its own outputs, so
    the answer is the same however the range is cut.
    """
    worth = int(work // _LEAST_WORK_PER_THREAD)
    if worth <= 1 or (threads := min(_limit.get() or usable_cores(), tasks, worth)) <= 1:
        run(*arguments, 0, tasks)
        return
    cuts = [tasks * share // threads for share in range(threads + 1)]
    others = [_pool().submit(run, *arguments, *cuts[at : at + 2]) for at in range(1, threads)]
    run(*arguments, 0, cuts[1])
    for other in others:
        other.result()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="trimwatch")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
