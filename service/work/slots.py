"""The processes that run fits. Each runs one at a time, so killing it harms no other fit."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue
from typing import Any

from trimwatch.service.work.forking import start_process
from trimwatch.service.work.kernels import forbid_compiling


class ProcessDied(Exception):
    """A process ended in the middle of a call."""


class Slot:
    """A process that is forked at its first call, and again after it has died or been killed."""

    def __init__(self, niceness: int, *, may_compile: bool = False) -> None:
        self._settings = niceness, may_compile
        self._process: BaseProcess | None = None
        self._is_in_call = False

    def call(self, function: Callable[..., None], *arguments: Any) -> None:
        if self._is_in_call:  # Its answer would pass for that of this call.
            self.kill()
        self._is_in_call = True
        try:
            if self._process is None or not self._process.is_alive():
                self._fork()
            self._pipe.send((function, arguments))
        except (EOFError, ConnectionError):
            raise ProcessDied from None

    def returned(self, seconds: float | None) -> bool:
        """Whether the call returns within this time. Raises what it raised."""
        try:
            if not self._pipe.poll(seconds):
                return False
            error = self._pipe.recv()
        except (EOFError, ConnectionError):
            raise ProcessDied from None
        self._is_in_call = False
        if error is not None:
            raise error
        return True

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process = None

    def _fork(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = start_process(_serve, theirs, *self._settings)


class Slots:
    """Processes that jobs of all methods share. None of them ever compiles."""

    def __init__(self, count: int, niceness: int) -> None:
        self._idle = LifoQueue[Slot]()
        for _ in range(count):
            self._idle.put(Slot(niceness))

    def has_idle(self) -> bool:
        return not self._idle.empty()

    @contextmanager
    def borrowed(self) -> Iterator[Slot]:
        slot = self._idle.get()
        try:
            yield slot
        finally:
            self._idle.put(slot)


@contextmanager
def compiling_slot(niceness: int) -> Iterator[Slot]:
    """A process for one call alone, which may therefore take its time to compile."""
    slot = Slot(niceness, may_compile=True)
    try:
        yield slot
    finally:
        slot.kill()


def _serve(pipe: Connection, niceness: int, may_compile: bool) -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError), nullcontext() if may_compile else forbid_compiling():
        while True:
            function, arguments = pipe.recv()
            pipe.send(_error_of(function, arguments))


def _error_of(function: Callable[..., None], arguments: tuple[Any, ...]) -> Exception | None:
    try:
        function(*arguments)
    except Exception as error:
        error.add_note(traceback.format_exc())  # Pickling keeps notes, and drops the traceback.
        return error
    return None


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
