"""A table as the methods see it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from trimwatch.algorithms.data.order import RankRows, canonical_order
from trimwatch.algorithms.data.problems import (
    InvalidInput,
    Notice,
    infinite_cell,
    left_out_as,
    listed,
    notices_of,
)
from trimwatch.algorithms.data.roles import CONTEXT_ROLES
from trimwatch.algorithms.kernels.arrays import UNUSED, Flags, Floats, Indices, Labels

_GLANCE = 256
_ROUNDING = 2e-15

_MANY_ROWS = 0.05
"""The share of rows with gaps from which it is worth changing the method."""


@dataclass(frozen=True)
class Accepts:
    """What a method can work with, beyond complete rows of columns that vary."""

    missing_cells: bool = False
    constant_columns: bool = False
    categories: bool = False
    """And times."""


@dataclass(frozen=True)
class Segments:
    """The segment of each row, as an index into the sorted `names`; -1 where it is missing."""

    names: tuple[str, ...]
    codes: Indices

    @classmethod
    def of(cls, values: Iterable[Any]) -> "Segments":
        """Segments are compared as text, so that 7 and "7" are the same one."""
        text = [as_text(value) for value in values]
        names = sorted({name for name in text if name is not None})
        codes: dict[str | None, int] = {name: code for code, name in enumerate(names)}
        return cls(tuple(names), np.array([codes.get(name, -1) for name in text], np.int64))

    def without(self, names: Sequence[str]) -> "Segments":
        """With the rows of these names missing."""
        gone = [code for code, name in enumerate(self.names) if name in names]
        return Segments(self.names, np.where(np.isin(self.codes, gone), -1, self.codes))


def as_text(value: Any) -> str | None:
    """None if it is missing. 7.0 is named as 7 is, because one gap makes floats of a column."""
    if isinstance(value, bool) or (isinstance(value, float | np.floating) and value.is_integer()):
        return str(int(value))
    return None if is_missing(value) else str(value)


def is_missing(value: Any) -> bool:
    """NaN and NaT differ from themselves, and pandas' NA will not say that it equals itself."""
    is_same = value == value
    return value is None or not (is_same is True or is_same is np.True_ or np.ndim(is_same))


@dataclass(frozen=True, eq=False)
class Table:
    """Every row that the caller sent, in the caller's order and units."""

    values: Floats
    """(rows, columns), C-ordered, with NaN for a missing cell. A category's cell is a position
    in its `levels`, and a time's is in seconds since 1970."""
    columns: tuple[str, ...]
    usable: Flags
    """The rows that the method can work with."""
    response: Floats | None = None
    segments: Segments | None = None
    rank_equal_rows: RankRows | None = field(default=None, repr=False)
    """Puts rows with equal values in an order of their own, such as that of their ids."""
    notices: tuple[Notice, ...] = ()
    constant_at: tuple[int, ...] = ()
    """The places, among the columns that the caller named, of those dropped as constant."""
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The sorted values of each column that is a category."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """What each of the caller's columns is for, if the method accepts categories."""

    def having(self, *roles: str) -> list[int]:
        """The places of the columns that have these roles."""
        return [at for at, n in enumerate(self.columns) if self.roles.get(n, "number") in roles]

    @cached_property
    def usable_rows(self) -> int:
        return int(np.count_nonzero(self.usable))

    @property
    def order(self) -> Indices:
        """The usable rows in canonical order. Starts are drawn and ties broken in this order."""
        return self._ordering[0]

    @property
    def repeated_rows(self) -> int:
        return self._ordering[1]

    @cached_property
    def _ordering(self) -> tuple[Indices, int]:
        # Numbers split the rows in the fewest sorts.
        keys = [self.values[:, at] for at in self.having("number", "constant")]
        keys += [self.values[:, at] for at in self.having(*CONTEXT_ROLES)]
        if self.response is not None:
            keys.append(self.response)
        if self.segments is not None:
            keys.append(self.segments.codes.astype(float))
        return canonical_order(keys, np.flatnonzero(self.usable), self.rank_equal_rows)

    @cached_property
    def _distinct_at_a_glance(self) -> int:
        return len({row.tobytes() for row in self.values[:_GLANCE][self.usable[:_GLANCE]] + 0.0})

    def require_distinct_rows(self, needed: int, reason: str) -> None:
        if self._distinct_at_a_glance >= needed:
            return
        distinct = self.usable_rows - self.repeated_rows
        if distinct < needed:
            raise InvalidInput(
                f"{reason} needs at least {needed} distinct rows, but the table has {distinct}. "
                "Ask for fewer clusters."
            )

    def take(self, rows: Indices) -> "Table":
        """A table of these rows alone, which may repeat."""
        return Table(
            self.values[rows],
            self.columns,
            self.usable[rows],
            None if self.response is None else self.response[rows],
            self.segments and replace(self.segments, codes=self.segments.codes[rows]),
            levels=self.levels,
            roles=self.roles,
            constant_at=self.constant_at,
        )

    def in_callers_order(self, labels: Labels) -> Labels:
        """Labels of the rows in canonical order, put back where their rows came from."""
        restored = np.full(len(self.values), UNUSED, np.int16)
        restored[self.order] = labels[: len(self.order)]
        return restored


