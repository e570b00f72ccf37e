"""The monitoring statistics of clusters with a centre and a distance."""

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.quality import separation, silhouette
from trimwatch.algorithms.fitting.results import Statistics
from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.compiled import kernel
from trimwatch.algorithms.kernels.quadratics import Quadratics, discriminate


def partition_statistics(
    data: Scaled, quadratics: Quadratics, labels: Labels, unit: float = 1.0
) -> Statistics:
    """minD and maxD of Farcomeni and Dotto (2018), the silhouette and the separation."""
    tiles, labels = data.tiles, labels[data.table.order]
    level = quadratics._replace(constants=np.zeros(quadratics.constants.shape))
    nearest, farthest = _extremes(discriminate(tiles, level, by_cluster=True).by_cluster[0], labels)
    return {
        "min_d": unit * nearest if nearest < np.inf else None,
        "max_d": unit * farthest,
        "separation": separation(quadratics.centers[0] * data.scaling.unit),
        **silhouette(tiles, labels),
    }


@kernel
def _extremes(discriminants: Floats, labels: Labels) -> tuple[float, float]:
    """How near a trimmed row comes to any cluster, and how far a kept row is from its own."""
    best, worst = -np.inf, 0.0
    for row in range(len(labels)):
        if labels[row] >= 0:
            worst = min(worst, discriminants[labels[row], row])
        else:
            for cluster in range(len(discriminants)):
                best = max(best, discriminants[cluster, row])
    return np.sqrt(abs(2 * best)), np.sqrt(abs(2 * worst))
