"""Comparing partitions of the same rows, by their cross tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.kernels.compiled import kernel

# Lower lets more of a border between clusters shift before they count as others.
_LEAST_OVERLAP = 0.9
_MOST_LOST = 0.2


def cross_tables(first: NDArray[np.integer], others: NDArray[np.integer]) -> Indices:
    """For each of the others, the usable rows counted by their two labels, the trimmed first."""
    height, width = max(int(first.max()), 0) + 3, max(int(others.max()), 0) + 3
    tables = np.zeros((len(others), height, width), np.int64)
    # A copy, since stored labels may be read-only and the kernel would be compiled again for them.
    _tally(first.astype(np.int16), others, tables)
    return tables[:, 1:, 1:]


def cross_table(first: Labels, second: Labels) -> Indices:
    return np.asarray(cross_tables(first, second[None].astype(np.int16))[0])


@kernel
def _tally(first: Labels, others: NDArray[np.integer], tables: Indices) -> None:
    for other in range(len(others)):
        for row in range(len(first)):
            tables[other, np.uint64(first[row] + 2), np.uint64(others[other, row] + 2)] += 1


def adjusted_rand_index(table: Indices) -> float:
    """Of a cross table: 1 for equal partitions, about 0 for chance (Hubert and Arabie, 1985)."""
    sizes = table, table.sum(axis=1), table.sum(axis=0), table.sum()
    both, rows, columns, every = (float((size * (size - 1)).sum()) for size in sizes)
    chance = rows * columns / max(every, 1)
    room = (rows + columns) / 2 - chance
    return (both - chance) / room if room > 1e-12 * every else 1.0


def has_same_clusters(table: Indices) -> bool:
    """Whether each cluster of either partition is one of the other's, on the rows that both keep.

    Unlike `are_alike`, this sees a small cluster that has moved.
    """
    kept = table[1:, 1:]
    return kept.shape[0] == kept.shape[1] > 0 and all(
        (kept.max(axis=axis) > _LEAST_OVERLAP * kept.sum(axis=axis)).all() for axis in (0, 1)
    )


def keeps_clusters(labels: Labels, base: Labels) -> bool:
    """Whether the clusters are those of `base`, and none has lost much to heavier trimming."""
    table = cross_table(base, labels)
    return has_same_clusters(table) and all(table[1:, 0] <= _MOST_LOST * table[1:].sum(axis=1))


def best_matching(table: Indices) -> tuple[Indices, Indices]:
    """The pairs of a row and a column, none used twice, that hold the most counts."""
    # Importing scipy.optimize takes a third of a second, which a single fit need not pay.
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(table, maximize=True)
    shared = table[rows, columns] > 0
    return rows[shared], columns[shared]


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
