"""Columns that have nothing to give, and that no fit takes unless it is asked to."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.data.problems import Notice, left_out_as, notices_of
from trimwatch.algorithms.kernels.arrays import Floats


def empty_columns(cells: pa.Table | Floats, names: Sequence[str]) -> list[str]:
    """Only a column whose first cell is missing is looked at further."""
    if isinstance(cells, np.ndarray):
        return [
            names[at]
            for at in np.flatnonzero(np.isnan(cells[0])).tolist()
            if np.isnan(cells[:, at]).all()
        ]

    return [
        name
        for name in names
        if all(pc.all(c.is_null(nan_is_null=True)).as_py() for c in (cells[name][:1], cells[name]))
    ]


def empty_notices(names: Sequence[str]) -> list[Notice]:
    return notices_of(empty_columns=left_out_as("empty", names))
