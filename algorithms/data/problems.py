"""How the algorithms tell a caller that something is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass


class InvalidInput(ValueError):
    """The table or the parameters cannot be used. The message names the cause and the remedy."""


@dataclass(frozen=True)
class Notice:
    """Something to know about a result. `code` is stable; `message` is for people."""

    code: str
    message: str


def listed(names: Sequence[str], most: int = 12) -> str:
    """Quoted names for a message, cut short when there are many."""
    shown = ", ".join(repr(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
