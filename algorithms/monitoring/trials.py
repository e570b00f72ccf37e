"""Choosing alpha and the restriction for a given k, by a few trial fits.

A search at one alpha and one bound has its blind spots. Light trimming spends a cluster on the
noise, and heavy trimming discards a small cluster. A tight bound cuts across thin clusters, and a
loose one finds flat clusters by chance. So several are tried. Each solution moves to the alpha and
the bound that its own clusters call for, and the best account of all the rows wins.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, scaled
from trimwatch.algorithms.fitting.abilities import Choice
from trimwatch.algorithms.fitting.boundary_search import solve_gaussians
from trimwatch.algorithms.fitting.cluster_steps import TclustSteps
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import Solution, best_solution, solve
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.monitoring.agreement import keeps_clusters
from trimwatch.algorithms.monitoring.bounds import LOOSE, TIGHT, Spreads
from trimwatch.algorithms.monitoring.evidence import Evidence, rounding_variances

# Each search's alpha, its bound, and its share of a full search's effort.
_SEARCHES = ((0.2, LOOSE, 0.6), (0.4, TIGHT, 0.2), (0.1, TIGHT, 0.3), (0.03, LOOSE, 0.3))
_SHORT = 0.25
_MOST_COUNTS = 6
_MOST_MOVES = 3
_SAMPLE_ROWS = 4096
"""Enough to choose for a grid, whose points then search for themselves."""


def trimming_to_scale_at(grid: Sequence[Any]) -> float:
    """The heaviest alpha of a grid, or a safe one while that is still open."""
    return 0.2 if "alpha" in grid[0].left_open else float(max(point.alpha for point in grid))


class Trial(NamedTuple):
    steps: Concentration
    solution: Solution


class Trials:
    """Fits with other values for the parameters that `settings` leaves open.

    A grid of several models is tried at the k that accounts best for the rows: spare clusters cut
    up the widest or take in the noise, and so call for too tight a bound and too little trimming.
    """

    def __init__(
        self, grid: Sequence[Concentration], data: Scaled, settings: SearchSettings, seed: int
    ) -> None:
        self._steps = max(grid, key=lambda steps: (steps.k, steps.alpha))
        self._counts = sorted({steps.k for steps in grid}, reverse=True)
        self._varies_alpha = "alpha" in settings.left_open or len({s.alpha for s in grid}) > 1
        self._is_one_model, table = len(set(grid)) == 1, data.table
        rows = max(_SAMPLE_ROWS, 20 * self._steps.k * len(table.columns))
        if not self._is_one_model and table.usable_rows > rows:
            data = scaled(table.take(table.order[:rows]), data.scaling)
        self._data, self._settings, self._seed = data, settings, seed
        self._judged: dict[bytes, tuple[float, float]] = {}

    def best(self) -> Trial:
        k, alpha = self._steps.k, self._steps.alpha
        if not self._is_one_model:
            counts = self._counts[:: -(-len(self._counts) // _MOST_COUNTS)]
            found = (self._moved(self._searched(count, alpha, LOOSE, _SHORT)) for count in counts)
            loose = min(found, key=self._misfit)
            k = loose.steps.k
        if "alpha" in self._settings.left_open:
            found = (self._moved(self._searched(k, *search)) for search in _SEARCHES)
            best = min(found, key=self._misfit)
            if k == 1:
                return best
            other = self._moved(self._from_discarded(best, best.steps.alpha / 2))
            return min(best, other, key=self._misfit)
        if self._is_one_model:
            loose = self._searched(k, alpha, LOOSE, 1.0)
        if not self._spreads(loose).are_in_doubt:
            return loose
        return min(self._moved(self._searched(k, alpha, TIGHT, _SHORT)), loose, key=self._misfit)

    def unmasked(self, alpha: float) -> Trial:
        """One cluster at a heavy alpha. That favours a tight clump, with good rows trimmed."""
        first = self._searched(1, alpha, TIGHT, 1.0)
        other = self._from_discarded(first, alpha)
        return min(first, other, key=self._misfit_as_two)

    def choice(self, trial: Trial) -> Choice[Any]:
        params = {"alpha": trial.steps.alpha, "restr_factor": self._bound(trial)}
        start = Fit(objective=None, labels=trial.solution.labels, model=trial.solution.clusters)
        return Choice(params, start if self._is_one_model else None)

    def safest(self, trial: Trial, levels: Sequence[float]) -> Trial:
        """For a method that takes good rows back: the first level that loses no cluster."""
        for alpha in levels:
            heavier = self._at(alpha, trial)
            if keeps_clusters(heavier.solution.labels, trial.solution.labels):
                break
        return heavier

    def _at(self, alpha: float, trial: Trial) -> Trial:
        """Climb from a trial at another alpha."""
        steps = self._with(trial.steps.k, alpha, self._bound(trial))
        return self._climbed(steps, steps.warm([trial.solution.clusters.moments]))

    def outlying_share(self, trial: Trial) -> float:
        return self._judge(trial)[1]

    def _searched(self, k: int, alpha: float, bound: float, effort: float) -> Trial:
        steps = self._with(k, alpha, bound)
        solver = solve_gaussians if effort == 1 and bound == LOOSE else solve
        attempt = Attempt[Any](self._seed, effort=effort)
        return Trial(steps, solver(steps, self._data, self._settings, attempt))

    def _from_discarded(self, trial: Trial, alpha: float) -> Trial:
        """With one cluster moved to the core of the trimmed rows, if they are enough for one."""
        steps, tiles = trial.steps, self._data.tiles
        rows = np.flatnonzero(trial.solution.labels < 0)
        if len(rows) < 2 * (tiles.columns + 1):
            return trial
        alone, random = replace(steps, k=1, alpha=0.5), np.random.default_rng(self._seed)
        core = search(alone, tile(tiles.take(rows)), self._settings, random, effort=0.05).states
        starts, each = steps.warm([trial.solution.clusters.moments] * steps.k), np.arange(steps.k)
        for part, moved in zip(starts, core, strict=True):
            part[each, each] = moved[0, 0]
        return self._climbed(replace(steps, alpha=self._alpha_near(alpha)), starts)

    def _climbed(self, steps: Concentration, starts: Moments) -> Trial:
        random = np.random.default_rng(self._seed)
        found = search(steps, self._data.tiles, self._settings, random, starts, effort=0)
        return Trial(steps, best_solution(steps, self._data, found))

    def _moved(self, trial: Trial) -> Trial:
        """To the alpha that trims just the rows that lie far from its clusters."""
        for _ in range(_MOST_MOVES if self._varies_alpha else 0):
            alpha = self._alpha_near(self.outlying_share(trial))
            if abs(alpha - trial.steps.alpha) <= 0.02 * alpha:
                break
            trial = self._at(alpha, trial)
        return trial

    def _with(self, k: int, alpha: float, bound: float) -> Concentration:
        steps = replace(self._steps, k=k)
        if self._varies_alpha:
            steps = replace(steps, alpha=self._alpha_near(alpha))
        if "restr_factor" in self._settings.left_open and isinstance(steps, TclustSteps):
            steps = replace(steps, restr_factor=bound)
        return steps

    def _alpha_near(self, share: float) -> float:
        """The shortest decimal that trims this share of the rows, and leaves enough to fit."""
        rows, steps = self._data.tiles.rows, self._steps
        needed = steps.k * steps.subset_size(self._data.tiles.columns)
        count = max(min(rows - kept_rows(rows, share), rows // 2, rows - needed), 0)
        decimals = (count * 10**digits // rows / 10**digits for digits in range(1, 16))
        return float(next(alpha for alpha in decimals if kept_rows(rows, alpha) <= rows - count))

    def _bound(self, trial: Trial) -> float:
        return self._spreads(trial).bound if "restr_factor" in self._settings.left_open else TIGHT

    def _spreads(self, trial: Trial) -> Spreads:
        by_volume = isinstance(trial.steps, TclustSteps) and trial.steps.shape_factor is not None
        return Spreads(trial.solution.clusters.moments, self._rounding, by_volume)

    def _misfit(self, trial: Trial) -> float:
        return self._judge(trial)[0]

    def _misfit_as_two(self, trial: Trial) -> float:
        """Of one cluster, with the rows far from it as a second: a clump is no uniform noise."""
        labels = self._data.table.in_callers_order(-self._moved(trial).solution.labels)
        return self._evidence.of_labels(labels).get("partition_bic") or math.inf

    def _judge(self, trial: Trial) -> tuple[float, float]:
        """The BIC of all the rows, with the trimmed ones as uniform noise; the outlying share."""
        labels = trial.solution.labels
        if (key := labels.tobytes()) not in self._judged:
            found = self._evidence.of_labels(self._data.table.in_callers_order(labels))
            kept = int(np.count_nonzero(labels >= 0))
            noise = (len(labels) - kept) * self._evidence.log_extent - sum(
                count * math.log(count / len(labels))
                for count in (kept, len(labels) - kept)
                if count
            )
            bic, share = found.get("partition_bic"), found.get("outlying_share")
            self._judged[key] = (
                math.inf if bic is None else bic + 2 * noise,
                self._steps.alpha if share is None else share,
            )
        return self._judged[key]

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._data.table)

    @cached_property
    def _rounding(self) -> Floats:
        return rounding_variances(self._data.tiles)
