"""What is blamed, in the caller's columns and values and in an analyst's words."""

import calendar
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.results import Reasons
from trimwatch.algorithms.fitting.sentences import contrast, in_a_list, number
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.methods.screening.encoded import Encoded
from trimwatch.algorithms.methods.screening.reasons import MOST_REASONS, Blame, blame
from trimwatch.algorithms.methods.screening.scorer import Levels, Scorer
from trimwatch.algorithms.methods.screening.variables import BLOCK, DAY, MISSING, Variable

_Value = float | str | None
_Reason = tuple[int, _Value, _Value, str]
_ID_SUFFIX = re.compile(r"(?i)(?<=\w)[\s_.-](id|no\.?|nr\.?|number)$")
_CHUNK_ROWS = 1024


def reasons_for(
    scorer: Scorer, table: Table, rows: Indices, ordinary: float, *, are_fitted: bool
) -> Reasons:
    shape = len(rows), MOST_REASONS
    columns, shares = np.full(shape, -1), np.zeros(shape)
    values, texts = np.full((2, *shape), np.nan), np.full((3, *shape), None)
    # A burst is counted in the whole table.
    if not (scorer.levels and scorer.levels.bursts):
        table, rows = table.take(rows), np.arange(len(rows))
    encoded = scorer.encode(table)
    words = _Words(scorer, table, encoded, are_fitted)
    for start in range(0, len(rows), _CHUNK_ROWS):
        chunk = rows[start : start + _CHUNK_ROWS]
        some = encoded.take(chunk)
        found = blame(scorer, some, some if are_fitted else None, ordinary)
        shares[start : start + len(chunk)], moved = found.shares, words.moved(some)
        for at, place in np.argwhere(found.parts >= 0).tolist():
            cell = start + at, place
            columns[cell], *pair, texts[2][cell] = words.reason(chunk[at], found, at, place, moved)
            for side, value in enumerate(pair):
                if value is not None:
                    (texts if isinstance(value, str) else values)[side][cell] = value
    return Reasons(
        column=columns,
        observed=values[0],
        expected=values[1],
        share=shares,
        observed_text=texts[0] if scorer.levels else None,
        expected_text=texts[1] if scorer.levels else None,
        text=texts[2],
    )


