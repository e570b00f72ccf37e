"""Finding where the table begins among the rows of a file: its titles, header and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high
from typing import Any

from trimwatch.algorithms.data.frames import NoRows
from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.times import looks_like_time
from trimwatch.algorithms.models.model import Model
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.cells import hold_numbers, is_missing, looks_numeric

Row = Sequence[str]

SAMPLE_ROWS, _MOST_UNIT_ROWS = 1200, 3
_YEARS = range(1900, 2101)
_LETTER = re.compile(r"(?![eE][-+0-9])[^\W\d]")
# No code, such as section 1.10, and no number with a thousands mark ends so.
_FRACTION = re.compile(r"-?[0-9]+\.([05-9][0-9]|[0-9]{4,})")


@dataclass(frozen=True)
class Upload:
    """A file, and all that is known of it beforehand."""

    body: bytes | bytearray
    options: ReadOptions
    config: Config
    model: Model[Any] | None
    """If the file is read for a model, no row is lost to another's fault."""

    @property
    def fitted(self) -> dict[str, Any]:
        """How the model's own file was read."""
        return (self.model and self.model.reading) or {}

    @property
    def missing(self) -> list[str]:
        return [*self.options.missing, *self.fitted.get("missing", ())]


@dataclass(frozen=True)
class Layout:
    titles: int
    """Rows above the header, or above the data if there is none."""
    names: list[str] | None
    width: int
    body: "Body"
    unit_rows: int = 0
    """Rows of words such as "kg" between the header and the data."""
    floats: Sequence[int] = ()
    """The columns whose spelling cannot matter, which may be parsed as they are read."""

    @property
    def first_data_row(self) -> int:
        return self.titles + (self.names is not None) + self.unit_rows


