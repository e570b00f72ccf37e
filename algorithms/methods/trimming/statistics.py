"""Judging a TCLUST fit: its information criteria, and how sure it is of each row."""

import math
from typing import Any

import numpy as np

from trimwatch.algorithms.fitting.clusters import Clusters
from trimwatch.algorithms.fitting.details import Extras
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.kernels.quadratics import discriminate
from trimwatch.algorithms.kernels.tiles import Tiles

_DOUBTFUL_ODDS = 0.1


def free_parameters(k: int, p: int, params: dict[str, Any]) -> float:
    """A bound on the eigenvalues makes each of them less than one free parameter.

    Cerioli, García-Escudero, Mayo-Iscar and Riani (2018).
    """
    ratio = params["restr_factor"]
    if params["restriction"] == "eigenvalue":
        spreads = (k * p - 1) * (1 - 1 / ratio)
    else:
        spreads = (k - 1) * (1 - ratio ** (-1 / p)) + k * (p - 1) * (1 - 1 / params["shape_factor"])
    weights = 0 if params["equal_weights"] else k - 1
    return float(k * p + weights + k * p * (p - 1) / 2 + 1 + spreads)


def discriminant_factors(
    model: Clusters, tiles: Tiles, labels: Labels, discriminants: Floats
) -> Extras:
    """The log odds of the second best decision on each row against the one taken.

    For a kept row that is its second best cluster, and for a trimmed row it is keeping it.
    García-Escudero, Gordaliza, Matrán and Mayo-Iscar (2011).
    """
    found, rows = discriminate(tiles, model.quadratics, by_cluster=True), slice(tiles.rows)
    best, nearest = found.values[0, rows], found.labels[0, rows]
    by_cluster = found.by_cluster[0, :, rows]
    by_cluster[nearest, np.arange(tiles.rows)] = -np.inf
    is_trimmed = labels == TRIMMED
    with np.errstate(invalid="ignore"):
        factors = np.where(
            is_trimmed, np.minimum(discriminants - model.cutoff, 0), by_cluster.max(axis=0) - best
        )
    has_none = ~np.isfinite(factors)
    second = np.where(is_trimmed, nearest, by_cluster.argmax(axis=0))
    return {
        "discriminant_factor": np.where(has_none, np.nan, factors),
        "second_label": np.ma.masked_array(second, has_none),
        "doubtful": factors > math.log(_DOUBTFUL_ODDS),
    }
