"""Large levels whose numbers scatter more than the others' do, and so are given more room."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.methods.screening.contexts import candidates
from trimwatch.algorithms.methods.screening.variables import Codes

# If smaller levels counted, a dishonest salesperson would widen his own.
_LEAST_SHARE, _FEWEST_ROWS = 0.02, 20
_LEAST_GAIN, _CHANCE = 0.005, 1.0
_PRIOR_ROWS = 10
_LARGEST_CELL = 6.0
# To a column's usual deviation. In a column of one value, a lone other would widen its own level.
_LARGEST_RATIO = 50.0


class Spreads(NamedTuple):
    variable: int
    factors: Floats
    """(codes, p)"""

    def of(self, codes: Codes) -> Floats:
        own = codes[:, self.variable]
        return np.where(own[:, None] < 0, 1.0, self.factors[own])

    def without(self, variable: int, kept: Flags) -> "Spreads":
        return self._replace(factors=self.factors[kept]) if variable == self.variable else self


def learn_spreads(cells: Floats, codes: Codes, sizes: Sequence[int]) -> Spreads | None:
    """The variable whose levels gain most in likelihood, if any gains enough."""
    present, deviations = ~np.isnan(cells), np.nan_to_num(np.abs(cells).clip(max=_LARGEST_CELL))
    usual = np.maximum(deviations.sum(axis=0), 1e-9) / np.maximum(present.sum(axis=0), 1)
    deviations = np.minimum(deviations / usual, _LARGEST_RATIO)
    best, most = None, _LEAST_GAIN * present.sum()
    for variable in candidates([np.bincount(own) for own in codes.T]):
        own, size = codes[:, variable], sizes[variable]
        is_large = np.bincount(own, minlength=size) >= max(_LEAST_SHARE * len(own), _FEWEST_ROWS)
        if not is_large.any():
            continue
        counts, sums = (
            np.array([np.bincount(own, column, size) for column in part.T]).T * is_large[:, None]
            for part in (present, deviations)
        )
        factors = np.maximum((sums + _PRIOR_ROWS) / (counts + _PRIOR_ROWS), 1)
        gains = sums * (1 - 1 / factors) - counts * np.log(factors) - _CHANCE * (counts > 0)
        if (gain := gains.sum()) > most:
            best, most = Spreads(variable, factors), gain
    return best
