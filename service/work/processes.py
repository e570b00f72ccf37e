"""A worker's fitting processes. They start first, and warm up while the rest is imported."""

import threading
from typing import Literal, Self

from trimwatch.service.work.slots import Slot, Slots
from trimwatch.service.work.warmup import compile_kernels, is_compiled, warm_up

QueueName = Literal["quick", "bulk"]
"""Each has its own processes, so that a big grid never holds up a small job."""


def slot_counts(workers: int) -> dict[QueueName, int]:
    return {"quick": -(-workers // 2), "bulk": workers}


class Processes:
    def __init__(self, workers: int) -> None:
        self.slots = {
            name: Slots(count, niceness=10 * (name == "bulk"))
            for name, count in slot_counts(workers).items()
        }
        self._every = [slot for slots in self.slots.values() for slot in slots.all]
        self._compiler: Slot | None = None
        self._is_killed = False

    def __enter__(self) -> Self:
        self._warm_up()
        if self._every and not is_compiled():
            self._compiler = Slot(niceness=19)
            after = threading.Thread(target=self._after_compiling, daemon=True)
            self._compiler.submit(compile_kernels).add_done_callback(lambda _: after.start())
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        self._is_killed = True
        for slot in filter(None, (self._compiler, *self._every)):
            slot.kill()

    def _warm_up(self) -> None:
        for slot in self._every:
            slot.submit(warm_up)

    def _after_compiling(self) -> None:
        if self._compiler and not self._is_killed:
            self._compiler.kill()
            self._warm_up()
