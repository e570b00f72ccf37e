"""From columns of text to a typed table: the part that text files and workbooks share."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import compress, repeat

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.problems import listed
from trimwatch.algorithms.data.roles import Roles, check_names
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.machine import usable_cores
from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.layout import Layout
from trimwatch.service.tables.files.numbers import TextColumn, choose_decimals
from trimwatch.service.tables.files.trailers import count_trailers, without_blank_rows

_USUAL_DECIMALS: dict[str | None, str] = {",": ".", "space": ".", ";": ","}


def typed_table(
    text: pa.Table, layout: Layout, reading: Reading, options: ReadOptions, roles: Roles | None
) -> tuple[pa.Table, Reading, pa.ChunkedArray | None, Indices | None]:
    """The table, how it was read, its unreadable rows, and the rows' places if they have gaps.

    A row with a word where a number belongs is an error, unless a model's `roles` say which columns
    are numeric: then no row is lost to another's fault, and no cell's reading depends on the rest.
    """
    records = len(text)
    text, places = without_blank_rows(text)
    if not len(text):
        raise InvalidRequest("The table has no rows.")
    rows = len(text) - count_trailers(text)
    columns = _named_columns(text[:rows], layout, options)
    names = [column.name for column in columns]
    if absent := set(options.text) - set(names):
        raise InvalidRequest(
            f"The option `text` names {listed(sorted(absent))}, which is no column."
        )
    if roles is not None and layout.names is None:
        for column, name in zip(columns, roles.names_for(names), strict=True):
            column.name = name

    def is_numeric(column: TextColumn) -> bool:
        if column.name in options.text or (roles and column.name == roles.segment_by):
            return False
        if roles is not None and column.name in roles.numeric:
            return True
        if roles is not None or not column.name or is_id_name(column.name):
            return column.is_whole and column.is_numeric
        return column.is_numeric

    with ThreadPoolExecutor(usable_cores()) as pool:
        numbers = list(compress(columns, pool.map(is_numeric, columns)))
        marks = choose_decimals(numbers, options.decimal, _USUAL_DECIMALS.get(reading.delimiter))
        read = list(pool.map(TextColumn.as_numbers, numbers, marks, repeat(roles is not None)))
    converted = {column.name: values for column, (values, _) in zip(numbers, read, strict=True)}
    arrays = [converted[c.name] if c.name in converted else c.as_text() for c in columns]
    strays = [stray for _, stray in read if stray is not None]
    found = {
        "decimal": "," if "," in marks else ".",
        "header": layout.names is not None,
        "skipped_rows": reading.skipped_rows + layout.titles + layout.has_units + records - rows,
    }
    table = pa.table(arrays, [column.name for column in columns])
    unreadable = reduce(pc.or_, strays) if strays else None
    has_gaps = places[rows - 1] >= rows
    return table, reading.model_copy(update=found), unreadable, places[:rows] if has_gaps else None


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
