"""Plots of one fit's rows: their scores, their clusters and their regression lines."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.report.plot import (
    ALERT,
    Plot,
    Section,
    Trace,
    axes,
    color,
    drawable,
    label,
    line,
    rule,
)
from trimwatch.algorithms.report.subject import Subject

_MOST_ROWS, _MOST_COLUMNS, _BINS = 1200, 4, 60
_DOT = {"size": 5, "opacity": 0.65}
_CROSS = {"symbol": "x-thin", "size": 6, "line": {"width": 1.2, "color": "#333"}}
_DIAMOND = {"symbol": "diamond", "size": 8, "color": ALERT}


def sections(subject: Subject) -> Iterator[Section]:
    rows = subject.sample(_MOST_ROWS)
    if subject.fit.coefficients is not None:
        yield _lines(subject, rows)
    elif len(subject.table.columns) > 1:
        yield _scatter_matrix(subject, rows)
    yield _scores(subject)
    if (jaccards := subject.fit.details.get("jaccard")) is not None:
        clusters = list(range(len(jaccards)))
        bars = {
            "type": "bar",
            "x": clusters,
            "y": jaccards,
            "marker": {"color": list(map(color, clusters))},
        }
        layout = axes("cluster", "mean Jaccard index", x_type="category", y_range=[0, 1])
        caption = "How well each cluster comes back in resamples. Under 0.5 it dissolves."
        yield Section("Stability of each cluster", caption, [Plot("", [bars], layout)])


def _scores(subject: Subject) -> Section:
    usable = subject.table.usable
    scores, word = subject.scores[usable], "trimmed" if subject.flagged is None else "flagged"
    marked = (subject.trimmed if subject.flagged is None else subject.flagged)[usable]
    low, middle, high = np.quantile(scores, [0.1, 0.5, 0.9])
    spread = 2 * (high - low) or 1.0

    def place(values: Floats | float) -> Floats:
        """Linear among the usual scores and logarithmic beyond, so that both can be seen."""
        return np.asarray(np.arcsinh((values - middle) / spread).clip(-20, 20))

    edges = np.histogram_bin_edges(places := place(scores), _BINS)
    traces = [
        {"type": "bar", "name": name, "marker": {"color": shade}, "hoverinfo": "y"}
        | {"x": (edges[1:] + edges[:-1]) / 2, "y": np.histogram(places[chosen], edges)[0]}
        for chosen, name, shade in ((~marked, f"not {word}", color(0)), (marked, word, ALERT))
    ]
    ticks = [float(f"{middle + spread * np.sinh(at):.2g}") for at in edges[::6]]
    threshold = subject.fit.statistics.get("threshold")
    shapes = [] if threshold is None else [rule(place(threshold).item())]
    tallest = np.log10(np.histogram(places, edges)[0].max())
    layout = axes(
        "score",
        "rows",
        x_tickvals=place(np.array(ticks)),
        x_ticktext=[f"{tick:g}" for tick in ticks],
        y_type="log",
        y_range=[-0.3, tallest + 0.1],
        y_dtick=1,
        barmode="overlay",
        bargap=0,
        shapes=shapes,
    )
    caption = "Higher is more outlying." + (" The dotted line is the threshold." if shapes else "")
    return Section("Scores", caption, [Plot("", traces, layout)])


def _scatter_matrix(subject: Subject, rows: Indices) -> Section:
    names, values = subject.table.columns, subject.table.values[rows]
    shown = _telling_columns(subject, values)
    drawn = {column: drawable(values[:, column]) for column in shown}
    plots = [
        Plot(
            "",
            _points(subject, rows, drawn[x][0], drawn[y][0]),
            axes(names[x], names[y], x_type=drawn[x][1], y_type=drawn[y][1], showlegend=False),
        )
        for x, y in combinations(shown, 2)
    ]
    some = (
        f" {len(shown)} of the {len(names)} columns are shown." if len(shown) < len(names) else ""
    )
    if any((np.abs(drawn[column][0] - values[:, column]) > 0).any() for column in shown):
        some += " Very far values are drawn nearer than they are."
    return Section("The rows", _key(subject, rows) + some, plots, min(len(plots), 3))


def _telling_columns(subject: Subject, values: Floats) -> list[int]:
    """Those in which the clusters, and the first rows of the ranking, stand out most."""
    ranks = np.nan_to_num(values).argsort(axis=0).argsort(axis=0) / len(values) - 0.5
    labels = subject.fit.labels[subject.sample(_MOST_ROWS)]
    between = sum(
        ranks[labels == cluster].mean(axis=0) ** 2 * np.mean(labels == cluster)
        for cluster in np.unique(labels[labels >= 0])
    )
    has_levels = np.array([len(np.unique(column)) > 10 for column in values.T])
    interest = 3 * between + (ranks[:10] ** 2).mean(axis=0) + has_levels
    return sorted((-interest).argsort(kind="stable")[:_MOST_COLUMNS].tolist())


def _lines(subject: Subject, rows: Indices) -> Section:
    fit, table = subject.fit, subject.table
    assert fit.coefficients is not None
    assert table.response is not None
    values, response = table.values[rows], table.response[rows]
    if values.shape[1] == 1:
        x, name, lines = values[:, 0], table.columns[0], []
        for cluster, (intercept, slope) in enumerate(fit.coefficients):
            span = np.sort(x[fit.labels[rows] == cluster])
            lines.append(line(span, intercept + slope * span, color(cluster)))
    else:
        x, name = subject.fitted_responses(rows), "fitted by the row's line"
        lines = [line([x.min(), x.max()], [x.min(), x.max()], "black", width=1)]
    plot = Plot("", _points(subject, rows, x, response) + lines, axes(name, fit.params["response"]))
    return Section("The regression lines", _key(subject, rows), [plot])


def _points(subject: Subject, rows: Indices, x: Floats, y: Floats) -> list[Trace]:
    labels, names = subject.fit.labels[rows].clip(0), np.array(list(map(label, subject.ids(rows))))
    flagged = np.zeros(len(rows), bool) if subject.flagged is None else subject.flagged[rows]
    trimmed = subject.trimmed[rows]
    groups: list[tuple[Flags, str, Trace]] = [
        ((labels == at) & ~flagged & ~trimmed, f"cluster {at}", {"color": color(at), **_DOT})
        for at in np.unique(labels)
    ]
    groups += [(trimmed, "trimmed", _CROSS), (flagged, "flagged", _DIAMOND)]
    return [
        {"type": "scatter", "mode": "markers", "name": name, "marker": marker}
        | {"x": x[chosen], "y": y[chosen], "text": names[chosen].tolist()}
        for chosen, name, marker in groups
        if chosen.any()
    ]


def _key(subject: Subject, rows: Indices) -> str:
    labels, total = subject.fit.labels, subject.table.usable_rows
    marks = {
        "Colours are clusters.": labels.max() > 0,
        "Crosses are trimmed.": subject.trimmed.any(),
        "Red diamonds are flagged.": subject.flagged is not None and subject.flagged.any(),
        f"These are {len(rows):,} of {total:,} rows, the most outlying first.": len(rows) < total,
    }
    return " ".join(text for text, applies in marks.items() if applies)
