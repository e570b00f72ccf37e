"""Columns that have nothing to give, and that no fit takes unless it is asked to."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.problems import Notice, listed
from trimwatch.algorithms.data.roles import Roles
from trimwatch.algorithms.kernels.arrays import Floats


def empty_columns(cells: pa.Table | Floats, names: Sequence[str]) -> list[str]:
    """Only a column whose first cell is missing is looked at further."""
    if isinstance(cells, np.ndarray):
        return [
            names[at]
            for at in np.flatnonzero(np.isnan(cells[0])).tolist()
            if np.isnan(cells[:, at]).all()
        ]

    def is_empty(column: pa.ChunkedArray) -> bool:
        return bool(pc.all(column.is_null(nan_is_null=True)).as_py())

    return [name for name in names if is_empty(cells[name][:1]) and is_empty(cells[name])]


def empty_notices(names: Sequence[str]) -> list[Notice]:
    return [Notice("empty_columns", f"Left out as empty: {listed(names)}.")] * bool(names)


def offered(types: Mapping[str, str], asked: Roles, left_out: Collection[str]) -> Mapping[str, str]:
    """The columns to choose features from. If no other is left, the refusal is to name these."""
    named = {*asked.features, asked.response, asked.segment_by, asked.ids, *asked.categorical}
    kept = {name: kind for name, kind in types.items() if name in named or name not in left_out}
    return kept or types
