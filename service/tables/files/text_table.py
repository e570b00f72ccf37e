"""From columns of text to a typed table: the part that text files and workbooks share."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.core.problems import listed
from trimwatch.algorithms.core.threads import usable_cores
from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.identifiers import is_id_name
from trimwatch.service.tables.files.layout import Layout, is_trailer
from trimwatch.service.tables.files.numbers import TextColumn, choose_decimals
from trimwatch.service.tables.typed import check_names

_MOST_TRAILERS = 10


def typed_table(
    text: pa.Table,
    layout: Layout,
    reading: Reading,
    options: ReadOptions,
    numeric: Collection[str] | None = None,
) -> tuple[pa.Table, Reading, pa.ChunkedArray | None]:
    """The table, how it was read, and the rows that hold a word where a number belongs.

    Such a row is an error, unless the caller says which columns are `numeric`: then the rest are
    text, and no row is lost to another's fault.
    """
    text, trailers = _without_padding(text, layout)
    columns = _named_columns(text, layout, options)
    if absent := set(options.text) - {column.name for column in columns}:
        raise InvalidRequest(
            f"The option `text` names {listed(sorted(absent))}, which is no column."
        )

    def is_numeric(column: TextColumn) -> bool:
        if column.name in options.text or not (numeric is None or column.name in numeric):
            return numeric is not None and column.plain is not None and column.is_numeric
        if numeric is not None:
            return column.is_numeric or column.as_text().type == pa.large_string()
        may_be_ids = not column.name or is_id_name(column.name)
        return column.is_numeric and (column.plain is not None or not may_be_ids)

    with ThreadPoolExecutor(usable_cores()) as pool:
        numbers = [
            c for c, found in zip(columns, pool.map(is_numeric, columns), strict=True) if found
        ]
        marks = choose_decimals(numbers, options.decimal, reading.delimiter in (",", "space"))
        read = list(
            pool.map(lambda c, mark: c.as_numbers(mark, numeric is not None), numbers, marks)
        )
    converted = {column.name: values for column, (values, _) in zip(numbers, read, strict=True)}
    arrays = [converted[c.name] if c.name in converted else c.as_text() for c in columns]
    strays = [stray for _, stray in read if stray is not None]
    found = {
        "decimal": "," if "," in marks else ".",
        "header": layout.names is not None,
        "skipped_rows": reading.skipped_rows + layout.titles + layout.has_units + trailers,
    }
    table = pa.table(arrays, [column.name for column in columns])
    return table, reading.model_copy(update=found), reduce(pc.or_, strays) if strays else None


def _without_padding(text: pa.Table, layout: Layout) -> tuple[pa.Table, int]:
    """Drop blank rows, and count the totals and notes dropped from the end."""
    is_blank = None
    for column in text.columns:
        blank = pc.utf8_is_space(column).fill_null(True)
        is_blank = blank if is_blank is None else pc.and_(is_blank, blank)
        if not pc.any(is_blank).as_py():
            break
    else:
        text = text.filter(pc.invert(is_blank))
    trailers = 0
    while trailers < min(_MOST_TRAILERS, len(text)):
        last = [column[len(text) - trailers - 1].as_py() for column in text.columns]
        if not is_trailer(last, text.column_names):
            break
        trailers += 1
    if len(text) == trailers:
        raise InvalidRequest("The table has no rows.")
    return text[: len(text) - trailers], trailers


def _named_columns(text: pa.Table, layout: Layout, options: ReadOptions) -> list[TextColumn]:
    """Columns with neither a name nor a cell are dropped. Only the first may stay nameless."""
    names = [" ".join(name.split()) for name in layout.names or [""] * layout.width]
    kept = [(n, c) for n, c in zip(names, text.columns, strict=True) if n or c.null_count < len(c)]
    columns = [
        TextColumn(name if name or (layout.names and not at) else f"x{at}", cells, options.missing)
        for at, (name, cells) in enumerate(kept)
    ]
    check_names([column.name for column in columns if column.name])
    return columns
