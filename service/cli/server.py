"""Running the API, the workers or both, until a signal ends them."""

import ipaddress
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

import sqlalchemy as sa
import uvicorn

from trimwatch.service.api.access import Access
from trimwatch.service.api.app import create_app, with_quick_scoring
from trimwatch.service.api.context import Services
from trimwatch.service.api.gate import Gate
from trimwatch.service.api.protocol import Http
from trimwatch.service.cli.metrics_port import serve_metrics
from trimwatch.service.config import Config
from trimwatch.service.failure import Failure
from trimwatch.service.logs import log_as_json
from trimwatch.service.storage import keys
from trimwatch.service.storage.database import OUTAGES, close, connect, lock_all, starting
from trimwatch.service.storage.migrate import migrate
from trimwatch.service.storage.registry import Registry
from trimwatch.service.storage.tallies import Tallies
from trimwatch.service.tables.uploads import Uploads
from trimwatch.service.work.chores import start_chores
from trimwatch.service.work.forking import remove_template_socket
from trimwatch.service.work.queue import Queue
from trimwatch.service.work.waiting import Waiting
from trimwatch.service.work.worker import Worker

_STOP_SECONDS = 15


def _until_signalled(
    main_loop: Callable[[], None], worker: Worker | None, engine: sa.Engine, tallies: Tallies | None
) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):  # Uvicorn raises the signal again once it has stopped.
        main_loop()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)
    # Stopping tells the database, and must not wait for ever on one that is down.
    threading.Timer(_STOP_SECONDS, os._exit, [1]).start()
    if worker:
        worker.stop()
        remove_template_socket()
    with suppress(*OUTAGES):
        if tallies:
            tallies.store()
        close(engine)
    logging.shutdown()
    os._exit(0)  # The threads of units that were handed back never return.


@starting()
def start_api(config: Config) -> Callable[[], NoReturn]:
    listener = _bind(config.host, config.port)
    engine = _open(config)
    host, port = listener.getsockname()[:2]
    services = Services(config, engine, Queue(engine), Waiting(), Registry(engine), Tallies(engine))
    worker = Worker(config, services.waiting.notify) if config.workers else None
    if worker:
        worker.start()
        services.queue.wake, services.queue.begin = worker.wake, worker.begin
    start_chores(engine, config, services.tallies)
    app = create_app()
    app.state.services = services
    first_key, has_keys = _ensure_keys(engine, ipaddress.ip_address(host).is_loopback)
    access = Access(engine, has_keys, config.max_requests_per_second)
    settings = uvicorn.Config(
        Gate(with_quick_scoring(app), access, Uploads(config.max_upload_bytes)),
        lifespan="off",
        http=Http,
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=65,
        timeout_graceful_shutdown=3,
    )
    # A thread that parses a large body then holds up other requests for 1 ms at a time, not 5.
    sys.setswitchinterval(0.001)
    listener.listen(settings.backlog)
    print(f"Trimwatch is at http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
    if first_key:
        print(f"The first API key, which is shown only this once: {first_key}", flush=True)
    main_loop = partial(uvicorn.Server(settings).run, [listener])
    return partial(_until_signalled, main_loop, worker, engine, services.tallies)


@starting()
def start_worker(config: Config) -> Callable[[], NoReturn]:
    (engine := _open(config)).dispose()
    if config.metrics_port is not None:
        serve_metrics(_bind(config.host, config.metrics_port), engine)
    worker = Worker(config)
    worker.start()
    print(f"Trimwatch is running fits in {config.workers} processes", flush=True)
    return partial(_until_signalled, partial(time.sleep, 10**9), worker, engine, None)


def _open(config: Config) -> sa.Engine:
    log_as_json(config.log_level)
    migrate(engine := connect(config.database_url))
    return engine


def _ensure_keys(engine: sa.Engine, may_run_open: bool) -> tuple[str | None, bool]:
    """The key just made, if any, and whether there are keys."""
    with engine.begin() as db:
        lock_all(db)
        if keys.any_made(db):
            return None, True
        return (None, False) if may_run_open else (keys.create(db, keys.DEFAULT_WORKSPACE), True)


def _bind(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = found[0]
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise Failure(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    return listener
