"""Logs: one JSON object a line, on standard error."""

import logging
import traceback
from contextvars import ContextVar
from typing import Any

from pythonjsonlogger.orjson import OrjsonFormatter

REQUEST_ID: ContextVar[str | None] = ContextVar("request_id", default=None)


class _Formatter(OrjsonFormatter):
    def add_fields(
        self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: Any
    ) -> None:
        super().add_fields(log_data, record, message_dict)
        log_data.pop("color_message", None)
        if request_id := REQUEST_ID.get():
            log_data["request_id"] = request_id

    def formatException(self, ei: Any) -> str:
        """An error's message may quote a cell, so only its type and its places are logged."""
        lines = "".join(traceback.format_exception(*ei)).splitlines()
        places = [line.strip() for line in lines if line.startswith('  File "')]
        return f"{ei[0].__name__} at {' > '.join(places)}"


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    renamed = {"levelname": "level", "name": "logger"}
    handler.setFormatter(
        _Formatter(["levelname", "name", "message"], rename_fields=renamed, timestamp=True)
    )
    logging.basicConfig(
        level=max(logging.WARNING, logging.getLevelName(level.upper())), handlers=[handler]
    )
    logging.getLogger("trimwatch").setLevel(level.upper())


def adopt(name: str) -> None:
    """Send a library's log through ours, in place of the handler that it gave itself."""
    logger = logging.getLogger(name)
    logger.handlers.clear()
    logger.propagate = True
