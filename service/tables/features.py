"""From a stored table to the numbers that a method sees."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.problems import Notice, listed
from trimwatch.algorithms.data.table import Accepts, Segments, Table, table_to_assign
from trimwatch.algorithms.fitting.settings import column_roles
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.numbers import TRUTHS
from trimwatch.service.tables.typed import ROW_IDS, ColumnType


@dataclass(frozen=True)
class Roles:
    """What each column is for."""

    features: Sequence[str]
    response: str | None = None
    segment_by: str | None = None
    ids: str = ROW_IDS
    segments_are_numbers: bool = False
    """Whether they were when the model was fitted, so that "1.10" in a new row means 1.1."""

    @property
    def numeric(self) -> list[str]:
        return [*self.features, *([self.response] if self.response else [])]

    @property
    def needed(self) -> list[str]:
        return [*self.numeric, *([self.segment_by] if self.segment_by else [])]

    def names_for(self, unnamed: Sequence[str]) -> Sequence[str]:
        """Columns x0, x1 and so on keep those names, or else are the needed ones in their order."""
        fits = len(unnamed) == len(self.needed) and not set(unnamed) >= set(self.needed)
        return self.needed if fits else unnamed

    @classmethod
    def of(
        cls, features: Sequence[str], params: Mapping[str, Any], id_column: str | None
    ) -> "Roles":
        return cls(features, *column_roles(params), id_column or ROW_IDS)


def choose_features(
    types: Mapping[str, ColumnType], asked: Roles, id_columns: Sequence[str] = ()
) -> tuple[list[str], tuple[Notice, ...]]:
    """Check the named columns. With no features named, take the numeric ones that are left."""
    others = {
        "response": asked.response,
        "segment_by": asked.segment_by,
        "id_column": asked.ids or None,
    }
    named = [("features", name) for name in asked.features]
    for field, name in (*named, *others.items()):
        if name is not None and name not in types:
            raise InvalidRequest(
                f"`{field}` names {name!r}, but the table's columns are {listed(list(types))}."
            )
        if field in ("features", "response") and name is not None and types[name] == "text":
            raise InvalidRequest(f"`{field}` names {name!r}, which holds text and not numbers.")
    if len(set(asked.features)) < len(asked.features):
        raise InvalidRequest("`features` names a column twice.")
    free = [name for name in asked.features or types if name not in others.values()]
    ids = [] if asked.features else [name for name in free if name in id_columns]
    text = [name for name in free if types[name] == "text" and name not in ids]
    if not (features := [name for name in free if name not in (*ids, *text)]):
        raise InvalidRequest(
            f"None of the columns {listed(list(types))} is a numeric feature. Ids, the response "
            "and the segment do not count."
        )
    left_out = {"id": ids, "text": text}.items()
    return features, tuple(
        Notice(f"{kind}_columns", f"Left out as {kind}: {listed(names)}.")
        for kind, names in left_out
        if names
    )


def extract(
    pieces: Iterable[pa.Table], rows: int, roles: Roles, accepts: Accepts
) -> tuple[Table, pa.ChunkedArray | None]:
    """The method's table and the row ids. Pieces are copied one by one, to keep memory low."""
    values, done = np.empty((rows, len(roles.features))), 0
    asides = []
    for piece in pieces:
        for at, name in enumerate(roles.features):
            values[done : done + len(piece), at] = _floats(piece[name])
        done += len(piece)
        wanted = roles.response, roles.segment_by, roles.ids
        asides.append(piece.select([name for name in piece.column_names if name in wanted]))
    aside = pa.concat_tables(asides).combine_chunks()  # Or each `take` would combine them anew.
    response = None if roles.response is None else _floats(aside[roles.response]).copy()
    segments = (
        None
        if roles.segment_by is None
        else _segments(aside[roles.segment_by], roles.segments_are_numbers)
    )
    table = table_to_assign(values[:done], roles.features, accepts, response, segments)
    if roles.ids not in aside.column_names:
        return table, None
    ids = aside[roles.ids]

    def rank_by_id(rows: Indices) -> Indices:
        return np.asarray(pc.rank(ids.take(rows), tiebreaker="first"), np.int64)

    return replace(table, rank_equal_rows=rank_by_id), ids


def _floats(column: pa.ChunkedArray) -> Floats:
    return np.asarray(column.to_numpy(), np.float64)


def _segments(column: pa.ChunkedArray, are_numbers: bool) -> Segments:
    values = column.unique()
    found = segments_of(values.to_pylist(), are_numbers)
    return Segments(found.names, found.codes[pc.index_in(column, values).to_numpy()])


def segments_of(values: Sequence[Any], are_numbers: bool) -> Segments:
    return Segments.of(map(_as_number, values) if are_numbers else values)


def _as_number(value: Any) -> Any:
    if isinstance(value, str):
        text = TRUTHS.get(value.lower()) or value.replace(",", ".")
        with suppress(ValueError):
            return int(text) if text.lstrip("-").isdecimal() else float(text)
    return value
