"""What a fit remembers of where it came from, so that it is never applied to the wrong data."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.roles import Roles
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.results import Monitoring
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Source:
    seed: int
    roles: Roles
    """As they were asked for, with the types of all the data's columns."""
    row_ids_from: str | None
    checksum: int
    left_out: tuple[Notice, ...]
    """The columns that were no features. The service says this of the job, not of each fit."""
    monitoring: Monitoring[Any]
    index: int = 0


def checksum(table: Table) -> int:
    """It changes with any cell and with the order of the rows. It guards against slips only."""
    codes = None if table.segments is None else table.segments.codes.astype(float)
    total = zlib.crc32(repr((dict(table.levels), table.segments and table.segments.names)).encode())
    for part in table.values, table.response, codes:
        if part is not None:
            total = _mixed(np.uint64(total), part.ravel(), part.ravel().view(np.uint64))
    return total


@kernel
def _mixed(total: Any, values: Floats, bits: NDArray[np.uint64]) -> int:
    """SplitMix64's finaliser of each cell and its place, summed. All NaNs count alike.

    Every call of the library pays for it, and zlib's checksum takes nine times as long.
    """
    for at in range(len(values)):
        word = bits[at] if values[at] == values[at] else np.uint64(1)
        word += np.uint64(at + 1) * np.uint64(0x9E3779B97F4A7C15)
        word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        total += word ^ (word >> np.uint64(31))
    return total  # type: ignore[no-any-return]
