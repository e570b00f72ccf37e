"""Plots of one fit's rows: their scores, their clusters and their regression lines."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from trimwatch.algorithms.core.arrays import TRIMMED, Floats, Indices
from trimwatch.service.report.plot import (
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
from trimwatch.service.report.subject import Subject

_MOST_ROWS, _MOST_COLUMNS, _BINS = 1200, 4, 60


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
    scores, kind = drawable(subject.scores[subject.table.usable])
    marked = (subject.fit.labels == TRIMMED if subject.flagged is None else subject.flagged)[
        subject.table.usable
    ]
    word = "trimmed" if subject.flagged is None else "flagged"
    spacing = np.geomspace if kind == "log" else np.linspace
    edges = spacing(scores.min(), scores.max() + 1e-9 * (abs(scores.max()) + 1), _BINS + 1)
    traces = [
        {
            "type": "bar",
            "x": (edges[1:] + edges[:-1]) / 2,
            "width": np.diff(edges),
            "y": np.histogram(scores[chosen], edges)[0],
            "name": name,
            "marker": {"color": shade},
        }
        for chosen, name, shade in ((~marked, f"not {word}", color(0)), (marked, word, ALERT))
    ]
    threshold = subject.fit.statistics.get("threshold")
    shapes = [] if threshold is None else [rule(min(threshold, edges[-1]))]
    most = np.histogram(scores, edges)[0].max()
    counts = {"y_type": "log", "y_range": [-0.3, np.log10(most) + 0.1], "y_dtick": 1}
    layout = axes("score", "rows", x_type=kind, barmode="overlay", shapes=shapes, **counts)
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
    slopes = fit.coefficients[:, -values.shape[1] :]
    intercepts = fit.coefficients[:, 0] * (fit.coefficients.shape[1] > values.shape[1])
    if values.shape[1] == 1:
        x, name = values[:, 0], table.columns[0]
        ends = [x[fit.labels[rows] == cluster] for cluster in range(len(slopes))]
        spans = [np.array([own.min(), own.max()]) if len(own) else own for own in ends]
        lines = [line(s, intercepts[c] + slopes[c, 0] * s, color(c)) for c, s in enumerate(spans)]
    else:
        fitted = intercepts + values @ slopes.T
        nearest = np.abs(fitted - response[:, None]).argmin(axis=1)
        own = np.where(fit.labels[rows] >= 0, fit.labels[rows], nearest)
        x, name = fitted[np.arange(len(rows)), own], "fitted by the row's line"
        lines = [line([x.min(), x.max()], [x.min(), x.max()], "black", width=1)]
    plot = Plot("", _points(subject, rows, x, response) + lines, axes(name, fit.params["response"]))
    return Section("The regression lines", _key(subject, rows), [plot])


def _points(subject: Subject, rows: Indices, x: Floats, y: Floats) -> list[Trace]:
    labels, names = subject.fit.labels[rows], np.array(list(map(label, subject.ids(rows))))
    flagged = np.zeros(len(rows), bool) if subject.flagged is None else subject.flagged[rows]
    groups = [
        (
            (labels == cluster) & ~flagged,
            f"cluster {cluster}",
            {"color": color(cluster), "size": 5, "opacity": 0.65},
        )
        for cluster in np.unique(labels[labels >= 0])
    ]
    groups.append(
        (
            (labels == TRIMMED) & ~flagged,
            "trimmed",
            {
                "color": "#333",
                "symbol": "x-thin",
                "size": 6,
                "line": {"width": 1.2, "color": "#333"},
            },
        )
    )
    groups.append((flagged, "flagged", {"color": ALERT, "symbol": "diamond", "size": 8}))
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
        "Crosses are trimmed.": (labels == TRIMMED).any(),
        "Red diamonds are flagged.": subject.flagged is not None and subject.flagged.any(),
        f"These are {len(rows):,} of {total:,} rows, the most outlying first.": len(rows) < total,
    }
    return " ".join(text for text, applies in marks.items() if applies)
