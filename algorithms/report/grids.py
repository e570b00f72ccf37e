"""Plots along a job's grid."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from trimwatch.algorithms.fitting.settings import Role
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.report.plot import Axis, Plot, Section, View, line, rounded
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.words import STATISTICS, parameter, setting

_MOST_CURVES, _MOST_PANELS = 8, 8


@dataclass(frozen=True)
class _Grid:
    """The axes that have several values, and the points as an array with one dimension each."""

    axes: dict[str, list[Any]]
    points: list[dict[str, Any]]
    chosen: dict[str, int]

    def values(self, name: str) -> Floats:
        found = [p[name] if name == "objective" else p["statistics"].get(name) for p in self.points]
        return np.array(found, float)

    def through_chosen(self, *names: str) -> Indices:
        """The points along these axes, in this order, with the others as at the chosen point."""
        indices = np.arange(len(self.points)).reshape([len(v) for v in self.axes.values()])
        cut = tuple(slice(None) if name in names else at for name, at in self.chosen.items())
        kept = [name for name in self.axes if name in names]
        return np.transpose(indices[cut], [kept.index(name) for name in names])

    def held(self, *names: str) -> str:
        """The other axes' values, as the end of a title."""
        others = [(name, at) for name, at in self.chosen.items() if name not in names]
        said = ", ".join(f"{name} = {setting(self.axes[name][at])}" for name, at in others)
        return said and f" at {said}"

    def steps(self, name: str) -> Axis:
        """An axis with one step for each value."""
        return Axis(parameter(name), ticks=list(enumerate(map(setting, self.axes[name]))))

    def places(self, name: str) -> tuple[Axis, list[float]]:
        values = self.axes[name]
        if any(isinstance(value, str | bool) for value in values):
            return self.steps(name), list(range(len(values)))
        ticks = [(value, str(value)) for value in sorted(values)]
        is_whole = all(isinstance(value, int) for value in values)
        is_log = 0 < 50 * min(values) <= max(values)
        return Axis(parameter(name), is_log, ticks=ticks if is_whole else None), values


def sections(subject: Subject, overview: View) -> Iterator[Section]:
    given = {name: values for name, values in subject.monitoring["axes"].items() if len(values) > 1}
    if not given:
        return
    chosen = np.unravel_index(subject.index, [len(values) for values in given.values()])
    grid = _Grid(
        given, subject.monitoring["points"], dict(zip(given, map(int, chosen), strict=True))
    )
    # Counts of clusters make good separate curves, and trimming is what a curve should follow.
    settings = subject.method.settings
    counts, levels = settings.names(Role.CLUSTERS, Role.BLOCKS), settings.names(Role.TRIMMING)
    names = sorted(given, key=lambda name: (name in counts, name not in levels, -len(given[name])))
    agreement = ("Agreement with the step before", "Of the rows that both keep. 1 is the same.")
    titles: dict[str, tuple[str, str]] = STATISTICS | {f"kept_ari_{names[0]}": agreement}
    shown = [name for name in titles if len(set(_finite(grid.values(name)))) > 1]
    if "within_ss" in shown and "objective" in shown:
        shown.remove("objective")  # It is that sum again.
    by = names[-1] if len(names) > 1 else None
    as_curves = by is None or (len(given[by]) <= _MOST_CURVES and (by in counts or len(names) > 2))
    plots: list[Plot | View] = [View(overview.view, overview.options | {"small": True})]
    for name in shown:
        title, note = titles[name]
        if as_curves:
            plots.append(_curves(grid, name, title, note, names[0], by))
        else:
            fits = grid.through_chosen(names[1], names[0])
            plots.append(_heat_map(grid, name, title, note, fits, names))
    caption = "Each point is a fit. Click one to show it; a ring marks the one that is shown."
    if held := grid.held(names[0], names[-1 if as_curves else 1]):
        caption += f" These are the fits{held}."
    yield Section("How the answer moves with the parameters", caption, plots, 3)
    if len(names) > 2 and shown:
        title, note = titles[shown[0]]
        yield _panels(grid, shown[0], title, note, [*names[:2], names[-1]])
    paths: list[Plot | View] = []
    for name in [name for name in names if name not in counts][:2] or names[:1]:
        axis, places = grid.places(name)
        paths.append(View("paths", {"along": name, "axis": axis, "places": places}))
    caption = "A line follows one row from fit to fit. An outlier stays apart all along."
    yield Section("The rows at each step", caption, paths, len(paths))


def _finite(values: Floats) -> list[float]:
    return list(values[np.isfinite(values)])


def _is_wide(values: Floats) -> bool:
    found = _finite(values) or [0]
    return bool(0 < 30 * min(found) < max(found))


def _curves(grid: _Grid, name: str, title: str, note: str, along: str, by: str | None) -> Plot:
    values, (axis, places) = grid.values(name), grid.places(along)
    fits = grid.through_chosen(by, along) if by else grid.through_chosen(along)[None]
    names = [f"{by} = {setting(value)}" for value in grid.axes[by]] if by else [""]
    order = np.argsort(places)
    layers = [
        line(np.array(places)[order], values[curve], at if by else "ink", names[at], fits=curve)
        for at, curve in enumerate(fits[:, order])
        if _finite(values[curve])
    ]
    y = Axis(title, _is_wide(values[fits]))
    return Plot(title, axis, y, layers, note)


def _heat_map(
    grid: _Grid, name: str, title: str, note: str, fits: Indices, names: list[str]
) -> Plot:
    """Its colours span the whole grid, so that panels compare."""
    values = grid.values(name)
    layer = {"kind": "heat", "values": rounded(values[fits]), "fits": fits, "log": _is_wide(values)}
    note = note if _finite(values[fits]) else "None of these fits has a value."
    layer["range"] = np.nanmin(values), np.nanmax(values)
    return Plot(title, grid.steps(names[0]), grid.steps(names[1]), [layer], note)


def _panels(grid: _Grid, name: str, title: str, note: str, names: list[str]) -> Section:
    """With the curves above, the four panels of Farcomeni and Dotto's (2018) fourth figure."""
    panels, values = grid.through_chosen(*names[::-1]), grid.axes[names[2]]
    shown = np.unique(np.linspace(0, len(values) - 1, _MOST_PANELS).round().astype(int))
    plots: list[Plot | View] = [
        _heat_map(grid, name, f"{names[2]} = {setting(values[at])}", "", panels[at], names)
        for at in shown
    ]
    plots.append(_curves(grid, name, title + grid.held(*names[::2]), "", names[0], names[2]))
    some = f" {len(shown)} of {len(values)} panels are drawn." * (len(shown) < len(values))
    return Section(f"{title} over the whole grid{grid.held(*names)}", note + some, plots, 2)
