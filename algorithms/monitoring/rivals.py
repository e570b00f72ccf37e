"""The gap between a fit and the best one that groups the rows otherwise."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import FindsRivals, assigning
from trimwatch.algorithms.fitting.method import AnyMethod, Attempt
from trimwatch.algorithms.fitting.results import Fit, Statistics
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Labels
from trimwatch.algorithms.monitoring.agreement import are_alike, cross_table

_SINGLE_STARTS = 30


@dataclass(frozen=True)
class Rivals:
    method: AnyMethod
    prepared: Any
    table: Table
    settings: Settings
    epsilon: float

    def best_with_gap(self, fit: Fit[Any], random: np.random.Generator) -> Fit[Any]:
        """The fit, or a better one if that turns up, with its risk gap: None without a rival."""
        gap: Statistics = {"risk_gap": None, "risk_gap_z": None}
        if fit.objective is not None and fit.labels.max() > 0:
            sign = -1 if self.method.maximizes else 1
            others = sorted(self._optima(fit, random), key=lambda f: sign * (f.objective or 0))
            # A method that takes warm starts is one whose objectives rank its fits.
            if self.method.uses_warm_starts:
                fit, *others = sorted([fit, *others], key=lambda f: sign * (f.objective or 0))
            if rival := next((other for other in others if self._differ(fit, other)), None):
                gap |= self._gap(fit, rival)
        return replace(fit, statistics=fit.statistics | gap)

    def _optima(self, fit: Fit[Any], random: np.random.Generator) -> list[Fit[Any]]:
        method, settings = self.method, self.settings
        if isinstance(method, FindsRivals):
            starts = method.rival_starts(self.prepared, settings, fit, self.epsilon, random)
            attempts = [Attempt(0, [start], 0.0) for start in starts]
        elif name := settings.name_of(Role.STARTS):
            settings = settings.model_copy(update={name: 1})
            attempts = [
                Attempt(seed) for seed in random.integers(2**63, size=_SINGLE_STARTS).tolist()
            ]
        else:
            attempts = []
        optima = []
        for attempt in attempts:
            with suppress(InvalidInput):
                optima.append(method.fit(self.prepared, settings, attempt))
        return [optimum for optimum in optima if optimum.objective is not None]

    def _differ(self, fit: Fit[Any], other: Fit[Any]) -> bool:
        return not are_alike(cross_table(fit.labels, other.labels)[None], self.epsilon)[0]

    def _gap(self, *fits: Fit[Any]) -> Statistics:
        order = self.table.order
        losses = [assigning(self.method).assign(fit.model, self.table).loss for fit in fits]
        if losses[0] is None:
            return {}
        labels = np.array([fit.labels[order] for fit in fits])
        with np.errstate(over="ignore", invalid="ignore"):
            return risk_gap(
                np.array(losses)[:, order], labels, is_relative=not self.method.maximizes
            )


def risk_gap(losses: Floats, labels: Labels, *, is_relative: bool) -> Statistics:
    """By how much a rival's mean loss exceeds the fit's, and that in standard errors.

    Both arrays are (2, rows), the fit first. A trimmed mean varies as the losses clipped at its
    cut-off do, which is where the error comes from.
    """
    is_kept = labels != TRIMMED
    ours, theirs = losses.mean(axis=1, where=is_kept).tolist()
    clipped = np.minimum(losses, losses.max(axis=1, where=is_kept, initial=-np.inf)[:, None])
    error = float((clipped[1] - clipped[0]).std() / np.sqrt(losses.shape[1]) / is_kept.mean())
    unit = ours if is_relative else 1.0
    return {
        "risk_gap": (theirs - ours) / unit if unit else None,
        "risk_gap_z": (theirs - ours) / error if error else None,
    }
