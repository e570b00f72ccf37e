"""How far apart partitions of the same rows are, over the rows that both keep."""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.algorithms.monitoring.agreement import best_matching


class Distances(NamedTuple):
    """From one partition to each of several."""

    hamming: Floats
    """The chance that two rows are together in one partition and apart in the other."""
    chance: Floats
    """What that would be for independent partitions with the same cluster sizes."""
    trimmed: Floats
    """The Jaccard distance between the sets of trimmed rows."""


def distances(tables: Indices) -> Distances:
    kept = tables[:, 1:, 1:]
    # Pairs of rows are counted in integers, so that equal partitions are exactly 0 apart.
    first, second = ((kept.sum(axis=axis) ** 2).sum(axis=1) for axis in (2, 1))
    both, pairs = (kept**2).sum(axis=(1, 2)), np.maximum(kept.sum(axis=(1, 2)), 1) ** 2
    by_one = tables[:, 0, 1:].sum(axis=1) + tables[:, 1:, 0].sum(axis=1)
    return Distances(
        (first + second - 2 * both) / pairs,
        (first + second - 2 * first * (second / pairs)) / pairs,
        by_one / np.maximum(by_one + tables[:, 0, 0], 1),
    )


def are_alike(tables: Indices, epsilon: float) -> Flags:
    """Whether at most a share epsilon of the rows disagree, under the best matching of labels."""
    kept = tables[:, 1:, 1:]
    needed = (1 - epsilon) * kept.sum(axis=(1, 2)) - 1e-9
    # Each cluster's favourite bounds the matching, and is the matching unless two share one.
    largest = kept.max(axis=2)
    alike: Flags = largest.sum(axis=1) >= needed
    favourites = np.where(largest > 0, kept.argmax(axis=2), -1 - np.arange(kept.shape[1]))
    for at in np.flatnonzero(alike & (np.diff(np.sort(favourites)) == 0).any(axis=1)):
        alike[at] = kept[at][best_matching(kept[at])].sum() >= needed[at]
    return alike


def best_jaccards(tables: Indices) -> Floats:
    """For each cluster of the first partition, its Jaccard index with the likest of the other's.

    Trimmed rows belong to no cluster. NaN where none of a cluster's rows was counted.
    """
    ours, theirs = tables.sum(axis=2)[:, 1:, None], tables.sum(axis=1)[:, None, 1:]
    shared = tables[:, 1:, 1:]
    best = (shared / np.maximum(ours + theirs - shared, 1)).max(axis=2)
    return np.where(ours[..., 0] > 0, best, np.nan)
