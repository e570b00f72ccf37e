"""Distances from clusters, which leave their weights and volumes aside."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate
from trimwatch.algorithms.kernels.tiles import Tiles


def by_distance(models: Quadratics) -> Quadratics:
    """The same clusters, whose discriminants are minus half the squared distances."""
    return models._replace(constants=np.zeros(models.constants.shape))


def squares_from(tiles: Tiles, models: Quadratics) -> Floats:
    """(k, rows): the squared Mahalanobis distances from each cluster of a batch of one model."""
    return (
        -2
        * discriminate(tiles, by_distance(models), by_cluster=True).by_cluster[0, :, : tiles.rows]
    )
