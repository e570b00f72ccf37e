"""What every method supplies. `abilities.py` has what only some do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.abilities import Assigns, assigning
from trimwatch.algorithms.fitting.cost import Cost, cost_of_centers
from trimwatch.algorithms.fitting.results import Fit, M, Rows, Statistics
from trimwatch.algorithms.fitting.settings import Settings

S = TypeVar("S", bound=Settings)
P = TypeVar("P")


@dataclass(frozen=True)
class Attempt(Generic[M]):
    """How one fit is to search."""

    seed: int = 0
    warm_starts: Sequence[Fit[M]] = ()
    """Fits of the same table at neighbouring settings, which may have another k."""
    effort: float = 1.0
    """The share of a full random search to add to the warm starts; 0 for none."""
    has_incumbent: bool = False
    """The first warm start is this point's own fit. If it stays best, `fit` may raise NoGain."""

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


class NoGain(Exception):
    """Spares a method the making of a fit that would be thrown away."""


class Method(ABC, Generic[S, P, M]):
    """A method with settings S, which prepares a P for each job and fits models M.

    The docstring of a subclass is what callers read at /v1/methods.
    """

    name: ClassVar[str]
    settings: type[S]
    model: type[M]
    example: ClassVar[Mapping[str, Any]] = {}
    """Parameters that work on the example table."""
    accepts: ClassVar[Accepts] = Accepts()
    maximizes: ClassVar[bool] = True
    """Whether a higher objective is a better fit."""
    uses_warm_starts: ClassVar[bool] = True
    points_per_unit: ClassVar[int] = 25
    """Grid points that one worker fits in a row. Each unit calls `prepare` for itself."""

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        """Axes to monitor for parameters that the caller neither gave nor put on the grid."""
        return {}

    def cost(self, settings: S, rows: int, columns: int) -> Cost:
        """The time and memory of one fit, which decide its queue and whether it is admitted."""
        return cost_of_centers(settings, rows, columns)

    def check(self, table: Table, settings: S) -> None:
        """Raise InvalidInput if this cannot be fitted. It runs before queueing: keep it quick."""
        return

    @abstractmethod
    def prepare(self, table: Table, grid: Sequence[S], seed: int) -> P:
        """The work that all points of a grid share."""

    @abstractmethod
    def fit(self, prepared: P, settings: S, attempt: Attempt[M]) -> Fit[M]:
        """Fit one point. Raise InvalidInput if it turns out to have no answer."""

    def statistics(self, prepared: P, fit: Fit[M]) -> Statistics:
        """Monitoring statistics, computed only for the fit that a point ends with."""
        return {}

    def rows(self, fit: Fit[M], table: Table) -> Rows:
        """What a fit says of the rows that it was fitted to."""
        return replace(assigning(self).assign(fit.model, table), label=fit.labels)

    @property
    def assigns(self) -> bool:
        return isinstance(self, Assigns)


AnyMethod = Method[Any, Any, Any]
