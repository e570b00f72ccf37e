"""Which components belong to one cluster: all the merges, from the most obvious to the least.

Two components are apart if their rows, seen along the line between them, have a valley, as in
the dip method of Hennig (2010). Groups of components are as far apart as their nearest two.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.details import Reading
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.merging.search import Rung
from trimwatch.algorithms.methods.merging.steps import SHARED

_RUNNERS_UP = 3
# Components are compared within so many pooled standard deviations. Farther ones are apart.
_REACH = 8.0
# An empty valley's depth says only how many rows there are. So each deviation past this
# counts as one more error.
_WIDE = 5.5
# Two Gaussians of one shape have no valley if they are nearer than this.
_CONCENTRIC = 2.0
# In deviations times the distance. Wider is steadier, and fills narrow valleys in.
_BANDWIDTH = 0.14
# The error of a valley's depth however many rows there are, since the components' borders ripple.
_RIPPLE = 0.07
# The depth that a valley needs, in errors, grows by this for each factor of e in the smaller
# component's rows, from none at so many. Few rows show no sure valley even between true groups.
_PER_ROWS, _FEW_ROWS = 0.4, 70
# And by this for each factor of e in the components, since each border between the pieces of one
# cluster may dip by chance. Those of one shape are less often pieces than those of their own.
_SHARED_CROWDING, _CROWDING = 0.25, 0.95
# A component has this share of its rows beyond so many deviations on one side, and a piece of a
# flat cluster has none. A higher weight keeps flat clusters whole, and merges more bounded ones.
_TAIL_SHARE, _TAIL_FROM, _TAIL_WEIGHT = 0.026, 2.2, 0.8
# A dense group beside a diffuse one has a step between them and no valley. The log of their peaks'
# ratio, over the root of the columns, counts by this weight. More cuts the tails off skewed ones.
_CONTRAST = 0.4
# It sets only the scale of `merge_threshold`: doubling that asks for about three errors more.
_ERRORS_PER_NAT = 4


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
    shares = steps.memberships(tiles, rung.state)
    # The levels of a rounded column are no clusters.
    points = tiles.as_rows() + random.normal(size=(tiles.rows, tiles.columns)) * steps.floors**0.5
    sizes, log_separations = shares.sum(axis=1), _log_separations(rung, points, shares)
    groups, merged = [np.arange(k)], []
    for _ in range(k - 1):
        group = groups[-1]
        together = group[:, None] == group
        rows, apart = together @ sizes, np.where(together, np.inf, log_separations)
        # Of groups that are apart, the small ones give way first when fewer clusters are asked for.
        smallness = np.minimum.outer(rows, rows).clip(1) * len(set(group)) / sizes.sum()
        apart *= np.where(apart > 0, np.sqrt(smallness.clip(max=1)), 1)
        a, b = divmod(int(apart.argmin()), k)
        groups.append(np.where(group == group[b], group[a], group))
        merged.append(apart[a, b])
    totals = np.array([np.bincount(group, sizes)[group] for group in groups])
    # Fewer rows that lie together are outliers, so that a burst of like errors is still flagged.
    least = max(4.5, min(table_rows / 200, table_rows**0.5 / 3))
    is_large = totals >= np.minimum(
        least * tiles.rows / table_rows, totals.max(axis=1, keepdims=True)
    )
    return Tree(
        rung, np.array(groups), np.exp(np.maximum.accumulate(merged).clip(max=50)), is_large
    )


def _log_separations(rung: Rung, points: Floats, shares: Floats) -> Floats:
    """(k, k), and 0 at the limit. Components that are not neighbours get their distance."""
    (centers,), (whitening,), (peaks,) = rung.steps.quadratics(rung.state)
    factors, gaps = np.linalg.inv(whitening), centers[:, None] - centers
    scatters = factors @ factors.swapaxes(1, 2)
    directions = np.linalg.solve((scatters[:, None] + scatters) / 2, gaps[..., None])[..., 0]
    distances = np.sqrt(np.abs((directions * gaps).sum(axis=2))) + 1e-9
    needed = _PER_ROWS * np.log((shares.sum(axis=1) + 1) / _FEW_ROWS)
    needed += np.log(len(centers)) * (
        _CROWDING if rung.steps.pooling < SHARED else _SHARED_CROWDING
    )
    found = distances.clip(1)
    for a, b in np.argwhere(np.triu(distances < _REACH, 1)):
        weights, direction = shares[a] + shares[b], directions[a, b] / distances[a, b]
        along = (points[weights > 0] - centers[b]) @ direction
        deviations = np.sqrt(scatters[[b, a]] @ direction @ direction) + 1e-9
        evidence = _two_heaps(along, weights[weights > 0], distances[a, b], deviations)
        evidence += _CONTRAST * abs(peaks[a] - peaks[b]) / points.shape[1] ** 0.5
        found[a, b] = found[b, a] = evidence - needed[[a, b]].min()
    return np.asarray(np.minimum(found / _ERRORS_PER_NAT, distances - _CONCENTRIC))


def _two_heaps(along: Floats, weights: Floats, distance: float, deviations: Floats) -> float:
    """The evidence for heaps at 0 and at `distance`: how far the log density midway lies below
    theirs, in standard errors, and whether they have outer tails."""
    places, contrast = np.linspace(0, distance, 3), np.array([0.5, -1, 0.5])
    widths = _BANDWIDTH * distance * np.linspace(deviations[0], deviations[1], 3)
    offsets = (along - places[:, None]) / widths[:, None]
    counts = np.exp(-0.5 * np.minimum(offsets**2, 100)) @ weights + 0.3
    depth = contrast @ np.log(counts / widths) / np.sqrt(contrast**2 @ (1 / counts) + _RIPPLE**2)
    low, high = places[::2] + _TAIL_FROM * deviations * [-1, 1]
    tails = (weights @ ((along < low) | (along > high)) + 2) / (_TAIL_SHARE * weights.sum() + 2)
    return float(depth + _TAIL_WEIGHT * np.log(tails) + max(distance - _WIDE, 0))
