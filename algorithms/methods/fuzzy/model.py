"""The clusters of c-means, and how they weigh the rows."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from trimwatch.algorithms.data.scaling import Scaling
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.memberships import fuzzy_spheres
from trimwatch.algorithms.kernels.quadratics import discriminate, spheres
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.fuzzy.steps import weighted_means

Variant = Literal["fuzzy", "possibilistic", "possibilistic_fuzzy"]


@dataclass(frozen=True)
class FuzzyCenters:
    """A fitted model, in standardised units."""

    scaling: Scaling
    centers: Floats
    """(1, k, p)"""
    m: float
    variant: str
    eta: float
    spreads: Floats
    """(k,): gamma, the squared distance at which a cluster's typicality is a half."""

    def typicalities(self, squares: Floats) -> tuple[Floats, Floats]:
        """t and 1 - t, each to full precision, of squared distances (k, rows)."""
        with np.errstate(over="ignore"):
            odds = np.minimum((squares / self.spreads[:, None]) ** (1 / (self.eta - 1)), 1e300)
        return 1 / (1 + odds), odds / (1 + odds)

    def costs(self, tiles: Tiles) -> tuple[Floats, Floats]:
        """Each row's part of the objective, and its weight (1, k, padded rows) in each centre."""
        costs, weights = np.zeros(tiles.padded_rows), np.zeros((1, 1, 1))
        if self.variant != "possibilistic":
            values, _, weights = fuzzy_spheres(tiles, self.centers, self.m, raised=True)
            costs = -2 * values[0]
        if self.variant != "fuzzy":
            squares = -2 * discriminate(tiles, spheres(self.centers), by_cluster=True).by_cluster[0]
            typical, atypical = self.typicalities(squares)
            pulls = typical**self.eta
            costs += (pulls * squares + self.spreads[:, None] * atypical**self.eta).sum(axis=0)
            weights = weights + pulls
        return costs[: tiles.rows], weights

    def step(self, tiles: Tiles, centers: Floats) -> tuple[Floats, Floats]:
        """The objective (1,) at other centres, and then better ones."""
        costs, weights = replace(self, centers=centers).costs(tiles)
        return costs.sum(keepdims=True), weighted_means(tiles, weights, centers)
