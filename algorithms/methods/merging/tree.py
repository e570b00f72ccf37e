"""Which components belong to one cluster: all the merges, from the most obvious to the least.

Two groups of components are apart if the density of the rows has a valley between them, or if they
share few rows. Hennig (2010) compares rules of both kinds.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.details import Reading
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.merging.search import Rung

_RUNNERS_UP = 3
# Valleys are measured on so many rows. More would show shallower ones.
_ROWS = 8192
# Components are neighbours within so many pooled standard deviations, and among the nearest few.
_REACH, _NEIGHBORS = 9.0, 6
# Where the density is taken, with one component's centre at 0 and the other's at 1.
_PLACES = np.linspace(-0.25, 1.25, 19)
_BETWEEN = (_PLACES >= 0) & (_PLACES <= 1)
# In standard deviations along the line. Wider is steadier, and fills narrow valleys in.
_BANDWIDTH = 0.4
# A valley counts once its depth, less so many standard errors, is over this logarithm.
_ERRORS, _LEAST_DEPTH = 2.6, 0.15
# How much it adds that two groups touch only far below their peaks, as through a thin bridge.
_DESCENT = 0.17
# Two of m components are apart if they share under _OVERLAP / m**_CROWDING of the smaller's rows.
# The more components a table takes, the likelier each is to be a mere piece of a cluster.
_OVERLAP, _CROWDING = 0.65, 1.48
# Nearer centres, in pooled deviations, are a core and its tails, however few rows they share.
_CONCENTRIC = 1.5


@dataclass(frozen=True)
class Tree:
    rung: Rung
    groups: Indices
    """(components, components): each one's group after 0, 1, ... merges."""
    separations: Floats
    """Of each merge, never falling."""
    is_large: Flags
    """(components, components): whether each one's group then has the rows to be a cluster."""

    def merges_below(self, threshold: float) -> int:
        return int(np.searchsorted(self.separations, threshold))

    def count(self, merges: int) -> int:
        return len(np.unique(self.groups[merges, self.is_large[merges]]))

    def cut(self, k: int | None, threshold: float) -> tuple[int, Labels]:
        """The number of merges, and each component's cluster, or -1 if it is in none."""
        merges, levels = self.merges_below(1 if k else threshold), range(len(self.groups))
        if k and (exact := [at for at in levels if self.count(at) == k]):
            merges = min(exact, key=lambda at: abs(at - merges))
        is_kept = self.is_large[merges]
        if k and not exact:
            merges, is_kept = max(len(levels) - k, 0), np.ones(len(levels), bool)
        clusters = np.full(len(levels), -1, np.int16)
        clusters[is_kept] = np.unique(self.groups[merges, is_kept], return_inverse=True)[1]
        return merges, clusters

    def readings(self, merges: int) -> list[Reading]:
        """Other numbers of clusters, by how little the default threshold must move to give them."""
        found: list[Reading] = []
        for at, (low, high) in enumerate(pairwise([0.0, *self.separations.tolist(), np.inf])):
            if low < high:
                middle = (low * min(high, 4 * low)) ** 0.5 if low else min(high / 2, 1.0)
                margin = max(low, 1 / high, 1.0)
                found.append({"k": self.count(at), "merge_threshold": middle, "margin": margin})
        by_k: dict[int, Reading] = {}
        for reading in sorted(found, key=lambda reading: reading["margin"]):
            by_k.setdefault(reading["k"], reading)
        return [reading for k, reading in by_k.items() if k != self.count(merges)][:_RUNNERS_UP]


