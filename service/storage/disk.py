"""The space that a SQLite database takes on its disk.

Even a deletion must first write to the write-ahead log (WAL), and even a reader must make the log's
index. So a spare file holds some space, which is lent to those alone.
"""

import random
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PAGE_BYTES = 16384  # Halves the time to write a large table.
_SPARE_BYTES = 8 * 2**20  # More would let larger jobs be deleted from a full disk.
_CHECKPOINT_WAIT_MS = 500  # Writers wait for as long as a checkpoint waits for readers.
BUSY_WAIT_MS = 60_000
_LENDING = threading.Lock()


class Disk:
    def __init__(self, file: Path) -> None:
        self._file = file = file.resolve()
        self._wal, self._spare = Path(f"{file}-wal"), Path(f"{file}-spare")
        self.spare_bytes = min(_SPARE_BYTES, shutil.disk_usage(file.parent).total // 16)

    def is_full(self) -> bool:
        return self._room() < self.spare_bytes

    def can_rewrite_all(self) -> bool:
        return self._room() > 3 * _size(self._file)

    def most_pages(self) -> int:
        """Each new page needs room twice, or a commit would fit in the WAL and never leave it."""
        return max((_size(self._file) + max(self._room(), 0) // 2) // PAGE_BYTES, 1)

    @contextmanager
    def lending_spare(self) -> Iterator[None]:
        """It is taken back at once, or whatever is filling the disk would take it."""
        with _LENDING:
            if self.is_full():
                with suppress(OSError):
                    self._spare.unlink()
            try:
                yield
            finally:
                if _size(self._spare) < self.spare_bytes:
                    with suppress(OSError):  # A part of it is better than none.
                        # Some file systems would store zeros in no space at all.
                        self._spare.write_bytes(random.randbytes(self.spare_bytes))

    def empty_wal(self, connection: sqlite3.Connection) -> None:
        """Move what is committed into the file. A long reader puts that off to the next time."""
        connection.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
        with suppress(sqlite3.OperationalError):
            for _ in range(3):
                is_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not is_busy:
                    break
        connection.execute(f"PRAGMA busy_timeout = {BUSY_WAIT_MS}")

    def shrink(self, connection: sqlite3.Connection) -> None:
        """Hand the free pages back to the disk, in steps that the WAL has room for."""
        self.empty_wal(connection)
        with suppress(sqlite3.OperationalError):
            left = connection.execute("PRAGMA freelist_count").fetchone()[0]
            while left > 0:
                step = (max(self._room(), 0) + self.spare_bytes) // (4 * PAGE_BYTES) + 1
                connection.executescript(f"PRAGMA incremental_vacuum({min(step, left)})")
                self.empty_wal(connection)
                left -= step

    def _room(self) -> int:
        """The bytes that new data may take, leaving the spare and as much again."""
        free = shutil.disk_usage(self._file.parent).free
        return free + _size(self._wal) + _size(self._spare) - 2 * self.spare_bytes


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
