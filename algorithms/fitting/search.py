"""The one multi-start driver: many starts climb on samples, and the best few see every row."""

import numpy as np

from trimwatch.algorithms.fitting.climbing import Found, climb_together
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.steps import B, Steps, join
from trimwatch.algorithms.kernels.tiles import Tiles

# A larger sample ranks the starts more truly, and leaves time for fewer of them.
SAMPLE_ROWS = 1024
# A table of up to so many samples is searched whole in the end, which finds finer optima.
_FEW_SAMPLES = 3
# Slower growth takes more stages, and leaves fewer steps to be taken on all rows.
_SAMPLE_GROWTH = 6
# More rounds, and more starts in each, miss fewer optima and take that much longer.
_ROUNDS = 4
_FEWEST_STARTS, _MOST_STARTS = 11, 96
# The starts in a round, times the rows that each sees: small tables get more starts.
_ROWS_PER_ROUND = 48_000
# It bounds the memory of a large n_starts. Smaller batches pay Python's share more often.
_CELLS_PER_BATCH = 1 << 21
# More parents keep more kinds of solution alive, and give each fewer children.
_PARENTS = 5
# The rounds end once this share of the starts reaches the best. Lower is quicker, and less sure.
_CONSENSUS = 0.5
# On a sample, smaller gains per row are below the sampling error.
_ROUGH_TOLERANCE = 1e-4
# Of the starts, after each step. A steeper fall is quicker, and loses more slow climbers.
_SURVIVING_SHARES = (1, 1, 0.5, 0.35, 0.25, 0.2, 0.15, 0.12, 0.1, 0.08, 0.06, 0.05)


def search(
    steps: Steps[B],
    tiles: Tiles,
    settings: SearchSettings,
    random: np.random.Generator,
    warm: B | None = None,
    effort: float = 1.0,
    incumbent: float = -np.inf,
) -> Found[B]:
    """Find the best solution on all rows, from `warm` and a share `effort` of a full search.

    Starts that cannot reach the objective `incumbent` are given up early.
    """
    candidates = [] if warm is None else [warm]
    rows = sample_rows(steps.k, tiles.columns)
    if effort > 0 or warm is None:
        finalists = _explore(steps, tiles, rows, settings.n_starts, effort or 1.0, random, warm)
        while (rows := rows * _SAMPLE_GROWTH) * 2 <= tiles.rows:
            survivors = _final_survivors(len(finalists[0]), 15)
            found = climb_together(
                steps, tiles.window(rows), finalists, survivors, _ROUGH_TOLERANCE
            )
            finalists = found.contenders(3)
        candidates.append(finalists)
    tolerance = settings.tolerance
    if tolerance is None:
        tolerance = min(1e-11 * tiles.rows, 1e-5)
    states = join(candidates)
    survivors = _final_survivors(len(states[0]), settings.max_iterations)
    return climb_together(steps, tiles, states, survivors, tolerance, incumbent)


def _explore(
    steps: Steps[B],
    tiles: Tiles,
    rows: int,
    n_starts: int | None,
    effort: float,
    random: np.random.Generator,
    warm: B | None,
) -> B:
    """Climb from random starts, then mostly from variations of the best, until most agree.

    Each round sees another sample, because one sample can lack the table's best optimum.
    """
    share = effort * steps.share_of_search(tiles)
    if not share and n_starts is None:
        return steps.draw(tiles, 1, random)
    # A large table leaves a third of the work to its finalists.
    is_large = tiles.rows > _FEW_SAMPLES * rows
    cost = 1.5 * cost_in_rows(rows, tiles.columns) if is_large else min(rows, tiles.rows)
    usual = min(max(_ROWS_PER_ROUND / cost, _FEWEST_STARTS), _MOST_STARTS) * steps.effort
    size = max(round(usual * share**0.5), 4)
    starts = size if n_starts is None else max(round(n_starts * effort), 1)
    size, sample = min(size, starts), tiles.window(rows)

    batch = max(_CELLS_PER_BATCH // (sample.rows + 3 * steps.k * sample.columns**2), size)
    best = warm
    for done in range(0, starts, batch):
        count = min(batch, starts - done)
        if best is None:
            found = _thin(steps, sample, steps.draw(sample, count, random))
        else:
            found = breed(steps, sample, best, count, 0.4 if warm is not None else 1, random)
        best = found.varied(_PARENTS)

    finalists, rounds = [], round(_ROUNDS * share**0.5) if size >= 4 else 1
    for number in range(1, rounds):
        if sample.rows < tiles.rows:
            finalists.append(found.contenders(2))
            sample = tiles.window(rows, number * min(rows, (tiles.rows - rows) // (rounds - 1)))
        found = breed(steps, sample, found.varied(_PARENTS), size, 0.25, random)
        if found.support >= _CONSENSUS / number:
            break
    best = join([found.contenders(max(round(4 * share), 2)), *finalists])
    # On a table of just a few samples, a last round on all rows is cheap and finds finer optima.
    if rows < tiles.rows and not is_large and rounds == _ROUNDS:
        best = breed(steps, tiles, best, size, 0.25, random).varied(_PARENTS)
    return best


def sample_rows(k: int, columns: int) -> int:
    """Enough for k covariances."""
    return max(SAMPLE_ROWS, 10 * k * columns)


def cost_in_rows(rows: int, columns: int) -> int:
    """Of one step. Its eigenvalues cost about as much as 50 rows for each column."""
    return rows + 50 * columns


def breed(
    steps: Steps[B],
    sample: Tiles,
    parents: B,
    size: int,
    random_share: float,
    random: np.random.Generator,
) -> Found[B]:
    """Climb from the parents and `size` new starts: some random, and the rest their children."""
    drawn = max(round(size * random_share), 1) if random_share else 0
    children = [steps.vary(sample, parents, size - drawn, random)] if size > drawn else []
    strangers = [steps.draw(sample, drawn, random)] if drawn else []
    return _thin(steps, sample, join([parents, *children, *strangers]))


def _thin(steps: Steps[B], sample: Tiles, states: B) -> Found[B]:
    survivors = [max(round(len(states[0]) * share), 2) for share in _SURVIVING_SHARES]
    return climb_together(steps, sample, states, survivors, _ROUGH_TOLERANCE)


def _final_survivors(starts: int, steps: int) -> list[int]:
    return [starts, starts, 5, 4, 4, 3, 3, 3, *[2] * steps][:steps]
