"""A method's parameters: their names, types, ranges and defaults, stated once.

The library, the HTTP validation and the OpenAPI document all read these models.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.roles import ROW_IDS, Roles
from trimwatch.algorithms.kernels.restriction import LOOSEST_RATIO

MOST_CLUSTERS = 100
USUAL_COUNTS = (1, 2, 3, 4, 5, 6)
"""The numbers of clusters that are tried when the caller names none."""


class Role(Enum):
    """What a parameter is for. Code that serves every method asks for this, never for a name."""

    CLUSTERS = auto()
    BLOCKS = auto()
    """A number of groups of rows, or of columns, in a method that groups both. Rows come first."""
    TRIMMING = auto()
    """The share of the rows or cells to leave out."""
    FURTHER_TRIMMING = auto()
    """Any other amount to leave out."""
    RESTRICTION = auto()
    """The bound on the ratio of the clusters' spreads."""
    STARTS = auto()
    RESPONSE = auto()
    SEGMENTS = auto()
    """This and RESPONSE name a column, which is then no feature."""
    CATEGORIES = auto()
    """It lists columns that are categories, or maps columns to whether they are."""
    PER_JOB = auto()
    """It is the same at every point of a grid."""
    NAMES_ROWS = auto()
    """It refers to rows of the table, and so means nothing for a resample."""
    CHOSEN = auto()
    """If it is left out, the method `Chooses` it. Its default only stands in until then."""


ClusterCount = Annotated[
    int, Role.CLUSTERS, Field(ge=1, le=MOST_CLUSTERS, description="The number of clusters.")
]
Share = Annotated[float, Field(ge=0, le=0.5, description="The share of rows left out of the fit.")]
TrimmedShare = Annotated[Share, Role.TRIMMING]
Ratio = Annotated[float, Field(ge=1, le=LOOSEST_RATIO)]
RestrictionFactor = Annotated[Ratio, Role.RESTRICTION]
ChosenShare = Annotated[TrimmedShare, Role.CHOSEN]
ChosenRestriction = Annotated[RestrictionFactor, Role.CHOSEN]
Starts = Annotated[int | None, Role.STARTS]
Scale = Annotated[
    Literal["auto", "none"],
    Role.PER_JOB,
    Field(
        description="`auto` makes the result free of the columns' units; `none` uses them as is."
    ),
]


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        strict=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    @cache
    def names(cls, *roles: Role) -> tuple[str, ...]:
        """The parameters that have these roles, by role and then as declared."""
        fields = cls.model_fields
        return tuple(name for role in roles for name in fields if role in fields[name].metadata)

    @classmethod
    def name_of(cls, *roles: Role) -> str:
        """The first of `names`, or else "", which is in no mapping of parameters."""
        return next(iter(cls.names(*roles)), "")

    @classmethod
    def roles(
        cls,
        features: Sequence[str],
        params: Mapping[str, Any],
        id_column: str | None,
        kinds: Mapping[str, str] | None = None,
    ) -> Roles:
        """What each column is for, by the parameters that name columns."""
        singles = cls.name_of(Role.RESPONSE), cls.name_of(Role.SEGMENTS)
        named_by = [(name, params[name]) for name in singles if params.get(name) is not None]
        categorical: dict[str, bool] = {}
        for name in cls.names(Role.CATEGORIES):
            given = params.get(name) or {}
            categorical |= given if isinstance(given, Mapping) else dict.fromkeys(given, True)
            named_by += [(name, column) for column in given]
        response, segment_by = map(params.get, singles)
        ids = id_column or ROW_IDS
        return Roles(features, response, segment_by, ids, kinds, categorical, named_by=named_by)

    def value_of(self, *roles: Role) -> Any:
        return vars(self).get(self.name_of(*roles))

    @property
    def left_open(self) -> tuple[str, ...]:
        """The parameters that are yet to be chosen from the data."""
        return tuple(name for name in self.names(Role.CHOSEN) if name not in self.model_fields_set)

    @property
    def clusters(self) -> int:
        """The most groups of rows that a fit has."""
        return self.value_of(Role.CLUSTERS, Role.BLOCKS) or 1

    @classmethod
    def parse(cls, params: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(params)
        except ValidationError as error:
            raise InvalidInput(cls._explain(error.errors()[0])) from None

    @classmethod
    def _explain(cls, error: Mapping[str, Any]) -> str:
        name = ".".join(map(str, error["loc"]))
        match error["type"]:
            case "extra_forbidden":
                return (
                    f"Unknown parameter {name!r}. This method takes: {', '.join(cls.model_fields)}."
                )
            case "missing":
                return f"Parameter {name!r} is required."
            case "value_error":
                return str(error["ctx"]["error"])
        return f"Parameter {name!r}: {error['msg'].lower()}, not {error['input']!r:.60}."

    @model_validator(mode="before")
    @classmethod
    def _plain_values(cls, params: Any) -> Any:
        if not isinstance(params, Mapping):
            return params
        return {name: _plain(value) for name, value in params.items()}


def _plain(value: Any) -> Any:
    """Let 2.0 and NumPy's numbers pass strict validation, which is there to stop "2" and True."""
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value


class SearchSettings(Settings):
    """The parameters of a method that iterates from random starts."""

    n_starts: Starts = Field(None, ge=1, le=100_000)
    """Random starts. By default as many as a fixed amount of work allows: more on small tables."""
    max_iterations: int = Field(200, ge=1, le=100_000)
    """The most steps that a start takes on the whole table."""
    tolerance: float | None = Field(None, ge=0, le=1)
    """A fit has converged when a step gains no more than this in log-likelihood per row. By
    default 1e-11 times the rows, and at most 1e-5."""


def largest(grid: Sequence[Any], name: str) -> Any:
    return max(getattr(settings, name) for settings in grid)
