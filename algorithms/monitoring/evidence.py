"""What a partition says about k and about trimming, whichever method made it.

A method's own criterion inherits its restrictions: round clusters, or a bound on their shapes,
make it cut a long cluster in two. So each partition is judged as Gaussian clusters of whichever
shapes it supports, in the manner of Fraley and Raftery (2002).
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtri, gammaln

from trimwatch.algorithms.data.scaling import scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.consistency import hotelling_bound
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.tiles import Tiles

_RIDGE = 1e-8
_GLANCE = 512
_LEAST_MEAN_SIZE = 4
_STACK_SHARE, _FEW_STACKS = 0.1, 2
_FALSE_ALARMS = 0.05
"""The rows of a clean Gaussian table that are expected to count as outlying."""
_CALIBRATION_ROWS = 8192


def has_point_clusters(fit: Fit[Any]) -> bool:
    """Whether the clusters are clouds of whole rows, and not lines or blocks of cells."""
    others = fit.coefficients, fit.snipped_cells, fit.column_labels
    return fit.centers is not None and all(part is None for part in others)


class Evidence:
    def __init__(self, table: Table) -> None:
        self._data = scaled(table)
        tiles = self._data.tiles
        sample = tiles.take(np.arange(min(tiles.rows, _GLANCE)))
        # No cluster is thinner than a column's rounding, or it could split the levels for free.
        self._ridge = rounding_variances(tiles).clip(_RIDGE, 1.0)
        self._last: tuple[Labels, Statistics] | None = None
        # Likewise a great stack of copies among unrounded rows counts once.
        self._copies = np.empty(0, np.int64)
        _, firsts, counts = np.unique(sample, axis=0, return_index=True, return_counts=True)
        if (
            counts.max() > _STACK_SHARE * len(sample)
            and np.count_nonzero(counts > 1) <= _FEW_STACKS
        ):
            rows = table.values[table.order]
            self._copies = np.flatnonzero((rows == rows[firsts[counts.argmax()]]).all(axis=1))[1:]

    def of(self, fit: Fit[Any]) -> Statistics:
        """Nothing for rows so few, wild or incomplete that the clusters have no covariance."""
        # Neighbouring points often have the very same partition.
        if self._last is None or not np.array_equal(self._last[0], fit.labels):
            self._last = fit.labels, self.of_labels(fit.labels)
        return dict(self._last[1])

    @cached_property
    def log_extent(self) -> float:
        """The log volume of the box that holds all but the wildest cells, in the caller's units."""
        sample = np.sort(self._data.tiles.window(_CALIBRATION_ROWS).as_rows(), axis=0)
        wild = len(sample) // 100 + 1
        sides = np.maximum(sample[-1 - wild] - sample[wild], 1.0) if len(sample) > 1 else 1.0
        return float(np.log(sides).sum()) + self._data.scaling.log_volume

    def of_labels(self, partition: Labels) -> Statistics:
        tiles = self._data.tiles
        labels = np.full((1, tiles.padded_rows), TRIMMED, np.int16)
        labels[0, : tiles.rows] = partition[self._data.table.order]
        labels[0, self._copies] = TRIMMED
        if labels.max() < 0:
            return {}
        # Under 3p rows would fit any full shape all but exactly.
        is_wide = bool(np.count_nonzero(labels >= 0) < 3 * tiles.columns)
        found = moments(tiles, labels, int(labels.max()) + 1, diagonal=is_wide)
        counts, centers, scatters = (part[0, found.counts[0] > 0] for part in found)
        if not np.isfinite(scatters).all() or counts.sum() < _LEAST_MEAN_SIZE * len(counts):
            return {}
        try:
            bic, whitening, freedom = min(
                _models(counts, scatters, self._ridge), key=lambda m: m.bic
            )
        except np.linalg.LinAlgError:
            return {}
        diagonals = whitening[..., 0] if whitening.shape[2] == 1 else whitening.diagonal(0, 1, 2)
        log_volumes = -np.log(diagonals).sum(axis=1)
        constants, unit = np.log(counts) - log_volumes, self._data.scaling.log_volume
        models = Quadratics(centers[None], whitening[None], constants[None])
        return {
            "partition_bic": float(bic + 2 * counts.sum() * unit),
            "outlying_share": self._outlying_share(models, freedom),
            "widest_spread": float(np.exp((log_volumes.max() + unit) / tiles.columns)),
        }

    def _outlying_share(self, models: Quadratics, freedom: Floats) -> float:
        """The share of all rows that are too far from their cluster to be in its Gaussian tail."""
        tiles = self._data.tiles
        p, (nearest, squares) = tiles.columns, nearest_clusters(tiles, models)
        bounds = hotelling_bound(freedom, p, _FALSE_ALARMS / tiles.rows)
        few, middle = slice(_CALIBRATION_ROWS), chdtri(p, 0.5)
        for cluster, bound in enumerate(bounds.tolist()):
            bounds[cluster] *= _stretch(
                squares[few].compress(nearest[few] == cluster), bound, middle
            )
        return np.count_nonzero(squares > bounds.take(nearest)) / tiles.rows


