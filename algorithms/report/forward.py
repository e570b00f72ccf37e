"""Plots of searches that grow a subset of the rows."""

from collections.abc import Iterator

import numpy as np

from trimwatch.algorithms.fitting.trajectories import Envelopes, Trajectories
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.report.plot import ALERT, MUTED, Plot, Section, Trace, axes, color, line
from trimwatch.algorithms.report.subject import Subject

_MOST_POINTS, _MOST_STAYS, _MOST_ROWS = 60_000, 3000, 150
_SIZE = "rows in the subset"


def sections(subject: Subject) -> Iterator[Section]:
    if (found := subject.fit.trajectories) is None:
        return
    caption = (
        "The distance of the nearest row outside the subset, and its envelopes for one normal "
        "population. A peak above them marks the edge of a population."
    )
    yield Section("The forward plot", caption, [_forward_plot(found)])
    plots, search = [], 0
    if len(found.searches) > 1:
        step = _telling_step(subject, found)
        searches, counts, distances = found.frequencies(step)
        search = int(searches[0])
        stems = {"type": "bar", "x": distances, "y": counts, "marker": {"color": color(0)}}
        width = {"width": float(np.nanmax(distances, initial=1)) / 80}
        plots += [
            Plot(
                "Distinct searches",
                [line(found.steps, found.distinct, color(0))],
                axes(_SIZE, "", y_type="log"),
            ),
            Plot(
                f"Searches by their distance at {step} rows",
                [stems | width],
                axes("minimum distance", ""),
            ),
        ]
    if (curve := found.confirmation) is not None:
        traces = [
            *_envelopes(curve.steps, curve.envelopes),
            line(curve.steps, curve.min_distances, color(0)),
        ]
        plots.append(
            Plot("The search with all clusters at once", traces, axes(_SIZE, "", showlegend=False))
        )
    if (snapshots := found.snapshots) is not None:
        paths = snapshots.scaled_distances[:: -(-len(snapshots.rows) // _MOST_ROWS)]
        traces = [line(snapshots.steps, path, MUTED, width=0.7) for path in paths]
        plots.append(Plot("Each row's scaled distance", traces, axes(_SIZE, "")))
    plots.append(_entry_plot(found, search))
    yield Section(
        "Along the search", "A line in the entry plot is a row's stay in the subset.", plots, 2
    )


def _forward_plot(found: Trajectories) -> Plot:
    steps, searches = found.steps, found.searches
    stride = sum(len(search.min_distances) for search in searches) // _MOST_POINTS + 1
    x = np.concatenate([[*steps[: len(s.min_distances) : stride], np.nan] for s in searches])
    y = np.concatenate([[*s.min_distances[::stride], np.nan] for s in searches])
    # The first steps are wild in every search, and would flatten the rest.
    settled = steps >= min(max(4 * (found.columns + 1), 0.1 * found.rows), steps[-1])
    late = np.append(y[x >= steps[settled][0]], found.envelopes.values[:, settled])
    limits = [0.9 * np.nanmin(late), 1.08 * min(np.nanmax(late), 6 * np.nanmedian(late))]
    curves = line(x, y.round(4), color(0), width=0.7 if len(searches) > 1 else 2)
    layout = axes(
        _SIZE, "minimum distance", y_range=limits, x_range=[steps[settled][0], found.rows]
    )
    return Plot("", [curves, *_envelopes(steps, found.envelopes)], layout)


def _envelopes(steps: Indices, envelopes: Envelopes) -> list[Trace]:
    return [
        line(
            steps,
            values,
            ALERT if level > 0.9 else "#555",
            f"{100 * level:g}%",
            width=1,
            dash="dash" if level <= 0.99 else "dot",
        )
        for level, values in zip(envelopes.levels, envelopes.values, strict=True)
    ]


def _telling_step(subject: Subject, found: Trajectories) -> int:
    """The size of the smallest tentative cluster, or else 40% of the rows."""
    share = (
        min(map(len, subject.fit.tentative_clusters or ()), default=0) / subject.table.usable_rows
    )
    return int(
        found.steps[np.abs(found.steps - (share if 0 < share < 0.9 else 0.4) * found.rows).argmin()]
    )


def _entry_plot(found: Trajectories, search: int) -> Plot:
    stays = found.stays(search).astype(float)
    rows, first, end = stays[:: -(-len(stays) // _MOST_STAYS)].T
    gaps = np.full(len(rows), np.nan)
    x, y = np.column_stack([first, end, gaps]).ravel(), np.column_stack([rows, rows, gaps]).ravel()
    return Plot("Entry plot", [line(x, y, color(0), width=1)], axes(_SIZE, "row"))
