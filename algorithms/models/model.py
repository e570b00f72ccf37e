"""A fitted model, with what it needs to turn a new row's score into an alert."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Generic

import numpy as np

from trimwatch.algorithms.catalog import METHODS
from trimwatch.algorithms.data.batch import Batch, batch_of_frame, batch_of_rows
from trimwatch.algorithms.data.columns import segments_of
from trimwatch.algorithms.data.frames import NoRows, frame_of, records
from trimwatch.algorithms.data.problems import InvalidInput, Notice, listed
from trimwatch.algorithms.data.roles import Roles, matrix_names
from trimwatch.algorithms.data.table import Accepts, Segments, Table, table_to_assign
from trimwatch.algorithms.fitting.abilities import Forgets, assigned_cells_of, assigning, reasons_of
from trimwatch.algorithms.fitting.method import Method
from trimwatch.algorithms.fitting.ranks import Reference, reference_of
from trimwatch.algorithms.fitting.results import Fit, M, Reasons, Rows
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.comparison import Comparison, compare, labels_of
from trimwatch.algorithms.models.drift import Drift, Profile, Tally
from trimwatch.algorithms.models.encoding import decode, encode
from trimwatch.algorithms.models.items import flagged_cells, row_items
from trimwatch.algorithms.models.layouts import MODEL
from trimwatch.algorithms.models.scores import Scores

DEFAULT_ALERT_RATE = 0.01


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Model(Generic[M]):
    """A fit, frozen to score new rows. It holds summaries of the training rows, and no row.

    Those include the names and profiles of its segments, categories and entities.
    """

    method: str
    params: dict[str, Any]
    features: tuple[str, ...]
    types: dict[str, str]
    """Of the columns that are read from a new row, as they were in the fitted table."""
    id_column: str | None
    seed: int
    data_hash: str
    training_rows: int
    model: M
    reference: Reference
    default_alert_rate: float
    """For a method with no rule of its own for flagging."""
    usual_alert_rate: float
    """The share of the training rows that is flagged when no alert rate is asked for."""
    profile: Profile
    kinds: dict[str, str] | None = None
    """The role of each column, if not every feature is a number."""
    matrix_width: int | None = None
    """If the fitted table's columns had no names to be matched by."""
    reading: dict[str, Any] | None = None
    """How the fitted table's file was read, for files of new rows to be read the same way."""

    def __repr__(self) -> str:
        return f"<Model {self.method} of {self.training_rows:,} rows: {listed(self.features, 6)}>"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a file, for `trimwatch.load`."""
        Path(path).write_bytes(encode_model(self))

    @cached_property
    def roles(self) -> Roles:
        settings = METHODS[self.method].settings
        roles: Roles = settings.roles(self.features, self.params, self.id_column, self.kinds or {})
        habits = {n: v for n, v in (self.reading or {}).items() if n in ("missing", "dates")}
        return replace(roles, types=self.types, width=self.matrix_width, **habits)

    @property
    def accepts(self) -> Accepts:
        return METHODS[self.method].accepts

    def score(self, rows: Any, *, alert_rate: float | None = None) -> Scores:
        """Judge new rows: a frame, a matrix, a list of dictionaries, or one row.

        Columns are matched by name. A bad row gets a status, and the others are scored.
        `alert_rate` is the share of rows like the training ones to flag.
        """
        if alert_rate is not None and not (
            isinstance(alert_rate, float | np.floating) and 0 < alert_rate < 1
        ):
            raise InvalidInput(f"`alert_rate` must be between 0 and 1, not {alert_rate!r:.60}.")
        if hasattr(rows, "iloc") and rows.ndim == 1 and self._is_row(rows):
            rows = rows.to_dict()
        if (given := records(rows, self.roles)) is not None:
            batch = batch_of_rows([given], None, self.roles, self.accepts)
            return self.score_batch(batch, alert_rate)
        try:
            frame = frame_of(rows, self.roles).matched(self.roles)
        except NoRows as empty:
            return replace(self.score_batch(self.no_rows, alert_rate), kind=empty.kind)
        batch = batch_of_frame(frame, self.roles, self.accepts)
        return replace(self.score_batch(batch, alert_rate), kind=frame.kind)

    def _is_row(self, series: Any) -> bool:
        """A series is a column, unless its labels can only be the names of the model's columns."""
        labels, read = list(series.index), set(self.roles.read)
        return not read.isdisjoint(labels) or (
            len(labels) == len(read) > 1 and set(map(str, labels)) == read
        )

    def score_batch(self, batch: Batch, alert_rate: float | None = None) -> Scores:
        """With no alert rate, rows are flagged by the method's own rule, or else at 1%."""
        method, table = METHODS[self.method], batch.table
        with np.errstate(invalid="ignore", over="ignore"):  # Unusable rows hold NaN and infinity.
            rows = assigning(method).assign(self.model, table)
            rows = _with_alerts(self.reference, rows, alert_rate, self.default_alert_rate)
            cells = assigned_cells_of(method, self.model, table)
        if (partial := self.profile.partial_rows(table)) is not None:
            rows = replace(rows, statuses=rows.statuses | {"partial": partial})
        items = row_items(rows, table, batch.ids, self._reasons, batch.unreadable)
        if cells is not None:
            items["cells"] = flagged_cells(cells, table)
        alerts = 0 if rows.flagged is None else int(np.count_nonzero(rows.flagged & table.usable))
        expected = (alert_rate or self.usual_alert_rate) * table.usable_rows
        bins = self.profile.bins(table)
        tally = Tally(len(table.values), table.usable_rows, alerts, expected, bins)
        drift = self.drift(tally, table, alert_rate)
        return Scores(items, drift, [*batch.notices, *self._notices(alert_rate)], tally)

    def drift(
        self, tally: Tally | None, table: Table | None = None, alert_rate: float | None = None
    ) -> Drift:
        """How the rows of one batch or of many differ from the training rows."""
        usual = alert_rate or self.usual_alert_rate
        if tally is None or not (scored := tally.scored_rows):
            return Drift(tally.rows if tally else 0, 0, 0, None, usual, [])
        expected = usual if table else tally.expected_alerts / scored
        moved = self.profile.moved_columns(self.features, tally, table)
        alerts = tally.flagged_rows
        return Drift(tally.rows, scored, alerts, alerts / scored, expected, moved)

    def compare(
        self,
        baseline: "Model[Any]",
        data: Any,
        *,
        label_column: str | None = None,
        alert_rate: float | None = None,
    ) -> Comparison:
        """Score the same rows with this model and a baseline, and set the two side by side.

        `label_column` holds analysts' verdicts: 1 for a true alert, 0 for a false one, and a
        missing cell for a row that was not reviewed.
        """
        if not isinstance(baseline, Model):
            raise InvalidInput(f"`baseline` must be a model, not a {type(baseline).__name__}.")
        frame = frame_of(data)
        labels = None if label_column is None else labels_of(frame.columns(), label_column)
        ours, theirs = (model.score(frame, alert_rate=alert_rate) for model in (self, baseline))
        return compare(ours, theirs, labels)

    def forget(self, column: str, values: Iterable[Any]) -> "Model[M]":
        """A model that holds nothing of these values of a category, and takes them as unseen."""
        method, model, usual = METHODS[self.method], self.model, self.profile
        if column not in self.roles.named or not isinstance(method, Forgets):
            held = f"only those of {listed(self.roles.named)}" if self.roles.named else "none"
            raise InvalidInput(f"The model holds no values of {column!r:.60}: it holds {held}.")
        given = [values] if np.isscalar(values) else list(values)
        found = segments_of(given, self.roles, column)
        names, gaps = set(found.names), {str(given[at]) for at in np.flatnonzero(found.codes < 0)}
        if unknown := (names - self.held(column)) | gaps:
            raise InvalidInput(
                f"The model holds nothing of {listed(sorted(unknown))} in {column!r}, so "
                "nothing was forgotten. Check the spelling; if it is right, leave that out."
            )
        for at in self._places(column):
            model = method.forget(model, at, names)
            usual = usual if at is None else usual.without(at, names)
        return replace(self, model=model, profile=usual)

    def held(self, column: str) -> set[str]:
        """The values of a category or segment that the model knows."""
        method, places = METHODS[self.method], self._places(column)
        held = [method.held(self.model, at) for at in places] if isinstance(method, Forgets) else []
        return set().union(*held)

    def _places(self, column: str) -> list[int | None]:
        places: list[int | None] = [None] * (column == self.roles.segment_by)
        return places + [at for at, name in enumerate(self.features) if name == column]

    @property
    def no_rows(self) -> Batch:
        """An empty day, whose scores have the usual columns."""
        return Batch(self._typical_row.take(np.zeros(0, np.int64)), None)

    def warm_up(self) -> None:
        """Load every kernel that scoring calls, so that no later row waits for one."""
        self._reasons(self._typical_row, np.zeros(1, np.int64))
        self.score_batch(Batch(self._typical_row, None))

    @cached_property
    def _typical_row(self) -> Table:
        response = None if self.roles.response is None else np.zeros(1)
        segments = None if self.roles.segment_by is None else Segments.of([""])
        values = self.profile.medians[None].copy()
        values[:, [category.at for category in self.profile.categories or ()]] = np.nan
        return table_to_assign(values, self.features, self.accepts, response, segments)

    def _reasons(self, table: Table, rows: Indices) -> Reasons | None:
        method = METHODS[self.method]
        return reasons_of(method, self.model, table, rows) if len(rows) else self._no_reasons

    @cached_property
    def _no_reasons(self) -> Reasons | None:
        """What the method gives for no rows, which is the usual case and is asked once."""
        return reasons_of(METHODS[self.method], self.model, self._typical_row, np.arange(0))

    def _notices(self, alert_rate: float | None) -> list[Notice]:
        least = self.reference.least_p_value
        if (alert_rate or self.default_alert_rate) >= least:
            return []
        message = f"The model saw too few rows for so low an alert rate; its least is {least:.2g}."
        return [Notice("few_rows", message)]


