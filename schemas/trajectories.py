"""Curves along a forward search. A step is named by the number of rows in the subset."""

from trimwatch.schemas.common import Schema

Values = list[float | None]


class Search(Schema):
    """One search, until it joins an earlier one. The first search joins none."""

    min_distances: Values
    """Of the nearest row outside the subset, at `steps` up to and including `joins_at`. Null
    where the subset is singular."""
    joins: int | None
    """The search that this one follows from step `joins_at` on."""
    joins_at: int | None
    moved_rows: list[int]
    """Every row that enters or leaves, in order. A row's moves alternate, beginning with entry."""
    moved_at: list[int]
    """The first step at which each move has been made."""


class Envelopes(Schema):
    """Quantiles of the minimum distance if all rows came from one normal population."""

    levels: list[float]
    values: list[Values]
    """For each level, a value at each step."""
    simulations: int
    """The samples that they rest on; 0 for the formula."""


class Curve(Schema):
    steps: list[int]
    min_distances: Values
    envelopes: Envelopes


class Snapshots(Schema):
    """The fit of a search at a few of its steps."""

    steps: list[int]
    covariances: list[list[Values]]
    rows: list[int]
    """Every row of a small table; of a larger one, a sample and the last to enter."""
    scaled_distances: list[Values]
    """For each of `rows`, a value at each of `steps`."""


class Trajectories(Schema):
    steps: list[int]
    """Every step, or of more than 2,000 a selection."""
    rows: int
    """How many rows were searched."""
    columns: int
    approximate: bool
    """Whether a large table was sampled, or searched several rows at a step."""
    searches: list[Search]
    distinct: list[int]
    """The number of different subsets at each step."""
    envelopes: Envelopes
    simulated_envelopes: Envelopes | None
    confirmation: Curve | None
    """The search that fits all clusters at once."""
    scaled_min_distances: Values | None
    """This and what follows are given for a lone search only."""
    log_determinants: Values | None
    """Of the subset's covariance."""
    traces: Values | None
    snapshots: Snapshots | None


class Subset(Schema):
    search: int
    """The first search that holds this subset."""
    searches: int
    """How many searches hold it."""
    min_distance: float | None
    normal_score: float | None
    """The minimum distance on a scale where one normal population gives a standard normal."""


class Frequencies(Schema):
    """The distribution of the minimum distance over the searches, at one step."""

    step: int
    levels: list[float]
    envelopes: Values
    subsets: list[Subset]
    """The largest distance first."""


class Stay(Schema):
    row: int
    first_step: int
    last_step: int


class WholeSearch(Schema):
    """One search from its start to the end, through all that it joins."""

    search: int
    steps: list[int]
    min_distances: Values
    entry_order: list[int]
    """The rows, in the order in which they enter for good."""
    stays: list[Stay]
    """The entry plot: each run of steps that a row spends in the subset."""
    subset: list[int] | None
    """The rows that it holds at `step`, if that was given."""
