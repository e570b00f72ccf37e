"""Large levels whose numbers scatter more than the others' do, and so are given more room."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.methods.screening.variables import Codes

# If smaller levels counted, a dishonest salesperson would widen his own.
_LEAST_SHARE, _FEWEST_ROWS = 0.02, 20
_LEAST_GAIN = 0.005
_LARGEST_CELL = 6.0


class Spreads(NamedTuple):
    variable: int
    factors: Floats
    """By code."""

    def of(self, codes: Codes) -> Floats:
        own = codes[:, self.variable]
        return np.where(own < 0, 1.0, self.factors[own])[:, None]

    def without(self, variable: int, kept: Flags) -> "Spreads":
        return self._replace(factors=self.factors[kept]) if variable == self.variable else self


def learn_spreads(cells: Floats, codes: Codes, sizes: Sequence[int]) -> Spreads | None:
    """The variable whose levels gain most in likelihood, if any gains enough."""
    present = np.count_nonzero(~np.isnan(cells), axis=1)
    sums = np.nansum(np.minimum(np.abs(cells), _LARGEST_CELL), axis=1)
    usual, best, most = (
        max(sums.sum(), 1e-9) / max(present.sum(), 1),
        None,
        _LEAST_GAIN * present.sum() + 5,
    )
    for variable, size in enumerate(sizes):
        own = codes[:, variable]
        counts = np.bincount(own, present, size)
        is_large = np.bincount(own, minlength=size) >= max(_LEAST_SHARE * len(own), _FEWEST_ROWS)
        factors = np.bincount(own, sums, size) / np.maximum(counts, 1) / usual
        factors = np.where(is_large, np.maximum(factors, 1), 1.0)
        if (gain := (counts * (factors - 1 - np.log(factors))).sum()) > most:
            best, most = Spreads(variable, factors), gain
    return best
