"""Plots of searches that grow a subset of the rows."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from trimwatch.algorithms.fitting.trajectories import Envelopes, Snapshots, Trajectories, subset
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.forward.curves import envelopes_at
from trimwatch.algorithms.report.plot import Axis, Layer, Plot, Section, line, rounded, rule
from trimwatch.algorithms.report.subject import Subject

_MOST_POINTS, _MOST_COLUMNS, _MOST_PEAKS, _LAST_STEPS = 60_000, 8, 3, 40
_SIZE, _DISTANCE = "Rows in the subset", "Distance of the nearest row outside"


def sections(subject: Subject, rows: Indices) -> Iterator[Section]:
    if (found := subject.fit.trajectories) is None:
        return
    caption = (
        "A search fits a small subset of the rows and grows it row by row. If all rows came from "
        "one normal population, the nearest row outside would stay within the envelopes. A peak "
        "above them marks the edge of a population."
    )
    plots = [_forward_plot(subject, found)]
    if (snapshots := found.snapshots) is not None:
        plots.append(_scaled_distances(subject, found, snapshots, rows))
    yield Section("The forward search", caption, plots, 1)
    if plots := [*_smaller_samples(subject, found)]:
        caption = (
            "The end of the search, with the envelopes redrawn as if the table had only n rows. "
            "The population's size is the largest n at which the curve ends under the 99% one."
        )
        yield Section("How many rows belong", caption, plots, 3)
    if snapshots is not None:
        plots = [
            *_covariances(subject, found, snapshots),
            _entry_plot(found, 0, "Entry plot", rows),
        ]
    else:
        plots = list(_random_starts(subject, found, rows))
    if (curve := found.confirmation) is not None:
        layers = [*_envelopes(curve.steps, curve.envelopes), line(curve.steps, curve.min_distances)]
        plots.append(Plot("All clusters searched at once", Axis(_SIZE), Axis(_DISTANCE), layers))
    yield Section("Along the search", "", plots, 3)


def _settled(found: Trajectories) -> float:
    """The first steps are wild in every search, and would flatten the rest."""
    return float(min(max(4 * (found.columns + 1), 0.1 * found.rows), found.steps[-1] - 1))


def _forward_plot(subject: Subject, found: Trajectories) -> Plot:
    steps, searches = found.steps, found.searches
    stride = sum(len(search.min_distances) for search in searches) // _MOST_POINTS + 1
    x = np.concatenate([[*steps[: len(s.min_distances) : stride], np.nan] for s in searches])
    y = np.concatenate([[*s.min_distances[::stride], np.nan] for s in searches])
    late = np.append(y[x >= _settled(found)], found.envelopes.values[:, steps >= _settled(found)])
    limits = np.nanmin(late), min(np.nanmax(late), 6 * np.nanmedian(late))
    is_lone = len(searches) == 1
    layers = _envelopes(steps, found.envelopes)
    if (simulated := found.simulated_envelopes) is not None:
        name = f"{_levels(simulated.levels)} of {simulated.simulations:,} simulations"
        layers += [line(steps, values, 1, name, width=1) for values in simulated.values]
    name = "The search" if is_lone else f"{len(searches)} searches from random starts"
    layers.append(line(x, y, 0, name, width=2 if is_lone else 1))
    if (signal := subject.fit.statistics.get("signal_step")) is not None:
        layers.append(rule("first signal", x=int(signal)))
    x_axis = Axis(_SIZE, range=(_settled(found), found.rows))
    return Plot("The forward plot", x_axis, Axis(_DISTANCE, range=limits), layers)


def _levels(levels: Floats) -> str:
    return ", ".join(f"{100 * level:g}%" for level in levels)


def _envelopes(steps: Indices, envelopes: Envelopes) -> list[Layer]:
    levels, style = envelopes.levels, {"width": 1, "dash": True}
    kinds = (levels < 0.99, "muted"), (levels == 0.99, "ink"), (levels > 0.99, "alert")
    return [
        line(steps, values, color, f"{_levels(levels[which])} envelope", **style)
        for which, color in kinds
        for values in envelopes.values[which]
    ]


def _scaled_distances(
    subject: Subject, found: Trajectories, snapshots: Snapshots, rows: Indices
) -> Plot:
    is_held = np.isin(snapshots.rows, rows)
    missing = np.setdiff1d(rows[subject.fit.labels[rows] < 0], snapshots.rows)
    paths = np.vstack([snapshots.scaled_distances[is_held], _follow(subject, found, missing)])
    shown = rows.searchsorted(np.append(snapshots.rows[is_held], missing))
    late = paths[:, snapshots.steps >= _settled(found)]
    layer = {"kind": "paths", "x": snapshots.steps, "ys": rounded(paths, 3), "rows": shown}
    note = "A line is one row. Outliers run above the rest until they enter the subset."
    if len(shown) < subject.table.usable_rows:
        note += f" These are {len(shown):,} rows: the flagged ones in this page, and some others."
    is_wide = bool(np.nanmax(late, initial=0) > 30 * np.nanmedian(late))
    y = Axis("Scaled Mahalanobis distance", is_wide)
    x = Axis(_SIZE, range=(_settled(found), found.rows))
    return Plot("Each row's distance from the subset", x, y, [layer], note)


def _follow(subject: Subject, found: Trajectories, rows: Indices) -> Floats:
    """The scaled distances of rows that a large search did not watch."""
    snapshots, values = found.snapshots, subject.table.values
    assert snapshots is not None
    paths = np.full((len(rows), len(snapshots.steps)), np.nan)
    for at, step in enumerate(snapshots.steps.tolist() if len(rows) else ()):
        covariance, watched = snapshots.covariances[at], snapshots.scaled_distances[:, at]
        if len(covariance) != values.shape[1] or not np.isfinite(covariance.sum() + watched.sum()):
            continue
        spreads = np.sqrt(covariance.diagonal()).clip(1e-150)
        center = values[subset(found.searches, 0, step)].mean(axis=0)
        gaps = (values[np.append(rows, snapshots.rows)] - center) / spreads
        inverse = np.linalg.pinv(covariance / np.outer(spreads, spreads), hermitian=True)
        distances = np.sqrt((gaps @ inverse * gaps).sum(axis=1))
        # The watched rows give the factor that this step's distances were scaled by.
        paths[:, at] = distances[: len(rows)] * np.median(watched / distances[len(rows) :])
    return paths


def _smaller_samples(subject: Subject, found: Trajectories) -> Iterator[Plot]:
    """Riani, Atkinson and Cerioli's (2009) resuperimposed envelopes."""
    peaks = [peak for peak in subject.fit.details.get("peaks", ()) if peak["search"] is not None]
    sizes = [(peak["search"] or 0, peak["size"]) for peak in peaks[:_MOST_PEAKS]]
    if (stop := subject.fit.statistics.get("stop_size")) is not None:
        sizes = [(0, int(stop) - 1)]
    for search, size in sizes:
        curve = found.min_distances(search)
        for rows in (size + offset for offset in (0, 1, 3) if size + offset <= found.rows):
            last = np.flatnonzero((found.steps < rows) & (found.steps > found.columns + 1))
            if len(last := last[-_LAST_STEPS:]) > 1:
                steps = found.steps[last]
                layers = _envelopes(steps, envelopes_at(steps, rows, found.columns))
                layers.append(line(steps, curve[last], width=2))
                yield Plot(f"Envelopes for n = {rows:,}", Axis(_SIZE), Axis(_DISTANCE), layers)


