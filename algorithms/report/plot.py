"""A plot as the data that Plotly draws in the browser."""

import html
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats

COLORS = ("#3b6fb6", "#2a9d8f", "#e0a030", "#8e6bbf", "#56b4e9", "#7a8b2e", "#c77cab", "#8c6d46")
ALERT, MUTED = "#d1352b", "#9aa3ad"
Trace = dict[str, Any]


@dataclass(frozen=True)
class Plot:
    title: str
    traces: list[Trace]
    layout: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    plots: list[Plot]
    columns: int = 1


def label(text: object) -> str:
    """Plotly reads tags in its labels, and a caller's text must stay text."""
    return html.escape(str(text)[:60], quote=False)


def color(cluster: int) -> str:
    return COLORS[cluster % len(COLORS)]


def axes(x: object, y: object, **more: Any) -> dict[str, Any]:
    """A layout. Keys that begin with x_ or y_ go to that axis."""
    layout: dict[str, Any] = {}
    for axis, title in ("x", x), ("y", y):
        own = {key[2:]: value for key, value in more.items() if key.startswith(f"{axis}_")}
        layout[f"{axis}axis"] = {"title": {"text": label(title), "standoff": 6}, **own}
    return layout | {key: value for key, value in more.items() if key[1] != "_"}


def line(x: Any, y: Any, shade: str, name: str | None = None, **style: Any) -> Trace:
    named = {"name": label(name)} if name else {"showlegend": False, "name": ""}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": {"color": shade, **style},
    } | named


def rule(x: Any) -> dict[str, Any]:
    """A vertical mark, for a layout's `shapes`."""
    style = {"color": ALERT, "dash": "dot", "width": 1.5}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": style}


def drawable(values: Floats) -> tuple[Floats, str]:
    """Values and the type of axis that shows them. One wild value must not flatten the rest."""
    present = values[np.isfinite(values)]
    if not len(present):
        return values, "linear"
    low, middle, high = np.quantile(present, [0.1, 0.5, 0.9], method="lower").tolist()
    if present.min() > 0 and present.max() > 12 * middle and high - middle > 2 * (middle - low):
        return np.minimum(values, middle * 1e9), "log"
    reach = 30 * (high - low) or np.inf
    return values.clip(max(low - reach, -1e300), min(high + reach, 1e300)), "linear"
