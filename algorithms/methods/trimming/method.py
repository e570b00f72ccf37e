"""What TCLUST and trimmed k-means share: k clusters, found by concentration steps."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.scaling import Scaled, choose_scaling, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import FindsRivals
from trimwatch.algorithms.fitting.clusters import ClusterMethod, Clusters
from trimwatch.algorithms.fitting.concentration import Concentration
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.settings import (
    ClusterCount,
    Scale,
    SearchSettings,
    TrimmedShare,
    largest,
)
from trimwatch.algorithms.methods.trimming.rivals import rival_starts
from trimwatch.algorithms.monitoring.choosing import open_axes


class KClusterSettings(SearchSettings):
    k: ClusterCount
    alpha: TrimmedShare = 0.05
    scale: Scale = "auto"


K = TypeVar("K", bound=KClusterSettings)


class KClusterMethod(ClusterMethod[K], FindsRivals[K, Scaled, Clusters], Generic[K]):
    @abstractmethod
    def steps(self, settings: K) -> Concentration: ...

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return open_axes(given)

    def prepare(self, table: Table, grid: Sequence[K], seed: int) -> Scaled:
        k, alpha = largest(grid, "k"), largest(grid, "alpha")
        return scaled(table, choose_scaling(table, grid[0].scale, k, alpha))

    def rival_starts(
        self,
        prepared: Scaled,
        settings: K,
        fit: Fit[Clusters],
        epsilon: float,
        random: np.random.Generator,
    ) -> list[Fit[Clusters]]:
        return rival_starts(self.steps(settings), prepared, fit, epsilon, random)
