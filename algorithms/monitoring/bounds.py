"""The restriction that a solution's own clusters call for."""

import math
from functools import cached_property

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.moments import Moments

TIGHT = 12.0
"""The published default, and the least bound that is chosen."""
LOOSE = 1e4
"""For a search. A looser one finds thinner clusters, and more that are flat by chance."""

_FLAT = 1e-10
# In rows for each column. A smaller cluster says nothing of its shape, or may be a chance find.
_LEAST_ROWS, _SURE_ROWS = 3, 12
# A chosen bound is this much above the need, so that it does not bind as the fit moves.
_MARGIN = 2


class Spreads:
    """The eigenvalues of a solution's clusters, none thinner than its columns' rounding."""

    def __init__(self, moments: Moments, rounding: Floats, by_volume: bool) -> None:
        self._counts, self._scatters = moments.counts[0], moments.scatters[0]
        self._rounding, self._by_volume = rounding, by_volume

    @property
    def are_in_doubt(self) -> bool:
        """Whether a tight bound might find other and better clusters."""
        own, p = np.linalg.eigvalsh(self._scatters), len(self._rounding)
        if len(own) == 1 or (not self._by_volume and own.max() <= TIGHT * own.min()):
            return False
        is_flat = own[:, 0] <= np.maximum(self._variances[:, 0] / 2, _FLAT * own.max())
        return bool(is_flat.any() or self._counts.min() < _SURE_ROWS * (p + 1))

    @property
    def bound(self) -> float:
        """A round number that leaves the clusters alone, as far as their rows vouch for them."""
        if (need := self._need) <= TIGHT:
            return TIGHT
        power = 10.0 ** math.floor(math.log10(need := min(_MARGIN * need, 1 / _FLAT)))
        return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= need)

    @property
    def _need(self) -> float:
        p = len(self._rounding)
        is_large = self._counts >= _LEAST_ROWS * (p + 1)
        counts, variances = self._counts[is_large], self._variances[is_large]
        if not len(counts):
            return TIGHT
        is_solid = variances[:, 0] > _FLAT * variances.max()
        if not is_solid.any():  # Some column is a sum of others.
            return LOOSE / _MARGIN
        counts, variances = counts[is_solid], variances[is_solid]
        if self._by_volume:
            return math.exp(min(np.ptp(np.log(variances).sum(axis=1)), -math.log(_FLAT)))
        # Sampling alone spreads eigenvalues this far (Marchenko and Pastur, 1967).
        chance = np.sqrt(p / counts)
        widest, thinnest = variances[:, -1] / (1 + chance) ** 2, variances[:, 0] / (1 - chance) ** 2
        return float(widest.max() / thinnest.min())

    @cached_property
    def _variances(self) -> Floats:
        return np.linalg.eigvalsh(self._scatters + np.diag(self._rounding))
