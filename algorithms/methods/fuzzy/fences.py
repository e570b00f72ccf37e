"""Centres with a fence around each, beyond which a row is an outlier."""

from dataclasses import dataclass, replace

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, Scaling
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.results import Rows
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Labels
from trimwatch.algorithms.kernels.memberships import alone, fuzzy_spheres
from trimwatch.algorithms.kernels.quadratics import Discriminants
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.fuzzy.nearest import distances_to, nearest_centers

_ROWS_FOR_OWN_FENCE = 20
_AMBIGUOUS_GAP = 0.1


@dataclass(frozen=True)
class Fences:
    """A fitted model, in standardised units."""

    scaling: Scaling
    centers: Floats
    power: float
    fences: Floats
    """(k,)"""
    is_open: Flags
    """(k,): true where the quartiles are equal, so that the fence says nothing."""
    references: Floats
    """(k,): the distance at which an outlier's typicality would be 1."""

    def discriminants(self, tiles: Tiles) -> Discriminants:
        return alone(fuzzy_spheres(tiles, self.centers[None], 1 + 2 / self.power), tiles)

    def flags(self, labels: Labels, distances: Floats) -> Flags:
        return distances > np.where(self.is_open, np.inf, self.fences)[labels]

    def judge(self, table: Table) -> Rows:
        tiles, unit = self.scaling.tiles(table), self.scaling.unit
        values, labels, shares = self.discriminants(tiles)
        every = distances_to(tiles, self.centers)
        distances = every.min(axis=0)
        flagged = self.flags(labels, distances)
        typicality = np.ones(tiles.rows)
        typicality[flagged] = np.minimum(self.references[labels[flagged]] / distances[flagged], 1)
        typicality **= 2
        # A fence of 0, or of mere rounding, is no yardstick.
        yardsticks = np.where(self.is_open, np.maximum(self.fences, 1.0), self.fences)
        with np.errstate(over="ignore"):
            return Rows(
                label=labels,
                score=distances / yardsticks[labels],
                loss=-2 * values * unit * unit,
                nearest_cluster=labels,
                flagged=flagged,
                distance=distances * unit,
                memberships=(shares * typicality).T,
                extras={
                    "typicality": typicality,
                    "fuzzy_memberships": shares.T,
                    "center_distances": every.T * unit,
                },
            )


def fenced(
    data: Scaled, centers: Floats, power: float, *, on_squares: bool, by_ambiguous_rows: bool
) -> tuple[Fences, Flags]:
    """The model, and the rows that it flags."""
    labels, distances = nearest_centers(data.tiles, centers)
    groups = [distances[labels == cluster] for cluster in range(len(centers))]
    found = [
        _fence(group if len(group) >= _ROWS_FOR_OWN_FENCE else distances, 2 if on_squares else 1)
        for group in groups
    ]
    fences, is_open = map(np.array, zip(*found, strict=True))
    model = Fences(data.scaling, centers, power, fences, is_open, fences)
    flagged = model.flags(labels, distances)
    if by_ambiguous_rows and len(centers) > 1:
        shares = np.sort(model.discriminants(data.tiles).by_cluster, axis=0)
        between = distances[(shares[-1] - shares[-2] <= _AMBIGUOUS_GAP) & ~flagged]
        if len(between):
            model = replace(model, references=np.full(len(centers), between.max()))
    return model, flagged


def _fence(distances: Floats, exponent: int) -> tuple[float, bool]:
    """Tukey's upper fence, and whether the quartiles are equal up to rounding."""
    low, high = np.quantile(distances**exponent, [0.25, 0.75])
    return (high + 1.5 * (high - low)) ** (1 / exponent), high - low <= 1e-12 * (high + 1e-3)
