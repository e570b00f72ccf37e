"""The server that a run talks to: the user's, or a private one."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import httpx

from trimwatch.service.cli.arguments import Failure


@contextmanager
def connection(url: str | None) -> Iterator[httpx.Client]:
    with ExitStack() as stack:
        key = os.environ.get("TRIMWATCH_API_KEY", "").strip() if url else ""
        if not key.isascii() or not key.isprintable():
            raise Failure("TRIMWATCH_API_KEY does not hold a key.")
        address, key = (url, key) if url else stack.enter_context(_private_server())
        try:
            yield stack.enter_context(
                httpx.Client(
                    base_url=address,
                    headers={"Authorization": f"Bearer {key}"} if key else {},
                    timeout=httpx.Timeout(600, connect=10),
                    trust_env=url is not None,
                    event_hooks={"response": [_raise_problem]},
                )
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Failure(f"Cannot reach {address}: {error}") from None


def _raise_problem(reply: httpx.Response) -> None:
    if reply.is_success:
        return
    reply.read()
    if reply.headers.get("content-type") != "application/problem+json":
        raise Failure(f"{reply.url} answered {reply.status_code}. Is that a Trimwatch service?")
    problem: dict[str, Any] = reply.json()
    hint = " Give it as --read NAME=VALUE." if " the option `" in problem["detail"] else ""
    raise Failure(problem["detail"] + hint)


@contextmanager
def _private_server() -> Iterator[tuple[str, str]]:
    """Its address and its key, which keeps the machine's other users out.

    It ends when its input is closed, as it is on leaving the block.
    """
    with tempfile.TemporaryDirectory(prefix="trimwatch-") as folder:
        command = [sys.executable, "-P", "-m", "trimwatch.service.cli.private", folder]
        # In a session of its own it outlasts Ctrl-C for long enough to cancel the job.
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as server:
            assert server.stdout is not None
            lines = [server.stdout.readline().split() for _ in range(2)]
            if not all(lines):
                raise Failure("The private server did not start.")
            yield lines[0][-1], lines[1][-1]
