"""Score a file with a model, here or on a service, and write the verdicts."""

import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from trimwatch.service.cli.arguments import Task
from trimwatch.service.cli.run import check_targets, form_of, opened, save

Scorer = Callable[[str, Task], AbstractContextManager[tuple[Mapping[str, int], Iterable[bytes]]]]
"""Given a model, it yields the counts of rows and the verdicts as a file."""


def score(
    scorer: Scorer, model: str, file: Path, query: list[tuple[str, str]], out: Path | None
) -> None:
    check_targets([out], [file, Path(model)])
    query = [*query, ("format", form_of(out))]
    with opened(file, query, {}) as task, scorer(model, task) as (counts, verdicts):
        if out:
            save(verdicts, out)
        else:
            sys.stdout.buffer.writelines(verdicts)
    told = "Scored {scored:,} of {rows:,} rows, and flagged {flagged:,}."
    told += " Columns that have moved since training: {moved}." if counts["moved"] else ""
    print(told.format_map(counts), file=sys.stderr)