def _covariances(subject: Subject, found: Trajectories, snapshots: Snapshots) -> Iterator[Plot]:
    names, steps = subject.table.columns[:_MOST_COLUMNS], snapshots.steps
    spreads = np.sqrt(snapshots.covariances[-1].diagonal())
    elements = snapshots.covariances / np.outer(spreads, spreads)
    note = "In units of the whole table's deviations. A jump shows other rows entering."
    if len(names) < len(spreads):
        note += f" These are the first {len(names)} of {len(spreads)} columns."
    x = Axis(_SIZE, range=(_settled(found), found.rows))
    layers = [line(steps, elements[:, at, at], at, name) for at, name in enumerate(names)]
    yield Plot("Variances of the subset", x, Axis("Variance"), layers, note)
    layers = [
        line(steps, elements[:, i, j], "ink", width=1, tip=f"{names[i]} with {names[j]}")
        for i, j in combinations(range(len(names)), 2)
    ]
    if layers:
        note = "A line is a pair of columns. Point at it to name them."
        yield Plot("Covariances of the subset", x, Axis("Covariance"), layers, note)


def _random_starts(subject: Subject, found: Trajectories, rows: Indices) -> Iterator[Plot]:
    layers = [line(found.steps, found.distinct)]
    note = "Searches merge as they grow. A level stretch has one for each cluster."
    yield Plot("Distinct searches", Axis(_SIZE), Axis("Searches", True), layers, note)
    share = (
        min(map(len, subject.fit.tentative_clusters or ()), default=0) / subject.table.usable_rows
    )
    at = np.abs(found.steps - (share if 0 < share < 0.9 else 0.4) * found.rows).argmin()
    step = int(found.steps[at])
    searches, counts, distances = found.frequencies(step)
    stems = np.column_stack([0 * counts, counts, np.nan * counts]).ravel()
    layers = [line(distances.repeat(3), stems, width=4)]
    for level, values in zip(found.envelopes.levels, found.envelopes.values, strict=True):
        layers += [rule("99%" * bool(level == 0.99), x=values[at])] * bool(level <= 0.99)
    note = "The dotted lines are the envelopes. Searches beyond them have found a cluster."
    yield Plot(f"The searches at {step:,} rows", Axis(_DISTANCE), Axis("Searches"), layers, note)
    for place, search in zip(("highest", "second", "third"), searches.tolist(), strict=False):
        yield _entry_plot(found, search, f"Entry plot of the {place} of those", rows)


def _entry_plot(found: Trajectories, search: int, title: str, rows: Indices) -> Plot:
    stays = found.stays(search)
    stays = stays[np.isin(stays[:, 0], rows)]
    layer = {"kind": "paths", "xs": stays[:, 1:], "ys": stays[:, [0, 0]]}
    layer["rows"] = rows.searchsorted(stays[:, 0])
    note = "A line is a row's stay in the subset."
    return Plot(title, Axis(_SIZE), Axis("Row number"), [layer], note)
