"""What a report is about: one fit, its table and its verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats, Indices
from trimwatch.algorithms.models.items import Items, numbers


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Says that a subject holds only some of the rows that a stored model has scored."""

    rows: Indices
    """Their numbers in the whole table."""
    whys: list[dict[str, str]]
    finding: str
    total: int
    scored: int
    flagged: int


@dataclass(frozen=True, eq=False)
class Subject:
    method: AnyMethod
    fit: Fit[Any]
    table: Table
    items: Items
    monitoring: dict[str, Any]
    """The grid's axes, its points without their fits, and the recommendation, as plain values."""
    index: int
    """The fit's place on the grid."""
    fit_at: Callable[[int], Fit[Any] | None]
    """Fetches another point's fit, if it has one. Only the report asks."""
    cells_of: Callable[[Indices], pa.Table]
    """Fetches every column of some rows, which rise, as the caller sent them."""
    left_out: Sequence[Notice] = ()
    """What was said of the table before it was fitted."""
    origin: str | None = None
    """The name of the table's file, or of its job."""
    excerpt: Excerpt | None = None

    @cached_property
    def plotted(self) -> dict[str, int]:
        """The features that are numbers, and their places."""
        return {self.table.columns[at]: at for at in self.table.having("number")}

    @cached_property
    def scores(self) -> Floats:
        return numbers(self.items, "score")

    @cached_property
    def flagged(self) -> Flags | None:
        return numbers(self.items, "flagged") == 1 if "flagged" in self.items else None

    @cached_property
    def trimmed(self) -> Flags:
        """Trimmed and not flagged. Under an alert budget, trimming is a detail of the fit."""
        trimmed: Flags = (self.fit.labels == TRIMMED) & ("alert_rate" not in self.fit.params)
        trimmed &= self.excerpt is None  # A new row was in no fit to be left out of.
        return trimmed if self.flagged is None else trimmed & ~self.flagged

    def fitted_responses(self, rows: Indices) -> Floats:
        """For a fit with regression lines: each row's response by its own, or its nearest, line."""
        lines, labels = self.fit.coefficients, self.fit.labels[rows]
        assert lines is not None
        assert self.table.response is not None
        fitted = lines[:, 0] + self.table.values[rows] @ lines[:, 1:].T
        nearest = np.abs(fitted - self.table.response[rows, None]).argmin(axis=1)
        return np.asarray(fitted[np.arange(len(rows)), np.where(labels >= 0, labels, nearest)])

    @cached_property
    def ranked(self) -> Indices:
        """The usable rows: flagged ones first, and by falling score."""
        rows = np.flatnonzero(self.table.usable)
        rows = rows[(-self.scores[rows]).argsort(kind="stable")]
        return rows if self.flagged is None else rows[(~self.flagged[rows]).argsort(kind="stable")]

    def ids(self, rows: Indices) -> list[Any]:
        return self.items["id"].plain(rows)
