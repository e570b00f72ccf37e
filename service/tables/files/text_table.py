"""From columns of text to a typed table: the part that text files and workbooks share."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from itertools import compress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.kinds import is_code_name
from trimwatch.algorithms.data.problems import listed
from trimwatch.algorithms.data.roles import NOT_NUMBERS, check_names
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.model import Model
from trimwatch.machine import usable_cores
from trimwatch.schemas.common import Notice
from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.layout import Layout
from trimwatch.service.tables.files.numbers import TextColumn, choose_decimals
from trimwatch.service.tables.files.trailers import count_totals, records

_USUAL_DECIMALS: dict[str | None, str] = {",": ".", "space": ".", ";": ","}


@dataclass(frozen=True)
class ReadFile:
    table: pa.Table
    reading: Reading
    unreadable: pa.ChunkedArray | None = None
    """Rows with a word where a number belongs, if the file was read for a model."""
    places: Indices | None = None
    """Of the rows among the file's records, if some between them were skipped."""


def typed_table(
    text: pa.Table, layout: Layout, reading: Reading, options: ReadOptions, model: Model[Any] | None
) -> ReadFile:
    """A row with a word where a number belongs is an error, unless the file is read for a `model`.

    Then no row is lost to another's fault, and the model's types and units hold for every cell.
    """
    places, count = records(text, layout), len(text)
    if not len(places):
        raise NoRows
    has_gaps = places[-1] >= len(places)
    text = text.take(places) if has_gaps else text[: len(places)]
    fitted: dict[str, Any] = (model and model.reading) or {}

    def is_numeric(column: TextColumn) -> bool:
        if column.name in options.text or (model and column.name in model.roles.named):
            return False
        if model and column.name in model.types:
            return model.types[column.name] not in NOT_NUMBERS
        is_code = is_code_name(column.name) and not re.search("[.,][0-9]", " ".join(column.sample))
        if model or not column.name or is_code or is_id_name(column.name):
            return column.all_match(r"-?[0-9]{1,19}(?:\.0)?") and column.is_numeric
        return column.is_numeric

    def text_of(column: TextColumn) -> pa.ChunkedArray:
        # A segment's name is looked up as written, even if it is a word for a missing cell.
        is_category = model and column.name != model.roles.segment_by
        were_numbers = model and is_category and model.roles.were_numbers(column.name)
        return (column.cells if were_numbers else column.text).cast(pa.large_string())

    with ThreadPoolExecutor(usable_cores()) as pool:
        columns = _named_columns(text, layout, options, model)
        are_numeric = list(pool.map(lambda c: (c.plain, c.is_numeric)[1], columns))
        if totals := count_totals(text, list(compress(columns, are_numeric)), layout.body):
            columns = _named_columns(text[: len(text) - totals], layout, options, model)
        numeric = list(compress(columns, pool.map(is_numeric, columns)))
        marks: list[str] = [options.decimal or "."] * len(numeric)
        if options.decimal is None:
            known = fitted.get("decimal") if fitted.get("delimiter") == reading.delimiter else None
            marks = choose_decimals(numeric, _USUAL_DECIMALS.get(reading.delimiter), known)
        units = [fitted.get("units", {}).get(c.name, "") if model else None for c in numeric]
        read = list(pool.map(TextColumn.as_numbers, numeric, marks, units))
    numbers = dict(zip([column.name for column in numeric], read, strict=True))
    for column, mark in zip(() if model else numeric, marks, strict=False):
        column.refuse_strays(numbers[column.name], mark)
    arrays = {c.name: numbers[c.name].values if c.name in numbers else text_of(c) for c in columns}
    places = places[: len(places) - totals]
    skipped = {
        "above the table": layout.titles,
        "of units": layout.unit_rows,
        "of totals": totals,
        "of notes or headings, or empty": count - len(text),
    }
    found = {
        "decimal": "," if "," in marks else ".",
        "header": layout.names is not None,
        "skipped_rows": sum(skipped.values()),
        "unit_rows": layout.unit_rows,
        "units": {name: column.unit for name, column in numbers.items() if column.unit},
        "missing": options.missing,
        "warnings": _notices(skipped, [name for name, column in numbers.items() if column.bounds]),
    }
    needed = [numbers[name] for name in (model.roles.numeric if model else ()) if name in numbers]
    strays = [column.strays for column in needed if column.strays is not None]
    unreadable = reduce(pc.or_, strays) if strays else None
    reading = reading.model_copy(update=found)
    return ReadFile(pa.table(arrays), reading, unreadable, places if has_gaps else None)


def _notices(skipped: dict[str, int], bounded: list[str]) -> list[Notice]:
    parts = "; ".join(f"{n} row{'s' * (n > 1)} {kind}" for kind, n in skipped.items() if n)
    limits = bounded and f"In {listed(bounded)}, a cell such as <0.5 counts as its limit, 0.5."
    messages = {"skipped_rows": parts and f"Skipped in the file: {parts}.", "limits": limits}
    return [Notice(code=code, message=text) for code, text in messages.items() if text]


def _named_columns(
    text: pa.Table, layout: Layout, options: ReadOptions, model: Model[Any] | None
) -> list[TextColumn]:
    """Columns with neither a name nor a cell are dropped. Only the first may stay nameless.

    Text may repeat a name, as a currency does beside each amount. Of numbers, a job must name one.
    """
    columns: list[TextColumn] = []
    seen: Counter[str] = Counter()
    for at, (name, cells) in enumerate(zip(layout.names or [""] * layout.width, text, strict=True)):
        if (name := " ".join(name.split())) or cells.null_count < len(cells):
            seen[name] += 1
            if name and seen[name] > 1 and at not in layout.body.numeric:
                name = f"{name} ({seen[name]})"
            name = name if name or (layout.names and not columns) else f"x{len(columns)}"
            columns.append(TextColumn(name, cells, options.missing))
    names = [column.name for column in columns]
    check_names(list(filter(None, names)))
    if absent := sorted(set(options.text) - set(names)):
        raise InvalidRequest(f"The option `text` names {listed(absent)}, which is no column.")
    if model and layout.names is None:
        for column, name in zip(columns, model.roles.names_for(names), strict=True):
            column.name = name
    return columns
