"""The cores and the memory that a container or a systemd unit allows this process."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def usable_cores() -> int:
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([own or 1, *core_limits()])


def core_limits(root: Path = Path("/")) -> Iterator[int]:
    for limit in _limits(root, "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"], ["cpu.max"]):
        quota, period = limit
        if quota > 0:
            yield math.ceil(quota / period)


def memory_limits(root: Path = Path("/")) -> Iterator[int]:
    """In bytes."""
    return (size for [size] in _limits(root, "memory", ["memory.limit_in_bytes"], ["memory.max"]))


def _limits(root: Path, controller: str, v1: list[str], v2: list[str]) -> Iterator[list[int]]:
    """The numbers in these files, for this process's control group and for each above it."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else []:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            top, names = (controller, v1) if controllers else ("", v2)
            group = Path(path.lstrip("/"))
            for folder in group, *group.parents:
                files = [root / "sys/fs/cgroup" / top / folder / name for name in names]
                with suppress(OSError, ValueError):  # With no limit, v2 says "max".
                    yield [int(word) for file in files for word in file.read_text().split()]
