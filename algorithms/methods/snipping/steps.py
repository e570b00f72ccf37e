"""Raising the likelihood under a budget of snips, and lifting that budget."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trimwatch.algorithms.fitting.block_search import Sheet
from trimwatch.algorithms.fitting.cells import CUTOFF
from trimwatch.algorithms.fitting.cluster_steps import WIDE
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats
from trimwatch.algorithms.kernels.blocks import Rules
from trimwatch.algorithms.kernels.capped import UNCAPPED, largest_cells
from trimwatch.algorithms.kernels.conditional import Conditionals
from trimwatch.algorithms.kernels.gaussians import LOG_2PI
from trimwatch.algorithms.kernels.selection import keep_best
from trimwatch.algorithms.methods.snipping.choice import ANYWHERE, NEARBY, STAY, Snips, choose
from trimwatch.algorithms.methods.snipping.clusters import (
    C,
    Clusters,
    Limits,
    Solution,
    mostly_snipped,
    without_empty,
)
from trimwatch.algorithms.methods.snipping.ellipsoids import Ellipsoids

_RELEASE_PRICE = CUTOFF**2 / 2
_RELEASE_ROUNDS, _ROUNDS_PER_LOOK = 30, 3
# On a wide table, spare clusters go on trading rows long after the snips have settled.
_WIDE_ROUNDS = 5
_SETTLED_VARIANCE = 1e-3


def release(cells: Floats, clusters: C, snips: Snips | None, limits: Limits) -> tuple[C, Snips]:
    """Snip the cells beyond the cutoff, however many they are, and refit until that settles.

    A budget above the true contamination snips good cells, and so shrinks every variance.
    """
    is_trimmed, first_look = np.zeros(len(cells), bool), 0
    if snips is not None:
        is_trimmed, first_look = snips.labels == TRIMMED, 1

    def flagged(held: Snips | None, reach: int) -> tuple[C, Snips]:
        found = clusters.flag(cells, held, reach)
        found.labels[is_trimmed] = TRIMMED
        return without_empty(clusters, found)

    for number in range(_RELEASE_ROUNDS if cells.shape[1] <= WIDE else _WIDE_ROUNDS):
        reach = ANYWHERE if number % _ROUNDS_PER_LOOK == first_look else NEARBY
        before, snips = flagged(snips, reach)
        clusters = before.refitted(cells, snips, limits)
        if np.abs(clusters.log_volumes - before.log_volumes).max() < _SETTLED_VARIANCE:
            break
    # With no head start, a row is judged here exactly as it would be if it were new.
    return flagged(None, ANYWHERE)


@dataclass(frozen=True)
class Ascent:
    """The objective is the kept rows' log-likelihood, with a fixed stand-in for each absent cell:
    otherwise the columns that are hardest to predict would attract the whole budget."""

    sheet: Sheet
    rules: Rules
    limits: Limits
    log_references: Floats
    releases: bool
    """Whether the budget is only a start, to be lifted at the end."""

    def on(self, sample: Sheet) -> "Ascent":
        return replace(self, sheet=sample, rules=self.sheet.rules_for(sample, self.rules))

    def climb(self, start: Solution[Ellipsoids], rounds: int) -> Solution[Ellipsoids]:
        """Alternate snipping and EM. No round lowers the objective.

        Most rounds only adjust each row's snips. Rows try every cluster again whenever the gains
        have halved, and before the climb is called converged.
        """
        cells, best, clusters, found = self.sheet.values, start, start.clusters, None
        enough = self.rules.tolerance * len(cells)
        gain = gain_to_look_at = np.inf
        for _ in range(min(rounds, self.rules.max_iterations - start.iterations)):
            if best.converged:
                break
            if best.snips is not None and best.objective > -np.inf:
                clusters = clusters.refitted(cells, best.snips, self.limits, found)
            reach = ANYWHERE if gain <= gain_to_look_at else NEARBY
            snips, price = self._snip(clusters, best.snips, best.price, reach)
            found = clusters.conditionals(cells, snips)
            objective = self._objective(clusters, snips, found)
            # Gains do not quite add up within a row, so the new snips can be worse than the old.
            if best.snips is not None and objective < best.objective:
                snips = best.snips
                found = clusters.conditionals(cells, snips)
                objective = self._objective(clusters, snips, found)
            gain = objective - best.objective
            if reach == ANYWHERE:
                gain_to_look_at = max(gain / 2, enough)
            clusters, snips = without_empty(clusters, snips)
            if len(clusters.counts) < found.hidden.shape[1]:
                found = None
            converged = gain <= enough and reach == ANYWHERE
            best = Solution(clusters, snips, objective, price, best.iterations + 1, converged)
        return best

    def released(self, start: Solution[C], *, may_restart: bool = True) -> Solution[C]:
        """With no budget to hold their number level, snips are charged to the objective. A
        cluster of noise is dropped, or it would hide its rows."""
        cells, clusters, held = self.sheet.values, start.clusters, start.snips
        if held is None and self.rules.trim_rows:
            held = clusters.flag(cells)
            merits = clusters.conditionals(cells, held).log_densities
            merits -= _RELEASE_PRICE * held.mask.sum(axis=1)
            keep_best(
                merits[None], held.labels[None], len(cells), len(cells) - self.rules.trim_rows
            )
        clusters, snips = release(cells, clusters, held, self.limits)
        # Fitted to a few rows, a cluster can have snipped a whole column for good, or hold noise.
        if stuck := np.flatnonzero(mostly_snipped(snips).any(axis=1)).tolist() * may_restart:
            for at in stuck:
                clusters = clusters.begun_again(at, cells[snips.labels == at], self.limits)
            return self.released(replace(start, clusters=clusters, snips=None), may_restart=False)
        if clusters.is_noise.any():
            others = clusters.take(np.flatnonzero(~clusters.is_noise))
            return self.released(replace(start, clusters=others, snips=None))
        objective = self._objective(clusters, snips, clusters.conditionals(cells, snips))
        objective -= _RELEASE_PRICE * int(np.count_nonzero(snips.mask[snips.labels >= 0]))
        return replace(start, clusters=clusters, snips=snips, objective=objective, converged=True)

    def top(self, start: Solution[Any]) -> Solution[Any]:
        """Where a start ends, which may come from other rows if it has no snips."""
        if self.releases:
            return self.released(start)
        begun = start if start.snips else Solution(start.clusters)
        return self.climb(begun, self.rules.max_iterations)

    def _snip(
        self, clusters: Ellipsoids, held: Snips | None, price: float | None, reach: int
    ) -> tuple[Snips, float]:
        """Let each row choose at the last price, then give the budget to the largest gains."""
        if not self.rules.snips:
            price = UNCAPPED
        elif price is None:
            held, gains = self._choose(clusters, held, _RELEASE_PRICE, STAY if held else ANYWHERE)
            price = largest_cells(gains, self.rules.snips)[1]
        (labels, wanted), gains = self._choose(clusters, held, price, reach)
        mask, price = largest_cells(gains, self.rules.snips)
        # A trimmed row remembers its choice, to start from in the next round.
        mask[labels == TRIMMED] = wanted[labels == TRIMMED]
        return Snips(labels, mask), price

    def _choose(
        self, clusters: Ellipsoids, held: Snips | None, price: float, reach: int
    ) -> tuple[Snips, Floats]:
        """The rows' choices with the worst trimmed, and the gains of the others' cells."""
        cells, prices = self.sheet.values, np.full(len(clusters.counts), price)
        terms = clusters.terms(self._bonuses(clusters), prices, self.log_references)
        labels, objectives, wanted, gains = choose(cells, terms, held, reach)
        if held is not None and reach == STAY:
            labels = held.labels
        elif self.rules.trim_rows:
            keep_best(objectives[None], labels[None], len(cells), len(cells) - self.rules.trim_rows)
        gains[labels == TRIMMED] = np.nan
        return Snips(labels, wanted), gains

    def _bonuses(self, clusters: Clusters) -> Floats:
        """A cluster's log weight, less what the variance added to tied columns costs on average."""
        rounding = (clusters.precision_diagonals * self.limits.rounding).sum(axis=1)
        return np.asarray(np.log(clusters.weights) - rounding / 2)

    def _objective(self, clusters: Clusters, snips: Snips, found: Conditionals) -> float:
        kept = (snips.labels >= 0)[:, None]
        snipped = np.count_nonzero(snips.mask & kept, axis=0)
        missing = np.zeros_like(snipped)
        if self.sheet.present < self.sheet.values.size:
            missing = np.count_nonzero(np.isnan(self.sheet.values) & kept, axis=0)
        stand_ins = ((snipped + missing) * (self.log_references + LOG_2PI) + missing).sum()
        bonuses = (
            cluster_sizes(snips.labels, len(clusters.counts)) * self._bonuses(clusters)
        ).sum()
        return float(found.log_densities.sum() + bonuses - stand_ins / 2)
