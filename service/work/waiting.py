"""Waking the requests that wait for a job."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


class Waiting:
    """A shortcut for jobs that end in this process. Waiters still poll, for those that do not."""

    def __init__(self) -> None:
        self._waiters: dict[asyncio.Event, tuple[str, asyncio.AbstractEventLoop]] = {}

    @contextmanager
    def on(self, job_id: str) -> Iterator[asyncio.Event]:
        event = asyncio.Event()
        self._waiters[event] = (job_id, asyncio.get_running_loop())
        try:
            yield event
        finally:
            del self._waiters[event]

    def notify(self, job_id: str) -> None:
        """Safe to call from any thread."""
        for event, (awaited, loop) in self._waiters.copy().items():
            if awaited == job_id:
                loop.call_soon_threadsafe(event.set)
