"""A method's parameters: their names, types, ranges and defaults, stated once.

The library, the HTTP validation and the OpenAPI document all read these models.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.kernels.restriction import LOOSEST_RATIO

MOST_CLUSTERS = 100
USUAL_COUNTS = (1, 2, 3, 4, 5, 6)
"""The numbers of clusters that are tried when the caller names none."""


class PerJob:
    """Marks a parameter that is the same at every point of a grid."""


class NamesRows:
    """Marks a parameter that refers to rows of the table, and so means nothing for a resample."""


ClusterCount = Annotated[int, Field(ge=1, le=MOST_CLUSTERS, description="The number of clusters.")]
TrimmedShare = Annotated[
    float, Field(ge=0, le=0.5, description="The share of rows left out of the fit.")
]
Ratio = Annotated[float, Field(ge=1, le=LOOSEST_RATIO)]
Scale = Annotated[
    Literal["auto", "none"],
    PerJob,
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
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value


class SearchSettings(Settings):
    """The parameters of a method that iterates from random starts."""

    n_starts: int | None = Field(None, ge=1, le=100_000)
    """Random starts. By default as many as a fixed amount of work allows: more on small tables."""
    max_iterations: int = Field(200, ge=1, le=100_000)
    """The most steps that a start takes on the whole table."""
    tolerance: float | None = Field(None, ge=0, le=1)
    """A fit has converged when a step gains no more than this in log-likelihood per row. By
    default 1e-11 times the rows, and at most 1e-5."""


def column_roles(params: Mapping[str, Any]) -> tuple[str | None, str | None]:
    """The names of the response and of the segment column. Neither is a feature."""
    return params.get("response"), params.get("segment_by")


def largest(grid: Sequence[Any], name: str) -> Any:
    return max(getattr(settings, name) for settings in grid)
