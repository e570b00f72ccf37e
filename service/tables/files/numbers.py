"""Deciding which columns of text hold numbers, and which numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.columns import TRUTHS
from trimwatch.service.errors import InvalidRequest

MISSING_WORDS = frozenset(
    ["", "na", "n/a", "n.a.", "#n/a", "#na", "#nv", "<na>", "nan", "-nan", "null", "none", "\\n"]
) | {"?", "-", "--", "–", "—", ".", "missing", "#div/0!", "#value!", "#ref!", "#num!", "#wert!"}
_GAPS = " '’\u00a0\u202f\u2009"
_CURRENCY = "[$€£¥₹]|EUR|USD|GBP|CHF"
_BLANKS = "[ \u00a0\u202f]*"
_SAMPLE = 500


def _pattern(decimal: str) -> str:
    """A number as a spreadsheet shows it, in syntax that both re and Arrow's RE2 read."""
    group = "," if decimal == "." else "."
    grouped = f"[1-9][0-9]{{0,2}}(?:(?:[{group}][0-9]{{3}})+|(?:[{_GAPS}][0-9]{{3}})+)"
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if decimal == "." else ""
    digits = f"(?:(?:{grouped}{lakhs}|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    size = f"(?:{digits}(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity))"
    amount = f"(?:(?:{_CURRENCY}){_BLANKS})?{size}(?:{_BLANKS}(?:{_CURRENCY}|%))?"
    signed = f"(?:[-+−]{_BLANKS})?{amount}|(?:{_CURRENCY}){_BLANKS}[-−]{size}|{amount}-"
    return rf"^(?:{signed}|\({amount}\))$"


_PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
_ANY_NUMBER = re.compile("|".join(_PATTERNS.values()))


def looks_numeric(cell: str) -> bool:
    return _ANY_NUMBER.match(cell) is not None


