"""The processes that run fits. Each runs one at a time, so killing it harms no other fit."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import LifoQueue
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Slot:
    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._pool = self._new_pool()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            future: Future[Any] = self._pool.submit(function, *arguments)
        except BrokenProcessPool:  # It died while idle, which is no fault of this work.
            self.restart()
            future = self._pool.submit(function, *arguments)
        return future

    def restart(self) -> None:
        self.kill()
        self._pool = self._new_pool()

    def kill(self) -> None:
        self._pool.shutdown(kill_workers=True)

    def _new_pool(self) -> Any:
        arguments = (os.getpid(), self._niceness)
        return ProcessPoolExecutor(1, initializer=_settle, initargs=arguments, env=_ONE_THREAD)


class Slots:
    def __init__(self, count: int, niceness: int) -> None:
        self.all = [Slot(niceness) for _ in range(count)]
        self._idle = LifoQueue[Slot]()
        for slot in self.all:
            self._idle.put(slot)

    @property
    def busy(self) -> int:
        return len(self.all) - self._idle.qsize()

    @contextmanager
    def borrowed(self) -> Iterator[Slot]:
        slot = self._idle.get()
        try:
            yield slot
        finally:
            self._idle.put(slot)


def _settle(parent: int, niceness: int) -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)
