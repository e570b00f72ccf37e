"""A progress bar for long work, on a terminal only."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Sooner would flash a bar over work that nobody waits for.
_QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(title: str, points: int) -> Iterator[Callable[[object], None]]:
    """Gives the function to call after each grid point."""
    done: list[None] = []
    ended = threading.Event()

    def draw() -> None:
        if ended.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        with Progress(console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(title, total=points if points > 1 else None)
            while not ended.wait(0.1):
                bar.update(task, completed=len(done))

    drawer = threading.Thread(target=draw, daemon=True)
    if sys.stderr and sys.stderr.isatty():
        drawer.start()
    try:
        yield lambda _: done.append(None)
    finally:
        ended.set()
        if drawer.is_alive():
            drawer.join()
