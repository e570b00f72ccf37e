"""The few words that a layout is written in, and the walk that holds a value to one.

A layout is a mapping of names to layouts, a plain type, `Many`, `Maybe`, or an array such as
"f8 k p": its NumPy type and then its dimensions. A dimension is a number, a name that has one size
throughout its record, or "_" for any size. With no dimension, "float" or "int" is one number.

After a colon comes what the values of a file from elsewhere must be: "rising" along the last
dimension, or within bounds such as ">=0 <p".
"""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Layout = Any

_BOUNDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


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


def record_of(
    value: Any, layout: Layout, sizes: dict[str, int], place: str, check: Callable[..., Any] | None
) -> Any:
    """The parts of an object, or of a decoded record, that a layout names, as plain checked data.

    `sizes` holds the dimensions that are known, and learns the others. `check`, for a file from
    elsewhere, is given each part and its place, the inner ones first.
    """
    if layout is object:
        return value
    if isinstance(layout, Maybe):
        return None if value is None else record_of(value, layout.value, sizes, place, check)
    if value is None:
        raise Mismatch(f"{place} is missing")
    if isinstance(layout, Many):
        if not isinstance(value, list | tuple):
            raise Mismatch(f"{place} is no list")
        return [record_of(item, layout.item, dict(sizes), place, check) for item in value]
    if isinstance(layout, Mapping):
        parts = value if isinstance(value, dict) else {n: getattr(value, n, None) for n in layout}
        value = {
            n: record_of(parts.get(n), layout[n], sizes, f"{place}.{n}", check) for n in layout
        }
    elif isinstance(layout, str):
        value = _numbers(value, layout, sizes, place, bool(check))
    else:
        value = value.item() if isinstance(value, np.generic) else value
        if not isinstance(value, int | float if layout is float else layout):
            raise Mismatch(f"{place} is no {layout.__name__}")
        value = layout(value)
    if check and layout is not dict:
        check(value, place)
    return value


def _numbers(value: Any, layout: str, sizes: dict[str, int], place: str, is_foreign: bool) -> Any:
    shape, _, limits = layout.partition(":")
    kind, *dimensions = shape.split()
    if not dimensions:
        value = record_of(value, int if kind == "int" else float, sizes, place, None)
    elif not isinstance(value, np.ndarray) or value.dtype != kind or value.ndim != len(dimensions):
        raise Mismatch(f"{place} is no array of {shape}")
    for name, size in zip(dimensions, np.shape(value), strict=True):
        if name != "_" and size != (int(name) if name.isdigit() else sizes.setdefault(name, size)):
            raise Mismatch(f"{place} has the wrong shape")
    if is_foreign and "rising" in limits and (value[..., 1:] < value[..., :-1]).any():
        raise Mismatch(f"{place} is out of order")
    for sign, bound in re.findall(r"([<>]=?)(\S+)", limits) if is_foreign else ():
        if not np.all(_BOUNDS[sign](value, float(sizes.get(bound, bound)))):
            raise Mismatch(f"{place} is out of range")
    return value
