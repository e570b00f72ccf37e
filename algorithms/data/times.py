"""Dates and times as timestamps, which hold the clock time as it was written and no zone."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices

Column: TypeAlias = pa.Array | pa.ChunkedArray
DateOrder = Literal["dmy", "mdy"]

TIMESTAMP = pa.timestamp("us")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PART = f"[0-9]{{1,4}}|(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
# In syntax that both re and Arrow's RE2 read.
_SPELLING = (
    r"(?i)^ *(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<first>{_PART})(?P<mark>[-/. ]) ?(?P<second>{_PART})[-/., ] ?(?P<third>[0-9]{{1,4}})"
    r"(?:[T ,;]+(?P<hour>[0-9]{1,2})[:.](?P<minute>[0-5][0-9])"
    r"(?:[:.](?P<seconds>[0-5][0-9])(?:[.,](?P<fraction>[0-9]{1,6})[0-9]*)?)?"
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|[A-Z]{1,3}T)? ?(?:[-+][0-9]{2}:?(?:[0-9]{2})?)?)? *$"
)
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ZONE = r"(?:Z|[-+][0-9]{2}:[0-9]{2})$"
DATE_NUMBERS = (20_000, 80_000), (1900_01_01, 2100_01_01), (5e8, 4e9), (5e11, 4e12)
"""As a spreadsheet's serial days, as YYYYMMDD, and as Unix seconds and milliseconds."""
_CALENDAR = np.array([datetime.min, datetime.max], "M8[us]").astype(np.int64).tolist()
_SERIAL_OF_1970 = 25_569
_FIRST_SHORT_YEAR = 1969  # As in POSIX.


def looks_like_time(cell: str) -> bool:
    return re.match(_SPELLING, cell) is not None


def as_times(column: Column, order: DateOrder | None = None) -> Column:
    """Each cell on its own merits, and null if it is no date.

    Without `order`, so is one such as 01/02/2026, whose day and month could be swapped.
    """
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        is_zoned = getattr(column.type, "tz", None)
        local = pc.local_timestamp(column) if is_zoned else column
        return _within_calendar(local.cast(TIMESTAMP, safe=False))
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return _of_numbers(np.asarray(column.cast(pa.float64(), safe=False)))
    text = column.cast(pa.large_string())
    if _ISO.match(first := _first(text)):
        with suppress(pa.ArrowInvalid):
            local = pc.replace_substring_regex(text, _ZONE, "") if re.search(_ZONE, first) else text
            return local.cast(TIMESTAMP)
    spellings = text.unique()
    is_number = pc.match_substring_regex(spellings, r"^[0-9]+(\.[0-9]+)?$")
    numbers = pc.if_else(is_number, spellings, None)
    times = pc.coalesce(_parsed(spellings, order), as_times(numbers.cast(pa.float64())))
    return times.take(pc.index_in(text, spellings))


def with_iso_times(column: Column) -> Column:
    """Timestamps, if the column is text and its every cell is a date as ISO 8601 writes it."""
    if column.type != pa.large_string() or not _ISO.match(_first(column)):
        return column
    return times if (times := as_times(column)).null_count == column.null_count else column


def dates_as_text(column: Column) -> Column:
    """For ids and the names of segments. A time of midnight, or a fraction of zero, is dropped."""
    if not pa.types.is_timestamp(column.type):
        return column
    return pc.replace_substring_regex(column.cast(pa.large_string()), r"( 00:00:00)?\.0+$", "")


def _within_calendar(times: Column) -> Column:
    """Databases export an open end as "infinity", and Python's dates stop at the year 9999."""
    micros = times.cast(pa.int64())
    is_beyond = pc.or_(pc.less(micros, _CALENDAR[0]), pc.greater(micros, _CALENDAR[1]))
    return pc.if_else(is_beyond, None, times) if pc.any(is_beyond).as_py() else times


def _first(text: Column) -> str:
    present = text[:1] if len(text) and text[0].is_valid else text.drop_null()
    return present[0].as_py() if len(present) else ""


def _of_numbers(values: Floats) -> pa.Array:
    kinds = [(low <= values) & (values <= high) for low, high in DATE_NUMBERS]
    digits = np.where(kinds[1], values, 0).astype(int)
    days, is_real = _days(digits // 10_000, digits // 100 % 100, digits % 100)
    serials = np.round((np.where(kinds[0], values, 0) - _SERIAL_OF_1970) * 86_400)
    seconds = np.select(kinds, [serials, days.astype(int) * 86_400, values, values / 1000])
    is_valid = np.any(kinds, axis=0) & (is_real | ~kinds[1])
    return pa.array((seconds * 1e6).round().astype("M8[us]"), mask=~is_valid)


def _days(year: Indices, month: Indices, day: Indices) -> tuple[Any, Flags]:
    """The dates, and whether the calendar has them."""
    months = (12 * (year - 1970) + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    return days, (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months) & (year >= 1000)


def _parsed(text: pa.Array, order: DateOrder | None) -> pa.Array:
    found = pc.extract_regex(text, _SPELLING)
    parts = {name: pc.struct_field(found, name).fill_null("") for name in found.type.names}
    ends = parts["first"], parts["second"], parts["third"]
    a, b, c = map(_number, ends)
    wide_a, wide_b, wide_c = (np.asarray(pc.binary_length(part)) for part in ends)
    named_a, named_b = map(_month, ends[:2])
    is_dotted = np.asarray(pc.equal(parts["mark"], "."))
    is_year_first = (wide_a == 4) & (named_a == 0)
    # Nowhere does the month come first in a date with dots.
    is_open = ~is_year_first & ~is_dotted & (named_a + named_b == 0)
    is_month_first = (named_a > 0) | (is_open & (order == "mdy" if order else b > 12))
    a, b = a + named_a, b + named_b
    short_year = _FIRST_SHORT_YEAR + (c - _FIRST_SHORT_YEAR) % 100
    year = np.where(is_year_first, a, np.where(wide_c == 2, short_year, c))
    month = np.where(is_month_first, a, b)
    day = np.where(is_year_first, c, np.where(is_month_first, b, a))
    days, is_valid = _days(year, month, day)

    hour, half = _number(parts["hour"]), np.asarray(pc.utf8_lower(parts["half"]))
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "pm"))
    seconds = 3600 * hour + 60 * _number(parts["minute"]) + _number(parts["seconds"])
    micros = 10**6 * seconds + _number(pc.utf8_rpad(parts["fraction"], 6, "0"))

    is_version = is_dotted & ~is_year_first & (wide_c == 2) & (wide_a + wide_b < 4)  # As 1.2.10.
    is_doubtful = is_open & (order is None) & (a != b) & (np.maximum(a, b) <= 12)
    is_valid &= (seconds <= 86_400) & ~is_version & ~is_doubtful
    return pa.array(days.astype("M8[us]") + micros, TIMESTAMP, mask=~is_valid)


def _number(part: pa.Array) -> Indices:
    return np.asarray(pc.if_else(pc.ascii_is_decimal(part), part, "0").cast(pa.int64()))


def _month(part: pa.Array) -> Indices:
    start = pc.utf8_lower(pc.utf8_slice_codeunits(part, 0, 3))
    return np.asarray(pc.index_in(start, pa.array(_MONTHS, part.type)).fill_null(-1), np.int64) + 1
