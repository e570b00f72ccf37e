"""A segment that lies apart but is too common to be suspect, and that no column names.

The members trim it or drop it as a light cluster, so it would take every alert. A ring differs from
it in being tighter than ordinary rows are, and a long tail in not lying apart.
"""

from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.screening.block_diagonal import gaussians_of, log_densities, split
from trimwatch.algorithms.methods.screening.columns import SOFT_FROM
from trimwatch.algorithms.methods.screening.projection import Projection, projection

# A lower share would hide smaller rings.
_LEAST_SHARE, _MOST_SHARE, _FEWEST_ROWS = 0.055, 0.25, 15
_PROBES, _ROUNDS = 48, 4
# Between its mean and the other rows', in the sum of their deviations. Nearer takes tails too.
_NEAREST = 1.75
# Of the ordinary rows' spread. Between the two a segment is regular. Narrower finds looser rings
# and more scattered frauds, and leaves the alerts to more harmless segments.
_TIGHTEST, _LOOSEST = 0.55, 3.0
# The scores of its median row and of its 97th percentile. It ranks above most rows, as it may yet
# be a fraud, but takes little more than its share of the alerts.
_MIDDLE, _HIGH = 0.7, 2.0


class Regular(NamedTuple):
    whitening: Projection
    middle: float
    unit: float

    def scores(self, cells: Tiles) -> Floats:
        return (_squares(self.whitening, cells) - self.middle) / self.unit


def find_regular(cells: Tiles, scores: Floats) -> tuple[Regular, Flags, list[Gaussians]] | None:
    """Among rows without gaps: the segment, its rows, and its Gaussian on each block."""
    rows, near = cells.rows, int(0.7 * _LEAST_SHARE * cells.rows)
    if _LEAST_SHARE * rows < _FEWEST_ROWS:
        return None
    ranked = (-scores).argsort(kind="stable")
    odd, ordinary = (
        cells.take(ranked[: 2 * near]),
        cells.take(np.sort(ranked[2 * near :])[: 2 * near]),
    )
    distances = squared_distances(tile(odd), odd[:: len(odd) // _PROBES + 1])
    seed = distances[np.partition(distances, near)[:, near].argmin()].argsort(kind="stable")[:near]
    if _spread(odd[seed]) > _LOOSEST * (usual := _spread(ordinary)):
        return None
    blocks, labels = split(cells), np.full((1, cells.padded_rows), TRIMMED, np.int16)
    inside = np.isin(np.arange(rows), ranked[seed])
    for _ in range(_ROUNDS):
        labels[0, :rows] = inside
        fits = [gaussians_of(block, labels) for block in blocks]
        inside = log_densities(blocks, fits).argmax(axis=0)[:rows] == 1
        if not near / 2 <= inside.sum() <= _MOST_SHARE * rows:
            return None
    own, others = cells.take(np.flatnonzero(inside)), cells.take(np.flatnonzero(~inside))
    line = own.mean(axis=0) - others.mean(axis=0)
    deviations = sum((part * line).sum(axis=1).std() for part in (own, others))
    is_apart = (line**2).sum() > _NEAREST * deviations
    if not (is_apart and len(own) >= _LEAST_SHARE * rows and _spread(own) > _TIGHTEST * usual):
        return None
    fits = [take(fit, slice(1, 2)) for fit in fits]
    matrices = [fit.axes[0] / np.sqrt(fit.variances[0])[:, None] for fit in fits]
    whitening = projection([fit.centers[0] for fit in fits], matrices)
    middle, high = np.quantile(_squares(whitening, cells)[inside], [0.5, 0.97])
    unit = float(max(high - middle, 2) / (_HIGH - _MIDDLE))
    return Regular(whitening, float(middle - _MIDDLE * unit), unit), inside, fits


def _squares(whitening: Projection, cells: Tiles) -> Floats:
    return whitening.squares(cells, np.ones((2, cells.columns)))[0, : cells.rows]


def _spread(rows: Floats) -> float:
    """How far the nearest tenth of the rows typically reaches from one of them."""
    # Softening makes whatever lies far out look tight.
    rows = SOFT_FROM * np.sinh(rows.clip(-100, 100) / SOFT_FROM)
    distances = np.abs(squared_distances(tile(rows), rows[:: len(rows) // _PROBES + 1]))
    return float(np.sqrt(np.median(np.quantile(distances, 0.1, axis=1)))) + 1e-12
