"""A run on a service: upload the file, follow its job and download its outputs."""

import json
import os
import secrets
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import quote

import httpx
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from trimwatch.service.cli.arguments import Failure, Outcome, Task


@contextmanager
def run_remotely(url: str, task: Task, on_read: Callable[[int, int], None]) -> Iterator[Outcome]:
    with _exiting_on_signals(), _connection(url) as api:

        def download(path: str) -> Iterator[bytes]:
            with api.stream("GET", path) as reply:
                yield from reply.iter_bytes()

        headers, query = {"Content-Type": task.media_type}, httpx.QueryParams(tuple(task.reading))
        dataset = api.post(
            "/v1/datasets", content=task.content, headers=headers, params=query
        ).json()
        on_read(dataset["rows"], len(dataset["columns"]))
        job = _fit(api, task.request, dataset["id"])
        links = job["links"]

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
def score_remotely(
    url: str, ref: str, task: Task
) -> Iterator[tuple[dict[str, int], Iterator[bytes]]]:
    path, query = f"/v1/models/{quote(ref, '@')}/score", httpx.QueryParams(tuple(task.reading))
    headers = {"Content-Type": task.media_type}
    with (
        _connection(url) as api,
        api.stream("POST", path, content=task.content, headers=headers, params=query) as reply,
    ):
        yield json.loads(reply.headers["Trimwatch-Counts"]), reply.iter_bytes()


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

    def cancel() -> None:
        # If the first reply has not come, the key finds the job.
        links = (job or submit(timeout=5).json())["links"]
        api.post(f"{links['self']}/cancel", timeout=5)

    delete = partial(api.delete, f"/v1/datasets/{dataset_id}", timeout=5)
    with _on_error(delete, Failure), _on_error(cancel, KeyboardInterrupt, SystemExit):
        job.update(submit().json())
    with _on_error(cancel, Failure, KeyboardInterrupt, SystemExit):
        _follow(api, job)
    return job


@contextmanager
def _on_error(undo: Callable[[], object], *errors: type[BaseException]) -> Iterator[None]:
    try:
        yield
    except errors:
        with suppress(Failure, httpx.HTTPError):
            undo()
        raise


def _follow(api: httpx.Client, job: dict[str, Any]) -> None:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("queued", total=job["progress"]["total"])
        while job["status"] in ("queued", "running"):
            job = api.get(job["links"]["self"], headers={"Prefer": "wait=0.3"}).json()
            bar.update(task, description=job["status"], completed=job["progress"]["done"])
    if job["status"] != "succeeded":
        raise Failure(job["error"]["detail"] if job["error"] else "The job was cancelled.")
