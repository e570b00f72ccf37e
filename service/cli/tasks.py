"""Fit or score a file, here or on a service, print what was found and save the outputs."""

import mimetypes
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from rich.console import Console
from rich.table import Table
from rich.text import Text

from trimwatch.service.failure import Failure

Verdicts = tuple[dict[str, int], list[str], Iterable[bytes]]
"""The counts of the rows that a model scored, its warnings, and the verdicts as a file."""

_CLUSTERS_ACROSS = 4  # More would not fit in 80 letters.
_NOT_WRITTEN = (".xlsx", ".xls", ".arrow", ".feather", ".gz")
_CONSOLE = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)


@dataclass(frozen=True)
class Task:
    content: BinaryIO
    media_type: str
    query: list[tuple[str, str]]


@dataclass(frozen=True)
class Outcome:
    summary: dict[str, Any]
    rows: Callable[[str], Iterable[bytes]]
    """As a file in the given format."""
    report: Callable[[], Iterable[bytes]]
    save_model: Callable[[str], str]
    """To a file, or on a service under a name. It gives what to call the model."""
    address: str | None = None
    """Of a job that stays on a service."""


class Place(Protocol):
    def fit(self, task: Task, request: dict[str, Any]) -> AbstractContextManager[Outcome]: ...
    def score(self, task: Task, model: str) -> AbstractContextManager[Verdicts]: ...


def run(
    place: Place,
    task: Task,
    request: dict[str, Any],
    out: Path | None,
    report: Path | None,
    model: str | None,
) -> None:
    with place.fit(task, request) as outcome:
        _print_summary(outcome.summary)
        for path, make in (out, partial(outcome.rows, form_of(out))), (report, outcome.report):
            if path:
                _save(make(), path)
                _say(f"Wrote {path}")
        if model is not None:
            _say(f"Saved the model as {outcome.save_model(model)}")
        _say(outcome.address and f"The job is at {outcome.address}")


def score(place: Place, task: Task, model: str, out: Path | None) -> None:
    with place.score(task, model) as (counts, warnings, verdicts):
        if out:
            _save(verdicts, out)
        else:
            sys.stdout.buffer.writelines(verdicts)
    for message in warnings:
        print(f"Note: {_printable(message)}", file=sys.stderr)
    told = "Scored {scored:,} of {rows:,} rows, and flagged {flagged:,}."
    told += " Columns that have moved since training: {moved}." if counts["moved"] else ""
    print(told.format_map(counts), file=sys.stderr)


def say_read(rows: int, columns: int) -> None:
    _say(f"Read {rows:,} rows of {columns} columns.")


def check_targets(targets: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    read, written = [path.resolve() for path in inputs], set()
    for path in filter(None, targets):
        if not path.parent.is_dir() or path.is_dir():
            raise Failure(f"Cannot write {path}: there is no such folder, or it is one.")
        if path.resolve() in read:
            raise Failure(f"{path} is the input file. Choose another name.")
        if path.resolve() in written:
            raise Failure(f"{path} is named for two outputs. Choose a name for each.")
        if path.suffix.lower() in _NOT_WRITTEN:
            raise Failure(f"Cannot write {path}: rows are written as .csv or .parquet.")
        written.add(path.resolve())


@contextmanager
def opened(file: Path, query: list[tuple[str, str]]) -> Iterator[Task]:
    media_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
    try:
        with file.open("rb") as content:
            yield Task(content, media_type, query)
    except OSError as error:
        raise Failure(f"{error.filename or 'Cannot write'}: {error.strerror}.") from None


def form_of(out: Path | None) -> str:
    return "parquet" if out and out.suffix.lower() == ".parquet" else "csv"


def _print_summary(summary: dict[str, Any]) -> None:
    _say(summary["finding"])
    _say(summary["choice"])
    for notice in summary["warnings"]:
        _say(f"Note: {notice['message']}", "yellow")
    for estimates in summary["estimates"]:
        _print_table(**estimates, justify="right" if estimates["header"] else "left")
    top = [[str(row["id"]), f"{row['score']:.4g}", row["why"]] for row in summary["top_rows"]]
    _print_table(summary["top_rows_are"], ["id", "score", "why"], top, "", "left")


def _print_table(
    title: str, header: list[str], rows: list[list[str]], note: str, justify: Any
) -> None:
    _CONSOLE.print(f"\n{title}", style="bold")
    for start in range(1, width := len(header or rows[0]), _CLUSTERS_ACROSS):
        table = Table(box=None, show_header=bool(header))
        shown = [0, *range(start, min(start + _CLUSTERS_ACROSS, width))]
        for at in shown:
            name = header[at] if header else ""
            table.add_column(name, justify=justify if at else "left", overflow="fold")
        for row in rows:
            table.add_row(*(Text(_printable(row[at])) for at in shown))
        _CONSOLE.print(table)
    _say(note and f" {note}", "dim")


def _say(text: str | None, style: str | None = None) -> None:
    if text:
        _CONSOLE.print(_printable(text), style=style)


def _save(pieces: Iterable[bytes], target: Path) -> None:
    pieces = iter(pieces)
    first = next(pieces, b"")  # A refusal must not empty an earlier file.
    with target.open("wb") as file:
        file.write(first)
        file.writelines(pieces)


def _printable(text: str) -> str:
    """A file's names and ids must not reach the terminal as escape codes."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
