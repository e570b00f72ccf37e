"""Plots as the data that the page's scripts draw. `assets/layers.js` has the kinds of layer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats

Layer = dict[str, Any]


@dataclass(frozen=True)
class Axis:
    title: str
    log: bool = False
    range: tuple[float, float] | None = None
    ticks: list[tuple[float, str]] | None = None


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    layers: list[Layer]
    note: str = ""


@dataclass(frozen=True)
class View:
    """A plot that the page makes anew for each fit, by its function in `assets/views.js`."""

    view: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    plots: Sequence[Plot | View]
    columns: int = 2


def line(x: Any, y: Any, color: int | str = 0, name: str = "", **more: Any) -> Layer:
    """The colour is a place in the palette, or `alert`, `muted` or `ink`."""
    return {"kind": "line", "x": x, "y": rounded(y, 5), "color": color, "name": name} | more


def rule(name: str, **place: float) -> Layer:
    return {"kind": "rule", "name": name} | place


def rounded(values: Any, digits: int = 4) -> Floats:
    """Fewer digits make a smaller page."""
    values = np.asarray(values, float)
    powers = np.nan_to_num(np.floor(np.log10(np.abs(values))), posinf=0, neginf=0)
    scale = 10.0 ** (digits - 1 - powers).clip(-22, 22)
    return np.asarray(np.where(np.abs(powers) < 18, np.round(values * scale) / scale, values))
