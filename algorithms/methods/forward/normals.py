"""Normal fits to groups of rows, and distances from them."""

import numpy as np

from trimwatch.algorithms.kernels.arrays import TRIMMED, Indices, Labels
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.quadratics import Quadratics
from trimwatch.algorithms.kernels.tiles import Tiles


def labelled(rows: int, groups: list[Indices]) -> Labels:
    labels = np.full(rows, TRIMMED, np.int16)
    for label, group in enumerate(groups):
        labels[group] = label
    return labels


def sample_moments(tiles: Tiles, labels: Labels, k: int) -> Moments:
    """Each cluster's moments, with the divisor m - 1 that the envelopes assume."""
    counts, centers, scatters = moments(tiles, labels[None], k)
    return Moments(
        counts, centers, scatters * (counts / np.maximum(counts - 1, 1))[..., None, None]
    )


def normals(fitted: Moments) -> Quadratics:
    return Gaussians.of(*fitted).floored().quadratics
