"""Distances from rows to plain centres (k, p)."""

import numpy as np

from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import Floats, Indices, Labels
from trimwatch.algorithms.kernels.quadratics import spheres, squared_distances
from trimwatch.algorithms.kernels.tiles import Tiles


def distances_to(tiles: Tiles, centers: Floats) -> Floats:
    """(k, rows)"""
    return np.asarray(np.sqrt(np.abs(squared_distances(tiles, centers))))


def nearest_centers(tiles: Tiles, centers: Floats) -> tuple[Labels, Floats]:
    """Each row's nearest centre, and its distance from that."""
    labels, squares = nearest_clusters(tiles, spheres(centers[None]))
    return labels, np.sqrt(squares)


def by_falling_size(tiles: Tiles, centers: Floats) -> tuple[Indices, Labels]:
    """All the centres, by their rows and then by position, and each row's place in that order.

    A centre that is no row's nearest stays, since it still has members.
    """
    order = np.lexsort(centers.T[::-1])
    sizes = cluster_sizes(nearest_centers(tiles, centers[order])[0], len(centers))
    order = order[(-sizes).argsort(kind="stable")]
    return order, nearest_centers(tiles, centers[order])[0]
