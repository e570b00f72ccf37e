"""A container's health check: `python -m trimwatch.service.cli.probe` fails unless ready."""

import sys
from contextlib import closing, suppress
from http.client import HTTPConnection

from trimwatch.service.config import Config

_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def is_ready(config: Config) -> bool:
    """A worker has no API, but answers any path on its metrics port."""
    host = _LOOPBACK_OF.get(config.host, config.host)
    for port in filter(None, (config.port, config.metrics_port)):
        # Unlike urllib, http.client pays no heed to `http_proxy`.
        with suppress(ConnectionRefusedError), closing(HTTPConnection(host, port, 10)) as service:
            service.request("GET", "/readyz")
            return service.getresponse().status == 200
    return False


if __name__ == "__main__":
    sys.exit(0 if is_ready(Config()) else 1)
