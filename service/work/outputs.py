"""Making what is read from a fit: its rows, cells and summary, its report and its model."""

from dataclasses import replace
from typing import Any, assert_never

import orjson
import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.data.columns import Ids, extract
from trimwatch.algorithms.fitting.abilities import fitted_cells_of
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import VERDICT_CELLS, cell_items, fitted_row_items
from trimwatch.algorithms.models.model import encode_model, model_of
from trimwatch.algorithms.report.page import render
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.summary import summarize
from trimwatch.schemas.jobs import Job
from trimwatch.service.storage import datasets, fits, models, outputs, results, units
from trimwatch.service.storage.outputs import Chunks, encode_document, encode_list, encode_rows
from trimwatch.service.tables.typed import habits_of
from trimwatch.service.work.resolve import method_named
from trimwatch.service.work.scoring import scoring_report

_SMALL_CELLS = 300_000  # Outputs of a larger table would hold up the small jobs.


def output_task(job: Job, rows: int, fit: int, output: units.OutputName) -> units.MakeOutput:
    is_small = rows * (len(job.request.features or ()) + VERDICT_CELLS) <= _SMALL_CELLS
    return units.MakeOutput(kind="output", fit=fit, output=output, is_small=is_small)


def make_output(
    engine: sa.Engine, workspace: str, job: Job, unit: int, task: units.MakeOutput
) -> None:
    chunks = _encode(engine, workspace, job, task)
    with engine.begin() as db:
        if units.mark_stored(db, job.id, unit):
            outputs.insert(db, job.id, unit, chunks)


def _encode(engine: sa.Engine, workspace: str, job: Job, task: units.MakeOutput) -> Chunks:
    def fit_at(index: int) -> Fit[Any] | None:
        with engine.connect() as db:
            return fits.load(db, job.id, range(index, index + 1))[0].fit

    if job.request.model:
        return encode_document("report", scoring_report(engine, workspace, job).encode())
    request, method = job.request, method_named(job.request.method)
    with engine.connect() as db:
        fit, grid = results.fit(db, job, task["fit"]), results.monitoring(db, job)
        roles = fit.roles(method.settings, request.id_column)
        dataset = datasets.of(db, workspace, request)
        table, ids = extract(datasets.pieces(db, dataset), dataset.rows, roles, method.accepts)

    def cells_of(rows: Indices) -> pa.Table:
        with engine.connect() as db:
            return datasets.take(db, dataset, rows, dataset.columns)

    def subject() -> Subject:
        items = fitted_row_items(method, fit, table, ids)
        index, left_out, origin = task["fit"], job.warnings, f"job {job.id}"
        return Subject(method, fit, table, items, grid, index, fit_at, cells_of, left_out, origin)

    match task["output"]:
        case "rows":
            return _verdicts(subject(), ids)
        case "report":
            return encode_document("report", render(subject()).encode())
        case "model":
            id_column = request.id_column or dataset.reading.row_ids_from or None
            model = model_of(method, fit, table, dataset.types, id_column, request.seed)
            model = replace(model, reading=habits_of(dataset.reading))
            described = encode_document("description", orjson.dumps(models.description_of(model)))
            return described | encode_document("model", encode_model(model))
        case other:
            assert_never(other)


def _verdicts(subject: Subject, ids: Ids) -> Chunks:
    items, chunks = subject.items, encode_document("summary", orjson.dumps(summarize(subject)))
    chunks |= encode_rows(items)
    if (cells := fitted_cells_of(subject.method, subject.fit, subject.table)) is not None:
        items = cell_items(cells, subject.table, ids)
        chunks |= encode_list("cells", items, [])
    return chunks
