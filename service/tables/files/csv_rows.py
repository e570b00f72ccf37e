"""The data rows of a delimited file, into columns of text."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.layout import Layout
from trimwatch.service.tables.files.numbers import looks_numeric
from trimwatch.service.tables.files.trailers import is_note

_BLOCK_BYTES = 4 << 20
_MOST_MISFITS = 10_000


def parse_rows(
    data: pa.Buffer, delimiter: str, layout: Layout, keeps_bad_rows: bool
) -> tuple[pa.Table, int]:
    """The rows, and how many notes trailed them.

    A row with too few or too many cells is an error, or with `keeps_bad_rows` an unreadable row.
    """
    if not len(data):
        raise InvalidRequest("The table has no rows.")
    try:
        return _read(data, delimiter, layout, None), 0
    except pa.ArrowInvalid:
        misfits: list[Any] = []
    try:
        table = _read(data, delimiter, layout, misfits)
    except pa.ArrowInvalid:
        if not misfits:
            raise InvalidRequest("The file has no rows, or a quote that never closes.") from None
        raise _ragged(misfits[0], layout) from None

    bad, places, notes = [], [], 0
    for earlier, row in enumerate(misfits):
        cells, place = (
            [cell.strip(' \t\x1a"') for cell in row.text.split(delimiter)],
            row.number - 1 - earlier,
        )
        # Cut at its commas, a sentence has a blank in its first piece and no number in any.
        is_prose = " " in cells[0] and not any(map(looks_numeric, cells))
        if place == len(table) and (is_note(cells) or is_prose):
            notes += 1
        elif any(cells) and not keeps_bad_rows:
            raise _ragged(row, layout)
        elif any(cells):
            bad.append(_unreadable(cells, layout))
            places.append(place)
        elif len(cells) > 1:  # An empty record, unlike a blank line, has a place in the file.
            bad.append([None] * layout.width)
            places.append(place)
    if bad:
        order = np.insert(np.arange(len(table)), places, len(table) + np.arange(len(bad)))
        extra = pa.table(list(map(list, zip(*bad, strict=True))), schema=table.schema)
        table = pa.concat_tables([table, extra]).take(order)
    return table, notes


def _read(data: pa.Buffer, delimiter: str, layout: Layout, misfits: list[Any] | None) -> pa.Table:
    """With `misfits` to collect, on one thread: only then does Arrow know their numbers."""

    def collect(row: Any) -> str:
        assert misfits is not None
        misfits.append(row)
        return "skip" if len(misfits) < _MOST_MISFITS else "error"

    names = [str(at) for at in range(layout.width)]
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


def _ragged(row: Any, layout: Layout) -> InvalidRequest:
    return InvalidRequest(
        f"Row {row.number - 1} has {row.actual_columns} cells, but the table has {layout.width} "
        "columns. Correct it, or set the option `delimiter` or `skip_rows`."
    )


def _unreadable(cells: list[str], layout: Layout) -> list[str | None]:
    """No cell of a ragged row is surely in its column, so only an id is kept."""
    names = layout.names or ["x"] * layout.width
    return [
        (cells[at] or None if at < len(cells) else None)
        if is_id_name(name) or not name
        else "ragged"
        for at, name in enumerate(names)
    ]


def refuse_swallowed_rows(table: pa.Table, delimiter: str, layout: Layout) -> None:
    """A quote that is not closed makes one cell of all the rows up to the next quote."""
    for column in table.columns:
        rows = pc.indices_nonzero(pc.match_substring(column, "\n").combine_chunks())[:1000]
        for row, cell in zip(rows.to_pylist(), column.take(rows).to_pylist(), strict=True):
            for cells in (line.split(delimiter) for line in cell.splitlines()[1:20]):
                numbers = [cells[at].strip() for at in layout.numeric if at < len(cells)]
                if len(cells) == layout.width and numbers and all(map(looks_numeric, numbers)):
                    raise InvalidRequest(
                        f"Row {row} opens a quote that runs over the rows below. Close it."
                    )
