"""Finding the table among the rows of a file: titles, the header and what trails it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.numbers import MISSING_WORDS, looks_numeric

Row = Sequence[str]

SAMPLE_ROWS = 1200
_MOST_TITLES = 30
_TOTAL = re.compile(
    r"(grand |sub)?totals?|sum|summe|gesamt(summe|ergebnis)?|totale|totaal|somme", re.I
)


@dataclass(frozen=True)
class Layout:
    titles: int
    """Rows above the header, or above the data if there is none."""
    names: list[str] | None
    width: int
    has_units: bool = False
    """Whether a row of words such as "kg" stands between the header and the data."""

    @property
    def first_data_row(self) -> int:
        return self.titles + (self.names is not None) + self.has_units


def find_layout(rows: Sequence[Row], options: ReadOptions) -> Layout:
    """From the first rows that are not blank, with their cells trimmed."""
    if len(rows) <= (options.skip_rows or 0):
        raise InvalidRequest("The table has no rows.")
    below = rows[options.skip_rows or 0 :]
    body = below[min(len(below) // 2, _MOST_TITLES) :]
    width = Counter(map(len, body)).most_common(1)[0][0]
    missing = MISSING_WORDS | {word.lower() for word in options.missing}
    numeric = [at for at in range(width) if _is_numeric(body, at, width, missing)]

    def words_over_numbers(row: Row) -> list[int]:
        cells = _aligned(row, width)
        return [
            at
            for at in numeric
            if cells[at].lower() not in missing and not looks_numeric(cells[at])
        ]

    titles = options.skip_rows
    if titles is None:
        titles = _count_titles(
            rows, width, numeric, [words_over_numbers(r) for r in rows[:_MOST_TITLES]]
        )
    first, words = _aligned(rows[titles], width), words_over_numbers(rows[titles])
    has_header = options.header
    if has_header is None:
        numbers = [first[at] for at in numeric if looks_numeric(first[at])]
        has_header = not numeric or bool(words) or _is_counting(numbers)
        if words and len(numbers) >= len(words) and not _is_counting(numbers):
            raise InvalidRequest(
                f"The first row has both {first[words[0]][:40]!r} and {numbers[0]!r} above columns "
                "of numbers, so it may be names or data. Set the option `header` to true or false."
            )
    if has_header and len(rows[titles]) != width and len(first) > width and any(first[width:]):
        width = len(first)
    if not has_header:
        return Layout(titles, None, width)
    second = rows[titles + 1] if len(rows) > titles + 2 and len(numeric) > 1 else ()
    has_units = bool(second and words_over_numbers(second)) and not any(map(looks_numeric, second))
    return Layout(titles, list(first[:width]), width, has_units)


def _aligned(row: Row, width: int) -> Row:
    """R writes no name above its row names; other short rows lack their last cells."""
    return ["", *row] if len(row) == width - 1 else [*row, *[""] * (width - len(row))]


def _is_numeric(rows: Sequence[Row], at: int, width: int, missing: frozenset[str]) -> bool:
    cells = [row[at] for row in rows[:200] if len(row) == width and row[at].lower() not in missing]
    return 2 * sum(map(looks_numeric, cells)) > len(cells)


def _count_titles(
    rows: Sequence[Row], width: int, numeric: list[int], words: list[list[int]]
) -> int:
    """The table begins at its header, or else at the first row that could be data."""
    filled = max(sum(map(bool, row)) for row in rows[-50:])
    for at, (row, own_words) in enumerate(zip(rows, words, strict=False)):
        count = sum(map(bool, row))
        is_lone_text = count == 1 and not any(map(looks_numeric, row))
        if width == 1 or filled == 1:
            # In one column, the header is the last word above the numbers.
            if not (own_words and at + 1 < len(words) and words[at + 1]):
                return at
        elif is_lone_text:
            if width == 2 and not row[0]:  # One name, beside an index that has none.
                return at
        elif count >= filled or not any(2 * len(later) > len(numeric) for later in words[at + 1 :]):
            return at
    return 0


def _is_counting(cells: Sequence[str]) -> bool:
    """Names such as 0, 1, 2, which pandas writes, or years."""
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    first = int(cells[0])
    is_run = [int(cell) for cell in cells] == list(range(first, first + len(cells)))
    return is_run and (1900 <= first <= 2100 or (first == 0 and len(cells) > 2))


def is_trailer(row: Row, names: Sequence[str]) -> bool:
    """Whether one of a table's last rows is a total or a note, and so no data."""
    filled = [cell.strip() for cell in row if cell and cell.strip()]
    if not filled or _TOTAL.fullmatch(filled[0].rstrip(": ")):
        return True
    is_sentence = len(filled) == 1 and row[0] and (" " in filled[0] or filled[0][0] == "#")
    return bool(len(names) > 1 and is_sentence and not looks_numeric(filled[0]))
