"""Telling a heavy tail from outliers. Both lie beyond a normal's reach, but a tail grows out of
the population smoothly, as Student's t has it."""

import numpy as np
from scipy.special import betaln, fdtri, gammaln

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.reach import STRAY_ROWS
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Labels
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.forward.normals import normals, sample_moments

_FREEDOMS = np.geomspace(1.5, 40, 16)[:, None]
# The length of the flagged rows' mean direction, beyond which they are a clump and no tail.
_ONE_SIDED = 0.75
_FEWEST_FLAGGED, _EM_STEPS, _SAMPLE_ROWS, _LEAST_SPREAD = 3, 10, 4096, 0.02
# The log density of a wild row's log distance, which neither account has to explain.
_WILD = -8.0
# In log-likelihood, of a t that has fewer parameters. Higher keeps more doubtful rows flagged.
_LEAST_GAIN = -2.0


def with_heavy_tails(
    values: Floats, labels: Labels, notices: list[Notice]
) -> tuple[Labels, list[Notice]]:
    """Take back the flagged rows that the t of their nearest cluster can reach."""
    tiles, k, is_flagged = tile(values), int(labels.max()) + 1, labels < 0
    if np.count_nonzero(is_flagged) < _FEWEST_FLAGGED:
        return labels, notices
    models = normals(sample_moments(tiles, labels, k))
    nearest, squares = nearest_clusters(tiles, models)
    gaps = values[is_flagged] - models.centers[0, nearest[is_flagged]]
    directions = gaps / np.linalg.norm(gaps, axis=1, keepdims=True).clip(1e-300)
    if np.linalg.norm(directions.mean(axis=0)) > _ONE_SIDED:
        return labels, notices
    sample = slice(_SAMPLE_ROWS)
    reach = _reach(squares[sample], is_flagged[sample], tiles.columns, STRAY_ROWS / len(labels))
    if not (is_taken := is_flagged & (squares < reach)).any():
        return labels, notices
    message = (
        f"The tails are heavier than a normal's, so {np.count_nonzero(is_taken)} rows beyond its "
        "reach are not flagged. Their p-values are still those of a normal."
    )
    return np.where(is_taken, nearest, labels), [*notices, Notice("heavy_tails", message)]


def _reach(squares: Floats, is_flagged: Flags, p: int, tail: float) -> float:
    """The squared distance with this `tail` under the likeliest t. It is 0 if a normal and a
    lognormal heap of outliers explain the distances better."""
    squares = np.maximum(squares, 1e-9)
    logs, heaped, unit = np.log(squares), np.clip(is_flagged, 1e-9, 1 - 1e-9), 1.0
    for _ in range(_EM_STEPS):
        gaps = (logs - np.average(logs, weights=heaped)) ** 2
        spread, halves = np.average(gaps, weights=heaped) + _LEAST_SPREAD, squares / unit / 2
        core = np.log(1 - heaped.mean()) + p / 2 * np.log(halves) - halves - gammaln(p / 2)
        heap = np.log(heaped.mean()) - (gaps / spread + np.log(2 * np.pi * spread)) / 2
        mixed = np.logaddexp(np.logaddexp(core, heap), _WILD)
        heaped = np.exp(heap - mixed) + 1e-300
        unit = np.average(squares, weights=np.exp(core - mixed) + 1e-300) / p
    units = np.median(squares) / fdtri(p, _FREEDOMS, 0.5)
    ratios = squares / units * p / _FREEDOMS
    heavy = p / 2 * np.log(ratios) - (p + _FREEDOMS) / 2 * np.log1p(ratios)
    gains = (np.logaddexp(heavy - betaln(p / 2, _FREEDOMS / 2), _WILD) - mixed).sum(axis=1)
    reaches = units * fdtri(p, _FREEDOMS, 1 - tail)
    return float(reaches[gains.argmax(), 0]) if gains.max() > _LEAST_GAIN else 0.0
