"""Groups too small to show a peak: a search of so few rows finds as large a gap by chance."""

import math

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.cluster_steps import TclustSteps
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.gaussians import free_parameters
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.quadratics import discriminate
from trimwatch.algorithms.kernels.tiles import tile

_MOST_ROWS, _MOST_GROUPS = 300, 12
_ALPHA, _RATIO, _EFFORT = 0.05, 100.0, 0.3
_ROUGHLY = SearchSettings.parse({"tolerance": 1e-3})
# In pooled deviations. The slices of an even scatter are 3.5 apart, and of a normal one 2.7.
_APART = 5.0
# A group under this share of the largest is more likely a clump of outliers.
_LIKE_SIZE = 1 / 3
# With more rows in no group, those could be what joins the groups.
_LEAST_COVER = 0.85
_PATIENCE = 2
# In log-likelihood, beyond BIC. Lower finds closer groups, and cuts up more even scatters.
_MARGIN = 5.0


def small_groups(
    values: Floats, known: int, least: int, always_enough: int, random: Generator
) -> list[Indices]:
    """TCLUST's partition by BIC, if it has more than the `known` groups, all plainly apart."""
    (rows, columns), tiles = values.shape, tile(values)
    most = min(rows // least, _MOST_GROUPS)
    if rows > _MOST_ROWS or most <= known:
        return []
    penalty = free_parameters(columns) / 2 * math.log(rows)
    best, best_k, groups = -np.inf, known, list[Indices]()
    for k in range(known, most + 1):
        if k > best_k + _PATIENCE:
            break
        steps = TclustSteps(k, _ALPHA, _RATIO)
        found = search(steps, tiles, _ROUGHLY, random, effort=_EFFORT)
        if (score := found.objectives[0] - k * penalty - (k > known) * _MARGIN) <= best:
            continue
        best, best_k, state = score, k, take(found.states, slice(1))
        nearest = discriminate(tiles, steps.quadratics(state)).labels[0, :rows]
        sizes = np.bincount(nearest, minlength=k)
        enough = np.clip(_LIKE_SIZE * sizes.max(), least, max(least, always_enough))
        large = np.flatnonzero((sizes >= enough) & (state.counts[0] > columns + 1))
        covers = sizes[large].sum() >= _LEAST_COVER * rows
        if covers and len(large) > max(known, len(groups)) and _are_apart(state, large):
            kept = steps.assign(tiles, state).labels[0, :rows]
            groups = [np.flatnonzero(kept == label) for label in large]
    return groups


def _are_apart(state: Moments, chosen: Indices) -> bool:
    counts, centers, scatters = (part[0, chosen] for part in state)
    first, second = np.triu_indices(len(chosen), 1)
    sums = scatters * counts[:, None, None]
    pooled = (sums[first] + sums[second]) / (counts[first] + counts[second])[:, None, None]
    gaps = centers[first] - centers[second]
    squares = np.einsum("ai,aij,aj->a", gaps, np.linalg.pinv(pooled, hermitian=True), gaps)
    return bool(squares.min() > _APART**2)
