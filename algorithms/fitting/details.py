"""The names and types of what only some methods report. A reply has them under the same names.

Each family's page under docs/methods says what its own mean.
"""

from typing import Any, TypedDict

from numpy.typing import NDArray

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices


class Peak(TypedDict):
    """Where a forward search found a tentative cluster."""

    size: int
    step: int | None
    support: int
    round: int
    search: int | None


class Subgroup(TypedDict):
    """One of the components that a cluster is merged from."""

    cluster: int
    size: int
    center: list[float]


class Reading(TypedDict):
    """Another number of clusters, and a threshold that gives it."""

    k: int
    merge_threshold: float
    margin: float
    """The factor by which the default threshold misses it. Near 1, it is about as good."""


class Details(TypedDict, total=False):
    """Of a fit."""

    chosen_params: list[str]
    """The parameters that were left out, are on no axis, and were chosen from the data."""
    # double
    column_sizes: Indices
    nearest_column_groups: NDArray[Any]
    # forward
    peaks: list[Peak]
    shared_rows: Indices
    start_rows: Indices
    # fuzzy
    gamma: Floats
    fences: Floats
    given_order: Indices
    # merging
    subgroups: list[Subgroup]
    readings: list[Reading]
    # regression
    residual_variances: Floats
    standard_errors: Floats
    response_scale: float
    dimensions: Indices
    bases: list[list[list[float]]]
    # reweighting
    contamination_path: Floats
    distance_cutoff: float
    # screening
    logged_columns: list[str]
    roles: dict[str, str]
    judged_given: dict[str, list[str]]
    entities: list[str]
    # snipping
    snipped_per_column: Indices
    cutoffs: Floats
    # stability, for any method
    jaccard: Floats
    jaccard_dissolved: Floats
    jaccard_recovered: Floats
    held_refits: dict[str, Any]
    """Only between a unit of a grid and its end."""


class Extras(TypedDict, total=False):
    """Of each row. NaN or masked is null."""

    # forward
    entry_step: Indices
    shared: Flags
    # fuzzy
    typicalities: Floats
    typicality: Floats
    fuzzy_memberships: Floats
    center_distances: Floats
    # merging
    subgroup: Indices
    # regression
    residual: Floats
    predictions: Floats
    trim_level: NDArray[Any]
    # screening
    group: Indices
    # snipping
    snipped_count: Indices
    # trimming
    discriminant_factor: Floats
    second_label: NDArray[Any]
    doubtful: Flags
