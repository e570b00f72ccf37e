"""The search for blocks: random starts and variations on a sample, then the best on every row.

It is apart from search.py, whose steps keep or trim whole rows of complete cells. Here a step also
moves columns and snips cells, and may be undone, so each start runs to its end in one kernel.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from trimwatch.algorithms.fitting.ranking import as_objectives, distinct_best
from trimwatch.algorithms.fitting.steps import join, take
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.kernels.blocks import START_CAP, Blocks, Rules, Runs, descend
from trimwatch.algorithms.kernels.threads import spread
from trimwatch.algorithms.kernels.tiles import tile

_SAMPLE_ROWS, _SAMPLE_ROWS_PER_GROUP = 1024, 64
_GROWTH = 8
_ROUNDS = 3
_PARENTS, _GUIDED_SHARE = 4, 0.7
_WORTH_A_ROUND, _GROUPS_PER_TRY = 0.005, 8
_MOVED_COLUMNS, _NUDGE = 0.15, 0.4
_ROUGH_TOLERANCE = 1e-4
_STILL = np.empty((0, 0, 0))


@dataclass(frozen=True)
class Sheet:
    """Standardised cells in canonical order, so that the first rows are a sample."""

    values: Floats
    moves_columns: bool = False

    @cached_property
    def tiles(self) -> Floats:
        return tile(self.values).values

    @cached_property
    def transposed(self) -> Floats:
        return tile(self.values.T).values if self.moves_columns else _STILL

    @cached_property
    def present(self) -> int:
        return int(np.count_nonzero(self.values == self.values))

    def head(self, rows: int) -> "Sheet":
        """A sample, unless the whole is hardly larger."""
        if len(self.values) <= 2 * rows:
            return self
        return self._heads.setdefault(rows, Sheet(self.values[:rows], self.moves_columns))

    @cached_property
    def _heads(self) -> dict[int, "Sheet"]:
        return {}

    def rules_for(self, sample: "Sheet", rules: Rules) -> Rules:
        """The same shares of a sample, rounded up: it may hold more than its part of the bad."""
        if sample is self:
            return rules
        return rules._replace(
            trim_rows=_share(rules.trim_rows, len(sample.values) / len(self.values)),
            snips=_share(rules.snips, sample.present / self.present),
            tolerance=max(rules.tolerance, _ROUGH_TOLERANCE),
        )


def _share(count: int, fraction: float) -> int:
    return min(count, int(np.ceil(count * fraction + 2 * (count * fraction) ** 0.5)))


def snip_budget(sheet: Sheet, alpha: float, trim_rows: int = 0) -> int:
    """Missing cells use none of it, and trimmed rows hold none of it."""
    return int(alpha * sheet.present * (1 - trim_rows / len(sheet.values)) + 1e-9)


def search_blocks(
    sheet: Sheet,
    shape: tuple[int, int],
    rules: Rules,
    starts: int,
    random: Generator,
    warm: Blocks | None = None,
    sample_rows: int = _SAMPLE_ROWS,
) -> tuple[Blocks, Runs]:
    """Distinct solutions with `shape` groups of rows and columns, best first."""
    rows = max(sample_rows, _SAMPLE_ROWS_PER_GROUP * shape[0])
    sample = sheet.head(rows)
    if warm is not None and not starts:
        return run_blocks(sheet, rules, warm)
    sample_rules = sheet.rules_for(sample, rules)
    rounds = min(_ROUNDS, 1 + starts // 16)
    best, least, idle = warm, np.inf, 0
    for number in range(rounds * rounds):
        count = (starts + number % rounds) // rounds
        varied = 0 if best is None else 2 * count // 3 if number < rounds else count
        batches = [_blank(count - varied, shape, sheet)]
        held = [np.zeros((count - varied, 2), np.int64)]
        if best is not None:
            children, kept = _vary(take(best, slice(_PARENTS)), varied, sheet, random)
            batches = [best, children, *batches]
            held = [np.tile(shape, (len(best.caps), 1)), kept, *held]
        draws = random.random((sum(map(len, held)), 2, max(shape) + 1))
        found, runs = _run(sample, sample_rules, join(batches), np.concatenate(held), draws)
        # A round mends about one misplaced group, so the search goes on while that pays.
        idle = 0 if runs.costs[0] < least * (1 - _WORTH_A_ROUND) else idle + 1
        if number + 1 >= rounds and idle > max(shape[: 1 + sheet.moves_columns]) // _GROUPS_PER_TRY:
            break
        best, least = take(found, slice(2 * _PARENTS)), runs.costs[0]
    while sample is not sheet:
        sample = sheet.head(rows := rows * _GROWTH)
        finalists = take(found, slice(3 if rows <= _GROWTH * _SAMPLE_ROWS else 1))
        if sample is sheet and warm is not None:
            finalists = join([take(warm, slice(1)), finalists])
        found, runs = run_blocks(sample, sheet.rules_for(sample, rules), finalists)
    return found, runs


def run_blocks(sheet: Sheet, rules: Rules, starts: Blocks) -> tuple[Blocks, Runs]:
    """Where these starts end, distinct and best first."""
    count, *shape = starts.centers.shape
    copies = Blocks(starts.centers.copy(), starts.column_labels.copy(), starts.caps.copy())
    return _run(sheet, rules, copies, np.tile(shape, (count, 1)), np.empty((count, 2, 1)))


def _run(
    sheet: Sheet, rules: Rules, blocks: Blocks, held: Indices, draws: Floats
) -> tuple[Blocks, Runs]:
    count, k, _ = blocks.centers.shape
    labels = np.empty((count, len(sheet.values)), np.int16)
    runs = Runs(np.empty(count), labels, np.empty(count, np.int64))
    arguments = (
        np.ascontiguousarray(sheet.values),
        sheet.tiles,
        sheet.transposed,
        rules,
        held,
        draws,
        blocks,
        runs,
    )
    spread(descend, count, 20 * count * k * sheet.values.size, *arguments)
    best = distinct_best(as_objectives(runs.costs))
    return take(blocks, best), take(runs, best)


def _blank(count: int, shape: tuple[int, int], sheet: Sheet) -> Blocks:
    column_labels = np.empty((count, sheet.values.shape[1]), np.int16)
    column_labels[:] = 0 if sheet.moves_columns else np.arange(shape[1])
    return Blocks(np.zeros((count, *shape)), column_labels, np.full(count, START_CAP))


def _vary(parents: Blocks, count: int, sheet: Sheet, random: Generator) -> tuple[Blocks, Indices]:
    """Children, and the groups that each holds: it seeds a spare one anew, or is nudged."""
    _, k, groups = parents.centers.shape
    children = take(parents, (len(parents.caps) * random.random(count) ** 2).astype(np.int64))
    (centers, column_labels, caps), each = children, np.arange(count)[:, None]
    centers = centers[each, _spare_last(centers, random)]
    if not sheet.moves_columns:
        return Blocks(centers, column_labels, caps), np.tile([k - 1, groups], (count, 1))
    order = _spare_last(centers.swapaxes(1, 2), random)
    centers = np.take_along_axis(centers, order[:, None], axis=2)
    np.copyto(column_labels, order.argsort()[each, column_labels], "unsafe", column_labels >= 0)
    # The more groups there are, the likelier it is that one is misplaced.
    odds = np.array([k, groups, 3, 5])
    kinds = random.choice(len(odds), (count, 1), p=odds / odds.sum())
    is_moved = random.random(column_labels.shape) < _MOVED_COLUMNS * (kinds == 3)
    column_labels[is_moved] = random.integers(groups, size=np.count_nonzero(is_moved))
    centers += _NUDGE * centers.std() * random.normal(size=centers.shape) * (kinds > 1)[..., None]
    return Blocks(centers, column_labels, caps), (kinds != [0, 1]) + np.array([k - 1, groups - 1])


def _spare_last(centers: Floats, random: Generator) -> Indices:
    """An order of each solution's groups. The last is any, or more often one close to another."""
    count, k, _ = centers.shape
    gaps = np.sort(((centers[:, :, None] - centers[:, None]) ** 2).sum(axis=3))[..., min(1, k - 1)]
    weights = np.where(random.random((count, 1)) < _GUIDED_SHARE, gaps, 1.0)
    return np.asarray((-weights * random.random((count, k)) ** 0.25).argsort(kind="stable"))
