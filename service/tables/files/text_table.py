"""From columns of text to a typed table: the part that text files and workbooks share."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from itertools import compress

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.kinds import is_code_name
from trimwatch.algorithms.data.problems import Notice, listed, notices_of
from trimwatch.algorithms.data.roles import NOT_NUMBERS, check_names
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.machine import usable_cores
from trimwatch.schemas.datasets import Reading
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.layout import Layout, Upload
from trimwatch.service.tables.files.numbers import TextColumn, choose_decimals
from trimwatch.service.tables.files.trailers import records, totals
from trimwatch.service.tables.typed import check_size

_USUAL_DECIMALS: dict[str | None, str] = {",": ".", "space": ".", ";": ","}


@dataclass(frozen=True)
class ReadFile:
    table: pa.Table
    reading: Reading
    unreadable: pa.ChunkedArray | None = None
    """Rows with a word where a number belongs, if the file was read for a model."""
    places: Indices | None = None
    """Of the rows among the file's records, if some between them were skipped."""


def typed_table(text: pa.Table, layout: Layout, reading: Reading, upload: Upload) -> ReadFile:
    """A row with a word where a number belongs is an error, unless the file is read for a model.

    Then the model's types and units hold for every cell.
    """
    options, model, fitted = upload.options, upload.model, upload.fitted
    check_size(len(text), text.num_columns, upload.config)
    if not len(places := records(text, layout)):
        raise NoRows

    def is_numeric(column: TextColumn) -> bool:
        if column.name in options.text or (model and column.name in model.roles.named):
            return False
        if model and column.name in model.types:
            return model.types[column.name] not in NOT_NUMBERS
        is_code = is_code_name(column.name) and not re.search("[.,][0-9]", " ".join(column.sample))
        if model or not column.name or is_code or is_id_name(column.name):
            return column.all_match(r"-?[0-9]{1,19}(?:\.0)?") and column.is_numeric
        return column.is_numeric

    with ThreadPoolExecutor(usable_cores()) as pool:
        columns = _named_columns(rows := _taken(text, places), layout, upload)
        floats = pool.map(lambda c: c.floats if c.is_numeric else None, columns.values())
        sums = {at: cells for at, cells in zip(columns, floats, strict=True) if cells is not None}
        if (is_total := totals(rows, sums, layout.body)).any():
            columns = _named_columns(_taken(text, places := places[~is_total]), layout, upload)
        numeric = list(compress(columns.values(), pool.map(is_numeric, columns.values())))
        marks: list[str] = [options.decimal or "."] * len(numeric)
        if options.decimal is None:
            known = fitted.get("decimal") if fitted.get("delimiter") == reading.delimiter else None
            marks = choose_decimals(numeric, _USUAL_DECIMALS.get(reading.delimiter), known)
        units = [fitted.get("units", {}).get(c.name, "") if model else None for c in numeric]
        read = list(pool.map(TextColumn.as_numbers, numeric, marks, units))
    numbers = dict(zip([column.name for column in numeric], read, strict=True))
    for column, mark in zip(() if model else numeric, marks, strict=False):
        column.refuse_strays(numbers[column.name], mark)
    arrays = {
        c.name: numbers[c.name].values if c.name in numbers else c.text.cast(pa.large_string())
        for c in columns.values()
    }
    skipped = {
        "above the table": layout.titles,
        "of units": layout.unit_rows,
        "of totals": int(is_total.sum()),
        "of notes or headings, or empty": len(text) - len(rows),
    }
    found = {
        "decimal": "," if "," in marks else ".",
        "header": layout.names is not None,
        "skipped_rows": sum(skipped.values()),
        "unit_rows": layout.unit_rows,
        "units": {name: column.unit for name, column in numbers.items() if column.unit},
        "debits_and_credits": [name for name, column in numbers.items() if column.has_sides],
        "guessed_decimals": {
            c.name: m for c, m in zip(numeric, marks, strict=True) if c.is_guessed
        },
        "missing": options.missing,
        "warnings": _notices(skipped, [name for name, column in numbers.items() if column.bounds]),
    }
    needed = [numbers[name] for name in (model.roles.numeric if model else ()) if name in numbers]
    strays = [column.strays for column in needed if column.strays is not None]
    unreadable = reduce(pc.or_, strays) if strays else None
    reading, has_gaps = reading.model_copy(update=found), places[-1] >= len(places)
    return ReadFile(pa.table(arrays), reading, unreadable, places if has_gaps else None)


def _taken(text: pa.Table, places: Indices) -> pa.Table:
    return text.take(places) if places[-1] >= len(places) else text[: len(places)]


def _notices(skipped: dict[str, int], bounded: list[str]) -> list[Notice]:
    parts = "; ".join(f"{n} row{'s' * (n > 1)} {kind}" for kind, n in skipped.items() if n)
    limits = f"In {listed(bounded)}, a cell such as <0.5 counts as its limit, 0.5." * bool(bounded)
    return notices_of(skipped_rows=parts and f"Skipped in the file: {parts}.", limits=limits)


def _named_columns(text: pa.Table, layout: Layout, upload: Upload) -> dict[int, TextColumn]:
    """Columns with neither a name nor a cell are dropped. Only the first may stay nameless.

    Text may repeat a name, as a currency does beside each amount. Of numbers, a job must name one.
    """
    columns: dict[int, TextColumn] = {}
    seen: Counter[str] = Counter()
    for at, (name, cells) in enumerate(zip(layout.names or [""] * layout.width, text, strict=True)):
        if (name := " ".join(name.split())) or cells.null_count < len(cells):
            seen[name] += 1
            if name and seen[name] > 1 and at not in layout.body.numeric:
                name = f"{name} ({seen[name]})"
            name = name if name or (layout.names and not columns) else f"x{len(columns)}"
            columns[at] = TextColumn(name, cells, upload.options.missing)
    names = [column.name for column in columns.values()]
    check_names(list(filter(None, names)))
    if absent := sorted(set(upload.options.text) - set(names)):
        raise InvalidRequest(f"The option `text` names {listed(absent)}, which is no column.")
    if roles := upload.model and upload.model.roles:
        fitted = roles.names_for(names) if layout.names is None else roles.as_fitted(names)
        for column, name in zip(columns.values(), fitted, strict=True):
            column.name = name
            # Elsewhere the model's code for a missing cell may be an id, or an analyst's label.
            if name in roles.read:
                column.missing = upload.missing
    return columns