def tree_of(rung: Rung, tiles: Tiles, table_rows: int, random: Generator) -> Tree:
    """`tiles` are the first of `table_rows`."""
    steps, k = rung.steps, rung.steps.k
    models, shares = steps.quadratics(rung.state), steps.memberships(tiles, rung.state)
    points = tiles.window(_ROWS).as_rows()
    # The levels of a rounded column are no clusters.
    points += random.normal(size=points.shape) * np.sqrt(steps.floors)
    peaks = np.logaddexp.reduce(steps.log_densities(models, models.centers[0]), axis=0)
    distances, depths = _depths(points, shares[:, : len(points)], models)
    sizes, shared = shares.sum(axis=1), shares @ shares.T

    groups, separations = [np.arange(k)], []
    for _ in range(k - 1):
        group = groups[-1]
        together = group[:, None] == group
        tops, rows = np.where(together, peaks, -np.inf).max(axis=1), together @ sizes
        descents = np.minimum.outer(tops, tops) - np.minimum.outer(peaks, peaks)
        by_valley = depths + _DESCENT * descents - _LEAST_DEPTH
        overlaps = together @ shared @ together / np.minimum.outer(rows, rows).clip(1)
        by_overlap = np.log(_OVERLAP / k**_CROWDING / overlaps.clip(1e-4)) / 2
        by_overlap = np.minimum(by_overlap, np.where(distances < _CONCENTRIC, -0.5, np.inf))
        apart = np.where(together, np.inf, np.maximum(by_valley, by_overlap))
        # Of groups that are apart, the small ones give way first when fewer clusters are asked for.
        smallness = np.minimum.outer(rows, rows).clip(1) * len(set(group)) / sizes.sum()
        apart *= np.where(apart > 0, np.sqrt(smallness.clip(max=1)), 1)
        a, b = divmod(int(apart.argmin()), k)
        groups.append(np.where(group == group[b], group[a], group))
        separations.append(apart[a, b])
    totals = (
        np.array([np.bincount(group, sizes)[group] for group in groups]) * table_rows / tiles.rows
    )
    # Fewer rows that lie together are outliers, so that a burst of like errors is still flagged.
    least = max(4.5, min(table_rows / 200, table_rows**0.5 / 3))
    is_large = totals >= np.minimum(least, totals.max(axis=1, keepdims=True))
    return Tree(
        rung, np.array(groups), np.exp(np.maximum.accumulate(separations).clip(max=50)), is_large
    )


def _depths(points: Floats, shares: Floats, models: Quadratics) -> tuple[Floats, Floats]:
    """(k, k): distances, and valleys. Pairs that are not neighbours get their distance again."""
    centers, whitening = models.centers[0], models.whitening[0]
    factors = np.linalg.inv(whitening)
    scatters = factors @ factors.swapaxes(1, 2)
    gaps = centers[:, None] - centers
    precisions = np.linalg.inv((scatters[:, None] + scatters) / 2)
    distances = np.sqrt(np.abs(np.einsum("abi,abij,abj->ab", gaps, precisions, gaps)))
    is_near = (distances.argsort().argsort() <= _NEIGHBORS) & (distances < _REACH)
    depths = np.maximum(distances, _CONCENTRIC)
    for a, b in np.argwhere(np.triu(is_near | is_near.T, 1)):
        # A bent cluster's ridge passes through the rows that the two share, if there are any.
        offsets, gap, border = points - centers[b], gaps[a, b], shares[a] * shares[b]
        waypoint = (border @ offsets + 0.1 * gap) / (border.sum() + 0.2)
        depths[a, b] = depths[b, a] = _valley(
            offsets, waypoint, gap, precisions[a, b], scatters[[b, a]]
        )
    return distances, depths


def _valley(
    points: Floats, waypoint: Floats, gap: Floats, precision: Floats, scatters: Floats
) -> float:
    """The log of the lower peak over the valley, on the way from 0 to `gap`, less its errors.

    The rows count by their nearness to that way, so a bent cluster's far side plays no part.
    """
    distance = np.sqrt(gap @ precision @ gap) + 1e-9
    direction = precision @ gap / distance
    along = points @ direction
    turn = float(waypoint @ direction / distance)
    detours = np.interp(along / distance, [0, min(max(turn, 0.2), 0.8), 1], [0, 1, 0])
    points = points - detours[:, None] * (waypoint - turn * gap)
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
