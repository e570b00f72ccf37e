"""How the algorithms tell a caller that something is wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


class InvalidInput(ValueError):
    """The table or the parameters cannot be used. The message names the cause and the remedy."""


def infinite_cell(row: int, column: str) -> InvalidInput:
    return InvalidInput(
        f"Row {row}, column {column!r} is infinite. Correct it, or leave the cell missing."
    )


@dataclass(frozen=True)
class Notice:
    """Something to know about a result. `code` is stable; `message` is for people."""

    code: str
    message: str


def notices_of(**messages: str) -> list[Notice]:
    """One for each code whose message is not empty."""
    return [Notice(code, message) for code, message in messages.items() if message]


def left_out_as(what: str, names: Sequence[str]) -> str:
    """The message for columns that are no features; empty if there are none."""
    return f"Left out as {what}: {listed(names)}." if names else ""


def one_of_each(found: Iterable[Notice]) -> list[Notice]:
    """The last notice with each code."""
    return list({notice.code: notice for notice in found}.values())


def some(words: Sequence[str], most: int = 12) -> str:
    """Words for a message, cut short when there are many."""
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)


def listed(names: Sequence[str], most: int = 12) -> str:
    """The same, of names in quotes."""
    return some(list(map(repr, names)), most)