def table_to_assign(
    values: Floats,
    columns: Sequence[str],
    accepts: Accepts,
    response: Floats | None = None,
    segments: Segments | None = None,
) -> Table:
    """Take the columns as they are, and mark the rows that cannot be used."""
    values = np.require(values, np.float64, ["C", "W"])
    finite = np.isfinite(values)
    if finite.all():
        usable = np.ones(len(values), bool)
    elif accepts.missing_cells:
        usable = np.asarray(finite.any(axis=1) & ~np.isinf(values).any(axis=1))
    else:
        usable = np.asarray(finite.all(axis=1))
    if response is not None:
        usable &= np.isfinite(response)
    return Table(values, tuple(columns), usable, response, segments)


def table_to_fit(table: Table, accepts: Accepts) -> Table:
    """Refuse what no fit can use, drop constant columns, and say what was left out."""
    if not table.values.size:
        if table.notices:
            causes = " ".join(notice.message for notice in table.notices)
            raise InvalidInput(f"No column varies in a way that can be judged. {causes}")
        raise InvalidInput(f"The table has no {'columns' if len(table.values) else 'rows'}.")
    if accepts.missing_cells or not table.usable.all():
        _refuse_infinite_and_empty(table)
    notices = list(table.notices)
    if not accepts.constant_columns:
        varies = _varying_columns(table, _ROUNDING if accepts.categories else 0.0)
        varies[table.having("category")] = True  # Its cells may differ in being missing.
        constant = [name for name, ok in zip(table.columns, varies, strict=True) if not ok]
        if not varies.any():
            raise InvalidInput(
                f"No column varies: the {table.usable_rows} usable rows are all the same."
            )
        notices += notices_of(constant_columns=left_out_as("constant", constant))
        if constant and accepts.categories:
            # They stay, so that a model can tell when one changes.
            fixed = [name for name in constant if table.roles.get(name, "number") == "number"]
            table = replace(table, roles={**table.roles, **dict.fromkeys(fixed, "constant")})
        elif constant:
            kept = [name for name, ok in zip(table.columns, varies, strict=True) if ok]
            values = table.values.compress(varies, axis=1)
            narrower = table_to_assign(values, kept, accepts, table.response, table.segments)
            places = tuple(np.flatnonzero(~varies).tolist())
            table = replace(narrower, rank_equal_rows=table.rank_equal_rows, constant_at=places)
    if unused := len(table.values) - table.usable_rows:
        message = f"{unused} of {len(table.values)} rows have missing cells and are left out."
        if unused >= _MANY_ROWS * len(table.values) and table.response is None:
            message += " `cluster` groups such rows too, and `screen` finds outliers among them."
        notices.append(Notice("missing_cells", message))
    return replace(table, notices=tuple(notices))


def _refuse_infinite_and_empty(table: Table) -> None:
    if np.isfinite(table.values).all() and table.usable_rows:
        return
    for row, column in np.argwhere(np.isinf(table.values))[:1]:
        raise infinite_cell(row, table.columns[column])
    present = np.count_nonzero(~np.isnan(table.values), axis=0)
    if empty := [name for name, count in zip(table.columns, present, strict=True) if not count]:
        raise InvalidInput(f"Every cell is missing in {listed(empty)}. Leave that out of features.")
    if not table.usable_rows:
        worst = table.columns[int(present.argmin())]
        raise InvalidInput(
            f"Every row has a missing cell, and this method needs complete rows. Column {worst!r} "
            "has the most gaps: leave it out of features."
        )


def _varying_columns(table: Table, tolerance: float) -> Flags:
    def varies(values: Floats) -> Flags:
        least = np.fmin.reduce(values, initial=np.inf)
        noise = tolerance * np.abs(np.nan_to_num(least))
        return np.asarray(least + noise < np.fmax.reduce(values, initial=-np.inf))

    found = varies(table.values[:_GLANCE][table.usable[:_GLANCE]])
    for column in np.flatnonzero(~found):
        found[column] = varies(table.values[:, column][table.usable])
    return found
