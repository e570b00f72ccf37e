"""What a method supplies. Everything else treats all methods alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Cells, Fit, M, Point, Reasons, Rows, Statistics
from trimwatch.algorithms.fitting.settings import Settings
from trimwatch.algorithms.kernels.arrays import Indices, Labels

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
    defends: bool = False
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
    relative_cost: ClassVar[float] = 1.0
    """Time per grid point against that of tclust, which decides the queue that a job joins."""

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        """Axes to monitor for parameters that the caller neither gave nor put on the grid."""
        return {}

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

    def assign(self, model: M, table: Table) -> Rows:
        """Judge any rows by a fitted model, each on its own. Unusable rows may get anything."""
        raise NotImplementedError

    @property
    def assigns(self) -> bool:
        return type(self).assign is not Method.assign

    def rows(self, fit: Fit[M], table: Table) -> Rows:
        """What a fit says of the rows that it was fitted to."""
        return replace(self.assign(fit.model, table), label=fit.labels)

    def cells(self, fit: Fit[M], table: Table) -> Cells | None:
        """The cells that a fit snipped or flagged; None for a method that judges whole rows."""
        return None

    @property
    def judges_cells(self) -> bool:
        return type(self).cells is not Method.cells

    def reasons(self, model: M, table: Table, rows: Indices) -> Reasons | None:
        """The columns that make these usable rows outlying, if the method can tell."""
        return None

    def scoring_model(self, fit: Fit[M], table: Table) -> M:
        """The model to store for judging new rows, if that is not the fit's own."""
        return fit.model

    def assign_cells(self, model: M, table: Table) -> Cells | None:
        """The cells of any rows that a scoring model flags; None if it judges whole rows."""
        return None

    def sample_fitter(
        self, prepared: P, settings: S, judged: int, random: np.random.Generator
    ) -> Callable[[Indices], Labels] | None:
        """A quicker way for stability than `prepare`, `fit` and `assign`, if there is one.

        The function fits some rows and labels the first `judged`, both in canonical order.
        """
        return None

    def rival_starts(
        self, prepared: P, settings: S, fit: Fit[M], epsilon: float, random: np.random.Generator
    ) -> Sequence[Fit[M]] | None:
        """Warm starts near the best optima that differ from a fit in over epsilon of the rows.

        None leaves stability to look for them by single random starts.
        """
        return None

    def recommend(self, points: Sequence[Point[M]]) -> Recommendation | None:
        """The best of a grid's fitted points; None leaves that to the usual rules.

        To replace the rule of some axes, return `monitoring.choosing.decide(self, points, rules)`.
        """
        return None


AnyMethod = Method[Any, Any, Any]
