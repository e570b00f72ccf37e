"""Verdicts as analysts want them: beside the table's own columns, or as one case for each group."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.columns import with_column
from trimwatch.algorithms.data.problems import listed
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.uploads import hold

_OWN_FIELDS = ("reason", "rows", "flagged_rows")
# In CSV a list becomes columns such as reasons_0_column.
_PLACE_IN_LIST = re.compile("_[0-9]+(_.+)?$")
_COPIES = 3  # Of the kept rows, while the worst are picked from them.
_LEAST_BACKLOG = 1 << 17


def included(
    asked: Iterable[str], columns: Collection[str] | None, field: str = "include"
) -> list[str]:
    """Commas part the names, unless a column's own name has them. None allows any column."""
    known = columns or ()
    parts = [part for text in asked for part in ([text] if text in known else text.split(","))]
    names = list(filter(None, dict.fromkeys(p if p in known else p.strip() for p in parts)))
    if columns is not None and (absent := [name for name in names if name not in columns]):
        raise InvalidRequest(
            f"`{field}` names {listed(absent)}, but the table has {listed(list(columns))}."
        )
    return names


def shown_names(names: Sequence[str], fields: Collection[str], lists: Collection[str]) -> list[str]:
    """A column that is named like a field of the verdict, such as `status`, gains `data_`."""
    taken = {*fields, *_OWN_FIELDS}
    shown = []
    for name in names:
        while name in taken or _PLACE_IN_LIST.sub("", name) in lists:
            name = f"data_{name}"
        taken.add(name)
        shown.append(name)
    return shown


def beside(verdicts: pa.Table, own: pa.Table) -> pa.Table:
    fields = verdicts.column_names
    lists = [field.name for field in verdicts.schema if pa.types.is_large_list(field.type)]
    names = shown_names(own.column_names, fields, lists)
    return pa.table(verdicts.columns + own.columns, fields + names)


def cases(pieces: Iterable[tuple[pa.Table, pa.ChunkedArray]]) -> pa.Table:
    """Of rows with their groups: each group's worst row and its counts, the worst first.

    A row with no group is a case of its own. Memory follows the groups, and not the rows.
    """
    kept, held = list[pa.Table](), 0
    for rows, groups in pieces:
        rows = rows.append_column("rows", pa.array(np.ones(len(rows), np.int64)))
        if "flagged" in rows.column_names:
            rows = rows.append_column(
                "flagged_rows", rows["flagged"].fill_null(False).cast("int64")
            )
        kept.append(rows.append_column("", groups))
        hold(more := max(_COPIES * sum(part.nbytes for part in kept) - held, 0))
        held += more
        if sum(map(len, kept[1:])) > max(len(kept[0]), _LEAST_BACKLOG):
            kept = [_worst(pa.concat_tables(kept))]
    return _worst(pa.concat_tables(kept)).drop_columns("")


def _worst(rows: pa.Table) -> pa.Table:
    order = pc.sort_indices(rows, [("score", "descending"), ("row", "ascending")]).to_numpy()
    codes = rows[""].combine_chunks().dictionary_encode().indices.fill_null(-1).to_numpy()[order]
    codes = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
    worst = rows.take(order[np.sort(firsts)])
    for name in {"rows", "flagged_rows"}.intersection(rows.column_names):
        sums = np.bincount(groups, rows[name].to_numpy()[order]).astype(np.int64)
        worst = with_column(worst, name, [sums[firsts.argsort()]])
    return worst
