"""The search for snipped Gaussian clusters: starts race on a sample, and one sees every row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.block_search import Sheet
from trimwatch.algorithms.snipping.ascent import Ascent, Solution
from trimwatch.algorithms.snipping.clusters import Gaussians, Spheres
from trimwatch.algorithms.snipping.preparation import ROUGH, Prepared, as_spheres, search_spheres

Start = Solution[Gaussians]

_SAMPLE_ROWS = 1024
_GROWTH = 8
_KMEANS_STARTS = 8
# After so many more rounds, so many starts go on.
_HEATS = ((3, 4), (4, 2), (8, 1))


def sample_of(sheet: Sheet, k: int) -> Sheet:
    return sheet.head(max(_SAMPLE_ROWS, 10 * k * sheet.values.shape[1]))


def from_spheres(solution: Solution[Spheres], ratio: float) -> Start:
    spheres = solution.clusters
    scatters = spheres.variances[..., None] * np.eye(spheres.centers.shape[1])
    clusters = Gaussians.restricted(spheres.counts, spheres.centers, scatters, ratio)
    return Solution(clusters, solution.snips)


def kmeans_starts(
    prepared: Prepared, ascent: Ascent, k: int, starts: int, random: Generator
) -> list[Start]:
    """The best solutions of snipped k-means whose cluster sizes differ."""
    sheet, rules = ascent.sheet, ascent.rules._replace(tolerance=ROUGH, max_iterations=50)
    blocks, runs = search_spheres(sheet, k, rules, starts, random)
    found: dict[bytes, Start] = {}
    for centers, labels in zip(blocks.centers, runs.labels, strict=True):
        sizes = np.sort(np.bincount(labels + 1)[1:]) * 100 // len(labels)
        if len(found) < _KMEANS_STARTS and sizes.tobytes() not in found:
            spheres = as_spheres(prepared, sheet, centers, labels, rules.snips)
            found[sizes.tobytes()] = from_spheres(spheres, ascent.limits.ratio)
    return list(found.values())


def race(ascent: Ascent, starts: Sequence[Start], finalists: int = 1) -> list[Start]:
    """The best few after some rounds, best first."""
    running = list(starts)
    for rounds, places in _HEATS:
        running = [ascent.climb(one, rounds) for one in running]
        running = _distinct_best(running)[: max(places, finalists)]
    return running


def _distinct_best(solutions: Sequence[Start]) -> list[Start]:
    """Of merits that are equal but for rounding, the first stays."""
    distinct: list[Start] = []
    for one in solutions:
        if all(abs(one.merit - other.merit) > 1e-6 for other in distinct):
            distinct.append(one)
    return sorted(distinct, key=lambda one: -one.merit)


def finish(ascent: Ascent, sample: Sheet, best: Start, releases: bool) -> Start:
    """Climb to the top on the sample, on larger ones, and last on the whole.

    A fit that is to be released meets its budget on the first sample only.
    """
    best = ascent.on(sample).climb(best, ascent.rules.max_iterations)
    while True:
        if releases:
            best = ascent.on(sample).released(best)
        if sample is ascent.sheet:
            return best
        sample = ascent.sheet.head(_GROWTH * len(sample.values))
        if releases:
            best = replace(best, snips=None)
        else:
            start = Solution(best.clusters)
            best = ascent.on(sample).climb(start, ascent.rules.max_iterations)
