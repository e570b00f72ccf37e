"""The data rows of a delimited file, into columns of text."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, TooLarge
from trimwatch.service.tables.files.layout import Layout
from trimwatch.service.tables.typed import check_size

_BLOCK_BYTES = 4 << 20
_MOST_MISFITS = 1_000_000
csv.field_size_limit(2 * _BLOCK_BYTES)


def parse_rows(
    data: pa.Buffer, delimiter: str, layout: Layout, config: Config, keeps_bad_rows: bool
) -> pa.Table:
    """The cells that a short row lacks are missing.

    A row with too many is an error, or with `keeps_bad_rows` an unreadable row.
    """
    if not len(data):
        raise NoRows
    misfits: list[Any] = []
    table = _read(data, delimiter, layout, None) or _read(data, delimiter, layout, misfits)
    check_size(len(table or ()) + len(misfits), layout.width, config)
    if len(misfits) == _MOST_MISFITS:
        raise TooLarge(f"{_MOST_MISFITS} rows or more differ from the others in their length.")
    if table is None:
        raise InvalidRequest(f"A quote never closes, or a row is over {_BLOCK_BYTES} bytes.")
    names = list(map(str, range(layout.width)))
    absent = [pa.nulls(len(table), pa.string())] * (layout.width - table.num_columns)
    table, rows, places = pa.table([*table.columns, *absent], names), [], []
    for earlier, row in enumerate(misfits):
        place = row.number - 1 - earlier
        cells = next(csv.reader([row.text.strip("\x1a")], delimiter=delimiter), [])
        if "".join(cells[layout.width :]).strip():
            # Cut at its commas, a closing sentence has blanks in its first piece and no number.
            if len(table) - place < 10 and " " in cells[0] and not layout.body.values(cells):
                cells = [row.text]
            elif keeps_bad_rows:
                cells = _unreadable(cells, layout.names or ["x"] * layout.width)
            else:
                raise InvalidRequest(
                    f"Row {row.number - 1} has {len(cells)} cells, but the table has "
                    f"{layout.width} columns. Correct it, or set the option `delimiter` or "
                    "`skip_rows`."
                )
        if len(cells) > 1 or "".join(cells).strip():  # Unlike ",,", a blank line is no record.
            rows.append([cell or None for cell in cells] + [None] * (layout.width - len(cells)))
            places.append(place)
    if not rows:
        return table
    extra = pa.table([[row[at] for row in rows] for at in range(layout.width)], schema=table.schema)
    whole = pa.concat_tables([table, extra])
    order = np.insert(np.arange(len(table)), places, np.arange(len(table), len(whole)))
    return whole if places[0] == len(table) else whole.take(order)


def _read(data: pa.Buffer, delimiter: str, layout: Layout, misfits: list[Any] | None) -> Any:
    """With `misfits` to collect, on one thread: only then does Arrow know their numbers."""

    def collect(row: Any) -> str:
        assert misfits is not None
        misfits.append(row)
        return "skip" if len(misfits) < _MOST_MISFITS else "error"

    names = list(map(str, range(layout.body.width)))
    with suppress(pa.ArrowInvalid):
        return pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                use_threads=misfits is None, block_size=_BLOCK_BYTES, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=True,
                invalid_row_handler=None if misfits is None else collect,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    return None


def _unreadable(cells: Sequence[str], names: Sequence[str]) -> list[str]:
    """No cell of a row that is too long is surely in its column, so only an id is kept."""
    return [c if is_id_name(n) or not n else "ragged" for c, n in zip(cells, names, strict=False)]


def refuse_swallowed_rows(table: pa.Table, delimiter: str, layout: Layout) -> None:
    """A quote that is not closed makes one cell of all the rows up to the next quote."""
    body = layout.body
    for column in table.columns:
        rows = pc.indices_nonzero(pc.match_substring(column, "\n").combine_chunks())[:1000]
        for row, cell in zip(rows.to_pylist(), column.take(rows).to_pylist(), strict=True):
            for line in cell.splitlines()[1:20]:
                cells = [piece.strip() for piece in line.split(delimiter)]
                if len(cells) == body.width and body.values(cells) and not body.words(cells):
                    raise InvalidRequest(
                        f"Row {row} opens a quote that runs over the rows below. Close it."
                    )
