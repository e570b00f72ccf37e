"""Running the API and its workers in one process."""

import gc
import ipaddress
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

import uvicorn

from trimwatch.service.app import create_app
from trimwatch.service.config import Config
from trimwatch.service.errors import CannotStart
from trimwatch.service.routes.context import Services
from trimwatch.service.storage.database import connect
from trimwatch.service.storage.migrate import migrate
from trimwatch.service.work.queue import Queue
from trimwatch.service.work.waiting import Waiting
from trimwatch.service.work.worker import Worker


def serve(config: Config) -> NoReturn:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    listener = _listen(config)
    engine = connect(config.database_url)
    migrate(engine)
    services = Services(config, engine, Queue(engine), Waiting())
    worker = Worker(config, services.waiting.notify) if config.workers else None
    if worker:
        worker.start()
        services.queue.wake = worker.wake
    app = create_app()
    app.state.services = services
    settings = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=3)
    listener.listen()
    host, port = listener.getsockname()[:2]
    print(f"Trimwatch is at http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
    gc.freeze()
    # Uvicorn raises the signal again once it has stopped; the workers must stop too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listener])
    if worker:
        worker.stop()
    sys.stderr.flush()
    os._exit(0)  # The threads of units that were handed back never return.


def _listen(config: Config) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(config.host, config.port, type=socket.SOCK_STREAM)[
            0
        ]
        if not ipaddress.ip_address(address[0]).is_loopback:
            raise CannotStart(
                f"The service has no keys, so it listens on loopback only, not {config.host}."
            )
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise CannotStart(
            f"Cannot listen on {config.host}:{config.port}: {error.strerror}."
        ) from None
    return listener
