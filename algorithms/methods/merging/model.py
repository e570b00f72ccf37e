"""A fitted mixture whose components are grouped into clusters, and what it says of any row."""

from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.fitting.distances import squares_from
from trimwatch.algorithms.fitting.results import Reasons, Rows
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.conditional import conditionals
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.sweep import padded
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.merging.steps import log_peak
from trimwatch.algorithms.methods.merging.view import View

# Rows are judged in blocks of about so many numbers, which stay in the cache.
_BLOCK_CELLS = 1 << 17
_MOST_REASONS, _LEAST_SHARE = 3, 0.1


@dataclass(frozen=True)
class Mixture:
    view: View
    components: Quadratics
    """Their constants are each one's weighted log density at its centre."""
    freedom: float
    clusters: Labels
    """Of each component."""
    log_noise: float
    """The weight of the uniform component."""
    log_sides: Floats
    """Of its box."""
    reaches: Floats
    """By a row's number of coordinates, less 1: the squared distance within which it is kept."""

    def judge(self, values: Floats) -> Rows:
        """The score is the log of the odds that a row is from the uniform component."""
        size = max(_BLOCK_CELLS // (len(self.clusters) + values.shape[1]), 64)
        blocks = (self._judge(values[at : at + size]) for at in range(0, len(values) or 1, size))
        score, cluster, subgroup, is_far = map(np.concatenate, zip(*blocks, strict=True))
        flagged = (score > 0) & is_far
        return Rows(
            label=np.where(flagged, np.int16(TRIMMED), cluster),
            score=score,
            nearest_cluster=cluster,
            flagged=flagged,
            extras={"subgroup": subgroup},
        )

    def reasons(self, values: Floats) -> Reasons:
        """Each cell's part in the distance from the row's likeliest component."""
        own, view = self._judge(values)[2], self.view
        centers = view.cells_at(self.components.centers[0])
        gaps = np.nan_to_num(view.cells(values) - centers[own])
        parts = gaps**2
        for one in np.unique(own) if view.directions is None else ():
            gap = gaps[own == one]
            parts[own == one] = np.maximum(
                gap * np.einsum("ni,ij->nj", gap, self._precisions[one]), 0
            )
        columns = (-parts).argsort(axis=1, kind="stable")[:, :_MOST_REASONS]
        chosen = np.arange(len(values))[:, None], columns
        shares = parts[chosen] / np.maximum(parts.sum(axis=1, keepdims=True), 1e-300)
        return Reasons(
            column=np.where(shares > _LEAST_SHARE * shares[:, :1], columns, -1),
            observed=values[chosen],
            expected=view.restore(centers)[own[:, None], columns],
            share=shares,
        )

    @property
    def _precisions(self) -> Floats:
        whitening = self.components.whitening[0]
        return np.asarray(np.einsum("kai,kaj->kij", whitening, whitening))

    def _judge(self, values: Floats) -> tuple[Floats, Labels, Indices, Floats]:
        points = self.view.coordinates(values)
        is_missing, models = np.isnan(points), self.components
        squares = squares_from(tile(points), models)
        peaks, uniform = models.constants[0][:, None], self.log_noise - self.log_sides.sum()
        uniform = uniform - self.view.log_jacobians(points)
        counts = np.full(len(points), points.shape[1])
        if (partial := is_missing.any(axis=1)).any():
            counts, peaks = (~is_missing).sum(axis=1), peaks.repeat(len(points), 1)
            squares[:, partial], peaks[:, partial] = self._marginals(points[partial])
            uniform = uniform + (is_missing * self.log_sides).sum(axis=1)
        logs = peaks - (self.freedom + counts) / 2 * np.log1p(squares / self.freedom)
        best = logs.max(axis=0)
        shares = np.zeros((self.clusters.max() + 1, len(points)))
        for cluster, share in zip(
            self.clusters, np.exp(np.maximum(logs - best, -200)), strict=True
        ):
            shares[cluster] += share
        cluster = shares.argmax(axis=0).astype(np.int16)
        subgroup = np.where(self.clusters[:, None] == cluster, logs, -np.inf).argmax(axis=0)
        # Python's sum adds in one order, however many rows there are.
        score = uniform - best - np.log(sum(shares))
        return score, cluster, subgroup, squares.min(axis=0) > self.reaches[counts - 1]

    def _marginals(self, points: Floats) -> tuple[Floats, Floats]:
        """(components, rows): squared distances and peak log densities, on the present cells."""
        (centers,), _, (constants,) = self.components
        is_missing, p, precisions = np.isnan(points), points.shape[1], padded(self._precisions)
        counts = p - is_missing.sum(axis=1)
        log_peaks = np.array([log_peak(self.freedom, count) for count in range(p + 1)])
        # A Gaussian's log density at its centre depends only on which cells are missing.
        _, firsts, patterns = np.unique(
            is_missing @ 2.0 ** np.arange(p), return_index=True, return_inverse=True
        )
        cells, squares, peaks = np.vstack([points, points[firsts]]), [], []
        for one, center in enumerate(centers):
            cells[len(points) :] = np.where(is_missing[firsts], np.nan, center)
            labels, none = np.full(len(cells), one, np.int16), np.zeros(cells.shape, bool)
            found = conditionals(cells, none, labels, centers, precisions, np.zeros(len(centers)))
            own, central = found.log_densities[: len(points)], found.log_densities[len(points) :]
            squares.append(np.maximum(2 * (central[patterns] - own), 0))
            peaks.append(constants[one] + central[patterns])
        return np.array(squares), np.array(peaks) + counts / 2 * LOG_2PI + log_peaks[
            counts
        ] - log_peaks[p]
