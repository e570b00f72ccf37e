"""A method to call, with all that can then be asked of its fits."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic

import numpy as np

from trimwatch.algorithms.data.columns import Ids
from trimwatch.algorithms.data.empty import empty_columns, empty_notices
from trimwatch.algorithms.data.frames import Frame, frame_of
from trimwatch.algorithms.data.kinds import with_codes
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.roles import Roles, choose_features
from trimwatch.algorithms.data.table import Table, table_to_fit
from trimwatch.algorithms.fitting.abilities import (
    assigning,
    fitted_cells_of,
    fitted_reasons_of,
    reasons_of,
)
from trimwatch.algorithms.fitting.method import Method
from trimwatch.algorithms.fitting.results import Fit, M, Reasons, Rows
from trimwatch.algorithms.kernels.arrays import UNUSED
from trimwatch.algorithms.library.progress import progress_bar
from trimwatch.algorithms.library.results import (
    CellResults,
    MonitoringResults,
    RowResults,
    plain_grid,
)
from trimwatch.algorithms.library.signatures import help_of, signature_of
from trimwatch.algorithms.library.source import Source, checksum
from trimwatch.algorithms.models.items import Explain, cell_items, fitted_row_items, row_items
from trimwatch.algorithms.models.model import Model, model_of
from trimwatch.algorithms.monitoring.plan import plan
from trimwatch.algorithms.monitoring.resampling import Stability
from trimwatch.algorithms.monitoring.study import Study
from trimwatch.algorithms.report.page import Report, render
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.summary import Summary, summarize


@dataclass(frozen=True)
class _Data:
    """A caller's data, as one fit sees it."""

    frame: Frame
    table: Table
    ids: Ids


