"""The reweighting steps, which lower the trimming level from alpha to alpha_l."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.distances import by_distance
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats
from trimwatch.algorithms.kernels.consistency import consistency_factor, hotelling_bound
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.restriction import least_resolved
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import Tiles

# With fewer rows for each column, a cluster's covariance is too unsure to judge rows by as it is.
_SURE_ROWS = 25
# More would let a cluster of a few rows take in the outliers around it.
_MOST_WIDENING = 3


class Reweighted(NamedTuple):
    gaussians: Gaussians
    """A batch of one model."""
    path: Floats
    """The share of rows beyond the cut-off at each step."""
    is_stale: Flags
    """(k,): the clusters that the last step could not refit."""


def squared_reach(columns: int, alpha_l: float) -> float:
    return float(chdtri(columns, alpha_l))


def choosers(densities: Quadratics, by_density: bool) -> Quadratics:
    """What picks a row's cluster: its density there, or else its distance."""
    return densities if by_density else by_distance(densities)


def require_some(count: int, alpha_l: float) -> None:
    if not count:
        raise InvalidInput(f"alpha_l = {alpha_l:g} discards every row. Lower it.")


def reweight(
    tiles: Tiles,
    start: Gaussians,
    alpha: float,
    alpha_l: float,
    steps: int,
    improved: bool,
    widens: bool,
) -> Reweighted:
    (_, k, p), rows = start.centers.shape, tiles.rows
    reach, current, path = squared_reach(p, alpha_l), start, []
    for level in np.linspace(alpha, alpha_l, steps + 1)[1:]:
        labels, squares = nearest_clusters(tiles, choosers(current.quadratics, improved))
        inside = int(np.count_nonzero(squares <= reach))
        require_some(inside, alpha_l)
        # Both sets hold the nearest rows, so their intersection is the smaller of them.
        used = min(kept_rows(rows, level), inside)
        if used == inside:
            labels[squares > reach] = TRIMMED
        else:
            keep_best(-squares[None], labels[None], rows, used)
        counts, centers, scatters = moments(tiles, labels[None], k)
        # The rows within reach themselves lack the tail alpha_l of their clusters.
        factor = consistency_factor(used / inside * (1 - alpha_l if improved else 1), p)
        variances, axes = decompose(scatters)
        variances *= (factor * counts / np.maximum(counts - 1, 1))[..., None]
        if widens:  # Or each row that falls out would narrow its cluster, and push out the next.
            widening = hotelling_bound(counts, p, alpha_l) / reach
            variances *= np.where(counts < _SURE_ROWS * p, widening.clip(1, _MOST_WIDENING), 1)[
                ..., None
            ]
        stale = (counts <= p) | (variances <= least_resolved(variances)).any(axis=-1)
        centers[stale], axes[stale] = current.centers[stale], current.axes[stale]
        variances[stale] = current.variances[stale]
        current = Gaussians(counts / used * (inside / rows), centers, variances, axes)
        path.append(1 - inside / rows)
    return Reweighted(current, np.array(path), stale[0])
