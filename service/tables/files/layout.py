"""Finding where the table begins among the rows of a file: its titles, header and units."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.numbers import MISSING_WORDS, looks_numeric

Row = Sequence[str]

SAMPLE_ROWS = 1200
_MOST_TITLES = 30
_DASHES = frozenset(["-", "--", "–", "—"])
_YEARS = range(1900, 2101)


@dataclass(frozen=True)
class Layout:
    titles: int
    """Rows above the header, or above the data if there is none."""
    names: list[str] | None
    width: int
    numeric: list[int]
    """The places at which the first rows mostly hold numbers."""
    has_units: bool = False
    """Whether a row of words such as "kg" stands between the header and the data."""

    @property
    def first_data_row(self) -> int:
        return self.titles + (self.names is not None) + self.has_units


class _Body:
    """What the rows past any title look like."""

    def __init__(self, rows: Sequence[Row], missing: Sequence[str]) -> None:
        rows = rows[min(len(rows) // 2, _MOST_TITLES) :][:200]
        self.width = Counter(map(len, rows)).most_common(1)[0][0]
        self.filled = max(sum(map(bool, row)) for row in rows)
        self.missing = MISSING_WORDS | {word.lower() for word in missing}
        columns = list(zip(*(row for row in rows if len(row) == self.width), strict=True))
        self.numeric = [at for at, column in enumerate(columns) if self._is_numeric(column)]
        self._ends_in_delimiter = not any(columns[-1])

    def _is_numeric(self, column: Row) -> bool:
        cells = [cell for cell in column if cell.lower() not in self.missing]
        return 2 * sum(map(looks_numeric, cells)) > len(cells)

    def aligned(self, row: Row) -> Row:
        """R writes no name above its row names; other short rows lack their last cells."""
        if len(row) == self.width - 1 and not self._ends_in_delimiter:
            return ["", *row]
        return [*row, *[""] * (self.width - len(row))]

    def words(self, row: Row) -> list[str]:
        """A row's words that stand above numbers."""
        cells = [self.aligned(row)[at] for at in self.numeric]
        return [c for c in cells if c.lower() not in self.missing and not looks_numeric(c)]

    def could_be_header(self, row: Row) -> bool:
        return 2 * len(self.words(row)) > len(self.numeric)

    def holds_units(self, row: Row, below: Sequence[Row]) -> bool:
        """A row of dashes says "no unit", unless dashes are how this file marks a missing cell."""
        if {cell for cell in row if cell} <= _DASHES:
            return all(_DASHES.isdisjoint(other) for other in below)
        others = [cell for at, cell in enumerate(row) if at not in self.numeric]
        is_bare = all(cell.lower() in self.missing or cell[0] in "([" for cell in others)
        has_words = len(self.numeric) > 1 and bool(self.words(row))
        return has_words and is_bare and not any(map(looks_numeric, row))


def find_layout(rows: Sequence[Row], options: ReadOptions, may_have_units: bool) -> Layout:
    """From the first rows that are not blank, with their cells trimmed."""
    if len(rows) <= (options.skip_rows or 0):
        raise InvalidRequest("The table has no rows.")
    body = _Body(rows[options.skip_rows or 0 :], options.missing)
    titles = _count_titles(rows, body) if options.skip_rows is None else options.skip_rows
    first, below = body.aligned(rows[titles]), rows[titles + 1 :]
    if not (_is_header(first, below, body) if options.header is None else options.header):
        return Layout(titles, None, body.width, body.numeric)
    width = len(first) if any(first[body.width :]) else body.width
    has_units = may_have_units and len(below) > 1 and body.holds_units(below[0], below[1:])
    return Layout(titles, list(first[:width]), width, body.numeric, has_units)


def _count_titles(rows: Sequence[Row], body: _Body) -> int:
    """The table begins at its header, or else at the first row that could be data."""
    headers = [at for at, row in enumerate(rows[:_MOST_TITLES]) if body.could_be_header(row)]
    for at, row in enumerate(rows[:_MOST_TITLES]):
        count, header_follows = sum(map(bool, row)), bool(headers) and headers[-1] > at
        if body.filled == 1:
            is_title = at in headers and header_follows and " " in "".join(row)
        elif count == 1 and not any(map(looks_numeric, row)):
            is_title = body.width > 2 or bool(row[0])  # Else one name, beside a nameless index.
        else:
            is_title = header_follows and (count < body.filled or row[0].endswith(":"))
        if not is_title:
            return at
    return 0


def _is_header(first: Row, below: Sequence[Row], body: _Body) -> bool:
    words = body.words(first)
    places = [at for at in body.numeric if looks_numeric(first[at])]
    under = [row[at] for row in below[:20] if len(row) == body.width for at in places]
    if _are_names([first[at] for at in places], under, has_index=not first[0]):
        return True
    if words and len(places) >= len(words):
        raise InvalidRequest(
            f"The first row has both {words[0][:40]!r} and {first[places[0]]!r} above columns of "
            "numbers, so it may be names or data. Set the option `header` to true or false."
        )
    return bool(words) or not body.numeric


def _are_names(cells: Row, under: Row, has_index: bool) -> bool:
    """Whether numbers are years above other values, or the 0, 1, 2 that pandas writes."""
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = list(map(int, cells))
    if numbers == list(range(len(numbers))):
        return has_index or len(numbers) > 3 or not all(cell.isdecimal() for cell in under)
    is_ordered = sorted(set(numbers)) in (numbers, numbers[::-1])
    years_under = sum(cell.isdecimal() and len(cell) == 4 and int(cell) in _YEARS for cell in under)
    return (
        is_ordered and all(number in _YEARS for number in numbers) and 2 * years_under < len(under)
    )
