"""The round clusters of snipped k-means, and the search for their centres."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.robust import median_deviations
from trimwatch.algorithms.fitting.block_search import Sheet, search_blocks
from trimwatch.algorithms.fitting.cells import CUTOFF
from trimwatch.algorithms.fitting.cluster_steps import WIDE
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Labels
from trimwatch.algorithms.kernels.blocks import START_CAP, Blocks, Rules
from trimwatch.algorithms.kernels.capped import largest_cells, nearest_centers
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.conditional import Conditionals
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.snipping.choice import ANYWHERE, Snips
from trimwatch.algorithms.methods.snipping.clusters import (
    Clusters,
    Flagging,
    Limits,
    Solution,
    without_empty,
)

# The variance of a normal that is cut off at CUTOFF.
_VARIANCE_WITHIN_CUTOFF = 0.9883
_STARTS_PER_CLUSTER = 12
_SAMPLE_ROWS = 8192
ROUGH = 1e-4


@dataclass(frozen=True)
class Spheres(Clusters):
    """The clusters of k-means. To judge cells, they share one variance for each column."""

    def flag(
        self,
        cells: Floats,
        held: Snips | None = None,
        reach: int = ANYWHERE,
        rule: Flagging | None = None,
    ) -> Snips:
        deviations, cutoff = np.sqrt(self.variances[0]), rule.normal_cutoff if rule else CUTOFF
        own, _ = nearest_centers(
            tile(cells, scales=deviations), self.centers / deviations, cutoff**2
        )
        gaps = cells - self.centers.take(own, axis=0)
        return Snips(own, np.abs(gaps, out=gaps) > cutoff * deviations)

    def conditionals(self, cells: Floats, snips: Snips) -> Conditionals:
        expected, variances = self.centers.take(snips.labels, axis=0), self.variances[0]
        costs = (cells - expected) ** 2 / variances + (np.log(variances) + LOG_2PI)
        costs[snips.mask | np.isnan(cells)] = 0.0
        spread = np.broadcast_to(variances, cells.shape)
        return Conditionals(-0.5 * costs.sum(axis=1), expected, spread, np.empty(0))

    def refitted(
        self, cells: Floats, snips: Snips, limits: Limits, found: Conditionals | None = None
    ) -> Self:
        counts, sums, squares = self.kept_moments(cells, snips)
        centers, squares = self.centers + sums / np.maximum(counts, 1), squares.sum(axis=0)
        degrees = np.maximum(counts.sum(axis=0) - len(centers), 1)
        variances = squares / degrees / _VARIANCE_WITHIN_CUTOFF + limits.rounding + LEAST_VARIANCE
        counts = cluster_sizes(snips.labels, len(centers)).astype(float)
        return type(self)(counts, centers, np.tile(variances, (len(centers), 1)))

    def kept_moments(self, cells: Floats, snips: Snips) -> Floats:
        """(3, k, p): the number of kept cells, and the sums of their gaps and squared gaps."""
        sums = np.zeros((3, *self.centers.shape))
        _add_kept(cells, snips.labels, snips.mask, self.centers, sums)
        return sums


@kernel
def _add_kept(cells: Floats, labels: Labels, mask: Flags, centers: Floats, sums: Floats) -> None:
    for row, label in enumerate(labels):
        for column in range(cells.shape[1] if label >= 0 else 0):
            gap = cells[row, column] - centers[label, column]
            if gap == gap and not mask[row, column]:
                sums[0, label, column] += 1
                sums[1, label, column] += gap
                sums[2, label, column] += gap * gap


def usual_starts(k: int, columns: int) -> int:
    """Many columns set clusters far apart, and make each start dear."""
    return 1 if k == 1 else _STARTS_PER_CLUSTER * min(max(k, 3), 12) // (1 + (columns > 2 * WIDE))


def snipped_kmeans(
    sheet: Sheet, k: int, rules: Rules, starts: int, random: Generator, warm: Sequence[Floats] = ()
) -> Solution[Spheres]:
    """From random starts and from the `warm` centres. Its variances are robust, and may be 0."""
    p, given = sheet.values.shape[1], None
    if warm:
        own_groups = np.tile(np.arange(p, dtype=np.int16), (len(warm), 1))
        given = Blocks(np.array(warm), own_groups, np.full(len(warm), START_CAP))
    blocks, runs = search_blocks(sheet, (k, p), rules, starts, random, given)
    centers, labels, iterations = blocks.centers[0], runs.labels[0], int(runs.iterations[0])
    residuals = np.where(labels[:, None] >= 0, sheet.values - centers[labels], np.nan)
    variances = np.tile(median_deviations(residuals[:_SAMPLE_ROWS]) ** 2, (k, 1))
    clusters = Spheres(cluster_sizes(labels, k).astype(float), centers, variances)
    found = without_empty(clusters, Snips(labels, largest_cells(residuals**2, rules.snips)[0]))
    return Solution(*found, iterations=iterations, converged=iterations < rules.max_iterations)