def model_of(
    method: Method[Any, Any, M],
    fit: Fit[M],
    table: Table,
    types: Mapping[str, str],
    id_column: str | None,
    seed: int,
) -> Model[M]:
    """`types` are those of all the columns that the table came with."""
    if not method.assigns:
        raise InvalidInput(f"{method.name} cannot assign new rows, so it makes no model.")
    model = assigning(method).scoring_model(fit, table)
    rows = assigning(method).assign_fitted(model, table)
    scores = rows.score[table.usable]
    is_flagged = rows.flagged is not None and rows.flagged[table.usable]
    reference = reference_of(np.sort(scores), float(scores.min(where=is_flagged, initial=np.inf)))
    flagged = _with_alerts(reference, rows, None, DEFAULT_ALERT_RATE).flagged
    assert flagged is not None
    return Model(
        method=fit.method,
        params=fit.params,
        features=fit.features,
        types={name: types[name] for name in fit.roles(method.settings, None).read},
        matrix_width=len(types) if list(types) == matrix_names(len(types)) else None,
        kinds=fit.details.get("roles"),
        id_column=id_column,
        seed=seed,
        data_hash=_data_hash(table),
        training_rows=table.usable_rows,
        model=model,
        reference=reference,
        default_alert_rate=DEFAULT_ALERT_RATE,
        usual_alert_rate=float(flagged[table.usable].mean()),
        profile=Profile.of(table),
    )


