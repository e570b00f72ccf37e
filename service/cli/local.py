"""A run in this process, with no server and no database."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from trimwatch.algorithms.data.columns import column_types
from trimwatch.algorithms.data.frames import Frame
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.models.model import load
from trimwatch.algorithms.report.page import render
from trimwatch.algorithms.report.summary import summarize
from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.schemas.jobs import JobRequest
from trimwatch.schemas.models import ScoreQuery
from trimwatch.service.cli.arguments import Failure, Outcome, Task
from trimwatch.service.config import Config
from trimwatch.service.errors import ServiceError, query_of, validated
from trimwatch.service.tables.any_body import read_dataset
from trimwatch.service.tables.downloads import file_pieces, list_lengths, pieces
from trimwatch.service.tables.scoring import chosen_rows, counts_of, score
from trimwatch.service.tables.typed import habits_of, notices_of
from trimwatch.service.work.resolve import plan_of


def keep_pandas_out() -> None:
    """Arrow looks for pandas once, and importing it would take longer than a small fit."""
    if "pandas" not in sys.modules:
        path, sys.path = sys.path, []
        pa.scalar(0)
        sys.path = path


@contextmanager
def run_locally(
    config: Config, task: Task, on_read: Callable[[int, int], None]
) -> Iterator[Outcome]:
    with _plain_errors():
        frame, reading = _read(config, task)
        on_read(len(frame.cells), len(frame.types))
        method, fit = _fit(config, task, frame)
        subject = replace(method.subject(fit, frame), origin=Path(task.content.name).name)

        def save_model(path: str) -> str:
            replace(method.model(fit, frame), reading=habits_of(reading)).save(path)
            return path

        yield Outcome(
            summary=asdict(summarize(subject)),
            rows=lambda form: file_pieces(pieces(subject.items), form, list_lengths(subject.items)),
            report=lambda: [render(subject).encode()],
            save_model=save_model,
        )


@contextmanager
def score_locally(
    config: Config, path: str, task: Task
) -> Iterator[tuple[dict[str, int], Iterator[bytes]]]:
    with _plain_errors():
        model, query = load(path), query_of(ScoreQuery, task.reading)
        scores = score(model, task.content.read(), task.media_type, query, config)
        verdicts = pieces(scores.items, chosen_rows(scores, query.flagged))
        yield counts_of(scores), file_pieces(verdicts, query.format, list_lengths(scores.items))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (ServiceError, InvalidInput) as error:
        raise Failure(str(error)) from None
    except MemoryError:
        raise Failure(
            "The run ran out of memory. Use fewer rows, columns or grid points."
        ) from None


def _fit(config: Config, task: Task, frame: Frame) -> tuple[Estimator[Any], Fit[Any]]:
    request = validated(JobRequest, task.request)
    method = Estimator(plan_of(request, config.max_grid_points).method)
    options = request.model_dump(include={"features", "id_column", "seed", "stability"})
    found = method.monitor(frame, request.model_dump()["grid"], **options, **request.params)
    return method, found.fit


def _read(config: Config, task: Task) -> tuple[Frame, Reading]:
    options, body = query_of(ReadOptions, task.reading), bytearray(task.content.read())
    file = read_dataset(body, task.media_type, options, config)
    reading = file.reading
    frame = Frame(column_types(file.table), file.table, reading.id_columns, reading.row_ids_from)
    return replace(frame, left_out=reading.left_out, notices=notices_of(reading)), reading
