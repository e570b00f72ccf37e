"""The rows to score. Unlike in a stored table, a bad row is marked and the others go on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import median_high
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.columns import (
    MISSING,
    TRUTHS,
    Ids,
    column_types,
    extract,
    seconds_of,
    segments_of,
    table_of_parts,
    with_column,
)
from trimwatch.algorithms.data.frames import Frame
from trimwatch.algorithms.data.problems import Notice, listed
from trimwatch.algorithms.data.roles import Roles, matrix_names
from trimwatch.algorithms.data.table import Accepts, Table, as_text
from trimwatch.algorithms.data.times import as_times, dates_as_text
from trimwatch.algorithms.kernels.arrays import Flags, Floats

_EPOCH = datetime(1970, 1, 1)
_FEW_TIMES = 100
# Python reads a few times sooner than Arrow does, and only these spellings exactly as it does.
_PLAIN_TIME = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[-+]\d\d:\d\d)?)?")


@dataclass(frozen=True)
class Batch:
    table: Table
    ids: Ids
    unreadable: Flags | None = None
    notices: tuple[Notice, ...] = ()


def batch_of_columns(
    table: pa.Table, roles: Roles, accepts: Accepts, unreadable: Flags | None
) -> Batch:
    roles.require(column_types(table))
    return _batch(*extract([table], len(table), roles, accepts), unreadable)


def batch_of_frame(frame: Frame, roles: Roles, accepts: Accepts) -> Batch:
    """One word makes text of a whole column, and as in a CSV only that row is unreadable."""
    if frame.width and list(frame.types) == list(roles.features):
        return Batch(*frame.table(roles, accepts))
    table, unreadable = frame.columns(), np.zeros(len(frame.cells), bool)
    for name in (name for name in roles.numeric if frame.types.get(name) == "text"):
        numbers = _numbers([[*map(_plain, table[name].to_pylist())]], unreadable, roles.missing)
        table = with_column(table, name, [numbers[:, 0]])
    return batch_of_columns(table, roles, accepts, unreadable)


def _plain(cell: str | None) -> str | None:
    """With a file's words for a missing cell, and for true and false, spelled out."""
    if cell is None or re.match(MISSING, cell := cell.strip()):
        return None
    return TRUTHS.get(cell.lower(), cell)


def batch_of_rows(
    pieces: Iterable[list[Any]], names: Sequence[str] | None, roles: Roles, accepts: Accepts
) -> Batch:
    """Rows that are dictionaries, or lists in the order of `names`. The pieces are used up.

    They go round Arrow, which would take longer over one row than the scoring does.
    """
    numeric, needed = roles.numeric, roles.needed
    wanted = [*roles.read, roles.ids] if roles.ids else roles.read
    parts: list[tuple[Floats, Flags]] = []
    others: dict[str, list[Any]] = {name: [] for name in (*roles.named, *roles.times)}
    ids: list[Any] = []
    present: set[str] = set()
    has_objects = False
    for batch in pieces:
        names = names or usual_names(batch, roles)
        has_objects = has_objects or dict in map(type, batch)
        columns, misfits = columns_of_rows(batch, names, wanted, present)
        parts.append(
            (_numbers([columns[name] for name in numeric], misfits, roles.missing), misfits)
        )
        for name, cells in others.items():
            cells += columns[name]
        ids += columns[roles.ids] if roles.ids else []
    # An object's absent key is a missing cell, whatever the other rows hold.
    if not has_objects:
        roles.require(dict.fromkeys(names or (), ""))
        present.update(names or ())
    elif not present.issuperset(roles.read):
        roles.refuse_other_case(sorted(present))

    numbers, unreadable = map(np.concatenate, zip(*parts, strict=True))
    response = None if roles.response is None else numbers[:, -1].copy()
    values = numbers[:, : len(numeric) - (response is not None)]
    if values.shape[1] < len(roles.features):
        found_cells = dict(zip(numeric, numbers.T, strict=True))
        found_cells |= {name: _seconds(others[name], unreadable, roles) for name in roles.times}
        values = np.empty((len(numbers), len(roles.features)))
        for at, name in enumerate(roles.features):
            values[:, at] = found_cells.get(name, np.nan)
    if roles.segment_by and roles.types.get(roles.segment_by) == "timestamp":
        text = pa.array(map(as_text, others[roles.segment_by]), pa.large_string())
        others[roles.segment_by] = dates_as_text(as_times(text, roles.dates)).to_pylist()
    named = {name: segments_of(others[name], roles, name) for name in roles.named}
    table = table_of_parts(values, response, named, roles, accepts)
    found = _batch(table, ids if roles.ids in present else None, unreadable)
    if absent := [name for name in needed if name not in present]:
        message = f"No row has the key {listed(absent)}, which the model needs."
        return replace(found, notices=(Notice("absent_columns", message),))
    return found


def _batch(table: Table, ids: Ids, unreadable: Flags | None) -> Batch:
    if unreadable is None or not unreadable.any():
        return Batch(table, ids)
    return Batch(replace(table, usable=table.usable & ~unreadable), ids, unreadable)


def usual_names(batch: list[Any], roles: Roles) -> Sequence[str]:
    """Names for rows that are arrays, by the width that most of the first ones have."""
    width = median_high([len(row) for row in batch[:99] if type(row) is list] or [0])
    return roles.names_for(matrix_names(width))


def columns_of_rows(
    batch: list[Any], names: Sequence[str], wanted: Sequence[str], seen: set[str]
) -> tuple[Mapping[str, Sequence[Any]], Flags]:
    """The wanted columns, and the rows of a wrong shape. Notes the names seen."""
    misfits = np.zeros(len(batch), bool)
    if set(map(type, batch)) == {list} and set(map(len, batch)) == {len(names)}:
        seen.update(names)
        absent = dict.fromkeys(wanted, (None,) * len(batch))
        return absent | dict(zip(names, zip(*batch, strict=True), strict=True)), misfits
    for at, row in enumerate(batch):
        if type(row) is list and len(row) == len(names):
            batch[at] = dict(zip(names, row, strict=True))
        elif type(row) is not dict:
            batch[at], misfits[at] = {}, True
    seen.update(*batch)
    return {name: [row.get(name) for row in batch] for name in wanted}, misfits


def _numbers(columns: list[Sequence[Any]], misfits: Flags, missing: Sequence[str]) -> Floats:
    """The columns as a matrix. A row with a cell that is no number joins the misfits."""
    with suppress(TypeError, ValueError, OverflowError):
        if (values := np.array(columns, float)).ndim == 2:
            return values.T.copy()
    numbers, gaps = np.full((len(misfits), len(columns)), np.nan), [w.lower() for w in missing]
    for at, row in enumerate(zip(*columns, strict=True)):
        try:
            numbers[at] = [np.nan if c is None or str(c).lower() in gaps else float(c) for c in row]
        except (TypeError, ValueError, OverflowError):
            misfits[at] = True
    return numbers


def _seconds(cells: list[Any], misfits: Flags, roles: Roles) -> Floats:
    """A row with a cell that is no time joins the misfits."""
    with suppress(TypeError, ValueError):
        if len(cells) < _FEW_TIMES and all(map(_PLAIN_TIME.fullmatch, cells)):
            times = (datetime.fromisoformat(cell).replace(tzinfo=None) for cell in cells)
            return np.array([(time - _EPOCH).total_seconds() for time in times])
    text = [as_text(cell) or None for cell in cells]
    seconds = seconds_of(pa.array(text, pa.large_string()), roles.dates)
    misfits |= np.isnan(seconds) & np.array([cell is not None for cell in text], bool)
    return seconds
