"""Plots along a job's grid."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from trimwatch.algorithms.fitting.abilities import (
    assigning,
)
from trimwatch.algorithms.fitting.settings import Role
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.report.plot import (
    ALERT,
    MUTED,
    Plot,
    Section,
    Trace,
    axes,
    color,
    label,
    line,
    rule,
)
from trimwatch.algorithms.report.subject import Subject

_LEADING = (
    "min_d",
    "max_d",
    "silhouette",
    "separation",
    "pooled_awcd",
    "within_ss",
    "contamination",
    "bic",
)
_STABILITY = ("instability", "normalized_instability", "instab", "risk_gap")
_MOST_PANELS, _MOST_STEPS, _FOLLOWED_ROWS, _NAMED_ROWS = 4, 30, 200, 15


@dataclass(frozen=True)
class _Grid:
    """The axes that have several values, and the points as an array with one dimension each."""

    axes: dict[str, list[Any]]
    points: list[dict[str, Any]]
    chosen: tuple[int, ...]

    @property
    def indices(self) -> Indices:
        return np.arange(len(self.points)).reshape([len(values) for values in self.axes.values()])

    def values(self, name: str) -> Floats:
        found = [p[name] if name == "objective" else p["statistics"].get(name) for p in self.points]
        return np.array(found, float)

    def through_chosen(self, *names: str) -> Indices:
        """The points along these axes, in this order, with the others as at the chosen point."""
        cut = tuple(
            slice(None) if n in names else at for n, at in zip(self.axes, self.chosen, strict=True)
        )
        kept = [name for name in self.axes if name in names]
        return np.transpose(self.indices[cut], [kept.index(name) for name in names])

    def chosen_value(self, name: str) -> Any:
        return self.axes[name][self.chosen[list(self.axes).index(name)]]

    def position(self, name: str) -> Any:
        """Where the chosen point is drawn: an axis of categories counts its places."""
        value = self.chosen_value(name)
        return self.axes[name].index(value) if self.kind(name) == "category" else value

    def kind(self, name: str) -> str:
        values = self.axes[name]
        if isinstance(values[0], str | bool) or (isinstance(values[0], int) and len(values) < 9):
            return "category"
        return "log" if 0 < 100 * min(values) <= max(values) else "linear"


def sections(subject: Subject) -> Iterator[Section]:
    given = {name: values for name, values in subject.monitoring["axes"].items() if len(values) > 1}
    if not given:
        return
    chosen = np.unravel_index(subject.index, [len(values) for values in given.values()])
    grid = _Grid(given, subject.monitoring["points"], tuple(map(int, chosen)))
    # Counts of clusters make good rows and separate lines; the other axes make good curves.
    counts = subject.method.settings.names(Role.CLUSTERS, Role.BLOCKS)
    names = sorted(given, key=lambda name: (name in counts, -len(given[name])))
    agreement = [f"kept_ari_{name}" for name in names[:2]]
    caption = "Red marks the fit that this page shows. Look for where a statistic stops changing."
    for title, wanted in ("Along the grid", [*_LEADING, *agreement]), ("Stability", _STABILITY):
        shown = [name for name in wanted if np.isfinite(grid.values(name)).any()]
        plots = [plot for name in shown for plot in _statistic(grid, name, names)]
        if plots:
            yield Section(
                title,
                caption,
                plots,
                3 if len(names) < 3 else min(len(given[names[2]]), _MOST_PANELS),
            )
    yield Section(
        "The objective",
        "Where two curves meet, the larger model adds nothing. " * (len(names) > 1)
        + "Levels of trimming do not compare in height, so look for the bend.",
        [_curves(grid, "objective", names[0], *names[1:][-1:])],
    )
    if subject.method.assigns:
        yield _row_paths(subject, grid, names[0])


def _statistic(grid: _Grid, name: str, names: list[str]) -> list[Plot]:
    if len(names) == 1:
        return [_curves(grid, name, names[0])]
    values = grid.values(name)
    limits = {"zmin": np.nanmin(values), "zmax": np.nanmax(values)}
    if len(names) == 2:
        return [
            _heat_map(grid, name, values[grid.through_chosen(*names[::-1])], names, limits, True)
        ]
    panels, third = values[grid.through_chosen(*names[2::-1])], grid.axes[names[2]]
    shown = np.unique(np.linspace(0, len(third) - 1, _MOST_PANELS).round().astype(int))
    return [
        _heat_map(
            grid,
            f"{name}, {names[2]} = {third[at]}",
            panels[at],
            names,
            limits,
            third[at] == grid.chosen_value(names[2]),
        )
        for at in shown
    ]


def _heat_map(
    grid: _Grid,
    title: str,
    values: Floats,
    names: list[str],
    limits: dict[str, Any],
    is_chosen: bool,
) -> Plot:
    x, y = ([label(value) for value in grid.axes[name]] for name in names[:2])
    bar = {"thickness": 8, "outlinewidth": 0}
    traces: list[Trace] = [
        {"type": "heatmap", "x": x, "y": y, "z": values, "colorscale": "Viridis", "colorbar": bar}
        | limits
    ]
    if is_chosen:
        at = {
            axis: [label(grid.chosen_value(name))] for axis, name in zip("xy", names, strict=False)
        }
        marker = {"color": ALERT, "size": 10, "line": {"color": "white", "width": 1.5}}
        traces.append(
            {"type": "scatter", "mode": "markers", "marker": marker, "hoverinfo": "skip"} | at
        )
    plain = {"x_type": "category", "y_type": "category", "x_showgrid": False, "y_showgrid": False}
    return Plot(title, traces, axes(*names[:2], showlegend=False, x_nticks=7, **plain))


def _curves(grid: _Grid, name: str, along: str, by: str | None = None) -> Plot:
    values, x = grid.values(name), grid.axes[along]
    if by is None:
        traces = [line(x, values[grid.through_chosen(along)], color(0))]
    else:
        rows = zip(grid.axes[by][:12], values[grid.through_chosen(by, along)], strict=False)
        traces = [line(x, y, color(at), f"{by} = {value}") for at, (value, y) in enumerate(rows)]
    traces = [trace | {"mode": "lines+markers", "marker": {"size": 5}} for trace in traces]
    return Plot(
        name,
        traces,
        axes(along, "", x_type=grid.kind(along), shapes=[rule(grid.position(along))]),
    )


def _row_paths(subject: Subject, grid: _Grid, along: str) -> Section:
    rows, points = subject.sample(_FOLLOWED_ROWS), grid.through_chosen(along)
    steps = np.unique(np.linspace(0, len(points) - 1, _MOST_STEPS).round().astype(int))
    table, paths = subject.table.take(rows), np.full((len(rows), len(steps)), np.nan)
    measure = "distance" if "distance" in subject.items else "score"
    for at, index in enumerate(points[steps].tolist()):
        if (fit := subject.fit_at(index)) is not None:
            paths[:, at] = getattr(assigning(subject.method).assign(fit.model, table), measure)
    x = [grid.axes[along][step] for step in steps]
    traces = [
        line(
            x,
            path,
            ALERT if rank < _NAMED_ROWS else MUTED,
            width=1.2 if rank < _NAMED_ROWS else 0.6,
        )
        | {"hoverinfo": "text+y", "text": label(name), "opacity": 0.7}
        for rank, (name, path) in reversed(
            list(enumerate(zip(subject.ids(rows), paths, strict=True)))
        )
    ]
    is_wide = np.nanmin(paths) >= 0 and np.nanmax(paths) > 30 * np.nanmedian(paths)
    layout = axes(along, measure, x_type=grid.kind(along), y_type="log" if is_wide else "linear")
    caption = f"The {_NAMED_ROWS} rows that fit worst are red. An outlier stays apart all along."
    return Section("Each row along the grid", caption, [Plot("", traces, layout)])
