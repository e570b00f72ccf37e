"""Telling callers that their jobs have ended, as the Standard Webhooks specification lays down."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

import httpx
import orjson
import sqlalchemy as sa
import standardwebhooks

from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.storage import webhooks
from trimwatch.service.storage.database import now

log = logging.getLogger(__name__)
logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log URLs, which can hold tokens.

_AT_ONCE = 32
_PATIENCE_SECONDS = 10
_PAUSES = (1, 5, 30, 120, 600, 1800, 3600, 7200, 14_400, 28_800, 28_800)
_PORTS = {"http": 80, "https": 443}


def allowed_url(text: str, config: Config) -> httpx.URL:
    """It is read by the parser that will send to it, and nothing is looked up."""
    try:
        url = httpx.URL(text)
        host = url.host
    except (httpx.InvalidURL, ValueError):
        raise InvalidRequest("`webhook.url` is not a URL.") from None
    if url.scheme not in _PORTS or url.userinfo or not host or not 0 <= (url.port or 0) < 2**16:
        raise InvalidRequest("`webhook.url` must be http or https, with a host and no user name.")
    host = f"[{host}]" if ":" in host else host
    listed = config.webhook_hosts.lower().replace(",", " ").split()
    if host not in listed and f"{host}:{url.port or _PORTS[url.scheme]}" not in listed:
        raise InvalidRequest(
            f"Webhooks may not go to {host!r}. The operator lists the hosts that they may go to in "
            "TRIMWATCH_WEBHOOK_HOSTS."
        )
    return url


def deliver_webhooks(engine: sa.Engine, config: Config) -> None:
    """Try once each of those that are due."""
    while True:
        with engine.begin() as db:
            hooks = webhooks.claim(db, _AT_ONCE, 1.5 * _PATIENCE_SECONDS)
        if not hooks:
            return
        failures = asyncio.run(_send_all(hooks, config))
        with engine.begin() as db:
            for hook, failure in zip(hooks, failures, strict=True):
                if failure is not None:
                    cause = type(failure).__name__
                    log.warning("A webhook failed: %s", cause, extra={"job_id": hook.job_id})
                if failure is not None and hook.attempts < len(_PAUSES):
                    webhooks.schedule(db, hook.job_id, _PAUSES[hook.attempts])
                else:
                    webhooks.delete(db, hook.job_id)


async def _send_all(hooks: Sequence[sa.Row[Any]], config: Config) -> list[BaseException | None]:
    async with httpx.AsyncClient(follow_redirects=False, timeout=None, trust_env=False) as client:
        sent = (_send(client, hook, config) for hook in hooks)
        return await asyncio.gather(*sent, return_exceptions=True)


async def _send(client: httpx.AsyncClient, hook: sa.Row[Any], config: Config) -> None:
    url = allowed_url(hook.url, config)  # The list may have changed since the job was accepted.
    data = {"job_id": hook.job_id, "status": hook.status}
    body = orjson.dumps({"type": f"job.{hook.status}", "timestamp": hook.finished_at, "data": data})
    signature = standardwebhooks.Webhook(hook.secret).sign(
        hook.job_id, time := now(), body.decode()
    )
    headers = {
        "content-type": "application/json",
        "webhook-id": hook.job_id,
        "webhook-timestamp": str(int(time.timestamp())),
        "webhook-signature": signature,
    }
    # As a stream, so that the reply's body is never read.
    request = client.stream("POST", url, content=body, headers=headers)
    async with asyncio.timeout(_PATIENCE_SECONDS), request as reply:
        reply.raise_for_status()
