"""Plots of a table's cells: the snipping mask, and the matrix in its row and column groups."""

from collections.abc import Iterator

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.report.plot import (
    ALERT,
    MUTED,
    Plot,
    Section,
    Trace,
    axes,
    drawable,
    label,
)
from trimwatch.algorithms.report.subject import Subject

_MOST_ROWS, _MOST_COLUMNS = 400, 120


def sections(subject: Subject) -> Iterator[Section]:
    fit, table = subject.fit, subject.table
    rows = np.sort(subject.sample(_MOST_ROWS))
    rows = rows[_by_group(fit.labels[rows])]
    columns = (
        np.arange(len(table.columns)) if fit.column_labels is None else _by_group(fit.column_labels)
    )
    columns = columns[:: -(-len(columns) // _MOST_COLUMNS)]
    values, shapes = table.values[np.ix_(rows, columns)], _borders(fit.labels[rows], "y")

    def plot(trace: Trace, more_shapes: list[dict[str, object]]) -> Plot:
        names = [label(table.columns[column]) for column in columns]
        layout = axes(
            "",
            "rows, by cluster",
            x_type="category",
            y_autorange="reversed",
            y_showticklabels=False,
        )
        return Plot(
            "", [{"type": "heatmap", "x": names} | trace], layout | {"shapes": shapes + more_shapes}
        )

    if fit.column_labels is not None:
        trace = {"z": drawable(values.ravel())[0].reshape(values.shape), "colorscale": "Viridis"}
        caption = "Rows and columns in their groups, with any trimmed ones last."
        yield Section(
            "The reordered table", caption, [plot(trace, _borders(fit.column_labels[columns], "x"))]
        )
    if fit.snipped_cells is not None:
        snipped = fit.snipped_cells[:, 0] * len(table.columns) + fit.snipped_cells[:, 1]
        is_snipped = np.isin(rows[:, None] * len(table.columns) + columns, snipped)
        states: Floats = np.where(is_snipped, 1.0, np.where(np.isnan(values), 0.5, 0.0))
        scale = [[0, "#f1f4f7"], [0.5, MUTED], [1, ALERT]]
        mask = {"z": states, "zmin": 0, "zmax": 1, "colorscale": scale, "showscale": False}
        caption = "Snipped cells are red and missing ones grey. A red column points to that column."
        yield Section("The snipped cells", caption, [plot(mask | {"hoverinfo": "x"}, [])])


def _by_group(labels: Labels) -> Indices:
    return np.where(labels < 0, np.iinfo(np.int16).max, labels).argsort(kind="stable")


def _borders(labels: Labels, axis: str) -> list[dict[str, object]]:
    other = "x" if axis == "y" else "y"
    across = {"type": "line", f"{other}ref": "paper", f"{other}0": 0, f"{other}1": 1}
    return [
        across
        | {f"{axis}0": at + 0.5, f"{axis}1": at + 0.5, "line": {"color": "black", "width": 1.5}}
        for at in np.flatnonzero(np.diff(labels)).tolist()
    ]
