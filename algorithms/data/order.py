"""One order for a table's rows, whatever order they came in."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.kernels.compiled import kernel

RankRows = Callable[[Indices], Indices]


def canonical_order(
    columns: Sequence[Floats], rows: Indices, rank_equal_rows: RankRows | None = None
) -> tuple[Indices, int]:
    """Order `rows` by their values, and count those that repeat another.

    The rows are sorted, which no shift or positive factor of a column can change, and then dealt
    out in golden-ratio strides, so that the first m are an evenly spread sample for every m.
    """
    order = rows.copy()
    opens_run = np.zeros(len(order), bool)
    opens_run[:1] = True
    for column in columns:
        if opens_run.all():
            break
        _split_runs(order, opens_run, column.__getitem__)
    repeats = len(order) - int(np.count_nonzero(opens_run))
    if repeats:
        _split_runs(order, opens_run, rank_equal_rows or np.asarray)
    return order[np.arange(len(order)) * _stride(len(order)) % len(order)], repeats


def stable_order(codes: Indices) -> Indices:
    """A stable argsort. Sorting (code, place) packed in one integer is several times faster."""
    return np.sort(codes << 32 | np.arange(len(codes))) & 0xFFFFFFFF


def _split_runs(
    order: Indices, opens_run: Flags, values_of: Callable[[Indices], Floats | Indices]
) -> None:
    """Sort each run of rows that are equal so far by one more value, and mark the new runs."""
    is_alone = opens_run & np.append(opens_run[1:], True)
    tied = np.flatnonzero(~is_alone) if is_alone.any() else slice(None)
    rows, opens = order[tied], opens_run[tied]
    values = np.fmin(values_of(rows), np.inf)  # A missing cell becomes comparable, and last.
    if not (~opens[1:] & (values[1:] != values[:-1])).any():
        return
    sorting = np.argsort(values)
    if opens[1:].any():
        sorting = sorting[stable_order(np.cumsum(opens, dtype=np.int64)[sorting])]
    values = values[sorting]
    opens[1:] |= values[1:] != values[:-1]
    order[tied], opens_run[tied] = rows[sorting], opens


@kernel
def _stride(rows: int) -> int:
    """Of the strides near the golden share, the one that visits all rows most evenly.

    The terms of the continued fraction of stride / rows bound the discrepancy of every prefix.
    """
    golden, best, least = round(rows * (math.sqrt(5) - 1) / 2), 1, np.inf
    for stride in range(max(golden - 64, 1), golden + 65):
        terms, whole, part = 0, rows, stride
        while part:
            terms, whole, part = terms + whole // part, part, whole % part
        # What is left is their greatest common divisor, and only 1 visits every row.
        if whole == 1 and terms < least:
            best, least = stride, terms
    return best
