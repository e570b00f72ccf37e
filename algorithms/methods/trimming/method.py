"""What TCLUST and trimmed k-means share: k clusters, found by concentration steps."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, choose_scaling, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice, Chooses, FindsRivals
from trimwatch.algorithms.fitting.clusters import ClusterMethod, Clusters
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.settings import (
    ChosenShare,
    ClusterCount,
    Scale,
    SearchSettings,
    largest,
)
from trimwatch.algorithms.methods.trimming.rivals import rival_starts
from trimwatch.algorithms.monitoring.choosing import open_axes
from trimwatch.algorithms.monitoring.trials import Trials, trimming_to_scale_at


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
        k, alpha = largest(grid, "k"), trimming_to_scale_at(grid)
        return scaled(table, choose_scaling(table, grid[0].scale, k, alpha))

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
        return rival_starts(self.steps(settings), prepared, fit, epsilon, random)