@dataclass
class TextColumn:
    name: str
    raw: pa.ChunkedArray
    missing: Sequence[str]
    _matches: dict[str, pa.ChunkedArray] = field(default_factory=dict)

    @cached_property
    def plain(self) -> pa.ChunkedArray | None:
        """The column if Arrow reads it as it stands, which is the usual and the fast case."""
        sample = [cell for cell in self.raw[:_SAMPLE].to_pylist() if cell]
        is_whole = all(cell.lstrip("-").isdecimal() for cell in sample)
        if not all(map(looks_numeric, sample)) or any(map(looks_numeric, self.missing)):
            return None
        return _cast(self.raw, is_whole)

    @property
    def is_whole(self) -> bool:
        return self.plain is not None and self.plain.type != pa.float64()

    @cached_property
    def cells(self) -> pa.ChunkedArray:
        """Trimmed, with 1 and 0 for true and false, and null for every word that means missing."""
        cells = pc.utf8_trim(pc.utf8_trim_whitespace(self.raw), '"')
        words = TRUTHS | dict.fromkeys([*MISSING_WORDS, *map(str.lower, self.missing)])
        found = pc.index_in(pc.utf8_lower(cells), pa.array(list(words)))
        return pc.if_else(found.is_valid(), pa.array(list(words.values())).take(found), cells)

    def matches(self, decimal: str) -> pa.ChunkedArray:
        if decimal not in self._matches:
            self._matches[decimal] = pc.match_substring_regex(self.cells, _PATTERNS[decimal])
        return self._matches[decimal]

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers, and not codes whose zeros or length no number would keep."""
        if self.plain is not None and self.plain.type == pa.float64():
            return True
        present = self.raw.drop_null() if self.plain is not None else self.cells.drop_null()
        sample = present.take(
            list(range(0, len(present), len(present) // _SAMPLE + 1)) or pa.array([], pa.int64())
        )
        if 2 * sum(map(looks_numeric, sample.to_pylist())) < len(sample):
            return False
        is_code = pc.any(pc.match_substring_regex(present, "^(?:0[0-9]+|[0-9]{20,})$")).as_py()
        return not (is_code and pc.all(pc.utf8_is_decimal(present)).as_py())

    def proven_decimals(self) -> set[str]:
        """The decimal marks that some cell here can only be read with."""
        if self.plain is not None:
            sample = filter(None, self.raw[:_SAMPLE].to_pylist())
            if self.is_whole:
                return set()
            if not all(re.match(_PATTERNS[","], cell) for cell in sample):
                return {"."}
        point, comma = self.matches("."), self.matches(",")
        only = {".": pc.and_not(point, comma), ",": pc.and_not(comma, point)}
        return {decimal for decimal, cells in only.items() if pc.any(cells).as_py()}

    def first_with(self, pattern: str) -> tuple[int, str] | None:
        row = pc.index(pc.match_substring_regex(self.raw, pattern), True).as_py()
        return None if row < 0 else (row, self.raw[row].as_py())

    def as_numbers(
        self, decimal: str, lenient: bool
    ) -> tuple[pa.ChunkedArray, pa.ChunkedArray | None]:
        """The numbers, and with `lenient` the cells that hold none, instead of an error."""
        if self.plain is not None and (decimal == "." or self.is_whole):
            return self.plain, None
        stray = pc.invert(self.matches(decimal)).fill_null(False)
        if not lenient and (row := pc.index(stray, True).as_py()) >= 0:
            raise InvalidRequest(self._stray_message(row, decimal))
        text = pc.if_else(stray, None, self.cells)
        is_negative = pc.match_substring_regex(text, r"^[^0-9]*[-−(]|-$")
        is_percent = pc.match_substring(text, "%")
        clutter = f"{_CURRENCY}|[{_GAPS}%()−+{',' if decimal == '.' else '.'}]"
        text = pc.utf8_trim(pc.replace_substring_regex(text, clutter, ""), "-")
        text = pc.replace_substring(text, ",", ".")
        has_percents = pc.any(is_percent).as_py()
        sizes = _cast(text, not has_percents)
        assert sizes is not None
        if has_percents:
            sizes = pc.if_else(is_percent, pc.divide(sizes, 100), sizes)
        if pc.any(is_negative).as_py():
            sizes = sizes.cast(pa.float64(), safe=False) if sizes.type == pa.uint64() else sizes
            sizes = pc.if_else(is_negative, pc.negate(sizes), sizes)
        return sizes, stray

    def as_text(self) -> pa.ChunkedArray:
        # Arrow keeps the quotes of a cell that has a blank before them.
        unquoted = pc.replace_substring_regex(self.raw, r'^\s+"(.*)"\s*$', r"\1")
        cells = pc.utf8_trim_whitespace(unquoted)
        return pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.large_string())

    def _stray_message(self, row: int, decimal: str) -> str:
        cell = self.cells[row].as_py()[:40]
        place = f"Row {row}, column {self.name!r} holds {cell!r}"
        if looks_numeric(cell):
            return (
                f"{place}, but the decimal mark is {decimal!r}. Correct the cell, or set the "
                "option `decimal` to the other mark."
            )
        return (
            f"{place} among numbers. Correct it; or set the option `missing={cell}` to read it as "
            f"missing, `text={self.name}` to keep the column as text, or `skip_rows` and `header` "
            "if this is not yet the table."
        )


def _cast(text: pa.ChunkedArray, may_be_whole: bool) -> pa.ChunkedArray | None:
    for kind in [pa.int64(), pa.uint64()] * may_be_whole + [pa.float64()]:
        try:
            return text.cast(kind)
        except pa.ArrowInvalid:
            continue
    return None


def choose_decimals(
    columns: Sequence[TextColumn], asked: str | None, usual: str | None
) -> list[str]:
    """Each numeric column's decimal mark: by its own cells, or else by the rest of the file.

    `usual` is the mark that goes with the file's delimiter.
    """
    if asked:
        return [asked] * len(columns)
    proven = [column.proven_decimals() for column in columns]
    in_file = set().union(*proven)
    marks = []
    for column, own in zip(columns, proven, strict=True):
        evidence = own or in_file
        if len(own) == 2:
            counts = {mark: pc.sum(column.matches(mark)).as_py() for mark in ".,"}
            evidence = {max(counts, key=counts.__getitem__)}
        mark = next(iter(evidence)) if len(evidence) == 1 else "."
        doubtful = None
        if len(evidence) != 1:
            # Where commas part the cells, a bare point is a decimal point.
            doubtful = "," if usual == "." and not evidence else "[.,]"
        elif usual not in (None, mark) and not column.first_with(f"[{usual}][0-9]{{3}}[.,]"):
            # One odd cell elsewhere must not make every 1.234 here a thousand times larger.
            doubtful = f"[{usual}]"
        if doubtful and (
            found := column.first_with(f"^[^0-9]*[1-9][0-9]{{0,2}}{doubtful}[0-9]{{3}}[^0-9]*$")
        ):
            raise InvalidRequest(
                f"Row {found[0]}, column {column.name!r} holds {found[1][:40]!r}, where the mark "
                "may be a decimal or a thousands one. Set the option `decimal` to `.` or `,`."
            )
        marks.append(mark)
    return marks
