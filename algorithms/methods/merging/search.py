"""Mixtures with more and more components, each started from the last, until the BIC turns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.special import xlogy

from trimwatch.algorithms.fitting.climbing import climb_together
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.fitting.steps import join, take, take_clusters
from trimwatch.algorithms.kernels.arrays import TRIMMED, Flags, Floats, Indices
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.tiles import Tiles, tile
from trimwatch.algorithms.methods.merging.steps import MixtureSteps

MOST_COMPONENTS = 60
# Rungs in a row that may fail to lower the BIC. More find structure that only shows late.
_PATIENCE = 2
# The starts of a rung, times the rows that each sees: small tables get more starts.
_ROWS_PER_RUNG = 12_000
_FEWEST_STARTS, _MOST_STARTS = 8, 32
# Of the starts, after each step. A steeper fall is quicker, and loses more slow climbers.
_SURVIVING_SHARES = (1, 1, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.2, 0.1, 0.1, 0.1, *[0] * 12)
_TOLERANCE = 5e-4
_FEWEST_CUT = 6
# Clusters are sought among so many of the outliers, if there are at least so few.
_NOISE_ROWS, _FEWEST_NOISE_ROWS = 1024, 10
# A component is diffuse if its deviations are over this share of the box's sides. A lower one flags
# more outliers, and more small, wide clusters with them.
_DIFFUSE_WIDTH = 0.12
# With this share of the rows, even a diffuse component is kept.
_DIFFUSE_SHARE = 0.1


@dataclass(frozen=True)
class Rung:
    """The best mixture found with one kind of scatter and number of components."""

    steps: MixtureSteps
    state: Moments
    objective: float


def ladder(steps: MixtureSteps, tiles: Tiles, random: Generator, least: int = 1) -> list[Rung]:
    """Every rung from one component to at least `least`."""
    most = max(min(MOST_COMPONENTS, tiles.rows // 6), least)
    count = min(max(_ROWS_PER_RUNG // tiles.rows, _FEWEST_STARTS), _MOST_STARTS)
    rungs, k, misses = [climbed(steps, tiles, steps.draw(tiles, 2, random))], 1, 0
    while k < most and (misses < _PATIENCE + (k < 5) or k < least):
        steps = replace(steps, k=(k := min(k + 1 + k // 6, most)))
        grown = _grown(rungs[-1], k, tiles, count - count // 3, random)
        rung = climbed(steps, tiles, join([grown, steps.draw(tiles, count // 3, random)]))
        misses = 0 if rung.objective > best_of(rungs).objective + 1 else misses + 1
        rungs.append(rung)
    return rungs


def best_of(rungs: Iterable[Rung]) -> Rung:
    return max(rungs, key=lambda rung: rung.objective)


def climbed(steps: MixtureSteps, tiles: Tiles, starts: Moments) -> Rung:
    """The best that these starts reach, without its empty components."""
    survivors = [max(round(len(starts.counts) * share), 1) for share in _SURVIVING_SHARES]
    found = climb_together(steps, tiles, starts, survivors, _TOLERANCE)
    state = take(found.states, slice(1))
    alive = np.flatnonzero(steps.quadratics(state).constants[0] > -np.inf)
    return Rung(
        replace(steps, k=len(alive)), take_clusters(state, alive), float(found.objectives[0])
    )


def completed(rung: Rung, tiles: Tiles, log_uniform: Floats, random: Generator) -> Rung:
    """Refitted to more rows, and with any clusters that lie among its outliers."""
    if tiles.rows > rung.steps.rows:
        state = rung.state._replace(counts=rung.state.counts * tiles.rows / rung.steps.rows)
        rung = climbed(replace(rung.steps, log_uniform=log_uniform), tiles, state)
    rung = _without_diffuse(rung, tiles)
    noise = np.flatnonzero(rung.steps.assign(tiles, rung.state).labels[0, : tiles.rows] == TRIMMED)
    if len(noise) < _FEWEST_NOISE_ROWS:
        return rung
    few = tile(tiles.take(noise[:_NOISE_ROWS]))
    kind = replace(
        rung.steps, k=1, log_uniform=log_uniform[noise[:_NOISE_ROWS]], pooling=1.0, most_noise=0.95
    )
    extra = best_of(ladder(kind, few, random))
    dense = take_clusters(extra.state, np.flatnonzero(~_are_diffuse(extra, few)))
    if not dense.counts.size:
        return rung
    dense = dense._replace(counts=dense.counts * len(noise) / few.rows)
    both = Moments(
        *(np.concatenate(parts, axis=1) for parts in zip(rung.state, dense, strict=True))
    )
    steps = replace(rung.steps, k=both.counts.size)
    rivals = [
        climbed(replace(steps, pooling=pooling), tiles, both)
        for pooling in {steps.pooling, min(steps.pooling, tiles.columns / 2 + 1)}
    ]
    return _without_diffuse(best_of([rung, *rivals]), tiles)


def with_at_least(rung: Rung, k: int, tiles: Tiles, random: Generator) -> Rung:
    """With k components that each hold rows. EM would undo cuts that the rows do not call for."""
    for attempt in range(4 * k):
        labels = rung.steps.assign(tiles, rung.state).labels[0, : tiles.rows]
        sizes = cluster_sizes(labels, rung.steps.k)
        held = np.flatnonzero(sizes >= min(3, sizes.max()))
        if len(held) >= k:
            return _only(rung, held, tiles)
        rung = _only(rung, held, tiles)
        steps = replace(rung.steps, k=len(held) + 1)
        # A cut can leave a side without rows, so later attempts cut at random.
        start = np.array([attempt >= k], np.int64)
        rung = Rung(steps, take(_grown(rung, steps.k, tiles, 3, random), start), -np.inf)
    return rung


def _only(rung: Rung, kept: Indices, tiles: Tiles) -> Rung:
    if len(kept) == rung.steps.k:
        return rung
    steps, state = replace(rung.steps, k=len(kept)), take_clusters(rung.state, kept)
    return Rung(steps, state, float(steps.assign(tiles, state).objectives[0]))


def _are_diffuse(rung: Rung, tiles: Tiles) -> Flags:
    """The components that are spread about as widely as the uniform one."""
    whitening = rung.steps.quadratics(rung.state).whitening[0]
    log_volumes = -np.log(whitening.diagonal(axis1=1, axis2=2)).sum(axis=1)
    shares = rung.steps.memberships(tiles, rung.state) + 1e-300
    log_uniform = shares @ rung.steps.log_uniform / shares.sum(axis=1)
    return np.asarray(log_volumes + log_uniform > whitening.shape[1] * np.log(_DIFFUSE_WIDTH))


def _without_diffuse(rung: Rung, tiles: Tiles) -> Rung:
    """A small, diffuse component is only outliers that lie more thickly in part of the box."""
    counts = rung.state.counts[0]
    kept = np.flatnonzero(
        ~_are_diffuse(rung, tiles) | (counts >= min(_DIFFUSE_SHARE * tiles.rows, counts.max()))
    )
    return _only(rung, kept, tiles)


def _grown(rung: Rung, k: int, tiles: Tiles, count: int, random: Generator) -> Moments:
    """Starts with k components, by cutting some in two."""
    labels = rung.steps.assign(tiles, rung.state).labels.repeat(count, axis=0)
    own, rows = labels[0, : tiles.rows].copy(), tiles.as_rows()
    cuts = [cut for one in range(rung.steps.k) for cut in _cuts(rows, np.flatnonzero(own == one))]
    gains = np.array([gain for gain, _ in cuts])
    for start in range(count):
        order = (-gains * (random.random(len(gains)) ** 2 if start else 1)).argsort(kind="stable")
        sides: dict[int, Indices] = {}
        for _, side in map(cuts.__getitem__, order):
            sides.setdefault(own[side[0]], side)
        for new, side in zip(range(rung.steps.k, k), sides.values(), strict=False):
            labels[start, side] = new
    return moments(tiles, labels, k)


def _cuts(rows: Floats, members: Indices) -> list[tuple[float, Indices]]:
    """The best cuts across the columns and principal axes: each one's gain, and one side's rows."""
    if (n := len(members)) < _FEWEST_CUT:
        return []
    gaps = rows[members] - rows[members].mean(axis=0)
    along = np.vstack([np.linalg.eigh(gaps.T @ gaps)[1].T[::-1] @ gaps.T, gaps.T])
    within, share, limits = best_cuts(along)
    gains = xlogy(share, share) + xlogy(1 - share, 1 - share) - np.log(within) / 2
    # Halving a Gaussian loses 0.19 for each row. Even that keeps a small chance of being tried.
    gains = n * np.maximum(gains + 0.22, 0.02)
    chosen = sorted({0, *(-gains).round(6).argsort(kind="stable")[:2]})
    return [(gains[at], members[along[at] <= limits[at]]) for at in chosen]


def best_cuts(lines: Floats) -> tuple[Floats, Floats, Floats]:
    """Two-means on each centred line: the share of its variance that is left, the share of its
    values that lie below the cut, and the greatest of those."""
    lines, n = np.sort(lines), lines.shape[1]
    below = np.arange(1, n)
    between = lines.cumsum(axis=1)[:, :-1] ** 2 * (n / (below * (n - below)))
    last = between.argmax(axis=1)
    within = 1 - between.max(axis=1) / ((lines**2).sum(axis=1) + 1e-12)
    return within.clip(1e-3), (last + 1) / n, lines[np.arange(len(lines)), last]
