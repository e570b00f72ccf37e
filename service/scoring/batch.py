"""The rows to score. Unlike in a stored table, a bad row is marked and the others go on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trimwatch.algorithms.core.arrays import Flags, Floats
from trimwatch.algorithms.core.problems import listed
from trimwatch.algorithms.core.table import Accepts, Table, table_to_assign
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.features import Roles, extract, segments_of
from trimwatch.service.tables.files.reader import ReadFile
from trimwatch.service.tables.items import Ids
from trimwatch.service.tables.json_body import Fields, JsonRows
from trimwatch.service.tables.typed import ROW_IDS, check_size, column_types


@dataclass(frozen=True)
class Batch:
    table: Table
    ids: Ids
    unreadable: Flags | None = None


def batch_from_file(file: ReadFile, roles: Roles, accepts: Accepts) -> Batch:
    table, types = file.table, column_types(file.table)
    _require(roles.needed, list(types))
    if text := [name for name in roles.numeric if types[name] == "text"]:
        raise InvalidRequest(f"The model needs numbers in {listed(text)}, but the file has text.")
    roles = roles if roles.ids in types else replace(roles, ids=ROW_IDS)
    found, ids = extract([table], len(table), roles, accepts)
    return _batch(found, ids, None if file.unreadable is None else np.asarray(file.unreadable))


def batch_from_json(fields: Fields, roles: Roles, accepts: Accepts, config: Config) -> Batch:
    rows = JsonRows(fields, config)
    numeric, count = roles.numeric, len(rows)
    check_size(count, len(numeric), config)
    wanted = [*numeric, roles.segment_by, roles.ids]
    numbers, unreadable = np.empty((count, len(numeric))), np.zeros(count, bool)
    segments: list[Any] = []
    ids: list[Any] = []
    present: set[str] = set()
    for start, batch in rows.batches():
        if not start:
            places = _places(rows.columns, batch, roles, wanted)
        picked = [_pick(row, wanted, places, present) for row in batch]
        _fill(numbers[start:], unreadable[start:], picked)
        segments += [row and row[-2] for row in picked] if roles.segment_by else []
        ids += [row and row[-1] for row in picked] if roles.ids else []
    _require(roles.needed, list(present))

    features = len(roles.features)
    response = None if roles.response is None else numbers[:, features].copy()
    codes = segments_of(segments, roles.segments_are_numbers) if roles.segment_by else None
    table = table_to_assign(numbers[:, :features], roles.features, accepts, response, codes)
    return _batch(table, ids if roles.ids in present else rows.row_ids, unreadable)


def _batch(table: Table, ids: Ids, unreadable: Flags | None) -> Batch:
    if unreadable is None or not unreadable.any():
        return Batch(table, ids)
    return Batch(replace(table, usable=table.usable & ~unreadable), ids, unreadable)


def _require(needed: Sequence[str], given: Sequence[str]) -> None:
    if absent := [name for name in needed if name not in given]:
        raise InvalidRequest(f"The table lacks the column {listed(absent)}, which the model needs.")


@dataclass(frozen=True)
class _Places:
    """Where each wanted cell is in a row that is an array."""

    names: Sequence[str]
    positions: list[int | None]


def _places(
    names: list[str] | None, batch: list[Any], roles: Roles, wanted: Sequence[str | None]
) -> _Places:
    if names is None:
        widths = sorted(len(row) for row in batch[:99] if type(row) is list) or [0]
        names = list(roles.names_for([f"x{at}" for at in range(widths[len(widths) // 2])]))
    at = {name: position for position, name in enumerate(names)}
    return _Places(names, [at.get(name or ROW_IDS) for name in wanted])


def _pick(row: Any, wanted: Sequence[str | None], places: _Places, present: set[str]) -> Any:
    """A row's wanted cells, or None if it has the wrong shape. Notes the columns seen."""
    if type(row) is dict:
        present.update(row)
        return [row.get(name) if name else None for name in wanted]
    if type(row) is not list or len(row) != len(places.names):
        return None
    if places.names and places.names[0] not in present:
        present.update(places.names)
    return [None if at is None else row[at] for at in places.positions]


def _fill(numbers: Floats, unreadable: Flags, picked: list[Any]) -> None:
    try:
        values = np.array([row[:-2] for row in picked], float)
        if values.ndim != 2:
            raise ValueError("The cells are arrays.")
        numbers[: len(picked)] = values
    except (TypeError, ValueError, OverflowError):
        for at, row in enumerate(picked):
            try:
                numbers[at] = [np.nan if cell is None else float(cell) for cell in row[:-2]]
            except (TypeError, ValueError, OverflowError):
                numbers[at], unreadable[at] = np.nan, True
