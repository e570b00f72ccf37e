"""The parts that results are made of. Storage, replies and plots know these, not the methods."""

import reprlib
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from trimwatch.algorithms.data.problems import InvalidInput, Notice, listed
from trimwatch.algorithms.data.roles import Roles
from trimwatch.algorithms.fitting.details import Details, Extras
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.settings import Settings
from trimwatch.algorithms.fitting.trajectories import Trajectories
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats, Indices, Labels

M = TypeVar("M")
Statistics = dict[str, float | None]
"""An open set of names, since each axis of a grid adds its own, such as `ari_k`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit(Generic[M]):
    """One method at one setting, in the caller's units and row order."""

    method: str = ""
    params: dict[str, Any] = field(default_factory=dict)
    features: tuple[str, ...] = ()
    """A method leaves these first three fields to the study that runs it."""

    objective: float | None
    converged: bool = True
    iterations: int = 0
    warnings: tuple[Notice, ...] = ()
    statistics: Statistics = field(default_factory=dict)

    labels: Labels
    """Each row's cluster, by falling size; or TRIMMED (-1), or UNUSED (-2)."""
    sizes: Indices | None = None
    centers: Floats | None = None
    covariances: Floats | None = None
    weights: Floats | None = None
    scales: Floats | None = None
    """What each column was divided by."""
    coefficients: Floats | None = None
    """Each cluster's regression line, intercept first."""
    column_labels: Labels | None = None
    snipped_cells: Indices | None = None
    """(cells, 2): row and feature."""
    trajectories: Trajectories | None = None
    tentative_clusters: list[Indices] | None = None
    """Sets of rows, which may overlap."""
    details: Details = field(default_factory=lambda: Details())

    model: M
    """All that the method needs to assign new rows or to start from this fit: a dataclass or
    named tuple of arrays and plain values, with no training rows."""

    source: Any = None
    """What the library remembers of the call, the data and the grid. It is never stored."""

    def __repr__(self) -> str:
        facts = [f"{len(self.labels):,} rows", f"features {listed(self.features, 6)}"]
        if self.cluster_count > 1:
            facts.append(f"clusters of {reprlib.repr(cluster_sizes(self.labels, 0).tolist())}")
        if (flagged := self.statistics.get("flagged")) is not None:
            facts.append(f"{flagged:,.0f} flagged")
        else:
            facts.append(f"{np.count_nonzero(self.labels == TRIMMED):,} trimmed")
        warnings = "".join(f"\n  {notice.message}" for notice in self.warnings)
        return f"<Fit of {self.method}: {'; '.join(facts)}{warnings}>"

    def roles(self, settings: type[Settings], id_column: str | None) -> Roles:
        """How to read a table for this fit."""
        return settings.roles(self.features, self.params, id_column, self.details.get("roles", {}))

    @property
    def cluster_count(self) -> int:
        return max(int(self.labels.max()) + 1, 0) if self.sizes is None else len(self.sizes)


@dataclass(frozen=True, kw_only=True, eq=False)
class Rows:
    """What a fit says of each row. A method leaves out the fields that it has no meaning for."""

    label: Labels
    score: Floats
    """Higher is more outlying."""
    loss: Floats | None = None
    """The row's part of the objective, as a cost: the rows of highest loss are trimmed."""
    nearest_cluster: Labels | None = None
    """The row's best cluster, even if it is trimmed."""
    flagged: Flags | None = None
    p_value: Floats | None = None
    distance: Floats | None = None
    log_density: Floats | None = None
    memberships: Floats | None = None
    """(rows, k)"""
    extras: Extras = field(default_factory=lambda: Extras())
    statuses: dict[str, Flags] = field(default_factory=dict)
    """Rows that were judged, but with a caveat that their status is to name."""

    def __repr__(self) -> str:
        if self.flagged is not None:
            return f"<Rows: {len(self.label):,}, with {np.count_nonzero(self.flagged):,} flagged>"
        return (
            f"<Rows: {len(self.label):,}, with {np.count_nonzero(self.label == TRIMMED):,} trimmed>"
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Reasons:
    """Why some rows are outlying. Each array is (rows, reasons), the weightiest reason first."""

    column: Indices
    """A position among the features, or -1 where a row has fewer reasons."""
    observed: Floats
    expected: Floats
    share: Floats
    observed_text: NDArray[np.object_] | None = None
    expected_text: NDArray[np.object_] | None = None
    """The values of a category or a time, whose numbers are NaN; elsewhere None."""
    text: NDArray[np.object_] | None = None
    """Each reason as a clause, if the method words its own."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Cells:
    """The snipped or flagged cells of a table."""

    row: Indices
    column: Indices
    observed: Floats
    expected: Floats
    z: Floats

    def __repr__(self) -> str:
        return f"<Cells: {len(self.row):,}, in {len(np.unique(self.row)):,} rows>"


@dataclass(frozen=True, kw_only=True, eq=False)
class Point(Generic[M]):
    """One place on a grid, with its fit or the reason why it has none."""

    index: int
    params: dict[str, Any]
    fit: Fit[M] | None = None
    error: str | None = None
    cluster_map: tuple[int, ...] = ()
    """For each cluster, a number that follows it along the grid."""


@dataclass(frozen=True, eq=False)
class Monitoring(Generic[M]):
    """A method at every point of a grid. The last axis moves fastest."""

    axes: dict[str, list[Any]]
    points: list[Point[M]]
    recommended: Recommendation | None

    @property
    def fit(self) -> Fit[M]:
        """The recommended fit, or the only one."""
        point = self.points[self.recommended.index if self.recommended else 0]
        if point.fit is None:
            raise InvalidInput(point.error)
        return point.fit

    def __repr__(self) -> str:
        axes = " by ".join(f"{len(values)} of {name}" for name, values in self.axes.items())
        advice = self.recommended and f"; point {self.recommended.index} is recommended"
        return f"<Monitoring: {axes or 'one point'}{advice or ''}>"


def numbering(sizes: Indices, centers: Floats) -> Indices:
    """The clusters that have rows, by falling size and then by centre."""
    order = np.lexsort((*centers.T[::-1], -sizes))
    return order[: np.count_nonzero(sizes)]


def renumber(labels: Labels, order: Indices) -> Labels:
    """Give cluster order[i] the number i. Negative labels stay as they are."""
    lookup = np.zeros(order.max(initial=0) + 3, np.int16)
    lookup[order], lookup[-2:] = np.arange(len(order)), (-2, -1)
    return lookup.take(labels)


def cluster_sizes(labels: Labels, k: int) -> Indices:
    return np.bincount(labels + 2, minlength=k + 2)[2:]


def are_small(sizes: Floats | Indices) -> Flags:
    """The clusters under a fifth of the mean size."""
    return np.asarray(sizes * len(sizes) < 0.2 * sizes.sum())
