"""The search for snipped Gaussian clusters: starts compete on a sample, and one sees every row.

It is apart from fitting/search.py, whose starts hold no rows and step as one batch. A start here
holds a mask of snipped cells, and may lose clusters as it climbs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.data.robust import column_medians
from trimwatch.algorithms.fitting.block_search import Sheet
from trimwatch.algorithms.fitting.cluster_steps import WIDE, TclustSteps
from trimwatch.algorithms.fitting.ranking import distinct_best, is_better
from trimwatch.algorithms.fitting.search import SAMPLE_ROWS, sample_rows, search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.snipping.clusters import Solution
from trimwatch.algorithms.methods.snipping.ellipsoids import SMALL_SHARE, Ellipsoids
from trimwatch.algorithms.methods.snipping.preparation import Prepared
from trimwatch.algorithms.methods.snipping.spheres import ROUGH, search_spheres
from trimwatch.algorithms.methods.snipping.starts import as_spheres, lightened
from trimwatch.algorithms.methods.snipping.steps import Ascent
from trimwatch.algorithms.monitoring.agreement import cross_table
from trimwatch.algorithms.monitoring.distances import are_alike

Start = Solution[Ellipsoids]

_GROWTH = 8
_WORST_SHARE = 0.02
# Partitions that differ in fewer rows are one start. More would free survivors, and lose optima.
_STRAY_SHARE, _MOST_SNIPPED_IN_SOUND_ROW = 0.01, 0.3
# After so many more rounds, so many starts go on.
_STAGES = ((3, 4), (5, 2))
# On a wide table rows soon stop changing cluster, and a release makes up for the later rounds.
_WIDE_STAGES = ((2, 2), (1, 1))
# With fewer rows than this for each cluster and column, TCLUST is slow and only fits noise.
_ROWS_PER_AXIS = 6


class _Mending(NamedTuple):
    farthest: float
    """The |z| beyond which a cell is mended."""
    alpha: float
    """The share of rows that TCLUST then trims."""
    effort: float = 0.7
    starts: int = 1


# The second spares a small cluster that the pilot took for bad cells.
_MENDINGS = _Mending(4.0, 0.1), _Mending(50.0, 0.03)
_SECOND_LOOK = (_Mending(4.0, 0.0, effort=2.0, starts=3),)


def sample_of(sheet: Sheet, k: int) -> Sheet:
    return sheet.head(sample_rows(k, sheet.values.shape[1]))


def explore(
    prepared: Prepared, ascent: Ascent, k: int, starts: int, random: Generator
) -> list[Start]:
    """Starts of three kinds, for no one kind finds every shape of cluster."""
    round_ones = _from_kmeans(prepared, ascent, k, starts, random)
    if k == 1:
        return round_ones
    light = replace(ascent, rules=lightened(ascent.rules))
    small_ones = _from_kmeans(prepared, light, k, math.ceil(starts / 3), random)[:1]
    running = shortlist(ascent, round_ones + small_ones, stages=1)
    if len(ascent.sheet.values) < _ROWS_PER_AXIS * k * ascent.sheet.values.shape[1]:
        return running
    return running[:3] + _from_tclust(ascent, running[0].clusters, k, random, _MENDINGS)


def _from_kmeans(
    prepared: Prepared, ascent: Ascent, k: int, starts: int, random: Generator
) -> list[Start]:
    """The solutions of snipped k-means whose cluster sizes differ, best first."""
    sheet, rules = ascent.sheet, ascent.rules._replace(tolerance=ROUGH, max_iterations=50)
    blocks, runs = search_spheres(sheet, k, rules, starts, random)
    found: dict[bytes, Start] = {}
    for centers, labels in zip(blocks.centers, runs.labels, strict=True):
        sizes = (np.sort(np.bincount(labels + 1)[1:]) * 50 // len(labels)).tobytes()
        if len(found) < _STAGES[0][1] and sizes not in found:
            solution = as_spheres(prepared, sheet, centers, labels, rules.snips)
            spheres, ratio = solution.clusters, ascent.limits.ratio
            scatters = spheres.variances[..., None] * np.eye(centers.shape[1])
            clusters = Ellipsoids.restricted(spheres.counts, spheres.centers, scatters, ratio)
            found[sizes] = Solution(clusters, solution.snips)
    return list(found.values())


def _from_tclust(
    ascent: Ascent,
    pilot: Ellipsoids,
    k: int,
    random: Generator,
    mendings: Sequence[_Mending],
) -> list[Start]:
    """Long or overlapping clusters, which k-means cuts across. Even a wrong partition mends the
    worst cells well enough for TCLUST, whose search is far wider, to find them."""
    cells, limits = ascent.sheet.values, ascent.limits
    found = pilot.conditionals(cells, pilot.flag(cells))
    settings = SearchSettings.parse({"tolerance": ROUGH})
    starts = []
    for farthest, alpha, effort, count in mendings:
        is_sound = (cells - found.expected) ** 2 < farthest**2 * found.variances
        mended = tile(np.where(is_sound, cells, found.expected))
        steps = TclustSteps(k, alpha, limits.ratio)
        best = search(steps, mended, settings, random, effort=effort).states
        for state in list(zip(*best, strict=True))[:count]:
            counts, centers, scatters = (part[state[0] > 0] for part in state)
            scatters += np.diag(limits.rounding)
            starts.append(Solution(Ellipsoids.restricted(counts, centers, scatters, limits.ratio)))
    return starts


def shortlist(ascent: Ascent, starts: Sequence[Start], stages: int = 2) -> list[Start]:
    """The best few after some rounds, best first."""
    running = list(starts)
    is_brief = ascent.releases and ascent.sheet.values.shape[1] > WIDE
    for rounds, survivors in (_WIDE_STAGES if is_brief else _STAGES)[:stages]:
        running = _best_of_each_partition([ascent.climb(one, rounds) for one in running])
        if ascent.releases:
            running = _without_noise_clusters(running)
        running = running[:survivors]
    return running


def _without_noise_clusters(solutions: list[Start]) -> list[Start]:
    """If the best with no cluster of noise has a plain use for all of its own, only such go on.

    The small cluster of another could only grow into one of noise.
    """
    clean = [one for one in solutions if not one.clusters.is_background.any()]
    k = max(len(one.clusters.counts) for one in solutions)
    plain = [c for c in clean if len(c.clusters.counts) == k and c.clusters.are_plainly_apart]
    return plain if plain and plain[0] is clean[0] else solutions


def _best_of_each_partition(solutions: Sequence[Start]) -> list[Start]:
    """Best first."""
    distinct = [
        solutions[at] for at in distinct_best(np.array([one.objective for one in solutions]))
    ]
    return [
        one
        for at, one in enumerate(distinct)
        if not any(_is_same_partition(better, one) for better in distinct[:at])
    ]


def _is_same_partition(one: Start, other: Start) -> bool:
    """Rows that are largely snipped can go anywhere, and do not count. On a small table other
    snips with the same partition are worth following too."""
    assert one.snips is not None
    assert other.snips is not None
    if len(one.snips.labels) < SAMPLE_ROWS:
        return False
    is_sound = one.snips.mask.mean(axis=1) <= _MOST_SNIPPED_IN_SOUND_ROW
    if not is_sound.any():
        return True
    # Shifted, so that the trimmed rows count as one more cluster.
    shared = cross_table(one.snips.labels[is_sound] + 1, other.snips.labels[is_sound] + 1)
    return bool(are_alike(shared[None], _STRAY_SHARE)[0])


def finish(
    ascent: Ascent, sample: Sheet, finalists: Sequence[Start], random: Generator, effort: float
) -> Start:
    """Take the best to its top on the sample, on a larger one, and last on the whole.

    A fit that is to be released meets its budget on the first sample only.
    """
    most, whole, releases = ascent.rules.max_iterations, ascent.sheet, ascent.releases

    def top(sheet: Sheet, start: Start) -> Start:
        return ascent.on(sheet).released(start) if releases else ascent.on(sheet).climb(start, most)

    def unseen(last: Start) -> Start:
        return replace(last, snips=None) if releases else Solution(last.clusters)

    climbed = [ascent.on(sample).climb(one, most) for one in finalists[: None if releases else 1]]
    best = reduce(_winner, (top(sample, one) for one in climbed))
    k, (rows, columns) = len(best.clusters.counts), sample.values.shape
    if effort == 1 and k > 1 and _ROWS_PER_AXIS * k * columns <= rows < SAMPLE_ROWS:
        # A small table has many optima, and the winner mends its cells better than the pilot did.
        for start in _from_tclust(ascent.on(sample), best.clusters, k, random, _SECOND_LOOK):
            # A release takes no steps of a climb, so it reports those of the winner.
            begun = replace(best, clusters=start.clusters, snips=None) if releases else start
            best = _winner(best, top(sample, begun))
    larger = whole.head(_GROWTH * len(sample.values))
    if larger is not sample:
        best = top(larger, unseen(best))
    for clusters in _reseeded(ascent.on(larger), best):
        best = _winner(best, top(larger, unseen(replace(best, clusters=clusters))))
    return best if larger is whole else top(whole, unseen(best))


def _winner(holder: Start, rival: Start) -> Start:
    """Modelling rows of noise always pays better than snipping them, but costs a true cluster."""
    if rival.clusters.is_background.sum() > holder.clusters.is_background.sum():
        return holder
    return rival if is_better(rival.objective, holder.objective) else holder


def _reseeded(ascent: Ascent, best: Start) -> Iterator[Ellipsoids]:
    """A small cluster begun again, from its own rows and from those that the others fit worst.

    Fitted to a few rows, it can have snipped a whole column for good, or hold only bad cells.
    """
    assert best.snips is not None
    cells, clusters = ascent.sheet.values, best.clusters
    k, small = len(clusters.counts), int(clusters.counts.argmin())
    if k * clusters.weights[small] > SMALL_SHARE:
        return
    others = clusters.take(np.delete(np.arange(k), small))
    objectives = np.where(best.snips.labels < 0, np.inf, others.judged(cells).objectives)
    worst = objectives.argsort(kind="stable")[: math.ceil(_WORST_SHARE * len(cells))]
    for rows in np.flatnonzero(best.snips.labels == small), worst:
        counts, centers = clusters.counts.copy(), clusters.centers.copy()
        scatters = clusters.covariances.copy()
        counts[small], centers[small] = len(rows), column_medians(cells[rows])
        scatters[small] = np.diag((others.weights[:, None] * others.variances).sum(axis=0))
        yield Ellipsoids.restricted(counts, centers, scatters, ascent.limits.ratio)
