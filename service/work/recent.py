"""The rows outside a unit that count as recent for the entities inside it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from trimwatch.algorithms.data.columns import seconds_of
from trimwatch.algorithms.data.times import DateOrder
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.service.storage import datasets


def recent_rows(
    engine: sa.Engine,
    workspace: str,
    dataset_id: str,
    own: pa.Table,
    rows: range,
    clock: str,
    entities: Sequence[str],
    seconds: float,
    order: DateOrder | None,
) -> Iterator[pa.Table]:
    """Those that share an entity with one of its `own` rows, up to `seconds` earlier, and a few
    more: time is cut into slots of that length, and a row counts in its slot and the next."""
    times = seconds_of(own[clock], order)
    start, end = np.fmin.reduce(times) - seconds, np.fmax.reduce(times)
    known = {name: own[name].unique().drop_null() for name in entities}

    def keys(table: pa.Table, name: str, times: Floats) -> Floats:
        """A number for each pair of an entity and a slot, and NaN for none."""
        codes = np.asarray(pc.index_in(table[name], known[name]).to_numpy(), float)
        return np.asarray(codes + len(known[name]) * np.floor((times - start) / seconds))

    wanted = {name: np.unique(keys(own, name, times)) for name in entities}
    for chunk, first, last in _spans(engine, workspace, dataset_id, clock, order):
        if last >= start and first <= end and not (chunk[0] in rows and chunk[-1] in rows):
            with engine.connect() as db:
                dataset, numbers = datasets.get(db, workspace, dataset_id), np.array(chunk)
                numbers = numbers[(numbers < rows.start) | (numbers >= rows.stop)]
                piece = datasets.take(db, dataset, numbers, own.column_names)
            times, is_recent = seconds_of(piece[clock], order), np.zeros(len(piece), bool)
            for name, sought in wanted.items():
                for found in (same := keys(piece, name, times)), same + len(known[name]):
                    is_recent |= sought.take(sought.searchsorted(found), mode="clip") == found
            yield piece.filter(is_recent)


@lru_cache(maxsize=1)
def _spans(
    engine: sa.Engine, workspace: str, dataset_id: str, clock: str, order: DateOrder | None
) -> list[tuple[range, float, float]]:
    """Each chunk's rows, with their first and last time. A process reads them once for a job."""
    spans, start = [], 0
    with engine.connect() as db:
        for piece in datasets.pieces(db, datasets.get(db, workspace, dataset_id)):
            times = seconds_of(piece[clock], order)
            rows = range(start, start := start + len(piece))
            spans.append((rows, np.fmin.reduce(times), np.fmax.reduce(times)))
    return spans
