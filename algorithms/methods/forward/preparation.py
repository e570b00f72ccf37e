"""What a search needs of a table, and the values that it runs on."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, Notice, listed
from trimwatch.algorithms.data.scaling import Scaled, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.collinearity import collinear_columns
from trimwatch.algorithms.fitting.skew import SKEW_ROWS, Logarithms, logarithms_for
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.forward.copies import OFTEN, without_copies
from trimwatch.algorithms.methods.forward.one_population import good_rows
from trimwatch.algorithms.methods.forward.rule import fewest_rows

_COARSE_SHARE = 0.25
_MOST_TIES, _PER_ROWS = 36, 2048
# Values with this share of the commonest one's rows are the levels, if they hold so many rows.
_COMMON, _MOST_ROWS = 0.05, 0.8
# In rounding intervals: the least that leaves no dip between neighbouring values.
_BLUR = 0.5
# A logarithm must explain a column better than a mixture of more clusters than this does.
_SKEW_CLUSTERS = 3
# In fewer rows, a handful of outliers cannot be told from a tail.
_FEWEST_FOR_SKEW = 50
_LEAST_NEW_DIRECTION = 1e-5


def check_table(table: Table) -> None:
    rows, columns = table.usable_rows, len(table.columns)
    if rows < fewest_rows(columns):
        raise InvalidInput(
            f"A forward search of p = {columns} columns needs at least {fewest_rows(columns)} "
            f"rows, but the table has {rows} usable rows. Send more rows, or fewer features."
        )
    if places := collinear_columns(table.values[table.order], _LEAST_NEW_DIRECTION):
        names = [table.columns[at] for at in places]
        raise InvalidInput(
            f"Column {names[-1]!r} is collinear with {listed(names[:-1])}, so the covariance is "
            "singular. Leave one of them out of features."
        )


class Searched(NamedTuple):
    data: Scaled
    """Its table's usable rows are the ones to search."""
    values: Floats
    """Those rows, standardised and in canonical order."""
    notices: list[Notice]
    logarithms: Logarithms | None = None
    """Taken before the scaling."""
    allows_tails: bool = False


def as_published(data: Scaled) -> Searched:
    return Searched(data, data.tiles.as_rows(), _few_rows(data.table))


def improved(data: Scaled, keeps_copies: bool = False) -> Searched:
    """Without copied rows, with coarse columns blurred, and with skewed ones in logarithms."""
    notices = []
    table = data.table if keeps_copies else without_copies(data.table)
    if copies := data.table.usable_rows - table.usable_rows:
        message = f"{copies} rows are copies of others, and were judged as those were."
        notices.append(Notice("copied_rows", message))
        data = scaled(table, data.scaling)
    if logarithms := _needed_logarithms(data):
        notices.append(logarithms.notice(table.columns))
        table = replace(table, values=logarithms.apply(table.values))
        data = scaled(table)
    values = data.tiles.as_rows()
    if names := _blur(table, values):
        message = (
            f"Many rows share one value in {listed(names)}. For the search, the cells there were "
            "blurred by half of their rounding interval."
        )
        notices.append(Notice("coarse_columns", message))
    return Searched(data, values, notices + _few_rows(table), logarithms, allows_tails=True)


def _needed_logarithms(data: Scaled) -> Logarithms | None:
    """None if the rule accepts the rows as they are: a small sample can look skewed by chance."""
    rows = data.table.order[:SKEW_ROWS]
    if len(rows) >= _FEWEST_FOR_SKEW and (
        logarithms := logarithms_for(data.table.values[rows], _SKEW_CLUSTERS)
    ):
        each = np.arange(len(rows))
        return logarithms if len(good_rows(data.tiles.take(each), each)) < len(rows) else None
    return None


def _blur(table: Table, values: Floats) -> list[str]:
    """Add normal noise to the coarse columns, and name them.

    Otherwise the rows that share a value look like a population with no width in that column,
    and all others like its outliers. A column is coarse if many rows share one of its values, or
    if whole rows often repeat.
    """
    most_ties, names = _MOST_TIES * max(len(values) / _PER_ROWS, 1), []
    if table.repeated_rows > OFTEN * len(values):
        most_ties = 3
    # A fixed stream: the values belong to the table, not to the caller's seed.
    random = np.random.default_rng(0)
    for name, column in zip(table.columns, values.T, strict=True):
        levels, counts = np.unique(column, return_counts=True)
        if counts.max() > np.clip(_COARSE_SHARE * len(column), 3, most_ties):
            column += _interval(levels, counts) * random.normal(0, _BLUR, len(column))
            names.append(name)
    return names


def _interval(levels: Floats, counts: Indices) -> float:
    """The gap between neighbouring values. A few strays between those say nothing of it."""
    is_common = counts >= max(_COMMON * counts.max(), 2)
    if np.count_nonzero(is_common) > 1 and counts[is_common].sum() >= _MOST_ROWS * counts.sum():
        levels, counts = levels[is_common], counts[is_common]
    gaps, mode = np.diff(levels), int(counts.argmax())
    if not len(gaps):
        return 0.0
    return float(min(np.median(gaps), gaps[max(mode - 1, 0) : mode + 1].min()))


def _few_rows(table: Table) -> list[Notice]:
    rows, columns = table.usable_rows, len(table.columns)
    message = (
        f"With n = {rows} rows for p = {columns} columns, the envelopes are rough: outliers are "
        "easily missed, and a false alarm can flag many rows. `screen` copes with fewer rows."
    )
    return [Notice("few_rows", message)] if rows <= 10 * columns else []
