"""Shapes that several resources share."""

from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, with_config

T = TypeVar("T")

Ref = Annotated[str, Field(pattern="^[^\\x00]+$", max_length=200)]
AlertRate = Annotated[
    float, Field(gt=0, lt=1, description="The share of rows like the training ones to flag.")
]
Include = Annotated[
    list[str], Field(description="Columns of the table to return with each row, between commas.")
]


class Schema(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


documented = with_config(Schema.model_config)
"""For a dataclass that is a whole reply."""


class Request(Schema):
    """A misspelt field is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Problem(Schema):
    """An error, as in RFC 9457."""

    type: str
    """Stable: branch on this."""
    title: str
    status: int
    detail: str
    """The field, row or column at fault, and the remedy."""


# No Schema: pydantic's search for the source of each Page[...] would slow every start.
class Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = Field(
        description="Pass it as `cursor` to get the next page; null on the last one."
    )


class Health(Schema):
    status: str
