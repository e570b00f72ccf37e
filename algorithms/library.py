"""The methods as functions of an array or a data frame."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, listed
from trimwatch.algorithms.data.table import Segments, Table, table_to_assign, table_to_fit
from trimwatch.algorithms.fitting.abilities import (
    assigning,
    fitted_cells_of,
    reasons_of,
)
from trimwatch.algorithms.fitting.method import Method
from trimwatch.algorithms.fitting.results import Cells, Fit, M, Monitoring, Reasons, Rows
from trimwatch.algorithms.fitting.settings import column_roles
from trimwatch.algorithms.kernels.arrays import UNUSED, Floats
from trimwatch.algorithms.monitoring.plan import plan
from trimwatch.algorithms.monitoring.resampling import Stability
from trimwatch.algorithms.monitoring.study import Study

Options = Mapping[str, Any]


class Estimator(Generic[M]):
    """A method to call. `data` is a matrix, whose columns are named x0, x1 and so on, or a
    mapping of names to columns, such as a data frame. NaN is a missing cell."""

    def __init__(self, method: Method[Any, Any, M]) -> None:
        self.method = method
        self.__doc__ = method.__doc__

    def __call__(
        self, data: Any, /, *, seed: int = 0, stability: Options | None = None, **params: Any
    ) -> Fit[M]:
        """Fit once. If parameters left open make a grid, return its recommended fit."""
        monitoring = self.monitor(data, {}, seed=seed, stability=stability, **params)
        chosen = monitoring.points[monitoring.recommended.index if monitoring.recommended else 0]
        if chosen.fit is None:
            raise InvalidInput(chosen.error)
        return chosen.fit

    def monitor(
        self,
        data: Any,
        grid: Options,
        /,
        *,
        seed: int = 0,
        stability: Options | None = None,
        **params: Any,
    ) -> Monitoring[M]:
        """Fit at every point of a grid, such as {"k": [2, 3], "alpha": [0, 0.1]}.

        With `stability`, such as {"resamples": 50} or {}, each point is also refitted to resamples.
        """
        options = None if stability is None else Stability.parse(stability)
        planned = plan(self.method, params, grid, seed, stability=options)
        return Study(planned, table_to_fit(self._table(data, params), self.method.accepts)).run()

    def rows(self, fit: Fit[M], data: Any) -> Rows:
        """What a fit says of each row of the data that it was fitted to."""
        table = self._table(data, fit.params, fit.features)
        return _of_usable(self.method.rows(fit, table), table)

    def cells(self, fit: Fit[M], data: Any) -> Cells | None:
        """The cells that a fit snipped or flagged in the data that it was fitted to."""
        return fitted_cells_of(self.method, fit, self._table(data, fit.params, fit.features))

    def reasons(self, fit: Fit[M], data: Any, rows: Sequence[int]) -> Reasons | None:
        """The columns that make these rows of the data outlying, if the method can tell."""
        table = self._table(data, fit.params, fit.features)
        chosen = np.asarray(rows, np.int64)
        if not np.isin(chosen, np.flatnonzero(table.usable)).all():
            raise InvalidInput("`rows` must number rows of the data that the method can use.")
        return reasons_of(self.method, fit.model, table, chosen)

    def assign(self, fit: Fit[M], data: Any) -> Rows:
        """Judge new rows, which have the columns of the fitted data."""
        table = self._table(data, fit.params, fit.features)
        return _of_usable(assigning(self.method).assign(fit.model, table), table)

    def _table(
        self, data: Any, params: Mapping[str, Any], features: Sequence[str] | None = None
    ) -> Table:
        matrix = None if hasattr(data, "keys") else _numbers(data, "The data")
        if matrix is None:
            columns = {str(name): data[name] for name in data}
        elif matrix.ndim in (1, 2):
            matrix = matrix[:, None] if matrix.ndim == 1 else matrix
            columns = {f"x{at}": column for at, column in enumerate(matrix.T)}
        else:
            raise InvalidInput(f"The data must be rows by columns, not of shape {matrix.shape}.")
        response, segment_by = column_roles(params)
        if features is None:
            features = [name for name in columns if name not in (response, segment_by)]
        if absent := [n for n in (*features, response, segment_by) if n and n not in columns]:
            raise InvalidInput(f"The data has no column {listed(absent)}.")
        if not features:
            besides = f" besides {listed(list(columns))}" if columns else ""
            raise InvalidInput(f"The table has no columns{besides}.")
        if matrix is None or list(features) != list(columns):
            chosen = [_numbers(columns[name], f"Column {name!r}") for name in features]
            matrix = _numbers(chosen, "The data").T
        if matrix.ndim != 2 or any(
            np.shape(columns[name]) != matrix.shape[:1] for name in (response, segment_by) if name
        ):
            raise InvalidInput("Every column must hold one value for each row.")
        return table_to_assign(
            matrix,
            features,
            self.method.accepts,
            None if response is None else _numbers(columns[response], f"Column {response!r}"),
            None if segment_by is None else Segments.of(np.asarray(columns[segment_by], object)),
        )


def _of_usable(rows: Rows, table: Table) -> Rows:
    """A method may say anything of a row that it cannot use."""
    return replace(
        rows,
        label=np.where(table.usable, rows.label, np.int16(UNUSED)),
        score=np.where(table.usable, rows.score, np.nan),
        flagged=None if rows.flagged is None else rows.flagged & table.usable,
    )


def _numbers(values: Any, what: str) -> Floats:
    try:
        return np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise InvalidInput(f"{what} must hold only numbers, in rows of equal length.") from None
