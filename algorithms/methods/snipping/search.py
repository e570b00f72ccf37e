"""The search for snipped clusters: starts compete on a sample, and one sees every row.

Its random starts come from the shared searches, of k-means on blocks and of TCLUST. Only the last
climbs are its own, since a start then holds a mask of snipped cells, and may lose clusters.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.block_search import Sheet
from trimwatch.algorithms.fitting.cells import CUTOFF
from trimwatch.algorithms.fitting.cluster_steps import WIDE, TclustSteps
from trimwatch.algorithms.fitting.ranking import distinct_best
from trimwatch.algorithms.fitting.search import SAMPLE_ROWS, sample_rows, search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.kernels.capped import nearest_centers
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.snipping.clusters import APART, C, Clusters, Solution
from trimwatch.algorithms.methods.snipping.ellipsoids import Ellipsoids
from trimwatch.algorithms.methods.snipping.preparation import Prepared
from trimwatch.algorithms.methods.snipping.spheres import ROUGH
from trimwatch.algorithms.methods.snipping.steps import Ascent, release

Start = Solution[Ellipsoids]

_GROWTH = 8
# After so many more rounds, so many starts go on.
_STAGES = ((3, 4), (5, 2))
# With fewer rows than this for each cluster and column, TCLUST is slow and only fits noise.
_ROWS_PER_AXIS = 6
# For each search by TCLUST: its alpha, its effort and the starts that it gives. A small table has
# many optima, and gets the second too.
_LOOKS = ((0.1, 0.7, 1), (0.0, 2.0, 3))
_MENDED_BEYOND = 4.0
# Without TCLUST, the starts of k-means on a small table are shared among several searches. Each
# has this share of the snips: all of them can hide what sets a cluster apart.
_BUDGETS = (1.0, 0.1) * 4
# A cluster under this part of an even share of the rows may be misplaced.
_SMALL_SHARE = 0.25
# More find a smaller cluster among the rows with bad cells, and each costs a pass over those.
_SEEDS, _ENOUGH_ROWS = 48, 20


def sample_of(sheet: Sheet, k: int) -> Sheet:
    return sheet.head(sample_rows(k, sheet.values.shape[1]))


def explore(
    prepared: Prepared, ascent: Ascent, k: int, starts: int, random: Generator
) -> list[Start]:
    """The best few starts. k-means cuts across long or overlapping clusters, but even its partition
    mends the worst cells well enough for TCLUST to find them."""
    (rows, p), ratio = ascent.sheet.values.shape, ascent.limits.ratio
    is_small = rows < SAMPLE_ROWS
    # On a wide table, TCLUST itself relies on a projection.
    has_tclust = k > 1 and p <= WIDE and rows >= _ROWS_PER_AXIS * k * p
    budgets, found = _BUDGETS if k > 1 and is_small and not has_tclust else (1.0,), []
    for share in budgets:
        rules = ascent.rules._replace(snips=int(share * ascent.rules.snips), tolerance=ROUGH)
        one = prepared.kmeans(replace(ascent, rules=rules), k, -(-starts // len(budgets)), random)
        found.append(Solution(Ellipsoids.along_axes(one.clusters, ratio), one.snips))
    found = shortlist(ascent, found)
    for look in _LOOKS[: has_tclust * (1 + is_small)]:
        found = shortlist(ascent, [*found, *_from_tclust(ascent, found[0], k, random, *look)])
    best = found[0]
    if not (ascent.releases and best.snips and best.clusters.is_noise.any()):
        return found
    # Modelling rows of noise always pays better than snipping them, and leaves too few clusters.
    clean = Sheet(ascent.sheet.values[~best.clusters.is_noise[best.snips.labels]])
    again = explore(prepared, replace(ascent.on(clean), releases=False), k, starts, random)
    return [Solution(start.clusters) for start in again]


def _from_tclust(
    ascent: Ascent, pilot: Start, k: int, random: Generator, alpha: float, effort: float, count: int
) -> Iterator[Start]:
    cells, limits = ascent.sheet.values, ascent.limits
    found = pilot.clusters.conditionals(cells, pilot.clusters.flag(cells))
    is_sound = (cells - found.expected) ** 2 < _MENDED_BEYOND**2 * found.variances
    mended, steps = np.where(is_sound, cells, found.expected), TclustSteps(k, alpha, limits.ratio)
    settings = SearchSettings.parse({"tolerance": ROUGH})
    best = search(steps, tile(mended), settings, random, effort=effort).states
    for state in list(zip(*best, strict=True))[:count]:
        counts, centers, scatters = (part[state[0] > 0] for part in state)
        scatters += np.diag(limits.rounding)
        yield Solution(Ellipsoids.restricted(counts, centers, scatters, limits.ratio))


def shortlist(ascent: Ascent, starts: Sequence[Start]) -> list[Start]:
    """The best few after some rounds, best first."""
    for rounds, survivors in _STAGES[: len(starts)]:
        starts = _best_first([ascent.climb(start, rounds) for start in starts])[:survivors]
    return list(starts)


def best_of(ascent: Ascent, starts: Sequence[Start]) -> Start:
    finalists = shortlist(ascent, starts)
    return _best_first([ascent.top(one) for one in finalists[: None if ascent.releases else 1]])[0]


def _best_first(solutions: list[Solution[C]]) -> list[Solution[C]]:
    return [solutions[at] for at in distinct_best(np.array([one.objective for one in solutions]))]


def finish(ascent: Ascent, sample: Sheet, best: Solution[C]) -> Solution[C]:
    """From its top on the sample to a larger one, where small clusters show, and to the whole."""
    larger = ascent.on(ascent.sheet.head(_GROWTH * len(sample.values)))
    if larger.sheet is not sample:
        best = larger.top(replace(best, snips=None))
    for _ in best.clusters.counts[1:]:
        starts = (_reseeded(larger, best.clusters, spare) for spare in _spares(best.clusters))
        rivals = [larger.top(replace(best, clusters=one, snips=None)) for one in starts if one]
        if (winner := _best_first([best, *rivals])[0]) is best:
            break
        best = winner
    return best if larger.sheet is ascent.sheet else ascent.top(replace(best, snips=None))


def _spares(clusters: Clusters) -> set[int]:
    """A cluster that may be half of another, and one that is small."""
    k = len(clusters.counts)
    gaps = np.where(np.eye(k), np.inf, clusters.separations).min(axis=1)
    doubts = (gaps / APART, k * clusters.weights / _SMALL_SHARE)
    return {int(doubt.argmin()) for doubt in doubts if k > 1 and doubt.min() < 1}


def _reseeded(ascent: Ascent, clusters: C, spare: int) -> C | None:
    """With a spare cluster moved to the snipped rows that gain most by it.

    A budget can snip away a small cluster that stands apart in just a column or two.
    """
    others = clusters.take(np.delete(np.arange(len(clusters.counts)), spare))
    others, (_, mask) = release(cells := ascent.sheet.values, others, None, ascent.limits)
    snips = mask.sum(axis=1)
    worst = (-snips).argsort(kind="stable")[: min(np.count_nonzero(snips), len(cells) // 10)]
    if len(worst) < (enough := min(2 * (cells.shape[1] + 1), _ENOUGH_ROWS)):
        return None
    deviations = np.sqrt(others.weights @ others.variances)
    tiles = tile(cells, worst, scales=deviations)
    costs = nearest_centers(tiles, others.centers / deviations, CUTOFF**2)[1]
    seeds = np.nan_to_num(cells[np.sort(worst)[:_SEEDS]]) / deviations
    gains = np.array([costs - nearest_centers(tiles, seed[None], CUTOFF**2)[1] for seed in seeds])
    rows = worst[gains[gains.clip(0).sum(axis=1).argmax()] > 0]
    return clusters.begun_again(spare, cells[rows], ascent.limits) if len(rows) >= enough else None
