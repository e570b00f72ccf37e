"""The restriction that a solution's own clusters call for."""

import math

import numpy as np

from trimwatch.algorithms.fitting.sentences import rounded_up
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
        self._counts, self._by_volume = moments.counts[0], by_volume
        self._own = self._variances = np.linalg.eigvalsh(moments.scatters[0])
        if rounding.any():
            self._variances = np.linalg.eigvalsh(moments.scatters[0] + np.diag(rounding))
        self._is_tied = self._own[:, 0] <= self._variances[:, 0] / 2

    @property
    def are_in_doubt(self) -> bool:
        """Whether a tight bound might find other and better clusters."""
        own, (k, p) = self._own, self._own.shape
        if k == 1 or (not self._by_volume and own.max() <= TIGHT * own.min()):
            return False
        is_flat = self._is_tied.any() or own.min() <= _FLAT * own.max()
        return bool(is_flat or self._counts.min() < _SURE_ROWS * (p + 1))

    @property
    def bound(self) -> float:
        """A round number that leaves the clusters alone, as far as their rows vouch for them."""
        if (need := self._need()) <= TIGHT:
            return TIGHT
        return rounded_up(min(_MARGIN * need, 1 / _FLAT))

    def _need(self) -> float:
        variances, p = self._variances, self._own.shape[1]
        if not (is_large := self._counts >= _LEAST_ROWS * (p + 1)).any():
            return TIGHT
        counted = is_large & (variances[:, 0] > _FLAT * variances[is_large].max())
        if not counted.any():  # Some column is a sum of others.
            return LOOSE / _MARGIN
        variances, is_tied = variances[counted], self._is_tied[counted]
        if self._by_volume:
            return math.exp(min(np.ptp(np.log(variances).sum(axis=1)), -math.log(_FLAT)))
        # Sampling alone spreads eigenvalues this far (Marchenko and Pastur, 1967).
        chance = np.sqrt(p / self._counts[counted])
        widest, thinnest = variances[:, -1] / (1 + chance) ** 2, variances[:, 0] / (1 - chance) ** 2
        # A cluster that is thin only by its tied values would shed every row a level away.
        return float(widest.max() / np.where(is_tied & ~is_tied.all(), widest, thinnest).min())
