"""The search for snipped Gaussian clusters: starts race on a sample, and one sees every row."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.core.block_search import Sheet
from trimwatch.algorithms.core.search import search
from trimwatch.algorithms.core.tiles import tile
from trimwatch.algorithms.snipping.ascent import Ascent, Solution
from trimwatch.algorithms.snipping.clusters import Gaussians
from trimwatch.algorithms.snipping.preparation import (
    LIGHT_SHARE,
    ROUGH,
    Prepared,
    as_spheres,
    search_spheres,
)
from trimwatch.algorithms.trimming.tclust import TclustSettings, TclustSteps

Start = Solution[Gaussians]

_SAMPLE_ROWS = 1024
_GROWTH = 8
# After so many more rounds, so many starts go on.
_HEATS = ((3, 4), (5, 2))
# With fewer rows than this for each cluster and column, TCLUST is slow and only fits noise.
_ROWS_PER_AXIS = 6
# The |z| beyond which a cell is mended, and the share of rows that TCLUST then trims. The second
# spares a small cluster that the guide took for bad cells.
_MENDINGS = ((4.0, 0.1), (50.0, 0.03))


def sample_of(sheet: Sheet, k: int) -> Sheet:
    return sheet.head(max(_SAMPLE_ROWS, 10 * k * sheet.values.shape[1]))


def explore(
    prepared: Prepared, ascent: Ascent, k: int, starts: int, random: Generator
) -> list[Start]:
    """Starts of three kinds, for no one kind finds every shape of cluster."""
    round_ones = _from_kmeans(prepared, ascent, k, starts, random)
    if k == 1:
        return round_ones
    # A full budget can snip away a small cluster that stands apart in just a column or two.
    light = replace(
        ascent, rules=ascent.rules._replace(snips=int(LIGHT_SHARE * ascent.rules.snips))
    )
    small_ones = _from_kmeans(prepared, light, k, math.ceil(starts / 3), random)[:1]
    running = race(ascent, round_ones + small_ones, _HEATS[:1])
    if len(ascent.sheet.values) < _ROWS_PER_AXIS * k * ascent.sheet.values.shape[1]:
        return running
    return running[:3] + _from_tclust(ascent, running[0].clusters, k, random)


def _from_kmeans(
    prepared: Prepared, ascent: Ascent, k: int, starts: int, random: Generator
) -> list[Start]:
    """The solutions of snipped k-means whose cluster sizes differ, best first."""
    sheet, rules = ascent.sheet, ascent.rules._replace(tolerance=ROUGH, max_iterations=50)
    blocks, runs = search_spheres(sheet, k, rules, starts, random)
    found: dict[bytes, Start] = {}
    for centers, labels in zip(blocks.centers, runs.labels, strict=True):
        sizes = (np.sort(np.bincount(labels + 1)[1:]) * 50 // len(labels)).tobytes()
        if len(found) < _HEATS[0][1] and sizes not in found:
            solution = as_spheres(prepared, sheet, centers, labels, rules.snips)
            spheres, ratio = solution.clusters, ascent.limits.ratio
            scatters = spheres.variances[..., None] * np.eye(centers.shape[1])
            clusters = Gaussians.restricted(spheres.counts, spheres.centers, scatters, ratio)
            found[sizes] = Solution(clusters, solution.snips)
    return list(found.values())


def _from_tclust(ascent: Ascent, guide: Gaussians, k: int, random: Generator) -> list[Start]:
    """Long or overlapping clusters, which k-means cuts across. Even a wrong partition mends the
    worst cells well enough for TCLUST, whose search is far wider, to find them."""
    cells, limits = ascent.sheet.values, ascent.limits
    found = guide.conditionals(cells, guide.flag(cells))
    settings = TclustSettings.parse({"k": k, "restr_factor": limits.ratio, "tolerance": ROUGH})
    starts = []
    for farthest, alpha in _MENDINGS:
        is_sound = (cells - found.expected) ** 2 < farthest**2 * found.variances
        mended = tile(np.where(is_sound, cells, found.expected))
        best = search(TclustSteps(k, alpha, settings), mended, settings, random, effort=0.7).states
        counts, centers, scatters = (part[0, best.counts[0] > 0] for part in best)
        scatters += np.diag(limits.rounding)
        starts.append(Solution(Gaussians.restricted(counts, centers, scatters, limits.ratio)))
    return starts


def race(
    ascent: Ascent, starts: Sequence[Start], heats: Sequence[tuple[int, int]] = _HEATS
) -> list[Start]:
    """The best few after some rounds, best first."""
    running = list(starts)
    for rounds, places in heats:
        running = _distinct_best([ascent.climb(one, rounds) for one in running])[:places]
    return running


def _distinct_best(solutions: Sequence[Start]) -> list[Start]:
    """Of merits that are equal but for rounding, the first stays."""
    distinct: list[Start] = []
    for one in solutions:
        if all(abs(one.merit - other.merit) > 1e-6 for other in distinct):
            distinct.append(one)
    return sorted(distinct, key=lambda one: -one.merit)


def finish(ascent: Ascent, sample: Sheet, finalists: Sequence[Start], releases: bool) -> Start:
    """Take the best to its top on the sample, on larger ones, and last on the whole.

    A fit that is to be released meets its budget on the first sample only.
    """
    most, first = ascent.rules.max_iterations, ascent.on(sample)
    if releases:
        best = _distinct_best([first.released(first.climb(one, most)) for one in finalists])[0]
    else:
        best = first.climb(finalists[0], most)
    while sample is not ascent.sheet:
        sample = ascent.sheet.head(_GROWTH * len(sample.values))
        if releases:
            best = ascent.on(sample).released(replace(best, snips=None))
        else:
            best = ascent.on(sample).climb(Solution(best.clusters), most)
    return best
