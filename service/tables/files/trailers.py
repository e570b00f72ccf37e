"""What stands around a table's rows without being one: blank rows, totals and notes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.service.tables.files.numbers import TextColumn, looks_numeric

_MOST_TRAILERS = 10
_SUMMARY = re.compile(
    r"(?i)(grand |sub)?(totals?|totale|totaal|sum|summe|somme|gesamt\w*|mean|average|mittelwert)\b"
)
_REMARK = re.compile(r"(?i)[#*©]|(source|note|quelle|hinweis|exported|generated|created)s?\b.* ")


def without_blank_rows(text: pa.Table) -> tuple[pa.Table, Indices]:
    """The other rows, and the place that each had."""
    is_blank = None
    for column in text.columns:
        blank = pc.utf8_is_space(column).fill_null(True)
        is_blank = blank if is_blank is None else pc.and_(is_blank, blank)
        if not pc.any(is_blank).as_py():
            return text, np.arange(len(text))
    return text.filter(is_filled := pc.invert(is_blank)), np.flatnonzero(is_filled)


def is_note(row: Sequence[str | None], column_has_sentences: bool = False) -> bool:
    """A sentence alone in a row's first cell, unless that is what the column holds."""
    first = (row[0] or "").strip()
    if not first or looks_numeric(first) or any((cell or "").strip() for cell in row[1:]):
        return False
    return bool(
        _REMARK.match(first) or _SUMMARY.match(first) or (" " in first and not column_has_sentences)
    )


def count_trailers(text: pa.Table) -> int:
    """The last rows that are notes, or are named as a sum or a mean and do hold one."""
    if text.num_columns < 2:
        return 0
    last = [list(row.values()) for row in text[-min(_MOST_TRAILERS, len(text)) :].to_pylist()]
    above = text[0][: max(len(text) - _MOST_TRAILERS, 1)]
    has_sentences = pc.any(pc.match_substring(above[:10_000], " ")).as_py()
    candidates = 0
    for row in reversed(last[len(last) == len(text) :]):
        label = next(cell for cell in row if cell and cell.strip())
        if not (is_note(row, has_sentences) or _SUMMARY.match(label.strip())):
            break
        candidates += 1
    while candidates:
        row = last[-candidates]
        if is_note(row, has_sentences) or _sums_up(row, text[: len(text) - candidates]):
            break
        candidates -= 1
    return candidates


def _sums_up(row: Sequence[str | None], above: pa.Table) -> bool:
    for cell, column in zip(row, above.columns, strict=True):
        if not looks_numeric((cell or "").strip()):
            continue
        cells = TextColumn("", pa.chunked_array([*column.chunks, [cell]], pa.string()), ())
        for decimal in ".,":
            values = cells.as_numbers(decimal, lenient=True)[0].cast(pa.float64(), safe=False)
            claimed = values[-1].as_py()
            for true in pc.sum(values[:-1]).as_py(), pc.mean(values[:-1]).as_py():
                if claimed and true and abs(claimed - true) <= 0.002 * abs(true):
                    return True
    return False
