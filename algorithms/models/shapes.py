"""The few words that a layout is written in, and the walk that holds a value to one.

A layout is a mapping of names to layouts, a plain type, `Many`, `Maybe`, or an array such as
"f8 k p": its NumPy type and then its dimensions. A dimension is a number, a name that has one size
throughout its record, or "_" for any size.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Layout = Any


@dataclass(frozen=True)
class Many:
    """A list. A dimension that first appears in its items may differ between them."""

    item: Layout


@dataclass(frozen=True)
class Maybe:
    """It may be null or absent, so a later version can add one without a migration."""

    value: Layout


class Mismatch(ValueError):
    """A value is not as its layout says. The message names the place, and never the value."""


def record_of(value: Any, layout: Layout, sizes: dict[str, int], place: str = "") -> Any:
    """The parts of an object, or of a decoded record, that a layout names, as plain checked data.

    `sizes` holds the dimensions that are known, and learns the others.
    """
    if isinstance(layout, Maybe):
        return None if value is None else record_of(value, layout.value, sizes, place)
    if value is None:
        raise Mismatch(f"{place} is missing")
    if isinstance(layout, str):
        return _array(value, layout, sizes, place)
    if isinstance(layout, Mapping):
        parts = value if isinstance(value, dict) else {n: getattr(value, n, None) for n in layout}
        return {n: record_of(parts.get(n), layout[n], sizes, f"{place}.{n}") for n in layout}
    if isinstance(layout, Many):
        if not isinstance(value, list | tuple):
            raise Mismatch(f"{place} is no list")
        return [record_of(item, layout.item, dict(sizes), place) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, int | float if layout is float else layout):
        raise Mismatch(f"{place} is no {layout.__name__}")
    return layout(value)


def _array(value: Any, layout: str, sizes: dict[str, int], place: str) -> Any:
    kind, *dimensions = layout.split()
    if not isinstance(value, np.ndarray) or value.dtype != kind or value.ndim != len(dimensions):
        raise Mismatch(f"{place} is no array of {layout}")
    for name, size in zip(dimensions, value.shape, strict=True):
        if name != "_" and size != (int(name) if name.isdigit() else sizes.setdefault(name, size)):
            raise Mismatch(f"{place} has the wrong shape")
    return value
