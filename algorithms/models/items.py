"""A method's verdicts on rows and cells, as the items of a reply.

They are kept as columns, and become JSON or Arrow only for the rows that are asked for.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, cast

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from trimwatch.algorithms.data.columns import Ids
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import fitted_reasons_of
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.results import Cells, Fit, Reasons, Rows
from trimwatch.algorithms.fitting.sentences import texts_of
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Indices

Explain = Callable[[Table, Indices], Reasons | None]

VERDICT_CELLS = 10
"""A row's verdict costs about as much as so many of its cells."""
_OPTIONAL = ("flagged", "nearest_cluster", "p_value", "distance", "log_density", "memberships")
_PLAIN_NAME = re.compile("[A-Za-z][A-Za-z0-9_]*")
_STATUSES = ("ok", "missing_cells", "infinite_cell", "unreadable")


@dataclass(slots=True)
class Values:
    """A number, a text, a vector or, with `names`, the name at that place, for each item."""

    values: NDArray[Any]
    is_null: Flags | None = None
    names: tuple[str, ...] | None = None

    def plain(self, at: Indices) -> list[Any]:
        found: list[Any] = self.values[at].tolist()
        if self.names is not None:
            found = [self.names[code] for code in found]
        return _with_nulls(found, self.is_null, at)

    def arrow(self, at: Indices) -> pa.Array:
        values = self.values[at]
        is_null = np.zeros(len(at), bool) if self.is_null is None else self.is_null[at]
        if values.ndim > 1:
            offsets = np.arange(len(at) + 1) * values.shape[1]
            return pa.LargeListArray.from_arrays(offsets, values.ravel(), mask=pa.array(is_null))
        if values.dtype == object:
            return pa.array(values, pa.string(), mask=is_null)
        array = pa.array(values, mask=is_null | ~np.isfinite(values))
        return array if self.names is None else pa.array(self.names, pa.string()).take(array)


@dataclass(slots=True)
class Lists:
    """A list of objects for each item. `owners`, which rise, say whose each entry is."""

    owners: Indices
    entries: "Items"
    is_null: Flags
    most: int
    """The longest that a list can be, whatever the rows."""

    def plain(self, at: Indices) -> list[Any]:
        if self.is_null[at].all():
            return [None] * len(at)
        offsets, chosen = self._spans(at)
        entries, bounds = as_objects(self.entries, chosen), offsets.tolist()
        lists = [entries[start:stop] for start, stop in pairwise(bounds)]
        return _with_nulls(lists, self.is_null, at)

    def arrow(self, at: Indices) -> pa.Array:
        offsets, chosen = self._spans(at)
        fields = [column.arrow(chosen) for column in self.entries.values()]
        entries = pa.StructArray.from_arrays(fields, list(self.entries))
        return pa.LargeListArray.from_arrays(offsets, entries, mask=pa.array(self.is_null[at]))

    def _spans(self, at: Indices) -> tuple[Indices, Indices]:
        starts, counts = np.zeros((2, len(at)), np.int64)
        given = ~self.is_null[at]  # Few rows have reasons, and a search for each is slow.
        starts[given] = self.owners.searchsorted(at[given])
        counts[given] = self.owners.searchsorted(at[given], "right") - starts[given]
        offsets = np.zeros(len(at) + 1, np.int64)
        counts.cumsum(out=offsets[1:])
        return offsets, (starts - offsets[:-1]).repeat(counts) + np.arange(offsets[-1])


@dataclass(slots=True)
class RowIds:
    """The caller's ids, exactly as they came, of the rows that the items are about."""

    ids: pa.ChunkedArray | list[Any]
    rows: Indices

    def plain(self, at: Indices) -> list[Any]:
        if isinstance(self.ids, list):
            return [_plain_id(self.ids[row]) for row in self.rows[at].tolist()]
        return list(self.arrow(at).to_pylist())

    def arrow(self, at: Indices) -> pa.Array:
        if isinstance(self.ids, list):
            text = [None if value is None else str(value) for value in self.plain(at)]
            return pa.array(text, pa.string())
        return self.ids.take(self.rows[at]).combine_chunks()


Items = dict[str, Values | Lists | RowIds]


def _plain_id(value: Any) -> Any:
    """An integer too long for 64 bits becomes text, as it does in a stored table."""
    if type(value) is int:
        return value if -(2**63) <= value < 2**64 else str(value)
    return value if type(value) in (str, float) else None


def _with_nulls(found: list[Any], is_null: Flags | None, at: Indices) -> list[Any]:
    if is_null is not None:
        for position in is_null[at].nonzero()[0].tolist():
            found[position] = None
    return found


def every(items: Items) -> Indices:
    rows = items["row"]
    assert isinstance(rows, Values)
    return np.arange(len(rows.values))


def as_objects(items: Items, at: Indices) -> list[msgspec.Struct]:
    """Structs are made and written several times as fast as dictionaries."""
    if not len(at):
        return []
    return structs({name: column.plain(at) for name, column in items.items()})


