"""A run in this process, with no server and no database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from trimwatch.algorithms.data.columns import column_types
from trimwatch.algorithms.data.frames import Frame
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.report.page import render
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.summary import summarize
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.schemas.jobs import JobRequest
from trimwatch.service.cli.arguments import Failure, Outcome, Task
from trimwatch.service.config import Config
from trimwatch.service.errors import ServiceError, validated
from trimwatch.service.tables.any_body import read_dataset
from trimwatch.service.tables.downloads import file_pieces, list_lengths, pieces
from trimwatch.service.work.resolve import plan_of

_LISTS = ("missing", "text")


@contextmanager
def run_locally(
    config: Config, task: Task, on_read: Callable[[int, int], None]
) -> Iterator[Outcome]:
    try:
        subject = _fit(config, task, on_read)
        yield Outcome(
            summary=asdict(summarize(subject)),
            rows=lambda form: file_pieces(pieces(subject.items), form, list_lengths(subject.items)),
            report=lambda: [render(subject).encode()],
        )
    except (ServiceError, InvalidInput) as error:
        raise Failure(str(error)) from None
    except MemoryError:
        raise Failure(
            "The fit ran out of memory. Use fewer rows, columns or grid points."
        ) from None


def _fit(config: Config, task: Task, on_read: Callable[[int, int], None]) -> Subject:
    frame = _read(config, task)
    on_read(len(frame.cells), len(frame.types))
    request = validated(JobRequest, task.request)
    method = Estimator(plan_of(request, config.max_grid_points).method)
    options = request.model_dump(include={"features", "id_column", "seed", "stability"})
    found = method.monitor(frame, request.model_dump()["grid"], **options, **request.params)
    if found.recommended is None and len(found.points) > 1:
        raise Failure("No fit is recommended. Give each axis of the grid one value, with --param.")
    point = found.points[found.recommended.index if found.recommended else 0]
    if point.fit is None:
        raise Failure(point.error)
    return replace(method.subject(point.fit, frame), origin=Path(task.content.name).name)


def _read(config: Config, task: Task) -> Frame:
    given: dict[str, Any] = dict(task.reading)
    given |= {name: [v for n, v in task.reading if n == name] for name in _LISTS if name in given}
    options, body = validated(ReadOptions, given), bytearray(task.content.read())
    file = read_dataset(body, task.media_type, options, config)
    reading = file.reading
    return Frame(column_types(file.table), file.table, reading.id_columns, reading.row_ids_from)
