"""What a partition says about k and about trimming, whichever method made it.

A method's own criterion inherits its restrictions: round clusters, or a bound on their shapes,
make it cut a long cluster in two. So each partition is judged as Gaussian clusters of whichever
shapes it supports, in the manner of Fraley and Raftery (2002).
"""

import math
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import chdtri, fdtri

from trimwatch.algorithms.data.scaling import column_spreads, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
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
        self._data = scaled(table, column_spreads(table)[0])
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
            model = self._diagonal_model if is_wide else self._best_model
            bic, whitening, freedom = model(counts, scatters)
        except np.linalg.LinAlgError:
            return {}
        diagonals = whitening[..., 0] if is_wide else whitening.diagonal(axis1=1, axis2=2)
        log_volumes = -np.log(diagonals).sum(axis=1)
        constants, unit = np.log(counts) - log_volumes, self._data.scaling.log_volume
        models = Quadratics(centers[None], whitening[None], constants[None])
        return {
            "partition_bic": bic + 2 * float(counts.sum()) * unit,
            "outlying_share": self._outlying_share(models, freedom),
            "widest_spread": float(np.exp((log_volumes.max() + unit) / tiles.columns)),
        }

    def _best_model(self, counts: Floats, scatters: Floats) -> tuple[float, Floats, Floats]:
        """The BIC, the whitening and the rows behind each cluster, for the best of three kinds of
        covariance: one diagonal shape, one full shape (both in any sizes), and free shapes."""
        (k, p, _), kept = scatters.shape, float(counts.sum())
        scatters = scatters + np.diag(self._ridge)
        pooled = np.einsum("k,kij->ij", counts / kept, scatters)
        # Each cluster borrows p + 2 rows from the pool, so that a few rows on a line win nothing.
        own = (counts / (counts + p + 2))[:, None, None]
        shapes = np.empty((k + 2, p, p))
        shapes[0], shapes[1] = np.diag(pooled.diagonal()), pooled
        # The rows borrowed are of its own size if it is tight, as far as it has rows to show that.
        tightness = np.einsum("ij,kji->k", np.linalg.inv(pooled), scatters)[:, None, None] / p
        shapes[2:] = shrunk = own * scatters + (1 - own) * tightness.clip(1 - own, 1) * pooled
        roots = np.linalg.inv(np.linalg.cholesky(shapes))
        precisions = roots.swapaxes(1, 2) @ roots
        # Each kind is a shape and a size for each cluster.
        shape_of = np.array([[0] * k, [1] * k, range(2, k + 2)])
        sizes = np.einsum("mkij,kij->mk", precisions[shape_of], shrunk) / p
        misfits = np.einsum("mkij,kij->mk", precisions[shape_of], scatters) / sizes
        volumes = p * np.log(sizes) - 2 * np.log(roots.diagonal(0, 1, 2)).sum(axis=1)[shape_of]
        deviances = (p * LOG_2PI + volumes + misfits - 2 * np.log(counts / kept)) @ counts
        terms = np.array([p + k - 1, p * (p + 1) / 2 + k - 1, k * p * (p + 1) / 2])
        bics = deviances + (terms + k * p + k - 1) * math.log(kept)
        best = int(bics.argmin())
        rows = counts + p + 2 if best == 2 else np.minimum(kept + p + 2, (counts + p + 2) * p)
        return float(bics[best]), roots[shape_of[best]] / np.sqrt(sizes[best, :, None, None]), rows

    def _diagonal_model(self, counts: Floats, scatters: Floats) -> tuple[float, Floats, Floats]:
        """The first of those kinds from the variances alone: a wide table needs no matrix."""
        (k, p, _), kept = scatters.shape, float(counts.sum())
        variances = scatters[..., 0] + self._ridge
        pooled, own = counts / kept @ variances, counts / (counts + p + 2)
        tightness = (variances / pooled).mean(axis=1)
        sizes = own * tightness + (1 - own) * tightness.clip(1 - own, 1)
        misfits = p * (LOG_2PI + np.log(sizes) + tightness / sizes) + np.log(pooled).sum()
        deviance = (misfits - 2 * np.log(counts / kept)) @ counts
        bic = deviance + (p + k * p + 2 * (k - 1)) * math.log(kept)
        whitening = 1 / np.sqrt(sizes[:, None, None] * pooled[:, None])
        return float(bic), whitening, np.minimum(kept + p + 2, (counts + p + 2) * p)

    def _outlying_share(self, models: Quadratics, freedom: Floats) -> float:
        """The share of all rows that are too far from their cluster to be in its Gaussian tail."""
        tiles = self._data.tiles
        p, (values, labels, _) = tiles.columns, discriminate(tiles, models)
        nearest = labels[0, : tiles.rows].astype(np.intp)
        squares = 2 * (models.constants[0].take(nearest) - values[0, : tiles.rows])
        # Hotelling's bound, since each covariance is an estimate.
        bounds = p * freedom / (freedom - p) * fdtri(p, freedom - p, 1 - _FALSE_ALARMS / tiles.rows)
        few, middle = slice(_CALIBRATION_ROWS), chdtri(p, 0.5)
        for cluster, bound in enumerate(bounds.tolist()):
            bounds[cluster] *= _stretch(
                squares[few].compress(nearest[few] == cluster), bound, middle
            )
        return np.count_nonzero(squares > bounds.take(nearest)) / tiles.rows


def rounding_variances(tiles: Tiles) -> Floats:
    """For each column that repeats its values, the square of half their usual gap; else 0."""
    gaps = np.diff(np.sort(tiles.window(_GLANCE).as_rows().T))
    steps, found = np.count_nonzero(gaps, axis=1), np.zeros(tiles.columns)
    for column in np.flatnonzero((steps > 0) & (2 * steps < gaps.shape[1])):
        found[column] = min(np.median(gaps[column, gaps[column] > 0]), 1e100) ** 2 / 4
    return found


def _stretch(squares: Floats, bound: float, middle: float) -> float:
    """Trimming shrinks a covariance. This factor puts the median square back at `middle`."""
    squares, factor = np.sort(squares), 1.0
    for _ in range(3):
        if inside := squares.searchsorted(bound * factor):
            factor = max(float(squares[inside // 2] / middle), 1.0)
    return factor