def structs(columns: dict[str, list[Any]]) -> list[msgspec.Struct]:
    """In JSON a reason's value is a number or text. Arrow needs a column for each of the two."""
    for name in ("observed", "expected") if next(iter(columns)) == "column" else ():
        if (texts := columns.pop(f"{name}_text", None)) is not None:
            pairs = zip(columns[name], texts, strict=True)
            columns[name] = [number if text is None else text for number, text in pairs]
    return list(map(item_type(tuple(columns)), *columns.values()))


@lru_cache(maxsize=256)
def item_type(fields: tuple[str, ...]) -> Callable[..., Any]:
    """A caller's column can have any name, and a struct's field cannot."""
    if all(map(_PLAIN_NAME.fullmatch, fields)):
        return msgspec.defstruct("Item", fields, gc=False)
    return lambda *values: dict(zip(fields, values, strict=True))


def as_table(items: Items, at: Indices) -> pa.Table:
    return pa.table({name: column.arrow(at) for name, column in items.items()})


def row_items(
    rows: Rows, table: Table, ids: Ids, explain: Explain, unreadable: Flags | None = None
) -> Items:
    """A row that could not be used has null for everything but its number, id and status."""
    unused = None if table.usable_rows == len(table.values) else ~table.usable
    verdicts = {"label": rows.label, "score": rows.score, "trimmed": rows.label == TRIMMED}
    verdicts |= {name: value for name in _OPTIONAL if (value := getattr(rows, name)) is not None}
    items = identity(np.arange(len(table.values)), ids)
    items["status"] = _statuses(table, rows, unused, unreadable)
    verdicts |= cast(dict[str, Any], rows.extras)
    for name, values in verdicts.items():
        if isinstance(values, np.ma.MaskedArray):
            items[name] = Values(values.data, np.ma.getmaskarray(values) | ~table.usable)
        else:
            items[name] = Values(values, unused)
    if rows.flagged is not None:
        flagged = rows.flagged & table.usable
        if (reasons := explain(table, owners := flagged.nonzero()[0])) is not None:
            given = reasons.column >= 0
            entries = _entries(reasons, ("observed", "expected", "share"), given, table)
            entries["text"] = Values(texts_of(reasons, table.columns)[given])
            if reasons.observed_text is not None:
                entries |= _entries(reasons, ("observed_text", "expected_text"), given, table)
            items["reasons"] = Lists(
                owners.repeat(given.sum(axis=1)), entries, ~flagged, given.shape[1]
            )
    return items


def cell_items(cells: Cells, table: Table, ids: Ids) -> Items:
    return identity(cells.row, ids) | _entries(cells, ("observed", "expected", "z"), ..., table)


def flagged_cells(cells: Cells, table: Table) -> Lists:
    order = cells.row.argsort(kind="stable")
    entries = _entries(cells, ("observed", "expected", "z"), order, table)
    return Lists(cells.row[order], entries, ~table.usable, len(table.columns))


def identity(rows: Indices, ids: Ids) -> Items:
    return {"row": Values(rows), "id": Values(rows) if ids is None else RowIds(ids, rows)}


def _entries(source: Cells | Reasons, fields: tuple[str, ...], which: Any, table: Table) -> Items:
    column: Items = {"column": Values(source.column[which], names=table.columns)}
    return column | {name: Values(getattr(source, name)[which]) for name in fields}


def _statuses(table: Table, rows: Rows, unused: Flags | None, unreadable: Flags | None) -> Values:
    codes = np.zeros(len(table.values), np.int8)
    for code, caveat in enumerate(rows.statuses.values(), len(_STATUSES)):
        codes[caveat] = code
    if unused is not None:
        codes[unused] = 1 + np.isinf(table.values[unused]).any(axis=1)
    if unreadable is not None:
        codes[unreadable] = _STATUSES.index("unreadable")
    return Values(codes, names=(*_STATUSES, *rows.statuses))


def numbers(items: Items, name: str) -> NDArray[np.float64]:
    """A column as floats, with NaN for null."""
    column = items[name]
    assert isinstance(column, Values)
    return np.where(False if column.is_null is None else column.is_null, np.nan, column.values)


def fitted_row_items(method: AnyMethod, fit: Fit[Any], table: Table, ids: Ids) -> Items:
    """What a fit says of each row of its own table."""
    return row_items(
        method.rows(fit, table), table, ids, partial(fitted_reasons_of, method, fit.model)
    )


def point_items(points: Sequence[Mapping[str, Any]], axes: Sequence[str]) -> pa.Table:
    """A monitoring table with a column for each axis and each statistic."""
    names = sorted({name for point in points for name in point["statistics"]} - set(axes))
    return pa.table(
        {
            "index": [point["index"] for point in points],
            **{axis: [point["params"][axis] for point in points] for axis in axes},
            "objective": pa.array([point["objective"] for point in points], pa.float64()),
            **{n: pa.array([p["statistics"].get(n) for p in points], pa.float64()) for n in names},
            "error": pa.array([point["error"] for point in points], pa.string()),
        }
    )
