"""Plots of one fit's rows: their clusters, regression lines, distances and cells."""

from collections.abc import Iterator
from itertools import combinations

from trimwatch.algorithms.report.coordinates import Coordinates
from trimwatch.algorithms.report.plot import Plot, Section, View
from trimwatch.algorithms.report.subject import Subject

_PAIRED_COLUMNS, _MOST_PREDICTORS = 4, 6


def overview(subject: Subject, coordinates: Coordinates) -> View:
    """The one plot that best shows a fit."""
    width, telling = len(subject.plotted), coordinates.telling
    if subject.fit.coefficients is not None:
        return View("regression", {"x": telling[0]})
    # A projection leaves snipped cells out, and of one cluster would then show nothing.
    is_blind = subject.fit.snipped_cells is not None and subject.fit.cluster_count < 2
    if len(coordinates.axes) > width and not is_blind:
        return View("scatter", {"x": width, "y": width + 1})
    if width < 2:
        return View("index")
    return View("scatter", dict(zip("xy", sorted(telling[:2]), strict=True)))


def sections(subject: Subject, coordinates: Coordinates) -> Iterator[Section]:
    fit, first, telling = subject.fit, overview(subject, coordinates), coordinates.telling
    plots: list[Plot | View] = [View("index")]
    if first.view != "index":
        plots.insert(0, View(first.view, first.options | {"choosable": True}))
    caption = "Point at a row to name it. Click it, or drag over several, to mark them everywhere."
    yield Section("The rows", caption, plots, len(plots))
    width = len(subject.plotted)
    if fit.coefficients is not None:
        others = sorted(telling[1:_MOST_PREDICTORS])
        plots = [*(View("regression", {"x": x}) for x in others), View("residuals")]
        yield Section("The regression in detail", "", plots, min(max(len(plots), 2), 3))
    elif width > 2:
        shown = sorted(telling[:_PAIRED_COLUMNS])
        plots = [
            View("scatter", {"x": x, "y": y, "small": True}) for x, y in combinations(shown, 2)
        ]
        some = f"The {len(shown)} of {width:,} columns that show most. Choose any others above."
        yield Section("Column against column", some * (len(shown) < width), plots, 3)
    if fit.column_labels is not None:
        caption = "Rows and columns in their groups. Any trimmed ones come last."
        yield Section("The reordered table", caption, [View("blocks")], 1)
    if fit.snipped_cells is not None:
        caption = (
            "A snipped cell is left out of the fit, while the rest of its row is kept. "
            "Many in one column point to a fault in that column."
        )
        yield Section("The snipped cells", caption, [View("snipped")], 1)
