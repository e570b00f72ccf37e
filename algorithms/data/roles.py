"""What each column holds and is for. One rule chooses the features, in library and service."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from trimwatch.algorithms.data.problems import InvalidInput, Notice, left_out_as, listed, notices_of
from trimwatch.algorithms.data.times import DateOrder

ROW_IDS = ""
"""The name of the column of row ids. No column of the caller's can have it."""

UNNAMED_INDEX = "__index_level_"
"""How pandas and Arrow begin the name of an index that has none."""

ColumnType = Literal["integer", "float", "text", "timestamp"]
NOT_NUMBERS = {"text": "text", "timestamp": "dates or times"}
ColumnRole = Literal[
    "number", "category", "time", "period", "segment", "id", "text", "constant", "empty", "unused"
]
"""A time is a timestamp, and a period is a number that counts time."""
CONTEXT_ROLES = ("category", "time", "period")
PERIOD_NAME = re.compile(
    r"(?i)(^|[\s_.-])(date|timestamp)($|[\s_.-])|datum$|^(day|week|month|year|period|step|time|ts)$"
)
_LONGEST_NAME = 256


@dataclass(frozen=True)
class Roles:
    """What each column is for."""

    features: Sequence[str]
    response: str | None = None
    segment_by: str | None = None
    ids: str = ROW_IDS
    kinds: Mapping[str, str] | None = None
    """The role that a fit gave each column, by default "number". None before the fit."""
    categorical: Mapping[str, bool] = field(default_factory=dict)
    """The caller's word on which columns are categories."""
    types: Mapping[str, str] = field(default_factory=dict)
    """Of the fitted table. Where it had numbers, "1.10" in a new row names the same as 1.1."""
    width: int | None = None
    """Of the fitted table, if its columns had no names."""
    named_by: Sequence[tuple[str, str]] = ()
    """Each parameter that names a column, with that column."""
    missing: Sequence[str] = ()
    """The words and numbers that stood for a missing cell in the fitted table's file."""
    dates: DateOrder | None = None
    """Whether the day or the month came first in that file."""

    def having(self, *kinds: str) -> list[str]:
        return [name for name in self.features if (self.kinds or {}).get(name, "number") in kinds]

    def were_numbers(self, name: str) -> bool:
        return self.types.get(name, "text") not in NOT_NUMBERS

    @cached_property
    def numeric(self) -> list[str]:
        numbers = self.having("number", "period", "constant")
        return [*numbers, *([self.response] if self.response else [])]

    @cached_property
    def named(self) -> list[str]:
        """The columns whose values are names."""
        return [*self.having("category"), *([self.segment_by] if self.segment_by else [])]

    @cached_property
    def times(self) -> list[str]:
        return self.having("time")

    @cached_property
    def needed(self) -> list[str]:
        """A table of new rows may lack the other features, whose cells are then missing."""
        return [*self.having("number"), *filter(None, [self.response, self.segment_by])]

    @cached_property
    def read(self) -> list[str]:
        return [*dict.fromkeys(filter(None, [*self.features, self.response, self.segment_by]))]

    def names_for(self, unnamed: Sequence[str]) -> Sequence[str]:
        """Columns x0, x1 and so on keep those names, or else are the needed ones in their order.

        Keeping them takes the width of the fitted table, if that is known.
        """
        are_own = bool(self.needed) and set(unnamed) >= set(self.needed)
        if are_own and self.width in (None, len(unnamed)):
            return unnamed
        if are_own or len(unnamed) in (len(self.needed), len(self.read)):
            return self.in_order(len(unnamed))
        return unnamed

    def as_fitted(self, names: Sequence[str]) -> list[str]:
        """The names, in the fitted table's letter case where that is all that they differ in."""
        absent = {name.casefold(): name for name in (*self.read, self.ids) if name not in names}
        known = {*self.read, *(self.kinds or ())}
        return [name if name in known else absent.pop(name.casefold(), name) for name in names]

    def refuse_other_case(self, names: Sequence[str]) -> None:
        for given, fitted in zip(names, self.as_fitted(names), strict=True):
            if given != fitted and fitted in self.read:
                raise InvalidInput(
                    f"The model knows the column {given!r} as {fitted!r}. Rename it."
                )

    def in_order(self, width: int) -> list[str]:
        """What so many columns without names must be: the needed ones, or all that are read."""
        for names in self.needed, self.read:
            if len(names) == width:
                return names
        raise InvalidInput(
            f"The data has {width} columns without names, but {len(self.needed)} are needed: "
            f"{listed(self.needed)}. Give only those, in that order."
        )

    def require(self, types: Mapping[str, str]) -> None:
        """Refuse a table that lacks a needed column, or has no numbers in a numeric one."""
        self.refuse_other_case(list(types))
        if absent := listed([name for name in self.needed if name not in types]):
            raise InvalidInput(f"The table lacks the column {absent}, which the model needs.")
        for kind, held in NOT_NUMBERS.items():
            if names := listed([name for name in self.numeric if types.get(name) == kind]):
                raise InvalidInput(f"The model needs numbers in {names}, but the table has {held}.")


