"""What a report is about: one fit, its table and its verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.settings import Role
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats, Indices
from trimwatch.algorithms.models.items import Items, numbers


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Says that a subject holds only some of the rows that a stored model has scored."""

    rows: Indices
    """Their numbers in the whole table."""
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
    whys: dict[int, dict[str, str]] = field(default_factory=dict)
    """The rows that have been explained so far."""

    @property
    def response(self) -> str | None:
        return self.fit.params.get(self.method.settings.name_of(Role.RESPONSE))

    @property
    def centers(self) -> Floats | None:
        """If they are points among the columns, and not of blocks or on regression lines."""
        is_plain = self.fit.coefficients is None and self.fit.column_labels is None
        return self.fit.centers if is_plain else None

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

    def worst(self, count: int) -> Indices:
        """Of the usable rows: flagged ones first, and by falling score."""
        is_flagged = self.table.usable & (self.flagged is not None and self.flagged)
        scores = np.nan_to_num(self.scores, nan=-np.inf)
        least = np.partition(scores, at := max(len(scores) - count, 0))[at]
        rows = np.flatnonzero(self.table.usable & (is_flagged | (scores >= least)))
        return np.asarray(rows[np.lexsort((-scores[rows], ~is_flagged[rows]))[:count]])