class _Model(NamedTuple):
    bic: float
    whitening: Floats
    freedom: Floats
    """The rows behind each cluster's covariance."""


def _models(counts: Floats, scatters: Floats, ridge: Floats) -> Iterator[_Model]:
    """Clusters of one diagonal shape, of one full shape (both in any sizes), and of free shapes.

    Scatters that hold only the variances allow only the first.
    """
    (k, p, reach), kept = scatters.shape, counts.sum()
    weights, log_rows = counts / kept, math.log(kept)
    base = kept * p * LOG_2PI - 2 * counts @ np.log(weights) + (k * p + k - 1) * log_rows
    # Each cluster borrows p + 2 rows from the pool, so that a few rows on a line win nothing. They
    # are of its own size if it is tight, as far as it has rows to show that.
    borrowed = (p + 2) / (counts + p + 2)

    def shared(whitening: Floats, tightness: Floats, shape_cost: float) -> _Model:
        sizes = (1 - borrowed) * tightness + borrowed * tightness.clip(borrowed, 1)
        bic = base + shape_cost + p * counts @ (np.log(sizes) + tightness / sizes)
        freedom = np.minimum(kept + p + 2, (counts + p + 2) * p)
        return _Model(bic + (k - 1) * log_rows, whitening / np.sqrt(sizes)[:, None, None], freedom)

    variances = (scatters[..., 0] if reach == 1 else scatters.diagonal(0, 1, 2)) + ridge
    usual = weights @ variances
    cost = kept * np.log(usual).sum() + p * log_rows
    yield shared(usual[:, None] ** -0.5, (variances / usual).mean(axis=1), cost)
    if reach < p:
        return
    scatters = scatters + np.diag(ridge)
    pooled = np.einsum("k,kij->ij", weights, scatters)
    root, log_pooled = _whitening(pooled)
    tightness = np.einsum("ij,kij->k", root.T @ root, scatters) / p
    shape_cost = p * (p + 1) / 2 * log_rows
    yield shared(root, tightness, kept * log_pooled + shape_cost)

    # Free shapes are charged by their marginal likelihood, with the borrowed rows as an inverse
    # Wishart prior. Counting their many parameters would hide true clusters in a wide table.
    sizes, share = tightness.clip(borrowed, 1), borrowed[:, None, None]
    roots, log_own = _whitening((1 - share) * scatters + share * sizes[:, None, None] * pooled)
    before, after = 2 * p + 3, 2 * p + 3 + counts
    gammas = gammaln((after[:, None] - np.arange(p)) / 2) - gammaln((before - np.arange(p)) / 2)
    costs = after * (log_own + p * np.log((counts + p + 2) / 2)) - 2 * gammas.sum(axis=1)
    costs -= before * (log_pooled + p * np.log((p + 2) * sizes / 2))
    yield _Model(base + shape_cost + costs.sum(), roots, counts + p + 2)


def _whitening(covariances: Floats) -> tuple[Floats, Floats]:
    """With their log determinants."""
    roots = np.linalg.inv(np.linalg.cholesky(covariances))
    return roots, -2 * np.log(roots.diagonal(0, -2, -1)).sum(axis=-1)


def rounding_variances(tiles: Tiles) -> Floats:
    """For each column of mostly repeated values, the square of half their usual gap; else 0."""
    sample, found = np.sort(tiles.window(_GLANCE).as_rows().T), np.zeros(tiles.columns)
    repeats = sample[:, 1:] == sample[:, :-1]
    for column in np.flatnonzero(2 * repeats.sum(axis=1) > repeats.shape[1]):
        # A few stray values between the levels say nothing of the rounding.
        levels = np.unique(sample[column, 1:][repeats[column]])
        if len(gaps := np.diff(levels if len(levels) > 1 else np.unique(sample[column]))):
            found[column] = min(np.median(gaps), 1e100) ** 2 / 4
    return found


def _stretch(squares: Floats, bound: float, middle: float) -> float:
    """Trimming shrinks a covariance. This factor puts the median square back at `middle`."""
    squares, factor = np.sort(squares), 1.0
    for _ in range(3):
        if inside := squares.searchsorted(bound * factor):
            factor = max(float(squares[inside // 2] / middle), 1.0)
    return factor
