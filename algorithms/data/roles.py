"""What each column holds and is for. One rule chooses the features, in library and service."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from trimwatch.algorithms.data.problems import InvalidInput, Notice, listed

ROW_IDS = ""
"""The name of the column of row ids. No column of the caller's can have it."""

ColumnType = Literal["integer", "float", "text", "timestamp"]
NOT_NUMBERS = {"text": "text", "timestamp": "dates or times"}
_LONGEST_NAME = 256


@dataclass(frozen=True)
class Roles:
    """What each column is for."""

    features: Sequence[str]
    response: str | None = None
    segment_by: str | None = None
    ids: str = ROW_IDS
    segments_are_numbers: bool = False
    """Whether they were when the model was fitted, so that "1.10" in a new row means 1.1."""
    width: int | None = None
    """Of the fitted table, if its columns had no names."""

    @property
    def numeric(self) -> list[str]:
        return [*self.features, *([self.response] if self.response else [])]

    @property
    def needed(self) -> list[str]:
        return [*self.numeric, *([self.segment_by] if self.segment_by else [])]

    def names_for(self, unnamed: Sequence[str]) -> Sequence[str]:
        """Columns x0, x1 and so on keep those names, or else are the needed ones in their order.

        Keeping them takes the width of the fitted table, if that is known.
        """
        are_own = set(unnamed) >= set(self.needed)
        if are_own and self.width in (None, len(unnamed)):
            return unnamed
        if len(unnamed) == len(self.needed):
            return self.needed
        if are_own:
            raise self.wrong_width(len(unnamed))
        return unnamed

    def wrong_width(self, width: int) -> InvalidInput:
        return InvalidInput(
            f"The data has {width} columns without names, but {len(self.needed)} are needed: "
            f"{listed(self.needed)}. Give only those, in that order."
        )

    @classmethod
    def of(
        cls, features: Sequence[str], params: Mapping[str, Any], id_column: str | None
    ) -> "Roles":
        return cls(features, params.get("response"), params.get("segment_by"), id_column or ROW_IDS)


def choose_features(
    types: Mapping[str, str], asked: Roles, id_columns: Sequence[str] = ()
) -> tuple[list[str], tuple[Notice, ...]]:
    """Check the named columns. With no features named, take the numeric ones that are left."""
    others = {
        "response": asked.response,
        "segment_by": asked.segment_by,
        "id_column": asked.ids or None,
    }
    named = [("features", name) for name in asked.features]
    for field, name in (*named, *others.items()):
        if name is not None and name not in types:
            raise InvalidInput(
                f"`{field}` names {name!r}, but the table's columns are {listed(list(types))}."
            )
        if field in ("features", "response") and name is not None and types[name] in NOT_NUMBERS:
            held = NOT_NUMBERS[types[name]]
            raise InvalidInput(f"`{field}` names {name!r}, which holds {held} and not numbers.")
    if len(set(asked.features)) < len(asked.features):
        raise InvalidInput("`features` names a column twice.")
    free = [name for name in asked.features or types if name not in others.values()]
    ids = [] if asked.features else [name for name in free if name in id_columns]
    free = [name for name in free if name not in ids]
    left_out = {"id": ids} | {kind: [n for n in free if types[n] == kind] for kind in NOT_NUMBERS}
    if not (features := [name for name in free if types[name] not in NOT_NUMBERS]):
        raise InvalidInput(
            f"None of the columns {listed(list(types))} is a numeric feature. Ids, the response "
            "and the segment do not count."
        )
    return features, tuple(
        Notice(f"{kind}_columns", f"Left out as {kind}: {listed(names)}.")
        for kind, names in left_out.items()
        if names
    )


def check_names(names: Sequence[str]) -> None:
    if ROW_IDS in names:
        raise InvalidInput(f"Column {names.index(ROW_IDS)} has an empty name. Give it one.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InvalidInput(f"More than one column is named {listed(repeated)}. Rename them.")
    for at, name in enumerate(names):
        if len(name) > _LONGEST_NAME:
            raise InvalidInput(f"The name of column {at} is over {_LONGEST_NAME} characters.")
