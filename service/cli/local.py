"""A run in this process, with no server and no database."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from trimwatch.algorithms.data.columns import column_types
from trimwatch.algorithms.data.frames import Frame
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.models.model import load
from trimwatch.algorithms.report.page import render
from trimwatch.algorithms.report.summary import summarize
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.schemas.jobs import JobRequest
from trimwatch.schemas.models import ScoreQuery
from trimwatch.service.cli.tasks import Outcome, Task, Verdicts, say_read
from trimwatch.service.config import Config
from trimwatch.service.errors import ServiceError, query_of, validated
from trimwatch.service.failure import Failure
from trimwatch.service.tables.any_body import read_dataset
from trimwatch.service.tables.downloads import file_pieces, list_lengths, pieces
from trimwatch.service.tables.scoring import chosen_rows, counts_of, score
from trimwatch.service.tables.typed import habits_of
from trimwatch.service.work.resolve import plan_of


class Local:
    def __init__(self, config: Config) -> None:
        self._config = config

    @contextmanager
    def fit(self, task: Task, request: dict[str, Any]) -> Iterator[Outcome]:
        with _plain_errors():
            options, body = query_of(ReadOptions, task.query), bytearray(task.content.read())
            file = read_dataset(body, task.media_type, options, self._config)
            table, reading = file.table, file.reading
            frame = Frame(column_types(table), table, reading.id_columns, reading.row_ids_from)
            frame = replace(frame, left_out=reading.left_out, notices=reading.warnings)
            del body
            say_read(len(table), len(frame.types))
            job = validated(JobRequest, request)
            method = Estimator(plan_of(job, self._config.max_grid_points).method)
            given = job.model_dump(include={"features", "id_column", "seed", "stability"})
            fit = method.monitor(frame, job.model_dump()["grid"], **given, **job.params).fit
            subject = replace(method.subject(fit, frame), origin=Path(task.content.name).name)

            def save_model(path: str) -> str:
                replace(method.model(fit, frame), reading=habits_of(reading)).save(path)
                return path

            items = subject.items
            yield Outcome(
                summary=asdict(summarize(subject)),
                rows=lambda form: file_pieces(pieces(items), form, list_lengths(items)),
                report=lambda: [render(subject).encode()],
                save_model=save_model,
            )

    @contextmanager
    def score(self, task: Task, model: str) -> Iterator[Verdicts]:
        with _plain_errors():
            query = query_of(ScoreQuery, task.query)
            scores = score(load(model), task.content.read(), task.media_type, query, self._config)
            verdicts = pieces(scores.items, chosen_rows(scores, query.flagged))
            content = file_pieces(verdicts, query.format, list_lengths(scores.items))
            yield counts_of(scores), [notice.message for notice in scores.warnings], content


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (ServiceError, InvalidInput) as error:
        raise Failure(str(error)) from None
    except MemoryError:
        raise Failure(
            "There is too little memory. Use fewer rows, columns or grid points."
        ) from None
