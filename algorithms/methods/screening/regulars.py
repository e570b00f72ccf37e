"""A segment that lies apart but is too common to be suspect, and that no column names.

The members trim it or drop it as a light cluster, so it would take every alert. A ring differs from
it in being far tighter than ordinary rows are.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.quadratics import squared_distances
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.screening.block_diagonal import gaussians_of, split
from trimwatch.algorithms.methods.screening.projection import Projection, projection

# A lower share would hide smaller and looser rings.
_LEAST_SHARE, _MOST_SHARE, _FEWEST_ROWS = 0.055, 0.25, 15
_PROBES, _ROUNDS = 48, 4
_MOST_ON_THE_FRINGE = 0.15
_TIGHTEST, _LOOSEST = 0.15, 6.0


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
    probes = ranked[np.linspace(0, near, _PROBES).astype(np.int64)]
    distances = squared_distances(cells, cells.take(probes))[:, :rows]
    radii = np.partition(distances, near)[:, near]
    inside = distances[radii.argmin()] <= radii.min()
    if inside[ranked[int(_MOST_SHARE * rows) :]].sum() > _MOST_ON_THE_FRINGE * near:
        return None
    blocks, reach = split(cells), 1.2 * chdtri(cells.columns, 0.001)
    for _ in range(_ROUNDS):
        labels = np.full((1, cells.padded_rows), -1, np.int16)
        labels[0, :rows][inside] = 0
        fitted = [gaussians_of(block, labels) for block in blocks]
        matrices = [one.axes[0] / np.sqrt(one.variances[0])[:, None] for one in fitted]
        whitening = projection([one.centers[0] for one in fitted], matrices)
        squares = _squares(whitening, cells)
        if not (inside := squares <= reach).any():
            return None
    count, fringe = inside.sum(), np.count_nonzero(squares <= 1.5 * reach) - inside.sum()
    if (
        not _LEAST_SHARE * rows <= count <= _MOST_SHARE * rows
        or fringe > _MOST_ON_THE_FRINGE * count
    ):
        return None
    own, others = (cells.take(np.flatnonzero(chosen)[:count]) for chosen in (inside, ~inside))
    # Softening makes whatever lies far out look tight.
    unsoftened = (3 * np.sinh(part.clip(-100, 100) / 3) for part in (own, others))
    tight, usual = map(_spread, unsoftened)
    if tight < _TIGHTEST * usual or _spread(own) > _LOOSEST * _spread(others):
        return None
    middle, high = np.quantile(squares[inside], [0.5, 0.93])
    unit = float(max(high - middle, 2))
    return Regular(whitening, float(middle), unit), inside, fitted


def _squares(whitening: Projection, cells: Tiles) -> Floats:
    return whitening.squares(cells, np.ones((2, cells.columns)))[0, : cells.rows]


def _spread(rows: Floats) -> float:
    """How far the nearest tenth of the rows typically reaches from one of them."""
    distances = ((rows[:_PROBES, None] - rows) ** 2).sum(axis=2)
    return float(np.sqrt(np.median(np.quantile(distances, 0.1, axis=1)))) + 1e-12
