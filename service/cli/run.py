"""Fit a file, here or on a service, print what was found and save the outputs."""

import mimetypes
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from trimwatch.service.cli.arguments import Failure, Outcome, Task

Runner = Callable[[Task, Callable[[int, int], None]], AbstractContextManager[Outcome]]
"""It tells the function that it is given the table's rows and columns, once it has read them."""

_CLUSTERS_ACROSS = 4  # More would not fit in 80 letters.


def run(
    runner: Runner,
    file: Path,
    request: dict[str, Any],
    read_options: list[tuple[str, str]],
    out: Path | None,
    report: Path | None,
    model: str | None,
) -> None:
    check_targets([out, report], [file])
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)

    def on_read(rows: int, columns: int) -> None:
        console.print(f"Read {rows:,} rows of {columns} columns.")

    with opened(file, read_options, request) as task, runner(task, on_read) as outcome:
        _print_summary(console, outcome.summary)
        if out:
            save(outcome.rows(form_of(out)), out)
            console.print(_printable(f"Wrote {out}"))
        if report:
            save(outcome.report(), report)
            console.print(_printable(f"Wrote {report}"))
        if model is not None:
            console.print(_printable(f"Saved the model as {outcome.save_model(model)}"))
        if outcome.address:
            console.print(f"The job is at {outcome.address}")


def check_targets(targets: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    read = [path.resolve() for path in inputs]
    for path in filter(None, targets):
        if not path.parent.is_dir() or path.is_dir():
            raise Failure(f"Cannot write {path}: there is no such folder, or it is one.")
        if path.resolve() in read:
            raise Failure(f"{path} is the input file. Choose another name.")


@contextmanager
def opened(file: Path, query: list[tuple[str, str]], request: dict[str, Any]) -> Iterator[Task]:
    media_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
    try:
        with file.open("rb") as content:
            yield Task(content, media_type, query, request)
    except OSError as error:
        raise Failure(f"{error.filename or 'Cannot write'}: {error.strerror}.") from None


def form_of(out: Path | None) -> str:
    return "parquet" if out and out.suffix.lower() == ".parquet" else "csv"


def _print_summary(console: Console, summary: dict[str, Any]) -> None:
    for line in summary["finding"], summary["choice"]:
        if line:
            console.print(_printable(line))
    for notice in summary["warnings"]:
        console.print(_printable(f"Note: {notice['message']}"), style="yellow")
    for estimates in summary["estimates"]:
        _print_estimates(console, **estimates)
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


def _print_estimates(
    console: Console, title: str, header: list[str], rows: list[list[str]], note: str
) -> None:
    console.print(f"\n{title}", style="bold")
    for start in range(1, len(rows[0]), _CLUSTERS_ACROSS):
        table = Table(box=None, show_header=bool(header))
        shown = [0, *range(len(rows[0]))[start : start + _CLUSTERS_ACROSS]]
        for at in shown:
            justify: Any = "right" if header and at else "left"
            table.add_column(header[at] if header else "", justify=justify, overflow="fold")
        for row in rows:
            table.add_row(*(Text(_printable(row[at])) for at in shown))
        console.print(table)
    if note:
        console.print(_printable(f" {note}"), style="dim")


def save(pieces: Iterable[bytes], target: Path) -> None:
    pieces = iter(pieces)
    first = next(pieces, b"")  # A refusal must not empty an earlier file.
    with target.open("wb") as file:
        file.write(first)
        file.writelines(pieces)


def _printable(text: str) -> str:
    """A file's names and ids must not reach the terminal as escape codes."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