class Estimator(Generic[M]):
    """A method to call. Each one has the signature and the help of its own parameters."""

    def __init__(self, method: Method[Any, Any, M]) -> None:
        self.method, self.__name__ = method, method.name
        self.__signature__ = signature_of(method, self.__call__)
        self.__doc__ = help_of(method, self.__call__, self.__signature__)

    def __repr__(self) -> str:
        return f"<method trimwatch.{self.method.name}>"

    def __call__(
        self,
        data: Any,
        /,
        *,
        features: Sequence[str] | None = None,
        id_column: str | None = None,
        seed: int | None = 0,
        stability: Mapping[str, Any] | None = None,
        **params: Any,
    ) -> Fit[M]:
        """Fit once. If parameters left open make a grid, return its recommended fit.

        Parameters
        ----------
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """
        params |= {"features": features, "id_column": id_column, "stability": stability}
        return self.monitor(data, {}, seed=seed, **params).fit

    def monitor(
        self,
        data: Any,
        grid: Mapping[str, Any],
        /,
        *,
        features: Sequence[str] | None = None,
        id_column: str | None = None,
        seed: int | None = 0,
        stability: Mapping[str, Any] | None = None,
        **params: Any,
    ) -> MonitoringResults[M]:
        """Fit at every point of a grid, such as {"k": [2, 3], "alpha": [0, 0.1]}.

        The other arguments are those of a single fit.
        """
        params = {name: value for name, value in params.items() if value is not ...}
        options = None if stability is None else Stability.parse(stability)
        planned = plan(self.method, params, grid, _seed(seed), stability=options)
        frame = frame_of(data)
        id_column = None if id_column is None else _names([id_column], frame)[0]
        asked = self.method.settings.roles(_names(features, frame), planned.fixed_params, id_column)
        empty = empty_columns(frame.cells, [n for n in frame.types if n not in frame.left_out])
        chosen, left_out = choose_features(
            frame.types,
            asked,
            frame.id_columns if frame.width else with_codes(frame.cells, frame.id_columns),
            [*frame.left_out, *empty],
            takes_any=self.method.accepts.categories,
            row_ids_from=frame.row_ids_from,
        )
        table, _ = frame.table(replace(asked, features=chosen), self.method.accepts)
        table = table_to_fit(table, self.method.accepts)
        with progress_bar(self.method.name, len(planned.grid)) as advance:
            found = Study(planned, table).run(advance)
        source = Source(
            seed=planned.seed,
            roles=replace(asked, types=frame.types, width=frame.width),
            row_ids_from=frame.row_ids_from or None,
            checksum=checksum(table),
            left_out=(*frame.notices, *empty_notices(empty), *left_out),
            monitoring=found,
        )
        points = [
            replace(point, fit=point.fit and _with_source(point.fit, source, point.index))
            for point in found.points
        ]
        return MonitoringResults(found.axes, points, found.recommended, frame.kind)

    def rows(self, fit: Fit[M], data: Any) -> RowResults:
        """What a fit says of each row of the data that it was fitted to."""
        own = self._fitted(fit, data)
        explain = partial(fitted_reasons_of, self.method, fit.model)
        return _row_results(self.method.rows(fit, own.table), explain, own)

    def assign(self, fit: Fit[M], data: Any) -> RowResults:
        """Judge any rows that have the fit's columns. For alerts and drift, use `model`."""
        new = self._read(fit, data)
        explain = partial(reasons_of, self.method, fit.model)
        return _row_results(assigning(self.method).assign(fit.model, new.table), explain, new)

    def cells(self, fit: Fit[M], data: Any) -> CellResults | None:
        """The cells that a fit snipped or flagged in its data; None if it judges whole rows."""
        own = self._fitted(fit, data)
        if (cells := fitted_cells_of(self.method, fit, own.table)) is None:
            return None
        items = cell_items(cells, own.table, own.ids)
        return CellResults(**vars(cells), _items=items, _kind=own.frame.kind)

    def reasons(self, fit: Fit[M], data: Any, rows: Sequence[int]) -> Reasons | None:
        """The columns that make the rows at these positions outlying, if the method can tell."""
        table, chosen = self._read(fit, data).table, np.asarray(rows)
        is_numbers = chosen.ndim == 1 and (chosen.dtype.kind in "iu" or not len(chosen))
        if not is_numbers or not np.isin(chosen, np.flatnonzero(table.usable)).all():
            raise InvalidInput("`rows` must number rows of the data that the method can use.")
        is_fitted = fit.source is not None and fit.source.checksum == checksum(table)
        explain = fitted_reasons_of if is_fitted else reasons_of
        return explain(self.method, fit.model, table, chosen.astype(np.int64))

    def summary(self, fit: Fit[M], data: Any) -> Summary:
        """What a fit found in its data, in plain words, with the top rows."""
        return summarize(self.subject(fit, data))

    def report(self, fit: Fit[M], data: Any) -> Report:
        """The summary and the plots, as a page to save or to show in a notebook."""
        return Report(render(self.subject(fit, data)))

    def model(self, fit: Fit[M], data: Any) -> Model[M]:
        """Freeze a fit of this data into a model, which scores new rows and can be saved."""
        table, source = self._fitted(fit, data).table, _source(fit)
        id_column = source.roles.ids or source.row_ids_from
        return model_of(self.method, fit, table, source.roles.types, id_column, source.seed)

    def subject(self, fit: Fit[M], data: Any) -> Subject:
        """All that a summary or a report is made from, to work it out once for both."""
        own, source = self._fitted(fit, data), _source(fit)
        fit = replace(fit, warnings=tuple(w for w in fit.warnings if w not in source.left_out))
        items, grid = fitted_row_items(self.method, fit, own.table, own.ids), source.monitoring
        return Subject(
            self.method,
            fit,
            own.table,
            items,
            plain_grid(grid),
            source.index,
            lambda at: grid.points[at].fit,
            own.frame.take,
            source.left_out,
        )

    def _read(self, fit: Fit[M], data: Any) -> _Data:
        name = self.method.name
        if not isinstance(fit, Fit):
            raise InvalidInput(f"Give a fit of {name} first, not a {type(fit).__name__}.")
        if fit.method != name:
            raise InvalidInput(f"This is a fit of {fit.method}, not of {name}.")
        roles = self._roles(fit)
        frame = frame_of(data, roles).matched(roles)
        roles.require(frame.types)
        return _Data(frame, *frame.table(roles, self.method.accepts))

    def _roles(self, fit: Fit[M]) -> Roles:
        asked: Roles = fit.source.roles if fit.source else Roles(())
        roles = fit.roles(self.method.settings, asked.ids)
        return replace(roles, types=asked.types, width=asked.width)

    def _fitted(self, fit: Fit[M], data: Any) -> _Data:
        own = self._read(fit, data)
        is_changed = fit.source is not None and fit.source.checksum != checksum(own.table)
        if is_changed or len(own.table.values) != len(fit.labels):
            raise InvalidInput(
                f"This is not the data that was fitted: give the same {len(fit.labels):,} rows, "
                f"unchanged and in the same order. For other rows use `{fit.method}.assign`."
            )
        return own


def _row_results(rows: Rows, explain: Explain, data: _Data) -> RowResults:
    """A method may say anything of a row that it cannot use."""
    usable = data.table.usable
    shown = replace(
        rows,
        label=np.where(usable, rows.label, np.int16(UNUSED)),
        score=np.where(usable, rows.score, np.nan),
        flagged=None if rows.flagged is None else rows.flagged & usable,
    )
    table = data.table
    if data.frame.width and rows.flagged is not None:
        # The reasons are worked out later, when the caller's own matrix may have changed.
        table = replace(table, values=table.values.copy())
    items = partial(row_items, rows, table, data.ids, explain)
    return RowResults(**vars(shown), _items=items, _kind=data.frame.kind)


def _with_source(fit: Fit[M], source: Source, index: int) -> Fit[M]:
    warnings = (*source.left_out, *fit.warnings)
    return replace(fit, warnings=warnings, source=replace(source, index=index))


def _source(fit: Fit[Any]) -> Source:
    if not isinstance(fit.source, Source):
        raise InvalidInput("This needs a fit that the library made.")
    return fit.source


def _names(features: Any, frame: Frame) -> list[str]:
    """A matrix's columns may be given by their numbers."""
    is_list = np.iterable(features) and not np.isscalar(features)
    names = [] if features is None else list(features) if is_list else [features]
    if features is not None and not names:
        raise InvalidInput("`features` is empty. Name a column, or leave it out.")
    return [f"x{name}" if frame.width and name.isdecimal() else name for name in map(str, names)]


def _seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(32)
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
        raise InvalidInput(f"`seed` must be a whole number from 0 up, or None, not {seed!r:.60}.")
    return int(seed)
