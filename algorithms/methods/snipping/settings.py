"""The parameters of the snipping methods, and what they ask of a table."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field, model_validator

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cells import MOST_SNIPPED, SnippedShare, cell_mask
from trimwatch.algorithms.fitting.settings import (
    ClusterCount,
    RestrictionFactor,
    Role,
    Scale,
    Settings,
    Starts,
)
from trimwatch.algorithms.kernels.arrays import TRIMMED, UNUSED, Flags, Floats, Labels
from trimwatch.algorithms.methods.snipping.density import inverted

PILOT_ALPHA = 0.1
_STEM_TRIMMING = 0.05

Index = Annotated[int, Field(ge=0, lt=2**40)]
Pair = Annotated[list[Index], Field(min_length=2, max_length=2)]
Label = Annotated[int, Field(ge=UNUSED, lt=2**15)]


class SnippingSettings(Settings):
    alpha: Annotated[SnippedShare | None, Role.TRIMMING] = None
    """The share of the present cells to snip. Without it the fit starts at 0.1 and is released,
    or snips as many cells as `initial_snipped_cells` has."""
    release: bool | None = None
    """End by snipping just the cells that are outlying. By default, only if no level is given."""
    trim_rows: Annotated[int | None, Role.FURTHER_TRIMMING] = Field(None, ge=0)
    """Whole rows to leave out. By default as many as the start has, or else none (stem: 5%)."""
    initial_snipped_cells: Annotated[list[Pair] | None, Role.PER_JOB, Role.NAMES_ROWS] = None
    """The [row, column] pairs of one more start. A row with all its cells listed is trimmed."""
    initial_labels: Annotated[list[Label | None] | None, Role.PER_JOB, Role.NAMES_ROWS] = None
    """Each row's cluster in that start; -1 for a trimmed row."""
    initial_centers: Annotated[list[list[float]] | None, Role.PER_JOB] = None
    """The centres of one more start, a row for each cluster."""
    scale: Scale = "auto"
    logarithms: Annotated[bool | None, Role.PER_JOB] = None
    """Read skewed columns by their logarithms. By default in a released fit, whose snips are
    findings. Not with `scale = none` or `initial_centers`."""
    n_starts: Starts = Field(None, ge=1, le=100_000)
    """Random starts; by default 36, more if k is over 3, and half as many past 80 columns."""
    max_iterations: int = Field(200, ge=1, le=100_000)
    """The most rounds that a start takes on the whole table."""
    tolerance: float | None = Field(None, ge=0, le=1)
    """A fit has converged when a round gains no more than this: in log-likelihood per row (by
    default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10)."""

    @model_validator(mode="before")
    @classmethod
    def _fill_in_level(cls, params: Any) -> Any:
        if not isinstance(params, Mapping):
            return params
        is_open = params.get("alpha") is None and params.get("initial_snipped_cells") is None
        filled = {**params, "alpha": PILOT_ALPHA} if is_open else {**params}
        return filled | {"release": is_open} if params.get("release") is None else filled

    @property
    def has_start(self) -> bool:
        return bool(self.initial_snipped_cells or self.initial_labels or self.initial_centers)

    def default_trimming(self, rows: int) -> int:
        return 0

    def rows_for_a_cluster(self, columns: int) -> int:
        return 1

    def start(self, table: Table) -> tuple[Labels, Flags]:
        """The given labels and mask, in the caller's order. Without labels, all kept rows get 0."""
        pairs = np.array(self.initial_snipped_cells or [], np.int64).reshape(-1, 2)
        mask, is_missing = cell_mask(table, pairs), np.isnan(table.values)
        labels = np.zeros(len(mask), np.int16)
        if self.initial_labels is not None:
            labels[:] = [0 if label in (None, UNUSED) else label for label in self.initial_labels]
        if mask.shape[1] > 1:
            labels[(mask | is_missing).all(axis=1)] = TRIMMED
        return labels, mask & ~is_missing & (labels >= 0)[:, None]

    def trimmed_rows(self, table: Table) -> int:
        if self.trim_rows is not None:
            return self.trim_rows
        if self.initial_snipped_cells is None and self.initial_labels is None:
            return self.default_trimming(table.usable_rows)
        return int(np.count_nonzero(self.start(table)[0][table.usable] == TRIMMED))

    def check(self, table: Table) -> None:
        self._check_start(table)
        k, rows, trimmed = self.clusters, table.usable_rows, self.trimmed_rows(table)
        if 2 * trimmed > rows:
            raise InvalidInput(
                f"trim_rows is {trimmed}, which is over half of the {rows} usable rows. Trim fewer."
            )
        if rows - trimmed < (needed := k * self.rows_for_a_cluster(len(table.columns))):
            raise InvalidInput(
                f"k = {k} in {len(table.columns)} columns needs at least {needed} kept rows, but "
                f"there are {rows - trimmed}. Send more rows, or fit a smaller model."
            )
        table.require_distinct_rows(k, f"k = {k}")

    def _check_start(self, table: Table) -> None:
        (rows, columns), k = table.values.shape, self.clusters
        for row, column in self.initial_snipped_cells or ():
            if row >= rows or column >= columns:
                raise InvalidInput(
                    f"initial_snipped_cells has [{row}, {column}], but the table has {rows} rows "
                    f"and {columns} features that vary. Both count from 0."
                )
        if (labels := self.initial_labels) is not None:
            if len(labels) != rows:
                raise InvalidInput(
                    f"initial_labels has {len(labels)} labels, but the table has {rows} rows."
                )
            if (highest := max(label or 0 for label in labels)) >= k:
                raise InvalidInput(
                    f"initial_labels has {highest}, but with k = {k} labels run from 0 to {k - 1}."
                )
        given_array(self.initial_centers, "initial_centers", (k, columns))
        if self.alpha is None and self.start(table)[1].mean() > MOST_SNIPPED:
            raise InvalidInput(
                f"initial_snipped_cells lists over {MOST_SNIPPED:.0%} of the cells. List the cells "
                "to snip and not those to keep, or give alpha."
            )


