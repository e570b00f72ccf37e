"""One unit of a job, as a fitting process runs it: load, fit, store."""

import time
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cache
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache, cached

from trimwatch.algorithms.data.problems import one_of_each
from trimwatch.algorithms.fitting.results import Point
from trimwatch.algorithms.kernels.threads import thread_limit
from trimwatch.algorithms.monitoring.plan import Plan, Room
from trimwatch.algorithms.monitoring.study import Study
from trimwatch.schemas.jobs import Job
from trimwatch.service.storage import datasets, fits, jobs, units
from trimwatch.service.storage.database import connect
from trimwatch.service.work.outputs import make_output, output_task
from trimwatch.service.work.resolve import stored_plan, table_of
from trimwatch.service.work.scoring import finish_scoring, score_unit

_PROGRESS_SECONDS = 0.5  # A unit that takes longer works out its points' statistics twice.


@cache
def _engine_for(url: str) -> sa.Engine:
    return connect(url, durable=False)


@cached(LRUCache(1), key=lambda db, job, tasks: job.id)
def _planned(db: sa.Connection, job: Job, tasks: Iterable[units.Task]) -> Plan:
    """Planning checks every point of the grid, which need not be done again for each unit."""
    cut = [task["points"] for task in tasks if task["kind"] == "fit"]
    return stored_plan(job.request, cut, Room(**jobs.room(db, job.id)))


def execute(url: str, workspace: str, job_id: str, unit: int, threads: int) -> None:
    engine = _engine_for(url)
    try:
        with thread_limit(threads):
            _execute(engine, workspace, job_id, unit)
    finally:
        if engine.name == "postgresql":  # Idle processes would use up its connections.
            engine.dispose()


def _execute(engine: sa.Engine, workspace: str, job_id: str, unit: int) -> None:
    with engine.connect() as db:
        job, tasks = jobs.get(db, workspace, job_id), units.tasks(db, job_id)
    if (task := tasks[unit])["kind"] == "output":
        return make_output(engine, workspace, job, unit, task)
    if task["kind"] == "score":
        return score_unit(engine, workspace, job, unit, task)
    if job.request.model:
        return finish_scoring(engine, workspace, job)
    with engine.connect() as db:
        plan = _planned(db, job, tasks.values())
        dataset = datasets.of(db, workspace, job.request)
        table = table_of(job.request, datasets.pieces(db, dataset), dataset.rows)
    study, progress = Study(plan, table), _Progress(engine, job, unit)
    if task["kind"] == "fit":
        return progress.store(study.fit_unit(task["points"], progress.advance), is_final=True)
    return _finish(engine, job, study, dataset.rows, progress)


def _finish(
    engine: sa.Engine, job: Job, study: Study, row_count: int, progress: "_Progress"
) -> None:
    stored = []
    if study.plan.given_units:
        with engine.connect() as db:
            stored = fits.load(db, job.id, range(len(study.plan.grid)))
    monitoring = study.finish(stored) if stored else study.run(progress.advance)
    pairs = zip(stored, monitoring.points, strict=False)
    amended = {point.index: (old, point) for old, point in pairs if fits.only_adds_to(old, point)}
    rows = fits.encode(job.id, [p for p in monitoring.points if p.index not in amended])
    recommended = monitoring.recommended and asdict(monitoring.recommended)
    warnings = list(map(asdict, one_of_each([*job.warnings, *study.notices])))
    ended: dict[str, Any] = {"recommended": recommended, "warnings": warnings}
    if monitoring.axes != job.request.grid:
        request = job.request.model_dump() | {"grid": monitoring.axes}
        ended |= {"request": request, "point_count": len(monitoring.points)}
    with engine.begin() as db:
        if jobs.end(db, job.id, "succeeded", **ended):
            fits.save(db, job.id, rows)
            fits.amend(db, job.id, amended.values())
            # The rows are made after the job has succeeded, so that it succeeds no later.
            if recommended or len(monitoring.points) == 1:
                index = recommended["index"] if recommended else 0
                units.add_output(db, job.id, output_task(job, row_count, index, "rows"))


class _Progress:
    """Stores a unit's points as they are fitted, so that a grid which is stopped keeps them."""

    def __init__(self, engine: sa.Engine, job: Job, unit: int) -> None:
        self._engine, self._job, self._unit = engine, job, unit
        self._unstored: list[Callable[[], Point[Any]]] = []
        self._done, self._stored_at = 0, time.monotonic()

    def advance(self, point: Callable[[], Point[Any]]) -> None:
        self._done += 1
        self._unstored.append(point)
        if self._job.progress.total > 1 and time.monotonic() > self._stored_at + _PROGRESS_SECONDS:
            self.store([point() for point in self._unstored], is_final=False)

    def store(self, points: list[Point[Any]], *, is_final: bool) -> None:
        job_id, unit = self._job.id, self._unit
        rows = fits.encode(job_id, points)
        with self._engine.begin() as db:
            # The last unit may already be building on what an earlier run of this one stored.
            if jobs.update_unended(db, job_id) and not units.stored(db, job_id)[unit]:
                fits.save(db, job_id, rows)
                units.update(db, job_id, unit, is_stored=is_final, points_done=self._done)
        self._unstored, self._stored_at = [], time.monotonic()
