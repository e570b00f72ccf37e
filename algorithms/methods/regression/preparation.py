"""The table of a regression: the covariates, with the response as one more column."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.scaling import Scaled, column_spreads
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.tiles import FARTHEST, tile

_GLANCE = 512
_LEAST_NEW_DIRECTION = 1e-7
# Every point of a grid is checked, and all would repeat the same passes over the table.
_sound: WeakKeyDictionary[Table, set[bool]] = WeakKeyDictionary()


def joined(table: Table) -> Table:
    if table.response is None:
        raise InvalidInput("A regression needs the column that `response` names.")
    values = np.column_stack([table.values, table.response])
    return replace(table, values=values, columns=(*table.columns, ""), response=None)


def standardized(table: Table, intercept: bool) -> Scaled:
    both = joined(table)
    scaling = column_spreads(both)[0]
    if not intercept:
        sizes = np.maximum(scaling.scales, np.abs(scaling.offsets))
        scaling = replace(scaling, offsets=np.zeros(len(sizes)), scales=sizes)
    return Scaled(table, scaling, tile(both.values, both.order, scaling.offsets, scaling.divisors))


def require_sound_design(table: Table, response: str, intercept: bool) -> None:
    if intercept in _sound.setdefault(table, set()):
        return
    values = joined(table).values
    for row in np.flatnonzero(np.isinf(values[:, -1]))[:1]:
        raise InvalidInput(f"Row {row}, column {response!r} is infinite. Correct or remove it.")
    values = values if table.usable.all() else values[table.usable]
    if values[:, -1].min() == values[:, -1].max():
        raise InvalidInput(f"The response {response!r} is constant, so there is nothing to fit.")
    if _first_redundant(values[:_GLANCE, :-1], intercept) is not None:
        column = _first_redundant(values[:, :-1], intercept)
        if column is not None:
            raise InvalidInput(
                f"The design lacks full rank: {table.columns[column]!r} is a linear function of "
                "the features before it. Leave it out of features."
            )
    _sound[table].add(intercept)


def _first_redundant(covariates: Floats, intercept: bool) -> int | None:
    halves = covariates / 2
    if intercept:
        halves -= np.median(halves, axis=0)
    typical = [np.median(np.abs(c[c != 0])) if c.any() else 1.0 for c in halves.T]
    with np.errstate(over="ignore"):
        design = np.clip(halves / typical, -FARTHEST, FARTHEST)
    design = np.column_stack([np.ones((len(design), int(intercept))), design])
    # Shrinking a row keeps the rank, and stops one wild row from making all columns look alike.
    design /= np.maximum(np.abs(design).max(axis=1, keepdims=True), 1)
    news = np.zeros(design.shape[1])
    news[: len(design)] = np.abs(np.diagonal(np.linalg.qr(design, mode="r")))
    redundant = np.flatnonzero(news <= _LEAST_NEW_DIRECTION * np.linalg.norm(design, axis=0))
    return int(redundant[0]) - intercept if len(redundant) else None
