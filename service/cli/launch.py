"""Starting a server or a worker. Their imports take seconds, so the template begins first."""

import os
from typing import NoReturn

from trimwatch.service.config import Config
from trimwatch.service.errors import CannotStart
from trimwatch.service.work.collector import loading
from trimwatch.service.work.forking import start_template


def serve(config: Config) -> NoReturn:
    if config.workers:
        start_template()
    # Arrow's allocator would keep several times an upload's size, long after it has been stored.
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "0")
    with loading():
        from trimwatch.service.cli.server import start_api

        running = start_api(config)
    running.until_signalled()


def work(config: Config) -> NoReturn:
    if not config.workers:
        raise CannotStart("A worker needs at least one process. Raise --workers.")
    start_template()
    with loading():
        from trimwatch.service.cli.server import start_worker

        running = start_worker(config)
    running.until_signalled()
