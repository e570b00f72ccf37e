"""The directions along which rows are drawn: columns, and a projection of them all."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from trimwatch.algorithms.data.robust import column_medians
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.report.frames import KEPT, Frame
from trimwatch.algorithms.report.plot import Axis, rounded
from trimwatch.algorithms.report.subject import Subject

_MOST_WITH_ELLIPSES, _MOST_RANKED = 8, 20_000
_MOST_PROJECTED = 500  # The eigenvectors of more columns would take seconds.
_REACH = 2  # How many spans of the usual values an axis may stretch, to take in far ones.


@dataclass(frozen=True, eq=False)
class Coordinates:
    axes: list[Axis]
    """One for each feature, and then for each projection."""
    telling: list[int]
    """The features that best show the clusters and the marked rows, the best first."""
    directions: Floats
    """(features, projections)"""
    origin: Floats
    """What is taken from each projection, to centre it."""
    projected: Floats

    def ellipses(self, subject: Subject) -> dict[str, Any] | None:
        """The clusters' centres and covariances along the telling features and the projections."""
        fit, (width, count) = subject.fit, self.directions.shape
        if subject.centers is None:
            return None
        picks = np.arange(width)[:, None] == self.telling
        onto = np.hstack([picks, self.directions])
        spreads = None if fit.covariances is None else rounded(onto.T @ fit.covariances @ onto)
        axes = [*self.telling, *range(width, width + count)]
        centers = subject.centers @ onto - np.append(np.zeros(len(self.telling)), self.origin)
        return {"axes": axes, "centers": centers, "covariances": spreads}


def coordinates_of(frame: Frame, rows: Indices) -> Coordinates:
    fit, table = frame.subject.fit, frame.subject.table
    plotted = frame.subject.plotted
    values, labels = table.values[rows][:, [*plotted.values()]], fit.labels[rows]
    usual, is_kept = values.copy(), frame.marks[rows] == KEPT
    if (cells := fit.snipped_cells) is not None:
        cells, is_kept = cells[np.isin(cells[:, 0], rows)], labels >= 0
        usual[rows.searchsorted(cells[:, 0]), cells[:, 1]] = np.nan
    is_kept |= is_kept.sum() < 3
    axes = [
        axis_for(name, column, core)
        for name, column, core in zip(plotted, values.T, usual[is_kept].T, strict=True)
    ]
    directions, names = np.zeros((len(axes), 0)), list[str]()
    filled = usual.copy()  # Missing and snipped cells take the median of their cluster.
    for label in np.unique(labels[np.isnan(usual).any(axis=1)]):
        medians = column_medians(usual[(labels == label) | (label < 0)])
        np.copyto(filled, medians, where=np.isnan(usual) & (labels == label)[:, None])
    if 2 < len(axes) <= _MOST_PROJECTED and fit.centers is not None and fit.coefficients is None:
        directions, names = _projection(filled[is_kept], labels[is_kept])
    origin = filled[is_kept].mean(axis=0) @ directions
    projected = filled @ directions - origin
    axes += [axis_for(n, x, x[is_kept], False) for n, x in zip(names, projected.T, strict=True)]
    telling = _telling(values, labels, ~is_kept)[:_MOST_WITH_ELLIPSES]
    return Coordinates(axes, telling, directions, origin, projected)


def axis_for(title: str, values: Floats, usual: Floats, may_be_log: bool = True) -> Axis:
    """The usual values set the range, so that a wild one cannot flatten the rest."""
    values, usual = values[np.isfinite(values)], usual[np.isfinite(usual)]
    if not len(usual):
        return Axis(title)
    low, middle, high = np.quantile(usual, [0.01, 0.5, 0.99], method="nearest").tolist()
    is_log = may_be_log and values.min() > 0 and high - middle > 6 * (middle - low) > 0
    if is_log:
        values, low, high = np.log(values), np.log(low), np.log(high)
    reach = _REACH * (high - low) or np.inf
    near = values[(values >= low - reach) & (values <= high + reach)].clip(-1e300, 1e300)
    ends = np.array([near.min(initial=low), near.max(initial=high)])
    return Axis(title, bool(is_log), tuple(np.exp(ends) if is_log else ends))


def _projection(values: Floats, labels: Labels) -> tuple[Floats, list[str]]:
    """Fisher's discriminant coordinates. Principal components make up the two, if need be."""
    scales = values.std(axis=0)
    scales[~(scales > 0)] = np.inf
    values = np.nan_to_num((values - values.mean(axis=0)) / scales)
    groups, members = np.unique(labels, return_inverse=True)
    means = np.array([values[members == at].mean(axis=0) for at in range(len(groups))])[members]
    within = (values - means).T @ (values - means) / len(values)
    # Without a ridge, any partition of few rows in many columns would look perfectly separated.
    ridge = 1e-6 + (values.shape[1] / len(values)) ** 2
    spreads, axes = np.linalg.eigh(within + ridge * np.eye(len(within)))
    whiten = axes / np.sqrt(spreads)
    count = min(len(groups) - 1, 2)
    apart = np.linalg.eigh(whiten.T @ (means.T @ means) @ whiten)[1][:, ::-1][:, :count]
    rest = np.eye(len(within)) - apart @ apart.T
    widest = np.linalg.eigh(rest @ np.diag(spreads) @ rest)[1][:, ::-1][:, : 2 - count]
    directions = whiten @ np.hstack([apart, widest])
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])
    names = [f"Discriminant coordinate {at + 1}" for at in range(count)]
    names += [f"Principal component {at + 1}" for at in range(2 - count)]
    return directions / scales[:, None], names


def _telling(values: Floats, labels: Labels, is_marked: Flags) -> list[int]:
    step = len(values) // _MOST_RANKED + 1
    values, labels, is_marked = values[::step], labels[::step], is_marked[::step]
    ranks = np.nan_to_num(values).argsort(axis=0).argsort(axis=0) / len(values) - 0.5
    between = sum(
        ranks[labels == cluster].mean(axis=0) ** 2 * np.mean(labels == cluster)
        for cluster in np.unique(labels[labels >= 0])
    )
    has_levels = np.array([len(np.unique(column[:2000])) > 10 for column in values.T])
    extremes = (ranks[is_marked] ** 2).sum(axis=0) / max(is_marked.sum(), 1)
    order: list[int] = (-(3 * between + extremes + has_levels)).argsort(kind="stable").tolist()
    return order
