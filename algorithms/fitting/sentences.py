"""Reasons and numbers in an analyst's words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import floor, inf, log10
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trimwatch.algorithms.fitting.results import Reasons

_LEAST_SHARE = 0.15
_AND = ". Also, "


def sentence(reasons: Sequence[Mapping[str, Any]] | None) -> str:
    """Why a row is flagged, from its reasons as a verdict lists them."""
    return joined(clauses(reasons))


def in_a_list(words: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def joined(by_column: Mapping[str, str]) -> str:
    return _AND.join(by_column.values())


def clauses(reasons: Sequence[Mapping[str, Any]] | None) -> dict[str, str]:
    """The columns most to blame, and what is odd about each."""
    found: dict[str, str] = {}
    for place, reason in enumerate(reasons or ()):
        if reason["text"] and (place == 0 or (reason["share"] or 0) >= _LEAST_SHARE):
            earlier = found.get(reason["column"])
            found[reason["column"]] = _AND.join(filter(None, [earlier, reason["text"]]))
    return found


def weightiest(reasons: Reasons, columns: Sequence[str]) -> list[dict[str, str]]:
    """The clauses of each row. Only those that are said are worded, which is the slow part."""
    is_said = (reasons.share >= _LEAST_SHARE) | (np.arange(reasons.share.shape[1]) == 0)
    texts = texts_of(replace(reasons, column=np.where(is_said, reasons.column, -1)), columns)
    found: list[list[dict[str, Any]]] = [[] for _ in texts]
    parts = is_said.nonzero()[0].tolist(), reasons.column[is_said].tolist(), texts[is_said]
    for row, column, text in zip(*parts, strict=True):
        found[row].append({"column": columns[column], "text": text, "share": 1})
    return list(map(clauses, found))


def texts_of(reasons: Reasons, columns: Sequence[str]) -> NDArray[np.object_]:
    """(rows, reasons), with None where a row has fewer."""
    if reasons.text is not None:
        return reasons.text
    texts, given = (
        np.full(reasons.column.shape, None),
        (reasons.column >= 0) & ~np.isnan(reasons.expected),
    )
    parts = (part[given].tolist() for part in (reasons.column, reasons.observed, reasons.expected))
    texts[given] = [contrast(columns[at], *pair) for at, *pair in zip(*parts, strict=True)]
    return texts


def contrast(name: str, observed: float, expected: float) -> str:
    return (
        f"{name} is {against(observed, expected, 6)}, against about {against(expected, observed)}"
    )


def rounded_up(value: float) -> float:
    """To 1, 2, 5, 10, 20 and so on."""
    power = 10.0 ** floor(log10(max(value, 1)))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= value)


def number(value: float, digits: int = 6) -> str:
    return f"{value:,.0f}" if 10**digits <= abs(value) + 0.5 < 1e15 else f"{value:,.{digits}g}"


def against(value: float, other: float, digits: int = 3) -> str:
    """With these digits, or as many as it takes to show how it differs from the other."""
    gap = abs(value - other) / abs(value) if value else 1
    return number(value, min(max(digits, 2 - floor(log10(gap))), 15) if 0 < gap < inf else digits)
