"""Upload a file, follow its job, print what it found and save its outputs."""

import mimetypes
import secrets
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from trimwatch.service.cli.arguments import Failure
from trimwatch.service.cli.connection import connection


def run(
    file: Path,
    url: str | None,
    request: dict[str, Any],
    read_options: list[tuple[str, str]],
    out: Path | None,
    report: Path | None,
) -> None:
    for path in filter(None, (out, report)):
        if not path.parent.is_dir() or path.is_dir():
            raise Failure(f"Cannot write {path}: there is no such folder, or it is one.")
        if path.resolve() == file.resolve():
            raise Failure(f"{path} is the input file. Choose another name.")
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    media_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
    try:
        with _exiting_on_signals(), file.open("rb") as content, connection(url) as api:
            headers, query = {"Content-Type": media_type}, httpx.QueryParams(tuple(read_options))
            dataset = api.post(
                "/v1/datasets", content=content, headers=headers, params=query
            ).json()
            console.print(
                _printable(f"Read {dataset['rows']:,} rows of {len(dataset['columns'])} columns.")
            )
            links = _fit(api, request, dataset["id"])["links"]
            _print_summary(console, api.get(links["summary"]).json())
            if out:
                form = "parquet" if out.suffix.lower() == ".parquet" else "csv"
                _save(api, f"{links['rows']}?format={form}", out, console)
            if report:
                _save(api, links["report"], report, console)
            if url:
                console.print(f"The job is at {api.base_url.join(links['self'])}")
    except OSError as error:
        raise Failure(f"{error.filename}: {error.strerror}.") from None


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


def _print_summary(console: Console, summary: dict[str, Any]) -> None:
    for line in summary["finding"], summary["choice"]:
        if line:
            console.print(_printable(line))
    for notice in summary["warnings"]:
        console.print(_printable(f"Note: {notice['message']}"), style="yellow")
    table = Table(
        "id", "score", "why", box=None, title=summary["top_rows_are"], title_justify="left"
    )
    for row in summary["top_rows"]:
        table.add_row(
            *(
                Text(_printable(cell))
                for cell in (str(row["id"]), f"{row['score']:.4g}", row["why"])
            )
        )
    console.print()
    console.print(table)


def _save(api: httpx.Client, path: str, target: Path, console: Console) -> None:
    with api.stream("GET", path) as reply, target.open("wb") as file:
        file.writelines(reply.iter_bytes())
    console.print(_printable(f"Wrote {target}"))


def _printable(text: str) -> str:
    """A file's names and ids must not reach the terminal as escape codes."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
