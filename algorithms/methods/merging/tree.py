"""Which components belong to one cluster: all the merges, from the most obvious to the least.

Two groups of components are apart if the density of the rows has a valley between them, or if they
share few rows. Hennig (2010) compares rules of both kinds.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.merging.search import Rung

# Valleys are measured on so many rows. More would show shallower ones.
_ROWS = 8192
# Components are neighbours within so many pooled standard deviations, and among the nearest few.
_REACH, _NEIGHBORS = 9.0, 6
# Where the density is taken, with one component's centre at 0 and the other's at 1.
_PLACES = np.linspace(-0.25, 1.25, 19)
_BETWEEN = (_PLACES >= 0) & (_PLACES <= 1)
# In standard deviations along the line. Wider is steadier, and fills narrow valleys in.
_BANDWIDTH = 0.4
# A valley counts once its depth, less so many standard errors, is a factor of e**0.39, or 1.5.
_ERRORS, _LEAST_DEPTH = 2.2, 0.39
# How much it adds that two groups touch only far below their peaks, as through a thin bridge.
_DESCENT = 0.27
# Two of m components are apart if they share under _OVERLAP / m**_CROWDING of the smaller's rows.
# The more components a table takes, the likelier each is to be a mere piece of a cluster.
_OVERLAP, _CROWDING = 0.8, 1.5


@dataclass(frozen=True)
class Tree:
    rung: Rung
    groups: Indices
    """(components, components): each one's group after 0, 1, ... merges."""
    separations: Floats
    """Of each merge, never falling."""

    def merges_below(self, threshold: float) -> int:
        return int(np.searchsorted(self.separations, threshold))


def tree_of(rung: Rung, tiles: Tiles, random: Generator) -> Tree:
    steps, k = rung.steps, rung.steps.k
    models, shares = steps.quadratics(rung.state), steps.memberships(tiles, rung.state)
    points = tiles.window(_ROWS).as_rows()
    # The levels of a rounded column are no clusters.
    points += random.normal(size=points.shape) * np.sqrt(steps.floors)
    peaks = np.logaddexp.reduce(steps.log_densities(models, models.centers[0]), axis=0)
    depths, sizes, shared = _depths(points, models), shares.sum(axis=1), shares @ shares.T

    groups, separations = [np.arange(k)], []
    for _ in range(k - 1):
        group = groups[-1]
        together = group[:, None] == group
        tops, rows = np.where(together, peaks, -np.inf).max(axis=1), together @ sizes
        descents = np.minimum.outer(tops, tops) - np.minimum.outer(peaks, peaks)
        by_valley = depths + _DESCENT * descents - _LEAST_DEPTH
        overlaps = together @ shared @ together / np.minimum.outer(rows, rows).clip(1)
        by_overlap = np.log(_OVERLAP / k**_CROWDING / overlaps.clip(1e-4)) / 2
        apart = np.where(together, np.inf, np.maximum(by_valley, by_overlap))
        a, b = divmod(int(apart.argmin()), k)
        groups.append(np.where(group == group[b], group[a], group))
        separations.append(apart[a, b])
    return Tree(rung, np.array(groups), np.exp(np.maximum.accumulate(separations).clip(max=50)))


def _depths(points: Floats, models: Quadratics) -> Floats:
    """(k, k): the valleys between neighbours. Other pairs get their distance, which is more."""
    centers, whitening = models.centers[0], models.whitening[0]
    factors = np.linalg.inv(whitening)
    scatters = factors @ factors.swapaxes(1, 2)
    gaps = centers[:, None] - centers
    precisions = np.linalg.inv((scatters[:, None] + scatters) / 2)
    depths: Floats = np.sqrt(np.abs(np.einsum("abi,abij,abj->ab", gaps, precisions, gaps)))
    is_near = (depths.argsort().argsort() <= _NEIGHBORS) & (depths < _REACH)
    for a, b in np.argwhere(np.triu(is_near | is_near.T, 1)):
        line = points - centers[b], gaps[a, b], precisions[a, b], scatters[[b, a]]
        depths[a, b] = depths[b, a] = _valley(*line)
    return depths


def _valley(points: Floats, gap: Floats, precision: Floats, scatters: Floats) -> float:
    """The log of the lower peak over the valley, on the way from 0 to `gap`, less its errors.

    The rows count by their nearness to that line, so a bent cluster's far side plays no part.
    """
    distance = np.sqrt(gap @ precision @ gap) + 1e-9
    direction = precision @ gap / distance
    along = points @ direction
    across = (np.einsum("ni,ni->n", points @ precision, points) - along**2) / max(2, 0.7 * len(gap))
    near = (across < 12) & (np.abs(along - distance / 2) < 0.75 * distance + 2)
    deviations = np.sqrt(scatters @ direction @ direction) + 1e-9
    widths = _BANDWIDTH * np.interp(_PLACES, [0, 1], deviations)
    offsets = (along[near] - distance * _PLACES[:, None]) / widths[:, None]
    weights = np.exp(-0.5 * np.minimum(offsets**2 + np.abs(across[near]), 100))
    counts = weights.sum(axis=1) + 0.3
    heights = np.log(counts / widths)
    rims = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    bottom = ((rims - heights) * _BETWEEN).argmax()
    depth, rim = rims[bottom] - heights[bottom], (heights == rims[bottom]).argmax()
    variance = ((weights[rim] ** 2).sum() + 0.3) / counts[rim] ** 2
    return float(depth - _ERRORS * np.sqrt(variance * (1 + np.exp(min(depth, 1)))))
