"""What a method may be able to do beyond fitting. It inherits each one that it implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Cells, Fit, M, Point, Reasons, Rows
from trimwatch.algorithms.fitting.settings import Settings
from trimwatch.algorithms.kernels.arrays import Indices, Labels

S = TypeVar("S", bound=Settings)
P = TypeVar("P")


class Assigns(ABC, Generic[M]):
    """Judges rows that it was not fitted to, as saved models and stability need."""

    @abstractmethod
    def assign(self, model: M, table: Table) -> Rows:
        """Judge each row on its own. Unusable rows may get anything."""

    def scoring_model(self, fit: Fit[M], table: Table) -> M:
        """The model to store for judging new rows, if that is not the fit's own."""
        return fit.model

    def lookback(self, model: M) -> tuple[int, list[int], float] | None:
        """If a row's score counts its entities' recent rows: the places of the time and of those
        entities among the features, and how many seconds back it looks."""
        return None

    def assign_fitted(self, model: M, table: Table) -> Rows:
        """Judge the rows that the model was fitted to, as if each were new."""
        return self.assign(model, table)


class Explains(ABC, Generic[M]):
    @abstractmethod
    def reasons(self, model: M, table: Table, rows: Indices) -> Reasons:
        """The columns that make these usable rows outlying."""

    def fitted_reasons(self, model: M, table: Table, rows: Indices) -> Reasons:
        """The same, of rows of the table that the model was fitted to."""
        return self.reasons(model, table, rows)


class Forgets(ABC, Generic[M]):
    """Its models hold values of the table's categories or segments."""

    @abstractmethod
    def held(self, model: M, column: int | None) -> Collection[str]:
        """The values that `forget` can take."""

    @abstractmethod
    def forget(self, model: M, column: int | None, values: Collection[str]) -> M:
        """The model without any trace of these values, which it then takes as unseen.

        `column` is a position among the features, or None for the segments. The values are named
        as `Segments.of` names them. If it holds none of them, the model itself comes back.
        """


class JudgesCells(ABC, Generic[M]):
    @abstractmethod
    def cells(self, fit: Fit[M], table: Table) -> Cells:
        """The cells that a fit snipped or flagged in its own table."""

    @abstractmethod
    def assign_cells(self, model: M, table: Table) -> Cells:
        """The cells of any rows that a scoring model flags."""


@dataclass(frozen=True)
class Choice(Generic[M]):
    params: dict[str, Any]
    """Values for the parameters that were left open. Any other is ignored."""
    start: Fit[M] | None = None
    """The solution that they were chosen for. Each point then climbs from it, with no search."""
    notices: tuple[Notice, ...] = ()

    def fill(self, settings: S, but: str = "") -> S:
        chosen = {name: self.params[name] for name in settings.left_open if name != but}
        return settings.model_copy(update=chosen) if chosen else settings


class Chooses(ABC, Generic[S, P, M]):
    @abstractmethod
    def choose(self, prepared: P, grid: Sequence[S], seed: int) -> Choice[M]:
        """Choose the parameters `left_open` from the data: once, for all the points of a grid."""


class Recommends(ABC, Generic[M]):
    @abstractmethod
    def recommend(self, points: Sequence[Point[M]]) -> Recommendation | None:
        """The best of a grid's fitted points; None leaves that to the usual rules.

        To replace the rule of some axes, return `monitoring.choosing.decide(self, points, rules)`.
        """


class ResamplesQuickly(ABC, Generic[S, P]):
    @abstractmethod
    def sample_fitter(
        self, prepared: P, settings: S, judged: int, random: np.random.Generator
    ) -> Callable[[Indices], Labels] | None:
        """A quicker way for stability than `prepare`, `fit` and `assign`, if these settings allow.

        The function fits some rows and labels the first `judged`, both in canonical order.
        """


class FindsRivals(ABC, Generic[S, P, M]):
    """Without this, stability looks for other optima by single random starts."""

    @abstractmethod
    def rival_starts(
        self, prepared: P, settings: S, fit: Fit[M], epsilon: float, random: np.random.Generator
    ) -> Sequence[Fit[M]]:
        """Warm starts near the best optima that differ from a fit in over epsilon of the rows."""


def choice_of(method: object, prepared: Any, grid: Sequence[Settings], seed: int) -> Choice[Any]:
    if grid[0].left_open and isinstance(method, Chooses):
        return method.choose(prepared, grid, seed)
    return Choice({})


def assigning(method: object) -> Assigns[Any]:
    if not isinstance(method, Assigns):
        raise InvalidInput("This method cannot judge rows that it was not fitted to.")
    return method


def reasons_of(method: object, model: Any, table: Table, rows: Indices) -> Reasons | None:
    return method.reasons(model, table, rows) if isinstance(method, Explains) else None


def fitted_reasons_of(method: object, model: Any, table: Table, rows: Indices) -> Reasons | None:
    return method.fitted_reasons(model, table, rows) if isinstance(method, Explains) else None


def fitted_cells_of(method: object, fit: Fit[Any], table: Table) -> Cells | None:
    return method.cells(fit, table) if isinstance(method, JudgesCells) else None


def assigned_cells_of(method: object, model: Any, table: Table) -> Cells | None:
    return method.assign_cells(model, table) if isinstance(method, JudgesCells) else None