def choose_features(
    types: Mapping[str, str],
    asked: Roles,
    id_columns: Sequence[str] = (),
    left_out: Sequence[str] = (),
    *,
    takes_any: bool = False,
    row_ids_from: str | None = None,
) -> tuple[list[str], tuple[Notice, ...]]:
    """Check the named columns. With no features named, take the numeric ones that are left.

    A method that `takes_any` kind of column gets all but the row ids, and judges them by value.
    Columns that were `left_out` are taken only if they are named, or to be refused by name.
    """
    named = [*(("features", name) for name in asked.features), *asked.named_by]
    for part, name in named + [("id_column", asked.ids)] * bool(asked.ids):
        require_column(types, part, name)
        is_numeric = name == asked.response or (part == "features" and not takes_any)
        if is_numeric and (held := NOT_NUMBERS.get(types[name])):
            raise InvalidInput(f"`{part}` names {name!r}, which holds {held} and not numbers.")
    if len(set(asked.features)) < len(asked.features):
        raise InvalidInput("`features` names a column twice.")
    others = asked.response, asked.segment_by, asked.ids
    taken = {name for name in others if not asked.categorical.get(name or "")}
    offered = [name for name in types if name not in left_out or name in asked.categorical]
    free = [name for name in asked.features or offered or types if name not in taken]
    if takes_any:
        id_columns = [
            name
            for name in types
            if name == row_ids_from or name.startswith(UNNAMED_INDEX)
            if name not in asked.categorical
            if types[name] != "timestamp" and not PERIOD_NAME.search(name)
        ]
    unusable = () if takes_any else NOT_NUMBERS
    ids = [] if asked.features else [name for name in free if name in id_columns]
    free = [name for name in free if name not in ids]
    skipped = {"id": ids} | {kind: [n for n in free if types[n] == kind] for kind in unusable}
    if not (features := [name for name in free if types[name] not in unusable]):
        raise InvalidInput(
            f"None of the columns {listed(list(types))} is a numeric feature. Ids, the response "
            "and the segment do not count."
        )
    messages = {f"{kind}_columns": left_out_as(kind, names) for kind, names in skipped.items()}
    return features, tuple(notices_of(**messages))


def require_column(columns: Collection[str], part: str, name: str | None) -> None:
    if name is not None and name not in columns:
        raise InvalidInput(
            f"`{part}` names {name!r}, but the table's columns are {listed(list(columns))}."
        )


def matrix_names(width: int) -> list[str]:
    return [f"x{at}" for at in range(width)]


def check_names(names: Sequence[str]) -> None:
    if ROW_IDS in names:
        raise InvalidInput(f"Column {names.index(ROW_IDS)} has an empty name. Give it one.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InvalidInput(f"More than one column is named {listed(repeated)}. Rename them.")
    for at, name in enumerate(names):
        if len(name) > _LONGEST_NAME:
            raise InvalidInput(f"The name of column {at} is over {_LONGEST_NAME} characters.")
