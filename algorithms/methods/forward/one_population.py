"""One search, and the rows that it finds to belong to one normal population."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.methods.forward.normals import labelled
from trimwatch.algorithms.methods.forward.rule import Verdict, fewest_rows, first_step, judge
from trimwatch.algorithms.methods.forward.starts import robust_start
from trimwatch.algorithms.methods.forward.strides import in_strides
from trimwatch.algorithms.methods.forward.walk import Walk, walk

MOST_EXACT_ROWS = 10_000
_MOST_EXACT_ROWS_UNSEEN = 2000
"""For a search whose curve is not reported."""


def one_population(
    values: Floats, start: Indices | None, most_exact_rows: int, published: bool = False
) -> tuple[Walk, Verdict]:
    rows, columns = values.shape
    start = robust_start(values) if start is None else start
    if rows > most_exact_rows:
        return in_strides(values, start)
    search = walk(values, start[None])
    return search, judge(search.by_size(), columns, first_step(rows, columns), published)


def good_rows(values: Floats, rows: Indices) -> Indices:
    """Those of `rows` that the outlier rule keeps, or all if they are too few for it."""
    if len(rows) < fewest_rows(values.shape[1]):
        return rows
    search, verdict = one_population(values[rows], None, _MOST_EXACT_ROWS_UNSEEN)
    return rows[search.subset(verdict.size)]


def flag_within(values: Floats, labels: Labels) -> Labels:
    """Apply the outlier rule to each group on its own."""
    groups = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    return labelled(len(labels), [good_rows(values, rows) for rows in groups])
