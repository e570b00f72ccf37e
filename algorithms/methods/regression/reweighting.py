"""Lines refitted to every row that is not outlying, which give the flags and standard errors.

A trimmed fit understates its variances, so it cannot flag by them (Rousseeuw and Leroy, 1987).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri, stdtr, stdtrit

from trimwatch.algorithms.fitting.climbing import climb_each
from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.reach import STRAY_ROWS
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats
from trimwatch.algorithms.kernels.consistency import consistency_factor
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.regression.leverage import FAR_LEVEL
from trimwatch.algorithms.methods.regression.preparation import FAR_ROWS, Design
from trimwatch.algorithms.methods.regression.steps import LineSteps, residuals

FLAG_LEVEL = 0.001
_CORE_SHARE = 0.995
_SQUARED_REACH = float(chdtri(1, 1 - _CORE_SHARE))
_CORRECTION = float(consistency_factor(_CORE_SHARE, 1))
_ROUNDS = 8
# Of a line's rows. Higher would refit the line of a far group to the few others that it crosses.
_OWNING_SHARE = 2 / 3
# More steps, to a smaller gain for each row, show more of the error of lines that overlap closely.
_MIXTURE_STEPS, _LEAST_GAIN = 30, 1e-4
_APART = 0.99
"""The rows' mean chance of being on their likeliest line, from which lines do not overlap."""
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
        reaches = -stdtrit(self.degrees, STRAY_ROWS / tiles.rows / 2)
        has_rows = self.lines.constants[0] > -np.inf
        return float((self._distances(tiles) > reaches[:, None])[has_rows].all(axis=0).mean())

    def _distances(self, tiles: Tiles) -> Floats:
        return np.abs(residuals(self.lines, tiles)) * self.lines.whitening[0, :, 0, -1:]


def sample_for(tiles: Tiles, k: int) -> Tiles:
    return tiles.window(max(_SAMPLE_ROWS, _ROWS_PER_COEFFICIENT * k * tiles.columns))


def reweighted(
    steps: LineSteps, data: Design, state: Moments, is_far: Flags | None
) -> tuple[Reweighted, Moments]:
    """Also the moments of the rows within reach. Rows that are `is_far` steer no line."""
    k, coefficients = state.counts.shape[1], data.tiles.columns - 1 + steps.intercept
    tiles, state = sample_for(data.tiles, k), unsteered(steps, data, state) or state
    trimmed = float(consistency_factor(1 - steps.alpha, 1))
    lines, before = _widened(steps, state, coefficients, trimmed), None
    for _ in range(_ROUNDS):
        own, squares = nearest_clusters(tiles, lines)
        own[squares > _SQUARED_REACH] = TRIMMED
        if is_far is not None:
            own[is_far[: tiles.rows]] = TRIMMED
        if own.max() < 0 or (before is not None and np.array_equal(own, before)):
            break
        state, before = moments(tiles, own[None], k, previous=state), own
        lines = _widened(steps, state, coefficients, _CORRECTION)
    degrees = np.maximum(state.counts[0] - coefficients, 1.0)
    return Reweighted(lines, degrees), state


def unsteered(steps: LineSteps, data: Design, state: Moments) -> Moments | None:
    """The lines refitted without the far rows, if the other rows plainly reject one of them.

    A line that consists mostly of far rows is theirs, and stays.
    """
    tiles, steps = data.tiles.window(FAR_ROWS), replace(steps, k=state.counts.shape[1])
    if not len(far := data.far_rows[data.far_rows < tiles.rows]):
        return None
    models = steps.quadratics(state)
    labels, squares = nearest_clusters(tiles, models)
    labels[squares > _SQUARED_REACH * consistency_factor(1 - steps.alpha, 1)] = TRIMMED
    is_guest = cluster_sizes(labels[far], steps.k) < _OWNING_SHARE * cluster_sizes(labels, steps.k)
    labels[far[is_guest[labels[far]]]] = TRIMMED
    central, kept = (
        moments(tiles, labels[None], steps.k, previous=state),
        np.flatnonzero(labels >= 0),
    )
    before = np.bincount(labels[kept], residuals(models, tiles)[labels[kept], kept] ** 2, steps.k)
    after = np.maximum(steps.lines(central).free_variances[0], LEAST_VARIANCE)
    return (
        central
        if (before / after - central.counts).max() > chdtri(tiles.columns, FAR_LEVEL)
        else None
    )


def _widened(steps: LineSteps, state: Moments, coefficients: int, for_tails: float) -> Quadratics:
    """For the cut tails, and for the error in the coefficients."""
    lines, counts = steps.quadratics(state), state.counts
    factors = for_tails * (counts + coefficients) / np.maximum(counts - coefficients, 1.0)
    whitening = lines.whitening / np.sqrt(factors)[..., None, None]
    return Quadratics(lines.centers, whitening, lines.constants - np.log(factors) / 2)


def standard_errors(
    steps: LineSteps, tiles: Tiles, state: Moments, whole: Moments, origin: Floats
) -> Floats:
    """Of the trimmed lines in standardised units: each one's height at `origin`, then its slopes.

    Trimming shrinks the variance of the kept residuals by some factor, and raises that of the
    coefficients by the same one. Where lines overlap, giving each row to one of them also pushes
    them apart. That is measured by their distance from the lines of a mixture.
    """
    k, fitted, shifts = state.counts.shape[1], steps.lines(state), np.zeros(1)
    steps, tiles = replace(steps, k=k), sample_for(tiles, k)
    mixture = replace(steps.as_mixture(), alpha=max(1 - float(whole.counts.sum()) / tiles.rows, 0))
    shares = mixture.assign(tiles, whole).memberships[0, :, : tiles.rows]
    if shares.max(axis=0).mean() < _APART:
        crisp, mixed = (
            each.lines(climb_each(each, tiles, start, _MIXTURE_STEPS, _LEAST_GAIN))
            for each, start in ((steps, state), (mixture, whole))
        )
        shifts = crisp.coefficients(origin) - mixed.coefficients(origin)
    variances = steps.lines(whole).free_variances[0] * _CORRECTION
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
    heights = 1 + (((centers - origin[:-1])[..., None] * roots).sum(axis=1) ** 2).sum(axis=1)
    squares = np.column_stack([heights * steps.intercept, (roots**2).sum(axis=2)])
    return np.asarray(np.hypot(np.sqrt(units[:, None] * squares), shifts))