def _data_hash(table: Table) -> str:
    segments = table.segments
    digest = hashlib.sha256(repr((table.columns, segments and segments.names)).encode())
    for names in table.levels.values():
        digest.update(repr(names).encode())
    for part in table.values, table.response, segments and segments.codes:
        for start in range(0, table.usable_rows if part is not None else 0, 1 << 16):
            digest.update(np.asarray(part)[table.order[start : start + (1 << 16)]].data)
    return digest.hexdigest()


def encode_model(model: Model[Any]) -> bytes:
    return encode(model, MODEL)


def decode_model(content: bytes) -> Model[Any]:
    model: Model[Any] = decode(content, MODEL, Model, {})
    return model


def imported(content: bytes) -> Model[Any]:
    """A model from a file of unknown origin, which has been checked and tried on a row."""
    model: Model[Any] = decode(content, MODEL, Model, {}, is_own=False)
    try:
        model.roles.require(model.types)
        with np.errstate(all="ignore"):
            model.warm_up()
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError):
        raise InvalidInput("The file is damaged: its model cannot score a row.") from None
    return model


def load(path: str | PathLike[str]) -> Model[Any]:
    """Read a model that `Model.save` wrote. The file holds only data, and no code is run."""
    return imported(Path(path).read_bytes())


def _with_alerts(
    reference: Reference, rows: Rows, alert_rate: float | None, default_rate: float
) -> Rows:
    by_own_rule = alert_rate is None and rows.flagged is not None
    if by_own_rule and rows.p_value is not None:
        return rows
    p_values = reference.p_values(rows.score)
    flagged = rows.flagged if by_own_rule else p_values <= (alert_rate or default_rate)
    return replace(rows, p_value=p_values, flagged=flagged)
