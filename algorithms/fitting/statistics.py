"""The monitoring statistics of clusters with a centre and a distance."""

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.distances import squares_from
from trimwatch.algorithms.fitting.quality import separation, silhouette
from trimwatch.algorithms.fitting.results import Statistics
from trimwatch.algorithms.kernels.arrays import Labels
from trimwatch.algorithms.kernels.quadratics import Quadratics


def partition_statistics(
    data: Scaled, quadratics: Quadratics, labels: Labels, unit: float = 1.0
) -> Statistics:
    """minD and maxD of Farcomeni and Dotto (2018), the silhouette and the separation."""
    tiles, labels = data.tiles, labels[data.table.order]
    squares = squares_from(tiles, quadratics)
    kept, trimmed = np.flatnonzero(labels >= 0), np.flatnonzero(labels < 0)
    own = squares.ravel().take(kept + labels.take(kept) * np.intp(tiles.rows))
    return {
        "min_d": unit * float(squares.take(trimmed, 1).min()) ** 0.5 if len(trimmed) else None,
        "max_d": unit * float(own.max(initial=0.0)) ** 0.5,
        "separation": separation(quadratics.centers[0] * data.scaling.unit),
        **silhouette(tiles, labels),
    }
