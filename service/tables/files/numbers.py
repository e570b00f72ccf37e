"""Deciding which columns of text hold numbers, and which numbers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.columns import MISSING, TRUTHS, first_cast
from trimwatch.algorithms.data.times import Column
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.service.errors import InvalidRequest
from trimwatch.service.tables.files.cells import (
    DIGITS,
    GAPS,
    NUMBER,
    Form,
    are_alike,
    hold_numbers,
    main_unit,
)

_SAMPLE = 500


@dataclass(frozen=True)
class Numbers:
    values: Column
    strays: Column | None = None
    """The cells that hold no number of the column's kind, and are null in `values`."""
    unit: str = ""
    bounds: int = 0
    """How many cells said only that the value is below or above a limit."""
    has_sides: bool = False
    """Whether some cell is marked as a debit or a credit."""


@dataclass
class TextColumn:
    name: str
    raw: pa.ChunkedArray
    """Text, or the floats that were parsed as the file was read."""
    missing: Sequence[str] = ()
    is_guessed: bool = False
    """Whether its decimal mark was in doubt."""
    _read: dict[tuple[str, str | None], Numbers] = field(default_factory=dict)

    @cached_property
    def text(self) -> Column:
        """Trimmed. Spreadsheets are told to keep a cell as text by writing it as ="007"."""
        cells = pc.utf8_trim_whitespace(self.raw.cast(pa.string()))
        if pc.any(pc.ends_with(cells, '"')).as_py():
            cells = pc.utf8_trim_whitespace(pc.replace_substring_regex(cells, '^=?"(.*)"$', r"\1"))
        is_missing = pc.is_in(cells, pa.array(["", *self.missing]))
        return pc.if_else(is_missing, None, cells) if pc.any(is_missing).as_py() else cells

    @cached_property
    def cells(self) -> Column:
        """With 1 and 0 for true and false, and null for every word that means missing."""
        words = TRUTHS | dict.fromkeys(map(str.lower, self.missing))
        found = pc.index_in(pc.utf8_lower(self.text), pa.array(list(words)))
        cells = pc.if_else(found.is_valid(), pa.array(list(words.values())).take(found), self.text)
        return pc.if_else(pc.match_substring_regex(cells, MISSING), None, cells)

    @cached_property
    def sample(self) -> list[str]:
        """Of the cells that are not missing, evenly spread."""
        present = self.raw.drop_null()
        is_taken = np.zeros(len(present), bool)  # To `take`, Arrow would first copy every chunk.
        is_taken[:: len(present) // _SAMPLE + 1] = True
        found = TextColumn("", present.filter(is_taken), self.missing).cells.drop_null()
        return list((found if len(found) > 9 else self.cells.drop_null()[:_SAMPLE]).to_pylist())

    @cached_property
    def plain(self) -> Column | None:
        """The column if Arrow reads it as it stands, which is the usual and the fast case."""
        if self.raw.type == pa.float64():
            return self.raw
        if all(re.fullmatch(r"-?[0-9.]+([eE][-+]?[0-9]+)?", cell) for cell in self.sample):
            return _cast(self.raw, not any("." in cell for cell in self.sample or "."))
        return None

    def all_match(self, pattern: str) -> bool:
        return all(re.fullmatch(pattern, cell) for cell in self.sample) and not self.first_with(
            f"^(?:{pattern})$", wanted=False
        )

    def first_with(self, pattern: str, wanted: bool = True) -> tuple[int, str] | None:
        cells = self.cells if self.plain is None else self.raw.cast(pa.string())
        row = pc.index(pc.match_substring_regex(cells, pattern), wanted).as_py()
        return None if row < 0 else (row, cells[row].as_py())

    @cached_property
    def matches(self) -> dict[str, Column]:
        """For each decimal mark, the cells that are numbers with it."""
        return {mark: pc.match_substring_regex(self.cells, NUMBER[mark]) for mark in NUMBER}

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers, and not codes whose spelling no number would keep."""
        if self.raw.type == pa.float64() or not self.sample:
            return True
        if not hold_numbers(self.sample):
            return False
        if all(re.fullmatch(r"[0-9]+\.(?:[1-9]|[1-4][0-9])", cell) for cell in self.sample):
            codes = set(self.cells.unique().to_pylist())  # Sections, in which 1.10 follows 1.1.
            return not any(f"{code}0" in codes for code in codes)
        if not all(re.fullmatch(r"[\w/-]+", cell) and cell[0] != "-" for cell in self.sample):
            return True
        if self.plain is None and 2 * sum(len(c) > 4 for c in self.sample) > len(self.sample):
            is_lettered = pc.match_substring_regex(self.cells, "^[A-Z]+[-/]?[0-9]|[0-9][A-Z]+$")
            if pc.count_distinct(self.cells.filter(is_lettered)).as_py() > 1:
                return False
        return not (self.first_with("^(?:0[0-9]+|[0-9]{20,})$") and self.all_match("[0-9]+"))

    @cached_property
    def proven_decimals(self) -> set[str]:
        """The decimal marks that some cell here can only be read with."""
        if self.plain is not None and self.plain.type != pa.float64():
            return set()
        is_unlike_commas = (not re.match(NUMBER[","], cell) for cell in self.sample)
        if self.plain is not None and (self.plain is self.raw or any(is_unlike_commas)):
            return {"."}
        point, comma = self.matches.values()
        only = {".": pc.and_not(point, comma), ",": pc.and_not(comma, point)}
        return {decimal for decimal, cells in only.items() if pc.any(cells).as_py()}

    def as_numbers(self, decimal: str, unit: str | None = None) -> Numbers:
        """Given the `unit`, each cell is read without regard to the others."""
        if self.plain is not None and (decimal == "." or self.plain.type != pa.float64()):
            found = Numbers(self.plain)
        else:
            found = self._read.get((decimal, unit)) or self._with_forms(decimal, unit)
            self._read[decimal, unit] = found
        for word in self.missing:
            with suppress(ValueError):
                code = float(word.replace(",", "."))
                is_code = pc.equal(found.values.cast(pa.float64(), safe=False), code)
                found = replace(found, values=pc.if_else(is_code, None, found.values))
        return found

    @property
    def floats(self) -> Floats:
        """Roughly, before the rest of the file has had its say on the decimal mark."""
        values = self.as_numbers("," if self.proven_decimals == {","} else ".").values
        return np.asarray(values.cast(pa.float64(), safe=False))

    def _with_forms(self, decimal: str, unit: str | None) -> Numbers:
        text = pc.if_else(self.matches[decimal], self.cells, None).combine_chunks()
        kinds = pc.replace_substring_regex(text, DIGITS[decimal], "#", max_replacements=1)
        kinds = kinds.fill_null("#").dictionary_encode()
        forms, at = list(map(Form.of, kinds.dictionary.to_pylist())), np.asarray(kinds.indices)
        digits = pc.struct_field(pc.extract_regex(text, f"(?P<n>{DIGITS[decimal]}|(?i:inf))"), 0)
        digits = pc.replace_substring_regex(digits, f"[{GAPS}{'.,'.replace(decimal, '')}]", "")
        sizes = _cast(pc.replace_substring(digits, ",", "."), all(f.unit != "%" for f in forms))
        assert sizes is not None
        counted = np.asarray(pc.not_equal(sizes.cast(pa.float64(), safe=False), 0).fill_null(False))
        if unit is None:
            unit = main_unit(forms, np.bincount(at[counted], minlength=len(forms)))

        def where(flags: list[Any]) -> Any:
            return np.array(flags, bool)[at]

        is_foreign = where([f.minuses > 1 or not are_alike(f.unit, unit) for f in forms]) & counted
        minus = "c" if unit.endswith(" CR") else "d"
        if (is_negative := where([f.minuses or f.side == minus for f in forms])).any():
            sizes = sizes.cast(pa.float64(), safe=False) if sizes.type == pa.uint64() else sizes
            sizes = pc.if_else(is_negative, pc.negate(sizes), sizes)
        if (is_percent := where([f.unit == "%" for f in forms])).any():
            sizes = pc.if_else(is_percent, pc.divide(sizes, 100), sizes)
        sizes = pc.if_else(is_foreign, None, sizes)
        strays = pc.and_(self.cells.is_valid(), sizes.is_null())
        bounds = int(where([f.is_bound for f in forms]).sum())
        return Numbers(sizes, strays, unit, bounds, any(f.side for f in forms))

    def refuse_strays(self, numbers: Numbers, decimal: str) -> None:
        if numbers.strays is None or (row := pc.index(numbers.strays, True).as_py()) < 0:
            return
        cell = self.cells[row].as_py()[:40]
        place = f"Row {row}, column {self.name!r} holds {cell!r}"
        if not re.match(NUMBER[decimal], cell) and re.match("|".join(NUMBER.values()), cell):
            raise InvalidRequest(
                f"{place}, but the decimal mark is {decimal!r}. Correct the cell, or set the "
                "option `decimal` to the other mark."
            )
        among = f"numbers in {numbers.unit.upper()!r}" if numbers.unit else "numbers"
        raise InvalidRequest(
            f"{place} among {among}. Correct it; or set the option `missing={cell}` to read it as "
            f"missing, `text={self.name}` to keep the column as text, or `skip_rows` and `header` "
            "if this is not yet the table."
        )


def _cast(text: Column, may_be_whole: bool) -> Column | None:
    return first_cast(text, [pa.int64(), pa.uint64()] * may_be_whole + [pa.float64()])


def choose_decimals(
    columns: Sequence[TextColumn], usual: str | None, fitted: str | None
) -> list[str]:
    """Each numeric column's decimal mark: by its own cells, or else by the rest of the file.

    `usual` is the mark that goes with the file's delimiter, and `fitted` that of a model's file.
    """
    proven = [column.proven_decimals for column in columns]
    marks = []
    for column, own in zip(columns, proven, strict=True):
        evidence = own or set().union(*proven) or set(fitted or "")
        if len(own) == 2:
            evidence = {max(".,", key=lambda mark: pc.sum(column.matches[mark]).as_py())}
        mark, doubtful = min(evidence) if len(evidence) == 1 else ".", None
        if len(evidence) != 1:
            # Where commas part the cells, a bare point is a decimal point.
            doubtful = "," if usual == "." and not evidence else "[.,]"
        elif usual not in (None, mark) and mark != fitted and column.raw.type == pa.string():
            # One odd cell elsewhere must not make every 1.234 here a thousand times larger.
            doubtful = None if column.first_with(f"[{usual}][0-9]{{3}}[.,]") else f"[{usual}]"
        pattern = f"^[^0-9]*[1-9][0-9]{{0,2}}{doubtful}[0-9]{{3}}[^0-9]*$"
        if doubtful and (found := column.first_with(pattern)):
            # Measurements to three decimals are not so often whole, as counts under 1000 are.
            wholes = {cell for cell in column.sample if re.fullmatch(r"\D*[1-9]\d\d?\D*", cell)}
            if own or len(wholes) < (1 if usual == "." else 5) or (usual or ".") in found[1]:
                raise InvalidRequest(
                    f"Row {found[0]}, column {column.name!r} holds {found[1][:40]!r}, where the "
                    "mark may be a decimal or a thousands one. Set the option `decimal` to `.` "
                    "or `,`."
                )
            mark, column.is_guessed = usual or ".", True
        marks.append(mark)
    return marks