def given_array(given: Any, name: str, shape: tuple[int, ...]) -> Floats | None:
    if given is None:
        return None
    if np.array(given, object).shape != shape:
        raise InvalidInput(f"{name} must have shape {shape}, to match k and the features.")
    return np.array(given, float)


class SkmeansSettings(SnippingSettings):
    k: ClusterCount


class GaussianSettings(SnippingSettings):
    restr_factor: RestrictionFactor = 1000.0
    """The most that eigenvalues may differ by. A tight bound cannot hold strong correlation."""
    initial_covariances: Annotated[list[list[list[float]]] | None, Role.PER_JOB] = None
    """A matrix for each of `initial_centers`."""

    def rows_for_a_cluster(self, columns: int) -> int:
        return columns + 1

    def check(self, table: Table) -> None:
        super().check(table)
        p = len(table.columns)
        given = given_array(self.initial_covariances, "initial_covariances", (self.clusters, p, p))
        if given is not None and self.initial_centers is None:
            raise InvalidInput("initial_covariances needs initial_centers. Give both.")
        for matrix in () if given is None else given:
            inverted(matrix, "initial_covariances")


class SclustSettings(GaussianSettings):
    k: ClusterCount


class SnipEmSettings(GaussianSettings):
    max_clusters: Annotated[int, Role.PER_JOB] = Field(6, ge=1, le=20)
    """If a released fit snips a whole group of rows in the same columns, the group gets a cluster
    of its own, up to this many in all. Not with `scale = none` or a given start."""


class StemSettings(SnipEmSettings):
    def default_trimming(self, rows: int) -> int:
        return round(_STEM_TRIMMING * rows)
