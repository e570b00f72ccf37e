"""A job that scores a stored table. Each unit takes a run of rows, and the last adds them up."""

from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache, reduce
from operator import add
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import sqlalchemy as sa

from trimwatch.algorithms.data.batch import Batch
from trimwatch.algorithms.data.columns import extract
from trimwatch.algorithms.data.problems import Notice, one_of_each
from trimwatch.algorithms.data.roles import ROW_IDS
from trimwatch.algorithms.fitting.abilities import assigning
from trimwatch.algorithms.models.items import VERDICT_CELLS, Values
from trimwatch.algorithms.models.model import Model, decode_model
from trimwatch.algorithms.report.page import render
from trimwatch.algorithms.report.scored import excerpt_of, summarize_scored
from trimwatch.algorithms.report.summary import TOP_ROWS
from trimwatch.schemas.jobs import Job, JobRequest
from trimwatch.service import metrics
from trimwatch.service.errors import InvalidRequest, NotFound
from trimwatch.service.storage import datasets, jobs, models, outputs, tallies, units
from trimwatch.service.storage.database import now
from trimwatch.service.storage.outputs import Outputs, encode_document, encode_rows
from trimwatch.service.tables.stored import batch_of_table
from trimwatch.service.work.recent import recent_rows
from trimwatch.service.work.resolve import method_named

# Larger units would spend less on the queue, and more memory.
_UNIT_CELLS = 4_000_000
_REPORTED_ALERTS, _REPORTED_OTHERS = 20_000, 4000


def scoring_tasks(rows: int, model: Model[Any]) -> dict[int, units.Task]:
    step = _UNIT_CELLS // (len(model.features) + VERDICT_CELLS)
    return {
        unit: units.ScoreRows(kind="score", start=start, stop=min(start + step, rows))
        for unit, start in enumerate(range(0, rows, step))
    }


def batch_of_stored(
    engine: sa.Engine,
    workspace: str,
    model: Model[Any],
    request: JobRequest,
    rows: range,
    *,
    with_context: bool = True,
) -> Batch:
    """Any rows that these need for context come after them, and are not usable."""
    ids, order = request.id_column or ROW_IDS, model.roles.dates
    with engine.connect() as db:
        dataset = datasets.of(db, workspace, request)
        table = datasets.take(db, dataset, np.array(rows), [*model.roles.read, ids, ROW_IDS])
    if lookback := assigning(method_named(model.method)).lookback(model.model):
        clock, *entities = (model.features[at] for at in (lookback[0], *lookback[1]))
        if clock in dataset.types and with_context:
            context = table, rows, clock, list(dataset.types.keys() & entities), lookback[2], order
            table = pa.concat_tables([table, *recent_rows(engine, workspace, dataset.id, *context)])
    batch = batch_of_table(table, dataset.reading, model, ids)
    batch.table.usable[len(rows) :] = False
    return batch


def score_unit(
    engine: sa.Engine, workspace: str, job: Job, unit: int, task: units.ScoreRows
) -> None:
    request, rows = job.request, range(task["start"], task["stop"])
    _, model = _model(engine, workspace, request.model or "")
    batch = batch_of_stored(engine, workspace, model, request, rows)
    scores, numbers = model.score_batch(batch, request.alert_rate), Values(np.array(rows))
    items = scores.items | {"row": numbers} | ({"id": numbers} if batch.ids is None else {})
    facts = {
        "tally": tallies.plain(replace(scores.tally, rows=len(rows))),
        "warnings": scores.warnings,
    }
    chunks = encode_rows(items, rows.start) | encode_document("facts", orjson.dumps(facts))
    with engine.begin() as db:
        if jobs.update_unended(db, job.id) and units.mark_stored(db, job.id, unit):
            outputs.insert(db, job.id, unit, chunks)
            units.update(db, job.id, unit, points_done=len(rows))


def finish_scoring(engine: sa.Engine, workspace: str, job: Job) -> None:
    name, model = _model(engine, workspace, model_id := job.request.model or "")
    stored = scored_outputs(engine, job.id)
    facts = [orjson.loads(text) for _, text in sorted(stored.documents("facts").items())]
    tally = reduce(add, (tallies.tally_of(part["tally"]) for part in facts))
    notices = one_of_each([*job.warnings, *(Notice(**n) for f in facts for n in f["warnings"])])
    [top], drift = stored.select("rows by score").pieces(0, TOP_ROWS), model.drift(tally)
    summary = summarize_scored(name, drift, top, notices)
    content = orjson.dumps(asdict(summary) | {"drift": drift})
    with engine.begin() as db:
        if jobs.end(db, job.id, "succeeded", warnings=list(map(asdict, notices))):
            outputs.insert(db, job.id, units.LAST, encode_document("summary", content))
            tallies.add(db, model_id, now().date(), tally)


def count_scored(engine: sa.Engine, workspace: str, job_id: str, model_id: str) -> None:
    """For the metrics, which the process that ended the job does not serve."""
    with suppress(NotFound), engine.connect() as db:
        drift = orjson.loads(Outputs(engine, job_id, [units.LAST]).document("summary"))["drift"]
        name = models.get(db, workspace, model_id).name
        metrics.count_rows(workspace, name, drift["scored_rows"], drift["flagged_rows"])


def scored_outputs(engine: sa.Engine, job_id: str) -> Outputs:
    with engine.connect() as db:
        return Outputs(engine, job_id, [n for n in units.stored(db, job_id) if n >= units.LAST])


def scoring_report(engine: sa.Engine, workspace: str, job: Job) -> str:
    """From the stored verdicts, so that it can be made after the model has gone."""
    stored, request = scored_outputs(engine, job.id), job.request
    summary = orjson.loads(stored.document("summary"))
    if not (scored := summary["drift"]["scored_rows"]):
        raise InvalidRequest("No row could be scored, so there is nothing to plot. See /rows.")
    alerts = stored.select("rows by score", flagged=True).pieces(0, _REPORTED_ALERTS)
    others, step = stored.select("rows by row", flagged=False), -(-scored // _REPORTED_OTHERS)
    sample = (piece.take(np.arange(len(piece))[::step]) for piece in others.pieces(0, len(others)))
    verdicts = pa.concat_tables([*alerts, *sample]).sort_by("row")
    with engine.connect() as db:
        dataset = datasets.of(db, workspace, request)
        cells = datasets.take(db, dataset, verdicts["row"].to_numpy(), dataset.columns)
    method = method_named(request.method)
    usable = [n for n, kind in dataset.types.items() if method.accepts.categories or kind != "text"]
    features = [n for n in request.features or () if n in usable]
    roles = method.settings.roles(features, request.params, None)
    table, _ = extract([cells], len(cells), roles, method.accepts)
    subject = excerpt_of(method, request.params, table, cells, verdicts, summary)
    return render(replace(subject, origin=f"job {job.id}"))


@lru_cache(maxsize=1)
def _decoded(payload: bytes) -> Model[Any]:
    return decode_model(payload)


def _model(engine: sa.Engine, workspace: str, model_id: str) -> tuple[str, Model[Any]]:
    try:
        with engine.connect() as db:
            payload = models.payload(db, found := models.get(db, workspace, model_id))
    except NotFound:
        raise InvalidRequest(f"Model {model_id} was deleted before the job ended.") from None
    return f"{found.name}@{found.version}", _decoded(payload)
