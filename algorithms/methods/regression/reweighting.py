"""Lines refitted to every row that is not outlying, which give the flags and standard errors.

A trimmed fit understates its variances, so it cannot flag by them (Rousseeuw and Leroy, 1987).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, stdtr, stdtrit

from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats
from trimwatch.algorithms.kernels.consistency import consistency_factor
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.regression.steps import LineSteps, residuals

FLAG_LEVEL = 0.001
_CORE_SHARE = 0.995
_SQUARED_REACH = float(chdtri(1, 1 - _CORE_SHARE))
_CORRECTION = float(consistency_factor(_CORE_SHARE, 1))
_ROUNDS = 8
_STRAY_ROWS = 0.1
"""How many rows of a clean table are expected to count as outlying."""
_SAMPLE_ROWS, _ROWS_PER_COEFFICIENT = 4096, 40


@dataclass(frozen=True)
class Reweighted:
    lines: Quadratics
    degrees: Floats
    """(k,): the degrees of freedom of each line's variance."""
    level: float = FLAG_LEVEL
    """A row is flagged if its p-value is below this."""

    def p_values(self, tiles: Tiles) -> Floats:
        """The chance that a row of the nearest line lies farther from it."""
        distances = self._distances(tiles)
        return np.asarray(2 * stdtr(self.degrees[distances.argmin(axis=0)], -distances.min(axis=0)))

    def outlying_share(self, tiles: Tiles) -> float:
        """Of the rows that are farther from every line than any clean row is likely to be."""
        reaches = -stdtrit(self.degrees, _STRAY_ROWS / tiles.rows / 2)
        return float((self._distances(tiles) > reaches[:, None]).all(axis=0).mean())

    def _distances(self, tiles: Tiles) -> Floats:
        return np.abs(residuals(self.lines, tiles)) * self.lines.whitening[0, :, 0, -1:]


def reweighted(
    steps: LineSteps, tiles: Tiles, state: Moments, is_far: Flags | None
) -> tuple[Reweighted, Floats]:
    """Also each line's variance with no bound on it. Rows that are `is_far` steer no line."""
    k, coefficients = state.counts.shape[1], tiles.columns - 1 + steps.intercept
    tiles = tiles.window(max(_SAMPLE_ROWS, _ROWS_PER_COEFFICIENT * k * coefficients))
    trimmed = float(consistency_factor(1 - steps.alpha, 1))
    lines, before = _widened(steps, state, coefficients, trimmed), None
    for _ in range(_ROUNDS):
        values, labels, _ = discriminate(tiles, lines)
        own = labels[0, : tiles.rows]
        own[2 * (lines.constants[0, own] - values[0, : tiles.rows]) > _SQUARED_REACH] = TRIMMED
        if is_far is not None:
            own[is_far[: tiles.rows]] = TRIMMED
        if own.max() < 0 or (before is not None and np.array_equal(own, before)):
            break
        state, before = moments(tiles, labels, k, previous=state), own
        lines = _widened(steps, state, coefficients, _CORRECTION)
    degrees = np.maximum(state.counts[0] - coefficients, 1.0)
    variances = steps.lines(state).free_variances[0] * _CORRECTION
    return Reweighted(lines, degrees), variances


def _widened(steps: LineSteps, state: Moments, coefficients: int, for_tails: float) -> Quadratics:
    """For the cut tails, and for the error in the coefficients."""
    lines, counts = steps.quadratics(state), state.counts
    factors = for_tails * (counts + coefficients) / np.maximum(counts - coefficients, 1.0)
    whitening = lines.whitening / np.sqrt(factors)[..., None, None]
    return Quadratics(lines.centers, whitening, lines.constants - np.log(factors) / 2)


def standard_errors(steps: LineSteps, state: Moments, variances: Floats, origin: Floats) -> Floats:
    """Of the trimmed lines in standardised units: each one's height at `origin`, then its slopes.

    Trimming shrinks the variance of the kept residuals by some factor, and raises that of the
    coefficients by the same one.
    """
    fitted = steps.lines(state)
    counts, centers, scatters = state.counts[0], state.centers[0, :, :-1], state.scatters[0]
    scatters = scatters[:, :-1, :-1]
    if not steps.intercept:
        scatters = scatters + centers[..., None] * centers[:, None]
    degrees = np.maximum(counts - centers.shape[1] - steps.intercept, 1.0)
    kept = np.maximum(fitted.free_variances[0], 1e-300)
    units = np.maximum(variances / kept, 1.0) ** 2 * kept / degrees
    spreads = np.sqrt(np.maximum(scatters.diagonal(axis1=1, axis2=2), 1e-100))
    values, axes = np.linalg.eigh(scatters / spreads[..., None] / spreads[:, None])
    roots = axes / spreads[..., None] / np.sqrt(np.maximum(values, 1e-30))[:, None]
    heights = 1 + (((centers - origin)[..., None] * roots).sum(axis=1) ** 2).sum(axis=1)
    squares = np.column_stack([heights * steps.intercept, (roots**2).sum(axis=2)])
    return np.asarray(np.sqrt(units[:, None] * squares))
