"""A run on a service: upload the file, follow its job and download its outputs."""

import json
import os
import secrets
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import quote

import httpx
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from trimwatch.service.cli.tasks import Outcome, Task, Verdicts, say_read
from trimwatch.service.failure import Failure


class Remote:
    def __init__(self, url: str) -> None:
        self._url = url

    @contextmanager
    def fit(self, task: Task, request: dict[str, Any]) -> Iterator[Outcome]:
        try:
            json.dumps(request, ensure_ascii=False, allow_nan=False).encode()
        except ValueError:
            raise Failure("The options must hold finite numbers, and text in UTF-8.") from None
        with _exiting_on_signals(), _connection(self._url) as api:
            dataset = api.post("/v1/datasets", **_upload(task)).json()
            say_read(dataset["rows"], len(dataset["columns"]))
            links = (job := _fit(api, request, dataset["id"]))["links"]

            def download(path: str) -> Iterator[bytes]:
                with api.stream("GET", path) as reply:
                    yield from reply.iter_bytes()

            def save_model(name: str) -> str:
                model = api.post("/v1/models", json={"name": name, "job_id": job["id"]}).json()
                return f"{name}@{model['version']}"

            yield Outcome(
                summary=api.get(links["summary"]).json(),
                rows=lambda form: download(f"{links['rows']}?format={form}"),
                report=lambda: download(links["report"]),
                save_model=save_model,
                address=str(api.base_url.join(links["self"])),
            )

    @contextmanager
    def score(self, task: Task, model: str) -> Iterator[Verdicts]:
        path = f"/v1/models/{quote(model, '@')}/score"
        with _connection(self._url) as api, api.stream("POST", path, **_upload(task)) as reply:
            counts, notices = (
                json.loads(reply.headers[f"Trimwatch-{n}"]) for n in ("Counts", "Warnings")
            )
            yield counts, [notice["message"] for notice in notices], reply.iter_bytes()


def _upload(task: Task) -> dict[str, Any]:
    """httpx would declare the length of a pipe as 0."""
    return {
        "content": task.content if task.content.seekable() else task.content.read(),
        "headers": {"Content-Type": task.media_type},
        "params": task.query,
    }


@contextmanager
def _connection(url: str) -> Iterator[httpx.Client]:
    key = os.environ.get("TRIMWATCH_API_KEY", "").strip()
    if not key.isascii() or not key.isprintable():
        raise Failure("TRIMWATCH_API_KEY does not hold a key.")
    try:
        with httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(600, connect=10),
            event_hooks={"response": [_raise_problem]},
        ) as api:
            yield api
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Failure(f"Cannot reach {url}: {error}") from None


def _raise_problem(reply: httpx.Response) -> None:
    if reply.is_success:
        return
    reply.read()
    if reply.headers.get("content-type") != "application/problem+json":
        raise Failure(f"{reply.url} answered {reply.status_code}. Is that a Trimwatch service?")
    raise Failure(reply.json()["detail"])


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """By default these end the process at once, with no chance to cancel its job."""
    numbers = [n for n in signal.Signals if n.name in ("SIGTERM", "SIGHUP")]
    heeded = [n for n in numbers if signal.getsignal(n) is signal.SIG_DFL]  # Not under nohup.
    for number in heeded:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)


def _fit(api: httpx.Client, request: dict[str, Any], dataset_id: str) -> dict[str, Any]:
    body, key = request | {"dataset_id": dataset_id}, {"Idempotency-Key": secrets.token_hex(16)}
    submit = partial(api.post, "/v1/jobs", json=body, headers=key)
    job: dict[str, Any] = {}
    try:
        job.update(submit().json())
        _follow(api, job)
    except (Failure, KeyboardInterrupt, SystemExit) as error:
        with suppress(Failure, httpx.HTTPError):
            if isinstance(error, Failure) and not job:
                api.delete(f"/v1/datasets/{dataset_id}", timeout=5)
            else:  # If the first reply has not come, the key finds the job.
                api.post(f"{(job or submit(timeout=5).json())['links']['self']}/cancel", timeout=5)
        raise
    return job


def _follow(api: httpx.Client, job: dict[str, Any]) -> None:
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    screen = Console(stderr=True)
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task("queued", total=job["progress"]["total"])
        while job["status"] in ("queued", "running"):
            job = api.get(job["links"]["self"], headers={"Prefer": "wait=0.3"}).json()
            bar.update(task, description=job["status"], completed=job["progress"]["done"])
    if job["status"] != "succeeded":
        raise Failure(job["error"]["detail"] if job["error"] else "The job was cancelled.")
