"""Telling categories and times from quantities."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.identifiers import is_id_name
from trimwatch.algorithms.data.roles import PERIOD_NAME, ColumnRole
from trimwatch.algorithms.data.times import TIMESTAMP, as_times, with_iso_times
from trimwatch.algorithms.kernels.arrays import Floats, Indices

_CODE_NAME = re.compile(
    r"(?i:(^|[\s_.-])(no|nr|number|nummer|code|cd|ref(erence)?|mcc|sic|naics|gl|zip5?|postal|phone)\.?$|#$"
    r"|^(account|acct|agent|branch|card|client|customer|device|employee|merchant|product|shop"
    r"|store|supplier|terminal|user|vendor)$|^(postal|post|zip|area|bar)code$)"
    r"|[a-z](No|Nr|Number|Code)$"
)
_CALENDAR_NAME = re.compile(
    r"(?i)(^|[\s_.-])(year|quarter|month|week|day|period)($|[\s_.-])"
    r"|(?-i:[a-z](Year|Quarter|Month|Week|Day)$)"
)
_NEARLY_ALL = 0.95
_UNNAMED = re.compile(r"x\d+")
# Lower leaves out more free text, and with it entities that seldom return.
_MOST_SINGLE_ROWS = 0.9
_FEWEST_PERIODS = 32
_FEWEST_CODES, _ROWS_PER_CODE = 5, 5


def role_of(name: str, column: pa.ChunkedArray, is_category: bool | None) -> ColumnRole:
    """`is_category` is the caller's word on it, if any."""
    if column.null_count == len(column):
        return "empty"
    if is_category:
        return "category"
    if with_iso_times(column).type == TIMESTAMP:
        return "time"
    if column.type != pa.large_string():
        if is_category is not None:
            return "number"
        if not is_id_name(name) and (role := _role_of_numbers(name, column)) != "category":
            return role
    counts = np.asarray(pc.value_counts(column.drop_null()).field("counts"))
    if len(counts) == 1:
        return "constant" if not column.null_count else "category"
    if np.count_nonzero(counts == 1) <= _MOST_SINGLE_ROWS * counts.sum():
        return "category"
    return "text" if column.type == pa.large_string() and not is_id_name(name) else "id"


def calendar_parts(table: pa.Table, clock: str, names: Sequence[str]) -> list[str]:
    """Those of the columns that are named as a part of a date, and hold that part of `clock`."""
    found = []
    for name in filter(_CALENDAR_NAME.search, names):
        pairs = pa.table({"day": as_times(table[clock]).cast(pa.date32()), "value": table[name]})
        day, value, rows = (
            pairs.drop_null().group_by(["day", "value"]).aggregate([([], "count_all")])
        )
        matches = np.array(_parts_of(day)) == np.asarray(value)
        if (matches @ np.asarray(rows)).max() > _NEARLY_ALL * np.sum(rows):
            found.append(name)
    return found


def _parts_of(days: pa.ChunkedArray) -> list[Indices]:
    """A fiscal year may begin in any month, and be named for its start or its end."""
    parts = [np.asarray(part(days)) for part in (pc.day, pc.day_of_year, pc.iso_week)]
    for shift in range(-11, 12):
        years, months = np.divmod(np.asarray(days).astype("M8[M]").astype(np.int64) + shift, 12)
        parts += [1970 + years, months // 3 + 1, months + 1, 100 * (1970 + years) + months + 1]
    return parts


def is_code_name(name: str) -> bool:
    return _CODE_NAME.search(name) is not None


def with_codes(table: pa.Table, id_columns: Sequence[str]) -> list[str]:
    """The ids, and the numbers that `screen` takes for categories, if any quantity is left."""
    fields = (field for field in table.schema if field.name and field.name not in id_columns)
    numeric = [f.name for f in fields if pa.types.is_integer(f.type) or f.type == pa.float64()]
    numeric = [name for name in numeric if table[name].null_count < len(table)]
    codes = [name for name in numeric if _role_of_numbers(name, table[name]) == "category"]
    return [*id_columns, *(codes if codes != numeric else ())]


def _role_of_numbers(name: str, column: pa.ChunkedArray) -> ColumnRole:
    if _UNNAMED.fullmatch(name) or not _are_whole(np.asarray(column[:64], float)):
        return "number"
    values = np.asarray(column.drop_null(), float)
    if not _are_whole(values) or np.isnan(values).all():
        return "number"
    if is_code_name(name):
        return "category"
    if values.min() < 1000 and not PERIOD_NAME.search(name):
        return "number"
    distinct, counts = np.unique(values, return_counts=True)
    if PERIOD_NAME.search(name):
        return "period" if _are_periods(distinct, name) else "number"
    return "category" if _are_codes(distinct, counts) else "number"


def _are_whole(values: Floats) -> bool:
    return not (np.isinf(values).any() or (np.abs(values - values.round()) > 0).any())


def _are_periods(distinct: Floats, name: str) -> bool:
    """Dates as numbers, or a count of days or weeks that runs past any month and skips few."""
    is_date = distinct[0] >= 20_000 and name.lower() != "time"
    is_count = _FEWEST_PERIODS <= len(distinct) > (distinct[-1] - distinct[0]) / 2
    return bool(is_date or distinct[0] >= 5e8 or (is_count and name.lower() != "time"))


def _are_codes(distinct: Floats, counts: Indices) -> bool:
    """Numbers of one length that recur as no quantity's do, and that are not round as prices are.

    Either they leave wide gaps, or they are long and fill a narrow range evenly.
    """
    least, most = distinct[0], distinct[-1]
    if least >= 1e14:
        return True
    if len(distinct) < _FEWEST_CODES or len(f"{least:.0f}") != len(f"{most:.0f}"):
        return False
    if np.isin(distinct % 10, (0, 5, 9)).mean() > 0.75:
        return False
    span, rows = most - least, counts.sum()
    if span > 10 * len(distinct) and np.count_nonzero(counts == 1) * _ROWS_PER_CODE**2 < rows:
        return bool(rows >= _ROWS_PER_CODE * len(distinct))
    low, high = distinct[counts.cumsum().searchsorted([0.25 * rows, 0.75 * rows])]
    is_even = 0.42 < (high - low) / span < 0.58 and rows > 1.5 * len(distinct)
    return bool(least >= 10_000 and span < least / 5 and is_even)
