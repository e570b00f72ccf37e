"""The memory that a container or a systemd unit allows this process."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """The limits in bytes of this process's control group and those above it, in v1 or v2."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else []:
        _, controllers, path = line.split(":", 2)
        if controllers in ("", "memory"):
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            group = Path(path.lstrip("/"))
            for folder in group, *group.parents:
                with suppress(OSError, ValueError):  # With no limit, the file says "max".
                    yield int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())
