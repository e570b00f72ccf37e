"""`screen`: a ranked and explained list of alerts from a raw table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.abilities import Assigns, Explains, Forgets
from trimwatch.algorithms.fitting.cost import Cost
from trimwatch.algorithms.fitting.method import Attempt, Method
from trimwatch.algorithms.fitting.ranks import Reference, reference_of
from trimwatch.algorithms.fitting.results import Fit, Reasons, Rows
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.methods.screening.alerts import budget_of, threshold_for
from trimwatch.algorithms.methods.screening.encoded import Encoded
from trimwatch.algorithms.methods.screening.findings import details_of, notices_of
from trimwatch.algorithms.methods.screening.groups import ALONE, find_groups
from trimwatch.algorithms.methods.screening.learning import learn_scorer
from trimwatch.algorithms.methods.screening.scorer import Scorer
from trimwatch.algorithms.methods.screening.segments import POOLED
from trimwatch.algorithms.methods.screening.wording import reasons_for

_USUAL_ALERT_RATE = 0.01
_LEAST_ROWS = 3
_TRIMMED_SHARE = 0.25


class ScreenSettings(Settings):
    alert_rate: float | None = Field(_USUAL_ALERT_RATE, gt=0, le=1)
    """The share of rows to flag. Null when `top_n` is given."""
    top_n: int | None = Field(None, ge=1)
    """The number of rows to flag, in place of `alert_rate`."""
    segment_by: Annotated[str | None, Role.SEGMENTS, Role.PER_JOB] = None
    """A column, such as the product. Each row is judged against the rows that share its value."""
    categorical: Annotated[list[str] | dict[str, bool] | None, Role.CATEGORIES, Role.PER_JOB] = None
    """Columns of numbers that are codes, besides those that their names or values give away. Or a
    mapping to true or false, where false says that a column is a quantity."""
    bursts_by: Annotated[list[str] | None, Role.CATEGORIES, Role.PER_JOB] = None
    """Columns of entities, such as the customer. An unusual count of an entity's recent rows adds
    to the score. It is taken from the rows of the table or the request, which needs a timestamp."""
    direction: Annotated[dict[str, Literal["high", "low"]] | None, Role.PER_JOB] = None
    """The columns of which only high, or only low, values matter."""

    @model_validator(mode="before")
    @classmethod
    def _top_n_replaces_the_rate(cls, params: Any) -> Any:
        return params if params.get("top_n") is None else {"alert_rate": None, **params}

    @model_validator(mode="after")
    def _one_budget(self) -> Self:
        if (self.alert_rate is None) == (self.top_n is None):
            raise ValueError("Give either `alert_rate` or `top_n`, and not both.")
        return self


@dataclass(frozen=True)
class Screener:
    """A fitted model."""

    scorer: Scorer
    reference: Reference
    threshold: float
    """The least score that flags a row."""
    cutoff: float
    """The highest score that is not trimmed."""

    def labels(self, scores: Floats) -> Labels:
        return np.where(scores > self.cutoff, np.int16(TRIMMED), np.int16(0))

    @property
    def ordinary(self) -> float:
        """The score to which reasons must bring a row: well clear of being flagged."""
        return (self.threshold + min(self.threshold, self.cutoff)) / 2

    def verdicts(self, table: Table, encoded: Encoded, scores: Floats) -> Rows:
        scores[~table.usable] = np.nan
        statuses = {}
        if table.segments is not None:
            missing = table.segments.codes == POOLED
            unseen = (encoded.segments == POOLED) & ~missing
            statuses = {"missing_segment": missing, "unseen_segment": unseen}
        return Rows(
            label=self.labels(scores),
            score=scores,
            flagged=scores >= self.threshold,
            p_value=self.reference.p_values(scores),
            statuses=statuses,
        )


@dataclass(frozen=True)
class Scored:
    """What every alert budget shares."""

    table: Table
    scorer: Scorer
    scores: Floats
    """Of the usable rows, in canonical order."""


class Screen(
    Method[ScreenSettings, Scored, Screener],
    Assigns[Screener],
    Explains[Screener],
    Forgets[Screener],
):
    """Rank the rows of a raw table by how outlying they are, and flag and explain the top ones.

    It needs no parameters, and takes numbers, categories, entities and times as they come. Numbers
    are judged given the categories, by an ensemble of small TCLUST fits, and categories given each
    other. A p-value is a rank among the fitted rows.
    """

    name = "screen"
    settings = ScreenSettings
    model = Screener
    example: ClassVar = {"alert_rate": 0.02}
    accepts = Accepts(missing_cells=True, categories=True)
    uses_warm_starts = False
    points_per_unit = 2000

    def check(self, table: Table, settings: ScreenSettings) -> None:
        if (rows := table.usable_rows) < _LEAST_ROWS:
            raise InvalidInput(
                f"Screening needs at least {_LEAST_ROWS} rows, but there are {rows}."
            )
        numbers = [table.columns[at] for at in table.having("number", "constant")]
        for name in (settings.direction or {}).keys() - numbers:
            raise InvalidInput(f"`direction` names {name!r}, which is no numeric feature.")
        for name in set(settings.bursts_by or ()) - table.levels.keys():
            raise InvalidInput(f"`bursts_by` names {name!r}, which is no feature or is empty.")
        if settings.bursts_by and not table.having("time"):
            raise InvalidInput(
                "`bursts_by` needs a timestamp among the features, and there is none."
            )

    def cost(self, settings: ScreenSettings, rows: int, columns: int) -> Cost:
        """Any column may be a category, whose pairs of levels are counted and stored.

        Ordering the columns takes their correlations.
        """
        cost = super().cost(settings, rows, columns)
        return replace(cost, working_bytes=cost.working_bytes + 24 * (rows + columns) * columns)

    def prepare(self, table: Table, grid: Sequence[ScreenSettings], seed: int) -> Scored:
        place, wanted = table.columns.index, grid[0].direction or {}
        directions = {place(name): 1 if side == "high" else -1 for name, side in wanted.items()}
        entities = [place(name) for name in grid[0].bursts_by or ()]
        return Scored(table, *learn_scorer(table, directions, entities, seed))

    def fit(
        self, prepared: Scored, settings: ScreenSettings, attempt: Attempt[Screener]
    ) -> Fit[Screener]:
        table, scorer, ordered = prepared.table, prepared.scorer, np.sort(prepared.scores)
        rows, p = len(ordered), len(table.columns)
        rate = settings.alert_rate or (settings.top_n or 0) / (rows + 1)
        budget, notices = budget_of(rows, rate)
        threshold, ties = threshold_for(ordered, budget)
        if rows <= 2 * p:
            message = f"n = {rows} rows say little about p = {p} columns, so the ranking is rough."
            notices.append(Notice("wide_table", message))
        cutoff = float(ordered[int((1 - _TRIMMED_SHARE) * (rows - 1))])
        model = Screener(scorer, reference_of(ordered, threshold), threshold, cutoff)
        return Fit(
            objective=None,
            warnings=(*notices_of(scorer, table), *notices, *ties),
            statistics={
                "threshold": threshold,
                "flagged": int(np.count_nonzero(ordered >= threshold)),
                "segments": len(scorer.segment_names),
            },
            labels=table.in_callers_order(model.labels(prepared.scores)),
            details=details_of(scorer, table),
            model=model,
        )

    def assign(self, model: Screener, table: Table) -> Rows:
        encoded = model.scorer.encode(table)
        return model.verdicts(table, encoded, model.scorer.scores(encoded, None))

    def lookback(self, model: Screener) -> tuple[int, list[int], float] | None:
        levels, clock = model.scorer.levels, model.scorer.clock
        if levels is None or clock is None or not levels.bursts:
            return None
        entities = [levels.variables[one.variable].at for one in levels.bursts]
        return clock, entities, max(one.windows.max() for one in levels.bursts)

    def assign_fitted(self, model: Screener, table: Table) -> Rows:
        encoded = model.scorer.encode(table)
        return model.verdicts(table, encoded, model.scorer.fitted_scores(encoded))

    def rows(self, fit: Fit[Screener], table: Table) -> Rows:
        rows, scorer = self.assign_fitted(fit.model, table), fit.model.scorer
        flagged = np.flatnonzero(rows.score >= fit.model.threshold)
        encoded = scorer.encode(table.take(flagged))
        cells = encoded.codes.astype(float)
        if scorer.standard is not None:
            cells = scorer.standard.apply(encoded.values, encoded.segments).as_rows()
        groups = np.full(len(table.values), ALONE)
        groups[flagged] = find_groups(cells, rows.score[flagged])
        return replace(rows, label=fit.labels, extras={"group": np.ma.masked_equal(groups, ALONE)})

    def reasons(self, model: Screener, table: Table, rows: Indices) -> Reasons:
        return reasons_for(model.scorer, table, rows, model.ordinary, are_fitted=False)

    def fitted_reasons(self, model: Screener, table: Table, rows: Indices) -> Reasons:
        return reasons_for(model.scorer, table, rows, model.ordinary, are_fitted=True)

    def held(self, model: Screener, column: int | None) -> Collection[str]:
        if column is None:
            return model.scorer.segment_names
        variables = model.scorer.levels.variables if model.scorer.levels else ()
        return [name for variable in variables if variable.at == column for name in variable.names]

    def forget(self, model: Screener, column: int | None, values: Collection[str]) -> Screener:
        if column is None:
            scorer = model.scorer.without_segments(set(values))
        else:
            scorer = model.scorer.without_levels(column, set(values))
        return model if scorer is model.scorer else replace(model, scorer=scorer)
