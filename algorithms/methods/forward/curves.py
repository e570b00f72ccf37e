"""Searches as the trajectories of a result: in the caller's rows and units, and thinned."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.clusters import nearest_clusters
from trimwatch.algorithms.fitting.distances import squares_from
from trimwatch.algorithms.fitting.sentences import rounded_up
from trimwatch.algorithms.fitting.trajectories import (
    Curve,
    Envelopes,
    Search,
    Snapshots,
    Trajectories,
)
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.forward.envelopes import envelope, row_distance, row_tail
from trimwatch.algorithms.methods.forward.normals import labelled, normals, sample_moments
from trimwatch.algorithms.methods.forward.walk import Walk

LEVELS = np.array([0.01, 0.5, 0.99, 0.999, 0.9999, 0.99999])
_MOST_STEPS = 2000
_MOST_SNAPSHOTS = 40
_MOST_WATCHED_ROWS = 500
_CORE_SHARE = 0.75


def envelopes_at(steps: Indices, rows: int, columns: int) -> Envelopes:
    return Envelopes(levels=LEVELS, values=_envelopes(steps.tobytes(), rows, columns).copy())


@lru_cache(maxsize=32)
def _envelopes(steps: bytes, rows: int, columns: int) -> Floats:
    """Cached, because they cost more than the search that they are drawn around."""
    return envelope(1 - LEVELS[:, None], np.frombuffer(steps, np.int64), rows, columns)


def trajectories_of(searches: Walk, data: Scaled, edge: int = 0) -> Trajectories:
    """Of a long search, keep an even selection of the steps, the last, and those near `edge`."""
    rows, columns, order = int(searches.steps[-1]), searches.columns, data.table.order
    kept = np.arange(len(searches.steps) - 1)
    if len(kept) > _MOST_STEPS:
        near = np.abs(kept - np.searchsorted(searches.steps, edge)) <= _MOST_STEPS // 10
        marks = np.arange(0, rows, int(rounded_up(rows / (_MOST_STEPS // 2))))
        is_even = np.isin(kept, np.searchsorted(searches.steps, marks))
        kept = kept[near | is_even | (kept >= len(kept) - _MOST_STEPS // 10)]
    steps = searches.steps[kept]
    joined = np.sort([s.joins_at for s in searches.searches if s.joins_at is not None])
    return Trajectories(
        steps=steps,
        rows=rows,
        columns=columns,
        approximate=rows < len(order) or bool((np.diff(searches.steps) > 1).any()),
        searches=[
            Search(
                min_distances=search.min_distances[kept[kept < len(search.min_distances)]],
                joins=search.joins,
                joins_at=search.joins_at,
                moved_rows=order[search.moved_rows],
                moved_at=search.moved_at.copy(),
            )
            for search in searches.searches
        ],
        distinct=len(searches.searches) - np.searchsorted(joined, steps, "right"),
        envelopes=envelopes_at(steps, rows, columns),
    )


def confirmation(values: Floats, labels: Labels) -> Curve:
    """The search that grows all clusters at once, from their central rows.

    Clusters of different sizes are compared by how likely a new row is to lie so far out.
    """
    (rows, columns), tiles, k = values.shape, tile(values), int(labels.max()) + 1
    nearest, squares = nearest_clusters(tiles, normals(sample_moments(tiles, labels, k)))
    is_inside = (labels >= 0) & (squares <= np.quantile(squares[labels >= 0], _CORE_SHARE))
    steps, chances = np.arange(max(np.count_nonzero(is_inside), columns + 1), rows), []
    for _ in steps:
        fitted = sample_moments(tiles, np.where(is_inside, nearest, np.int16(TRIMMED)), k)
        squares = np.where(is_inside, np.inf, squares_from(tiles, normals(fitted)))
        tails = row_tail(squares.min(axis=1), np.maximum(fitted.counts[0], columns + 1), columns)
        entering = squares[tails.argmax()].argmin()
        is_inside[entering], nearest[entering] = True, tails.argmax()
        chances.append(max(tails.max(), 1e-250))
    distances = row_distance(np.array(chances), steps, columns)
    return Curve(steps=steps, min_distances=distances, envelopes=envelopes_at(steps, rows, columns))


def watched(found: Trajectories, search: Walk, data: Scaled, values: Floats) -> Trajectories:
    """Add what is monitored along a lone search."""
    logs, kept = search.log_determinants, np.searchsorted(search.steps, found.steps)
    # Scaling by the volume keeps the early distances from dwarfing the late ones.
    last = np.append(np.nan, logs[~np.isnan(logs)])[-1]
    factors = np.exp((logs - last) / (2 * found.columns))
    with np.errstate(over="ignore", invalid="ignore"):
        traces = search.variances[kept] @ data.scaling.divisors**2
    return replace(
        found,
        scaled_min_distances=(search.min_distances[0] * factors)[kept],
        log_determinants=logs[kept] + 2 * data.scaling.log_volume,
        traces=traces,
        snapshots=_snapshots(search, data, values, factors),
    )


def _snapshots(search: Walk, data: Scaled, values: Floats, factors: Floats) -> Snapshots:
    rows, tiles = len(values), tile(values)
    spacing = int(rounded_up(rows / _MOST_SNAPSHOTS))
    at = np.unique(np.searchsorted(search.steps, [*range(0, rows, spacing), rows]))
    steps = search.steps[at]
    each = [sample_moments(tiles, labelled(rows, [search.subset(step)]), 1) for step in steps]
    fitted = Moments(*(np.concatenate(parts, axis=1) for parts in zip(*each, strict=True)))
    shown = np.arange(rows)
    if rows > _MOST_WATCHED_ROWS:
        half = _MOST_WATCHED_ROWS // 2
        shown = np.union1d(shown[:half], search.searches[0].moved_rows[-half:])
    shown = shown[data.table.order[shown].argsort()]
    distances = np.sqrt(squares_from(tile(values, shown), normals(fitted)))
    return Snapshots(
        steps=steps,
        covariances=data.scaling.restore_covariances(fitted.scatters[0]),
        rows=data.table.order[shown],
        scaled_distances=np.ascontiguousarray(distances.T * factors[at]),
    )