@dataclass(frozen=True)
class _Words:
    scorer: Scorer
    table: Table
    rows: Encoded
    are_fitted: bool

    @property
    def levels(self) -> Levels:
        assert self.scorer.levels is not None
        return self.scorer.levels

    def moved(self, rows: Encoded) -> dict[str, Flags]:
        """For each column that has an effect, the numbers that it moves by a scale or more."""
        if (given := self.scorer.given) is None:
            return {}
        return {
            self._noun(self.levels.variables[effect.variable]): given.scales
            < np.abs(effect.shifts(rows.codes, rows.values[:0], rows.codes[:0])[:, :-1])
            for effect in given.effects
        }

    def reason(
        self, row: int, found: Blame, at: int, place: int, moved: dict[str, Flags]
    ) -> _Reason:
        part, p = found.parts[at, place], self.rows.values.shape[1]
        if part < p:
            nouns = [noun for noun, numbers in moved.items() if numbers[at, part]]
            return self._number(row, part, float(found.mended.values[at, part]), nouns)
        if part < p + self.rows.codes.shape[1]:
            return self._level(row, part - p, found, at)
        return self._burst(row, part - p - self.rows.codes.shape[1])

    def _number(self, row: int, part: int, expected: float, nouns: list[str]) -> _Reason:
        assert self.scorer.quantities is not None
        numbers = self.scorer.quantities.numbers
        observed = float(self.table.values[row, column := numbers.at[part]])
        expected = float(expected * (numbers.signs[part] or np.sign(observed) or 1) + 0.0)
        text = contrast(self.table.columns[column], observed, expected)
        if self.rows.segments[row] >= 0:
            nouns = [*(n for n, role in self.table.roles.items() if role == "segment"), *nouns]
        text += f" for this {in_a_list(nouns)}" if nouns else ""
        follows_time = any(trend.column == part for trend in self.scorer.trends or ())
        return column, observed, expected, text + " at that time" * follows_time

    def _level(self, row: int, target: int, found: Blame, at: int) -> _Reason:
        variable, (source, given) = self.levels.variables[target], found.sources[at, target]
        tally, codes = self.levels.rarity.tallies[source], self.rows.codes[row]
        level, usual = int(codes[target]), int(found.mended.codes[at, target])
        is_its_own = tally.context < 0 or codes[tally.context] == given
        is_counted = int(self.are_fitted and is_its_own)
        total = int(tally.totals[given]) - is_counted
        alike, most = tally.rows_with(given, level) - is_counted, tally.rows_with(given, usual)
        rows = f"{total:,} {'other' if self.are_fitted else 'known'} row{'s' * (total != 1)}"
        if tally.context < 0:
            rows = f"the {rows}"
        elif (context := self.levels.variables[tally.context]).is_entity and is_its_own:
            rows = f"this {self._noun(context)}'s {rows}"
        else:
            where = f"{self.table.columns[context.at]} is {_level_name(context, given)}"
            rows = f"the {rows} where {where}"
        name = _level_name(variable, usual)
        if most == total:
            usually = f"{rows} {'are all' if total != 1 else 'is'} {name}"
        else:
            observed = _level_name(variable, level) if level >= 0 else "like that"
            usually = f"of {rows}, {_are(alike)} {observed} and {_are(most)} {name}"
        observed_value, shown = self._observed(row, variable, level)
        text = f"{self.table.columns[variable.at]} is {shown}; {usually}"
        return (
            variable.at,
            observed_value,
            self._expected(row, variable, found.mended.codes[at]),
            text,
        )

    def _observed(self, row: int, variable: Variable, level: int) -> tuple[_Value, str]:
        cell = float(self.table.values[row, variable.at])
        if level == MISSING:
            return None, "missing"
        if variable.kind == "flag":
            return cell, number(cell, 15)
        if variable.kind == "category":
            name = self.table.levels[self.table.columns[variable.at]][int(cell)]
            return name, name
        time = _time(cell)
        return time, f"at {time[11:16]}" if variable.kind == "hour" else _level_name(
            variable, level
        )

    def _expected(self, row: int, variable: Variable, mended: Indices) -> _Value:
        """A time moves to the expected hour and weekday, by as little as it can."""
        time = float(self.table.values[row, variable.at])
        for other, old, new in zip(
            self.levels.variables, self.rows.codes[row], mended, strict=True
        ):
            if other.at == variable.at:
                if new == MISSING:
                    return None
                if other.kind in ("category", "flag"):
                    return other.names[new - 1] if other.names else float(other.values[new - 1])
                time += (
                    (new - old) * BLOCK if other.kind == "hour" else ((new - old + 3) % 7 - 3) * DAY
                )
        return None if np.isnan(time) else _time(time)

    def _burst(self, row: int, which: int) -> _Reason:
        bursts, (surprises, means, counts) = self.levels.bursts[which], self._bursts[which]
        variable, window = self.levels.variables[bursts.variable], surprises[row].argmax()
        count, mean, seconds = counts[row, window], means[row, window], bursts.windows[window]
        span = {3600: "hour"}.get(int(seconds)) or (
            f"{seconds / 60:g} minutes" if seconds < 3600 else f"{seconds / 3600:g} hours"
        )
        text = (
            f"this {self._noun(variable)} has {count:,} other row{'s' * int(count != 1)} "
            f"in the last {span}, against about {number(mean, 2)}"
        )
        return variable.at, float(count), float(mean), text

    @cached_property
    def _bursts(self) -> list[tuple[Floats, Floats, Indices]]:
        return [self.scorer.bursts_of(one, self.rows, self.table) for one in self.levels.bursts]

    def _noun(self, variable: Variable) -> str:
        is_time = variable.kind in ("hour", "weekday")
        return variable.kind if is_time else _ID_SUFFIX.sub("", self.table.columns[variable.at])


def _level_name(variable: Variable, code: int) -> str:
    if code == MISSING:
        return "missing"
    if variable.kind == "category":
        return variable.names[code - 1]
    if variable.kind == "weekday":
        return f"on a {calendar.day_name[code - 1]}"
    if variable.kind == "hour":
        return f"from {(code - 1) * BLOCK // 3600:02}:00 to {code * BLOCK // 3600:02}:00"
    return number(variable.values[code - 1], 15)


def _time(seconds: float) -> str:
    return str(np.datetime64(int(np.floor(seconds)), "s"))


def _are(count: int) -> str:
    return f"{count:,} are" if count > 1 else "1 is" if count == 1 else "none is"