class Body:
    """What the rows of data look like. Those of the width that holds most cells are taken."""

    def __init__(self, rows: Sequence[Row], missing: Sequence[str]) -> None:
        self._missing = {word.lower() for word in missing}
        self._head = rows[:100]
        rows = rows[len(rows) // 3 + (len(rows) == 2) :][-400:]
        rows = [row for row in rows if any(map(_is_value, row))] or rows
        self.width = Counter(len(row) for row in rows for _ in row).most_common(1)[0][0]
        rows = [row for row in rows if len(row) == self.width]
        self.filled = median_high(map(_count, rows))
        rows = [row for row in rows if 2 * _count(row) > self.filled]
        rows = rows[:: len(rows) * self.width // 4000 + 1]
        self.columns = list(zip(*rows, strict=True))
        present = [[c for c in column if not self.is_missing(c)] for column in self.columns]
        self.dates = [
            at for at, c in enumerate(present) if sum(map(looks_like_time, c)) > len(c) / 2
        ]
        self.numeric = [at for at, cells in enumerate(present) if hold_numbers(cells)]
        self.typed = sorted({*self.dates, *self.numeric})
        self._lettered = {at for at in self.numeric if any(map(_LETTER.search, present[at]))}

    def is_missing(self, cell: str) -> bool:
        return cell.lower() in self._missing or is_missing(cell)

    def values(self, row: Row) -> list[int]:
        """Where the row has the number or date that belongs. Above bare ones, "3 Mo" is a name."""
        places = (at for at in self.typed if at < len(row) and _is_value(row[at]))
        fits = self._lettered.union(self.dates)
        return [at for at in places if at in fits or not _LETTER.search(row[at])]

    def words(self, row: Row) -> list[str]:
        """What the row has in their places instead."""
        places = sorted(set(self.typed).difference(self.values(row)))
        return [row[at] for at in places if at < len(row) and not self.is_missing(row[at])]

    def is_familiar(self, row: Row) -> bool:
        """Whether it has no number, but a cell like those that rows with numbers have there."""
        if len(row) < self.width or self.words(row) or any(map(_is_value, row)):
            return False
        return not self._shapes.isdisjoint(enumerate(map(_shape, row)))

    @cached_property
    def _shapes(self) -> set[tuple[int, str]]:
        rows = (row[:20] for row in self._head if any(map(_is_value, row)))
        return {(at, _shape(cell)) for row in rows for at, cell in enumerate(row) if cell}

    def aligned(self, row: Row) -> Row:
        """R writes no name above its row names, which all differ."""
        is_short = len(row) == self.width - 1 and any(self.columns[-1])
        has_names = len(set(self.columns[0])) == len(self.columns[0]) and 0 not in self.dates
        return ["", *row] if is_short and has_names else [*row, *[""] * (self.width - len(row))]

    def holds_units(self, row: Row, below: Sequence[Row]) -> bool:
        """A row of dashes says "no unit", unless dashes are how this file marks a missing cell."""
        if re.fullmatch("[-–—=+: ]+", "".join(row)):
            return all(set(row).isdisjoint(filter(None, other)) for other in below)
        others = [cell for at, cell in enumerate(row) if at not in self.typed]
        is_bare = all(self.is_missing(cell) or cell[0] in "([" for cell in others)
        if not (words := self.words(row)) or self.values(row) or self.width == 1:
            return False
        return is_bare or (len(words) > 1 and all(set(words).isdisjoint(other) for other in below))


def _is_value(cell: str) -> bool:
    return looks_numeric(cell) or looks_like_time(cell)


def _shape(cell: str) -> str:
    return re.sub("[0-9]+", "0", cell)


def _count(row: Row) -> int:
    return sum(map(bool, row))


def find_layout(rows: Sequence[Row], upload: Upload) -> Layout:
    """From the first rows that are not blank, with their cells trimmed."""
    options = upload.options
    if len(rows) <= (options.skip_rows or 0):
        raise NoRows
    body = Body(rows[options.skip_rows or 0 :], upload.missing)
    titles = _count_titles(rows, body) if options.skip_rows is None else options.skip_rows
    first, below = body.aligned(rows[titles]), rows[titles + 1 :]
    has_names = _is_header(first, below, body) if options.header is None else options.header
    floats = [
        at
        for at in (() if upload.model or options.text or options.decimal == "," else body.numeric)
        if (not has_names or (first[at] and not is_id_name(first[at])))
        and any(map(_FRACTION.fullmatch, body.columns[at]))
    ]
    if not has_names:
        return Layout(titles, None, body.width, body, 0, floats)
    width = max(at + 1 for at, name in enumerate(first) if name or at < body.width)
    # Unless its own file had units, a model must report a first row of words as unreadable.
    units, most = 0, upload.fitted.get("unit_rows", 0) if upload.model else _MOST_UNIT_ROWS
    while units < min(most, len(below) - 1) and body.holds_units(below[units], below[units + 1 :]):
        units += 1
    return Layout(titles, list(first[:width]), width, body, units, floats)


def _count_titles(rows: Sequence[Row], body: Body) -> int:
    """The header is the fullest row of words above the first full row of data."""
    headers, first = {}, None
    for at, row in enumerate(rows):
        is_remark = row[0].endswith(":") or (row[0].startswith("# ") and len(row[0]) > 2)
        values, words, count = body.values(row), body.words(body.aligned(row)), _count(row)
        is_remark |= body.filled == 1 and " " in "".join(row) and bool(body.typed) and not values
        is_full = count >= body.filled and not is_remark
        is_data = is_full or (values and not body.words(row)) or body.is_familiar(row)
        if first is None and not is_remark and is_data:
            first = at
        if is_full and len(values) >= len(words):
            break
        if 2 * len(words) > len(body.typed) and (2 * count > body.filled or not row[0]):
            fits = not any(row[body.width :]) or not any(map(_is_value, row))
            place = at - len(rows) * 2 if is_remark or row[0][:1] == "#" else -at
            headers[at] = not is_remark, fits, min(len({*row} - {""}), body.width), place
    if headers and (first is None or max(headers.values())[0] or body.filled == 1):
        return max(headers, key=headers.__getitem__)
    return first or 0


def _is_header(first: Row, below: Sequence[Row], body: Body) -> bool:
    words, places = body.words(first), body.values(first)
    under = [row[at] for row in below[:20] if len(row) == body.width for at in places]
    if _are_names([first[at] for at in places], under, has_index=not first[0]):
        return True
    if words and len(places) >= len(words):
        raise InvalidRequest(
            f"The first row has both {words[0][:40]!r} and {first[places[0]]!r} above columns of "
            "numbers, so it may be names or data. Set the option `header` to true or false."
        )
    return bool(words) or not (body.typed or (len(below) < 3 and any(map(_is_value, first))))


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
