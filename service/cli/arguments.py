"""What a run is asked, from its NAME=VALUE options."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from trimwatch.service.failure import Failure

# Those with a column's role. Asking the methods would load them all, even for a run elsewhere.
COLUMN_PARAMETERS = {"response", "segment_by"}


def pairs(options: Sequence[str], flag: str) -> list[tuple[str, str]]:
    if wrong := [option for option in options if "=" not in option]:
        raise Failure(f"{flag} takes NAME=VALUE, not {wrong[0]!r}.")
    return [(name.strip(), value) for name, value in (text.split("=", 1) for text in options)]


def _once_each(options: Sequence[str], flag: str) -> list[tuple[str, str]]:
    found = pairs(options, flag)
    for name, count in Counter(name for name, _ in found).most_common(1):
        if count > 1:
            raise Failure(f"{flag} names {name!r} twice. Give it once.")
    return found


def params_of(options: Sequence[str]) -> dict[str, Any]:
    """A value is JSON if it reads as JSON, but the name of a column is always text."""
    return {
        name: text if name in COLUMN_PARAMETERS else _value(text)
        for name, text in _once_each(options, "--param")
    }


def grid_of(options: Sequence[str]) -> dict[str, Any]:
    """An axis is START:STOP:STEP, START:STOP in steps of 1, or values between commas."""
    grid: dict[str, Any] = {}
    for name, text in _once_each(options, "--grid"):
        if text.count(":") in (1, 2):
            bounds = [*map(_value, text.split(":")), 1]
            grid[name] = dict(zip(("start", "stop", "step"), bounds, strict=False))
        else:
            grid[name] = [_value(part) for part in text.strip("[]").split(",")]
    return grid


def _value(text: str) -> Any:
    for parse in json.loads, float:
        with suppress(ValueError):
            return parse(text)
    return text.strip()
