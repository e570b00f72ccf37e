"""`screen`: a ranked and explained list of alerts from a raw table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.abilities import Assigns, Explains
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt, Method
from trimwatch.algorithms.fitting.ranks import Reference, reference_of
from trimwatch.algorithms.fitting.results import Fit, Reasons, Rows
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats, Indices, Labels
from trimwatch.algorithms.methods.screening.alerts import budget_of, threshold_for
from trimwatch.algorithms.methods.screening.columns import Standard
from trimwatch.algorithms.methods.screening.ensemble import Ensemble, learn_ensemble
from trimwatch.algorithms.methods.screening.groups import ALONE, find_groups
from trimwatch.algorithms.methods.screening.segments import POOLED, learn_standard, segments_among

_USUAL_ALERT_RATE = 0.01
_LEAST_ROWS = 3
_SAMPLE_ROWS = 3072
_CHUNK_CELLS, _FEWEST_CHUNK_ROWS = 1 << 15, 256
_TRIMMED_SHARE = 0.25
_MOST_REASONS = 5
_LEAST_SHARE = 0.1


class ScreenSettings(Settings):
    alert_rate: float | None = Field(_USUAL_ALERT_RATE, gt=0, le=1)
    """The share of rows to flag. Null when `top_n` is given."""
    top_n: int | None = Field(None, ge=1)
    """The number of rows to flag, in place of `alert_rate`."""
    segment_by: Annotated[str | None, Role.SEGMENTS, Role.PER_JOB] = None
    """A column, such as the product. Each row is judged against the rows that share its value."""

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
class Scorer:
    segment_names: tuple[str, ...]
    standard: Standard
    ensemble: Ensemble

    def scores(self, values: Floats, segments: Indices) -> Floats:
        scores = np.empty(len(values))
        chunk = max(_CHUNK_CELLS // values.shape[1], _FEWEST_CHUNK_ROWS)
        for start in range(0, len(values), chunk):
            rows = slice(start, start + chunk)
            scores[rows] = self.ensemble.scores(self.standard.apply(values[rows], segments[rows]))
        return scores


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


@dataclass(frozen=True)
class Scored:
    """What every alert budget shares."""

    table: Table
    scorer: Scorer
    scores: Floats
    """Of the usable rows, in canonical order."""


class Screen(Method[ScreenSettings, Scored, Screener], Assigns[Screener], Explains[Screener]):
    """Rank the rows of a raw table by how outlying they are, and flag and explain the top ones.

    It needs no parameters, and takes skewed, 0/1 and incomplete columns in any units. The score
    comes from an ensemble of small TCLUST fits, and a p-value is a rank among the fitted rows.
    """

    name = "screen"
    settings = ScreenSettings
    model = Screener
    example: ClassVar = {"alert_rate": 0.02}
    accepts = Accepts(missing_cells=True)
    uses_warm_starts = False
    points_per_unit = 2000

    def check(self, table: Table, settings: ScreenSettings) -> None:
        if (rows := table.usable_rows) < _LEAST_ROWS:
            raise InvalidInput(
                f"Screening needs at least {_LEAST_ROWS} rows, but there are {rows}."
            )

    def prepare(self, table: Table, grid: Sequence[ScreenSettings], seed: int) -> Scored:
        names = table.segments.names if table.segments else ()
        standard, segments = learn_standard(table), segments_among(names, table)
        sample = table.order[:_SAMPLE_ROWS]
        cells = standard.apply(table.values[sample], segments[sample])
        amounts, random = int(np.count_nonzero(standard.cofactors)), np.random.default_rng(seed)
        scorer = Scorer(names, standard, learn_ensemble(cells, amounts, random))
        return Scored(table, scorer, scorer.scores(table.values, segments)[table.order])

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
        logged = [table.columns[at] for at in np.flatnonzero(scorer.standard.cofactors)]
        return Fit(
            objective=None,
            warnings=(*notices, *ties),
            statistics={
                "threshold": threshold,
                "flagged": int(np.count_nonzero(ordered >= threshold)),
                "segments": len(scorer.segment_names),
            },
            labels=table.in_callers_order(model.labels(prepared.scores)),
            details=Details(logged_columns=logged),
            model=model,
        )

    def assign(self, model: Screener, table: Table) -> Rows:
        segments = segments_among(model.scorer.segment_names, table)
        scores = model.scorer.scores(table.values, segments)
        scores[~table.usable] = np.nan
        statuses = {}
        if table.segments is not None:
            missing = table.segments.codes == POOLED
            unseen = (segments == POOLED) & ~missing
            statuses = {"missing_segment": missing, "unseen_segment": unseen}
        return Rows(
            label=model.labels(scores),
            score=scores,
            flagged=scores >= model.threshold,
            p_value=model.reference.p_values(scores),
            statuses=statuses,
        )

    def rows(self, fit: Fit[Screener], table: Table) -> Rows:
        rows, scorer = super().rows(fit, table), fit.model.scorer
        flagged = rows.score >= fit.model.threshold
        segments = segments_among(scorer.segment_names, table)[flagged]
        cells = scorer.standard.apply(table.values[flagged], segments).as_rows()
        groups = np.full(len(table.values), ALONE)
        groups[flagged] = find_groups(cells, rows.score[flagged])
        return replace(rows, extras={"group": np.ma.masked_equal(groups, ALONE)})

    def reasons(self, model: Screener, table: Table, rows: Indices) -> Reasons:
        scorer, observed = model.scorer, table.values[rows]
        segments = segments_among(scorer.segment_names, table)[rows]
        repaired, contributions = scorer.ensemble.imputer.contributions(
            scorer.standard.apply(observed, segments)
        )
        columns = np.argsort(-contributions, axis=1, kind="stable")[:, :_MOST_REASONS]
        chosen = np.arange(len(rows))[:, None], columns
        shares = contributions[chosen] / np.maximum(
            contributions.sum(axis=1, keepdims=True), 1e-300
        )
        return Reasons(
            column=np.where(shares > _LEAST_SHARE * shares[:, :1], columns, -1),
            observed=observed[chosen],
            expected=scorer.standard.restore(repaired, segments)[chosen],
            share=shares,
        )
