"""What TCLUST and trimmed k-means share: k clusters, found by concentration steps."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, choose_scaling, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice, Chooses, FindsRivals
from trimwatch.algorithms.fitting.climbing import climb_each
from trimwatch.algorithms.fitting.clusters import ClusterMethod, Clusters
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.ranking import distinct_best
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.search import sample_rows
from trimwatch.algorithms.fitting.settings import (
    ChosenShare,
    ClusterCount,
    Scale,
    SearchSettings,
)
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.monitoring.agreement import are_alike, cross_tables
from trimwatch.algorithms.monitoring.choosing import open_axes
from trimwatch.algorithms.monitoring.trials import Trials, trimming_to_scale_at

_RIVAL_STARTS, _RIVAL_STEPS, _MOST_RIVALS = 64, 25, 4


class KClusterSettings(SearchSettings):
    k: ClusterCount
    alpha: ChosenShare = 0.05
    scale: Scale = "auto"


K = TypeVar("K", bound=KClusterSettings)


class KClusterMethod(
    ClusterMethod[K], Chooses[K, Scaled, Clusters], FindsRivals[K, Scaled, Clusters], Generic[K]
):
    @abstractmethod
    def steps(self, settings: K) -> Concentration: ...

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return open_axes(given)

    def prepare(self, table: Table, grid: Sequence[K], seed: int) -> Scaled:
        counts, alpha = {one.k for one in grid}, trimming_to_scale_at(grid)
        return scaled(table, choose_scaling(table, grid[0].scale, counts, alpha))

    def choose(self, prepared: Scaled, grid: Sequence[K], seed: int) -> Choice[Clusters]:
        trials = Trials([*map(self.steps, grid)], prepared, grid[0], seed)
        return trials.choice(trials.best())

    def rival_starts(
        self,
        prepared: Scaled,
        settings: K,
        fit: Fit[Clusters],
        epsilon: float,
        random: np.random.Generator,
    ) -> list[Fit[Clusters]]:
        """Unlike the search, this lets every start reach its own optimum, however poor."""
        steps = self.steps(settings)
        sample = prepared.tiles.window(sample_rows(steps.k, prepared.tiles.columns))
        own = fit.labels[prepared.table.order[: sample.rows]]
        states = climb_each(
            steps, sample, steps.draw(sample, _RIVAL_STARTS, random), _RIVAL_STEPS, 1e-6
        )
        objectives, labels, _ = steps.assign(sample, states)
        left, labels = distinct_best(objectives), labels[:, : sample.rows].astype(np.int8)
        left = left[~are_alike(cross_tables(own, labels[left]), epsilon)]
        # On all rows a near rival can climb back to the fit, so the starts differ among themselves.
        starts: list[Fit[Clusters]] = []
        while len(left) and len(starts) < _MOST_RIVALS:
            starts.append(replace(fit, model=replace(fit.model, moments=take(states, left[:1]))))
            left = left[~are_alike(cross_tables(labels[left[0]], labels[left]), 2 * epsilon)]
        return starts
