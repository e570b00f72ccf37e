"""The mean and scatter of a subset, and every row's distance from them, inside a kernel."""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.cholesky import whiten
from trimwatch.algorithms.kernels.compiled import inlined
from trimwatch.algorithms.kernels.tiles import Tiles, aligned_empty
from trimwatch.algorithms.kernels.vectors import WIDTH, fill, load, store, total

# An update that changes the determinant by more than this factor would lose digits.
_SAFE_CHANGE = 100.0
_SPAN = 8 * WIDTH


class SubsetFit(NamedTuple):
    """The scatter is m - 1 times the covariance."""

    inside: Floats
    """(padded rows,) 1 for a member and 0 for any other."""
    squares: Floats
    """(padded rows,) squared distances by the scatter; infinite past the last row."""
    center: Floats
    diagonal: Floats
    """Of the scatter."""
    inverse: Floats
    factor: Floats
    """(p, p) room for the scatter's Cholesky factor, and then for the inverse of that."""
    gap: Floats
    direction: Floats
    packed: Floats
    """(p, a span and more) room for centred rows, side by side."""


def empty_fit(tiles: Tiles) -> SubsetFit:
    inside, squares = aligned_empty((2, tiles.padded_rows))
    center, diagonal, gap, direction = np.empty((4, tiles.columns))
    inverse, factor = np.empty((2, tiles.columns, tiles.columns))
    # The odd length keeps the columns from evicting each other from the cache.
    packed = aligned_empty((tiles.columns, _SPAN + WIDTH + 8))
    return SubsetFit(inside, squares, center, diagonal, inverse, factor, gap, direction, packed)


@inlined
def refit(tiles: Floats, rows: int, fit: SubsetFit, size: int, is_start: bool) -> float:
    """Fit from scratch, and return the scatter's log-determinant.

    A singular subset gives NaN and leaves the last distances standing. A start has none, so it
    gets Euclidean ones.
    """
    _gather_scatter(tiles, rows, fit, size)
    log_determinant = _factorize(fit, size)
    if np.isnan(log_determinant):
        if not is_start:
            return log_determinant
        for a in range(len(fit.gap)):
            for b in range(a + 1):
                fit.factor[a, b] = 1.0 if a == b else 0.0
    for tile in range(len(tiles)):
        squares = fill(0.0)
        for a in range(len(fit.gap)):
            store(fit.packed, (a, 0), load(tiles, (tile, a, 0)) - fit.center[a])
            along = fill(0.0)
            for b in range(a + 1):
                along += fit.factor[a, b] * load(fit.packed, (b, 0))
            squares += along * along
        store(fit.squares, (tile * WIDTH,), squares)
    for row in range(rows, len(fit.squares)):
        fit.squares[row] = np.inf
    return log_determinant


@inlined
def _gather_scatter(tiles: Floats, rows: int, fit: SubsetFit, size: int) -> None:
    """Set the centre, and the lower triangle of `factor` to the scatter."""
    columns, packed, count = len(fit.gap), fit.packed, 0
    for a in range(columns):
        store(packed, (a, 0), fill(0.0))
        for b in range(a + 1):
            fit.factor[a, b] = 0.0
    for tile in range(len(tiles)):
        weights = load(fit.inside, (tile * WIDTH,))
        for a in range(columns if total(weights) else 0):
            store(packed, (a, 0), load(packed, (a, 0)) + weights * load(tiles, (tile, a, 0)))
    for a in range(columns):
        fit.center[a] = total(load(packed, (a, 0))) / size
    for row in range(rows):
        if fit.inside[row]:
            for a in range(columns):
                packed[a, count] = tiles[row // WIDTH, a, row % WIDTH] - fit.center[a]
            count += 1
        if count == _SPAN or row == rows - 1:
            for a in range(columns):
                store(packed, (a, count), fill(0.0))
                for b in range(a + 1):
                    sums = fill(0.0)
                    for at in range(0, count, WIDTH):
                        sums += load(packed, (a, at)) * load(packed, (b, at))
                    fit.factor[a, b] += total(sums)
            count = 0


@inlined
def _factorize(fit: SubsetFit, size: int) -> float:
    """Turn the scatter in `factor` into the inverse of its Cholesky factor, and set `inverse`."""
    columns, factor = len(fit.gap), fit.factor
    for a in range(columns):
        fit.diagonal[a] = factor[a, a]
    log_determinant = whiten(factor, factor, fit.gap, size)
    if np.isnan(log_determinant):
        return log_determinant
    for a in range(columns):
        for b in range(a + 1):
            entry = 0.0
            for c in range(a, columns):
                entry += factor[c, a] * factor[c, b]
            fit.inverse[a, b] = fit.inverse[b, a] = entry
    return log_determinant


@inlined
def update(tiles: Floats, fit: SubsetFit, row: int, size: int, sign: int) -> float:
    """Add (sign 1) or remove (-1) a row of a subset of `size`, by Sherman and Morrison's formula.

    Returns the change in the log-determinant, or NaN, with nothing done, if that is unsafe.
    """
    columns, leverage, offset = len(fit.gap), 0.0, 0.0
    for a in range(columns):
        fit.gap[a] = tiles[row // WIDTH, a, row % WIDTH] - fit.center[a]
    for a in range(columns):
        along = 0.0
        for b in range(columns):
            along += fit.inverse[a, b] * fit.gap[b]
        fit.direction[a] = along
        leverage += along * fit.gap[a]
        offset -= along * fit.center[a]
    shift = sign / (size + sign)
    weight = shift * size
    change = 1 + weight * leverage
    if not 1 / _SAFE_CHANGE < change < _SAFE_CHANGE:
        return np.nan
    gain = weight / change
    for tile in range(len(tiles)):
        # Each row's product with the moved one, about the new centre.
        product = fill(offset - shift * leverage)
        for a in range(columns):
            product += fit.direction[a] * load(tiles, (tile, a, 0))
        fall = (gain * product + 2 * shift) * product + shift * shift * leverage
        store(fit.squares, (tile * WIDTH,), load(fit.squares, (tile * WIDTH,)) - fall)
    for a in range(columns):
        fit.center[a] += shift * fit.gap[a]
        fit.diagonal[a] += weight * fit.gap[a] ** 2
        for b in range(columns):
            fit.inverse[a, b] -= gain * fit.direction[a] * fit.direction[b]
    return float(np.log(change))
