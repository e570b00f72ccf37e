"""What one cell of text can say: that it is missing, or a number with a sign and a unit."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from trimwatch.algorithms.data.columns import MISSING

# These patterns are in syntax that both re and Arrow's RE2 read.
GAPS = " '’\u00a0\u202f\u2009"
_BLANKS = "[ \u00a0\u202f]*"
_MONEY = "[$¢-¥฿₠-₿]"
_SIDE = "DR|Dr|dr|DB|CR|Cr|cr|[DCSH]"
_UNIT_BEFORE = rf"[A-Z]{{0,3}}{_MONEY}|EUR|USD|GBP|CHF|(?:[A-Z]{{3}}|[A-Za-z]{{2}}\.?) |R "
_UNIT_AFTER = "[$%A-Za-z¢-¥°µÀ-῿‰₠-⅏぀-힣][$%A-Za-z./¢-῿぀-힣]{0,11}(?:/[0-9a-zA-Z]{2,6})?"
_BEFORE = rf"(?:[<>≤≥]=?{_BLANKS})?[-+−–(]?{_BLANKS}(?:(?:{_UNIT_BEFORE}){_BLANKS}[-−(]?)?"
_AFTER = rf"\)?(?:{_BLANKS}{_UNIT_AFTER})?\)?(?:{_BLANKS}(?:[-+]|(?:{_SIDE})\.?))?"


def _digits(decimal: str) -> str:
    group = "," if decimal == "." else "."
    grouped = f"[1-9][0-9]{{0,2}}(?:(?:[{group}][0-9]{{3}})+|(?:[{GAPS}][0-9]{{3}})+)"
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if decimal == "." else ""
    digits = f"(?:{grouped}{lakhs}|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return f"(?:{digits})(?:[eE][-+]?[0-9]+)?"


DIGITS = {mark: _digits(mark) for mark in ".,"}
NUMBER = {mark: f"^(?:{_BEFORE}{DIGITS[mark]}{_AFTER}|[-+]?(?i:inf|infinity))$" for mark in ".,"}
_ANY_NUMBER = re.compile("|".join(NUMBER.values()))
_LABEL = re.compile(r"[<>=]*[0-9]+ ?[A-Za-z]+|[A-Za-z]+\.? [0-9]+(?:\.[0-9])?")
_SAME_UNITS = {"eur": "€", "usd": "$", "gbp": "£"}


def is_missing(cell: str) -> bool:
    return re.match(MISSING, cell) is not None


def looks_numeric(cell: str) -> bool:
    return len(cell) < 400 and _ANY_NUMBER.match(cell) is not None


def hold_numbers(cells: Sequence[str]) -> bool:
    """Whether most of the cells are numbers, or most of the different ones, as beside "n.d."."""
    numbers = list(filter(looks_numeric, cells))
    labels, kinds = list(filter(_LABEL.fullmatch, numbers)), set(numbers)
    if all(n[0] in "<>" for n in kinds) or (2 * len(labels) > len(numbers) and _are_names(labels)):
        return False
    others = [cell for cell in cells if cell not in kinds]
    is_scale = len(kinds) < 15 and sum(bool(re.search("[0-9]", cell)) for cell in others) > 4
    if (is_scale or len(set(others)) > 4) and not re.search("[.,]", "".join(kinds)):
        return False  # Steps that end in "4 or more", or references in any style.
    return len(numbers) >= len(others) or len(kinds) >= max(4 * len(set(others)), 5)


def _are_names(labels: Sequence[str]) -> bool:
    """As "Shop 4", "12B", "INV 1002" and "2026 JAN" are, and "40 kr" and "SEK 900" are not."""
    forms = {re.sub("[0-9]+", "#", label) for label in labels}
    if len(forms) == 1 and re.fullmatch("#(?: .+|[a-z].*)", min(forms)):
        return False
    sizes = {int(re.sub("[^0-9]", "", label)) for label in labels}
    is_money = all(re.fullmatch("[A-Z]{3} #|# ?(?:[A-Z]{3}|[DC][Rr])", form) for form in forms)
    return not is_money or max(sizes) < max(2 * min(sizes), 3 * len(sizes))


class Form(NamedTuple):
    """What stands around a number's digits."""

    unit: str
    side: str
    """`d` for a debit and `c` for a credit, whose German letters are S and H."""
    minuses: int
    is_bound: bool

    @classmethod
    def of(cls, text: str) -> "Form":
        """From a cell that has `#` in place of its digits."""
        found = re.search(rf"(?<![A-Za-z/°])({_SIDE})(?![\w$/])", text)
        side = "" if not found else "d" if found[1][0] in "DdS" else "c"
        # A single letter may as well be a unit or a flag, so it must be on every number.
        rest = text.replace(found[1], "" if found[1][1:] else "_") if found else text
        unit = re.sub(r"(?i)[-+−–()<>≤≥=#.\s]|inf(inity)?", "", rest).lower()
        minuses = len(re.findall("[-−–(]", text)) + 2 * (text.count("(") != text.count(")"))
        return cls(_SAME_UNITS.get(unit, unit), side, minuses, text[0] in "<>≤≥")


def _is_plain(unit: str) -> bool:
    """Whether a number with this unit is of the same kind as a bare one beside it."""
    return re.fullmatch(f"%?|chf|[a-z]*{_MONEY}", unit) is not None


def are_alike(unit: str, usual: str) -> bool:
    """Beside a unit of one letter, such as the k of 1.2k, a bare number means something else."""
    if (usual := usual.removesuffix(" CR")) and unit:
        return unit == usual
    return _is_plain(unit) and not re.fullmatch("[a-z_]", usual)


def main_unit(forms: Sequence[Form], counts: Iterable[int]) -> str:
    """It ends in CR on a statement that leaves its debits bare, and so takes credits off."""
    units: Counter[str] = Counter()
    bare_counts = not any(form.unit and _is_plain(form.unit) for form in forms)
    for form, count in zip(forms, counts, strict=True):
        units[form.unit] += count * bool(form.unit or bare_counts)
    sides = {form.side for form, count in zip(forms, counts, strict=True) if count}
    return max(units, key=units.__getitem__, default="") + " CR" * (sides == {"", "c"})
