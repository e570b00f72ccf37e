"""The fits that a page can show, and the rows that it holds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.sentences import joined
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.models.items import VERDICT_CELLS, Values, fitted_row_items, numbers
from trimwatch.algorithms.monitoring.agreement import best_matching, cross_table
from trimwatch.algorithms.report.estimates import estimates
from trimwatch.algorithms.report.plot import rounded
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.summary import choice, explain, finding

KEPT, SNIPPED, TRIMMED, FLAGGED = range(4)
"""A row's mark, as `assets/state.js` has them too."""

# Each fit in the page is scored on the whole table, and stored for all the page's rows.
_SCORED_CELLS, _FEWEST_FITS, _MOST_FITS = 12_000_000, 6, 400
# Unmarked rows show where the marked ones stand out from. More of them add only ink.
_SAMPLED_CELLS, _FEWEST_SAMPLED, _MOST_SAMPLED = 200_000, 200, 4000
_EXPLAINED_ELSEWHERE = 30_000


@dataclass(frozen=True, eq=False)
class Frame:
    """One fit that the page can switch to."""

    subject: Subject
    marks: NDArray[np.int8]

    @classmethod
    def of(cls, subject: Subject) -> "Frame":
        marks = np.zeros(len(subject.fit.labels), np.int8)
        if (cells := subject.fit.snipped_cells) is not None:
            marks[cells[:, 0]] = SNIPPED
        marks[subject.trimmed] = TRIMMED
        if subject.flagged is not None:
            marks[subject.flagged] = FLAGGED
        return cls(subject, marks)

    @cached_property
    def marked(self) -> Indices:
        """Flagged rows, then trimmed ones, then those with snipped cells; each by falling score."""
        rows = np.flatnonzero(self.marks)
        return rows[np.lexsort((-self.subject.scores[rows], -self.marks[rows]))]


def frames_of(subject: Subject) -> list[Frame]:
    """The report's own fit comes first, and then those that differ from it on the fewest axes."""
    shape = [len(values) for values in subject.monitoring["axes"].values()] or [1]
    places = np.indices(shape).reshape(len(shape), -1)
    steps = np.abs(places - places[:, [subject.index]])
    nearest = np.lexsort((steps.sum(axis=0), np.count_nonzero(steps, axis=0)))
    cells = len(subject.table.values) * (len(subject.table.columns) + VERDICT_CELLS)
    frames = [Frame.of(subject)]
    for index in nearest[1 : np.clip(_SCORED_CELLS // cells, _FEWEST_FITS, _MOST_FITS)].tolist():
        if (fit := subject.fit_at(index)) is not None and fit.features == subject.fit.features:
            items = fitted_row_items(subject.method, fit, subject.table, None)
            frames.append(Frame.of(replace(subject, fit=fit, items=items, index=index, whys={})))
    return frames


def rows_to_show(frames: list[Frame], most_marked: int) -> Indices:
    """The marked rows of every fit, the worst of the others, and a sample of the rest."""
    own = frames[0].subject
    size = int(np.clip(_SAMPLED_CELLS // len(own.table.columns), _FEWEST_SAMPLED, _MOST_SAMPLED))
    usable, marked = np.flatnonzero(own.table.usable), frames[0].marked[:most_marked]
    if len(usable) <= len(marked) + size:
        return usable
    others = usable[frames[0].marks[usable] == KEPT]
    sample = np.random.default_rng(0).choice(others, min(size, len(others)), replace=False)
    worst = own.worst(len(frames[0].marked) + 20)
    worst = worst[frames[0].marks[worst] == KEPT][:20]
    room = min(most_marked - len(marked), 4 * size) // len(frames)
    fresh = [(rows := frame.marked)[frames[0].marks[rows] == KEPT][:room] for frame in frames[1:]]
    return np.unique(np.concatenate([marked, worst, sample, *fresh]))


def plain_frames(frames: list[Frame], rows: Indices, columns: list[str]) -> list[dict[str, Any]]:
    """What each fit says of the page's rows. A row is known by its place among those."""
    own, places = frames[0].subject, {name: at for at, name in enumerate(columns)}
    return [
        _verdicts(frame, rows)
        | _blame(frame, rows, places, None if at == 0 else _EXPLAINED_ELSEWHERE // len(frames))
        | {"colors": _colors(frame.subject.fit, own.fit)}
        for at, frame in enumerate(frames)
    ]


def _verdicts(frame: Frame, rows: Indices) -> dict[str, Any]:
    subject, fit = frame.subject, frame.subject.fit
    distances = numbers(subject.items, "distance") if "distance" in subject.items else None
    memberships: Floats | None = None
    if isinstance(found := subject.items.get("memberships"), Values) and fit.cluster_count > 1:
        memberships = found.values[rows].max(axis=1).round(3)
    has_subgroups = len(fit.details.get("subgroups", ())) > fit.cluster_count
    counts = np.bincount(frame.marks[subject.table.usable], minlength=FLAGGED + 1)
    if whole := subject.excerpt:
        counts[[KEPT, FLAGGED]] = whole.scored - whole.flagged, whole.flagged
    return {
        "index": subject.index,
        "finding": finding(subject),
        "choice": choice(subject),
        "notices": [notice.message for notice in fit.warnings],
        "estimates": estimates(subject),
        "counts": counts,
        "labels": fit.labels[rows],
        "marks": frame.marks[rows],
        "scores": rounded(subject.scores[rows], 5),
        "distances": None if distances is None else rounded(distances[rows]),
        "memberships": memberships,
        "subgroups": numbers(subject.items, "subgroup")[rows] if has_subgroups else None,
        "threshold": fit.statistics.get("threshold", fit.details.get("distance_cutoff")),
        "coefficients": fit.coefficients,
        "columnLabels": fit.column_labels,
    }


def _blame(frame: Frame, rows: Indices, places: dict[str, int], most: int | None) -> dict[str, Any]:
    """Why the marked rows are odd, or else the worst ones, and which of their cells are blamed."""
    subject = frame.subject
    odd = frame.marked if frame.marks.any() else subject.worst(20)
    odd = odd[np.isin(odd, rows)][:most]
    whys = dict(zip(rows.searchsorted(odd).tolist(), explain(subject, odd), strict=True))
    blamed = {at: [places[name] for name in why if name in places] for at, why in whys.items()}
    if (cells := subject.fit.snipped_cells) is not None:
        cells = cells[np.isin(cells[:, 0], rows)]
        blamed = {at: found for at, found in blamed.items() if subject.fit.labels[rows[at]] < 0}
        for at, column in zip(rows.searchsorted(cells[:, 0]).tolist(), cells[:, 1], strict=True):
            blamed.setdefault(at, []).append(places[subject.fit.features[column]])
    return {"whys": {at: joined(why) for at, why in whys.items()}, "blamed": blamed}


def _colors(fit: Fit[Any], own: Fit[Any]) -> list[int]:
    """Each cluster takes the colour of its match in the report's own fit."""
    if fit is own:
        return list(range(fit.cluster_count))
    count = fit.cluster_count
    theirs, ours = best_matching(cross_table(fit.labels, own.labels)[1:, 1:])
    matched = dict(zip(map(int, theirs), map(int, ours), strict=True))
    spare = iter(color for color in range(2 * count) if color not in matched.values())
    return [matched[cluster] if cluster in matched else next(spare) for cluster in range(count)]
