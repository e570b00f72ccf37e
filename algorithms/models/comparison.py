"""Two models' verdicts on the same rows, side by side and against analysts' verdicts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from trimwatch.algorithms.data.columns import TRUTHS
from trimwatch.algorithms.data.problems import InvalidInput, listed
from trimwatch.algorithms.data.table import as_text
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.models.scores import Scores

_BUDGETS = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1)
_ROWS_SHOWN = 20
_VERDICTS = TRUTHS | {"1": "1", "0": "0", "yes": "1", "no": "0", "": "nan"}


@dataclass(frozen=True)
class Budget:
    """What would come of reviewing a model's highest-scoring rows."""

    alert_rate: float
    alerts: int
    reviewed: int
    """How many of these alerts have a label."""
    precision: float | None
    """The share of the reviewed alerts that is labelled 1."""
    recall: float | None
    """The share of all the rows labelled 1 that is among these alerts."""


@dataclass(frozen=True)
class Performance:
    scored_rows: int
    alerts: int
    average_precision: float | None
    """Over the rows that have a label."""
    budgets: list[Budget]


@dataclass(frozen=True)
class Disagreement:
    """Rank 1 is a model's most outlying row. A row that it cannot score comes last."""

    row: int
    id: str | int | float | None
    candidate_rank: int
    baseline_rank: int
    candidate_flagged: bool
    baseline_flagged: bool


@dataclass(frozen=True)
class Comparison:
    rows: int
    reviewed_rows: int
    shared_alerts: int
    rank_agreement: float | None
    """Spearman's correlation of the scores, over the rows that both models score."""
    candidate: Performance
    baseline: Performance
    differing_rows: list[Disagreement]
    """First those that only one model flags, and by the ratio of their two ranks."""


def compare(candidate: Scores, baseline: Scores, labels: Floats | None) -> Comparison:
    scores = [np.nan_to_num(side.score, nan=-np.inf) for side in (candidate, baseline)]
    ranks, flags = _ranks(np.negative(scores), "min"), (candidate.flagged, baseline.flagged)
    gaps = np.abs(np.log(ranks[0] / ranks[1]))
    shown = np.lexsort((-gaps, flags[0] == flags[1]))[:_ROWS_SHOWN]
    shown = shown[(gaps[shown] > 0) | (flags[0] != flags[1])[shown]]
    facts: list[Any] = [part[shown].tolist() for part in (*ranks.astype(np.int64), *flags)]
    return Comparison(
        rows=len(candidate),
        reviewed_rows=0 if labels is None else int(np.count_nonzero(~np.isnan(labels))),
        shared_alerts=int(np.count_nonzero(flags[0] & flags[1])),
        rank_agreement=_spearman(np.compress(np.min(scores, axis=0) > -np.inf, scores, axis=1)),
        candidate=_performance(candidate, scores[0], labels),
        baseline=_performance(baseline, scores[1], labels),
        differing_rows=list(
            map(Disagreement, shown.tolist(), candidate.items["id"].plain(shown), *facts)
        ),
    )


def labels_of(table: pa.Table, name: str) -> Floats:
    """1 for a true alert, 0 for a false one, and NaN for a row that was not reviewed."""
    if name not in table.column_names:
        raise InvalidInput(
            f"`label_column` names {name!r}, but the table has {listed(table.column_names)}."
        )
    coded = table[name].combine_chunks().dictionary_encode("encode")
    words = [(as_text(value) or "").strip().lower() for value in coded.dictionary.to_pylist()]
    codes = coded.indices.to_numpy()
    for row in np.flatnonzero(np.array([word not in _VERDICTS for word in words])[codes])[:1]:
        raise InvalidInput(
            f"Row {row} of `label_column` {name!r} is no verdict. Write 1, true or yes for a true "
            "alert, 0, false or no for a false one, and nothing for a row that was not reviewed."
        )
    return np.asarray(np.array([_VERDICTS[word] for word in words], float)[codes])


def _spearman(scores: Floats) -> float | None:
    if not scores.size or (scores.min(axis=1) == scores.max(axis=1)).any():
        return None
    return float(np.corrcoef(_ranks(scores, "average"))[0, 1])


def _ranks(scores: Floats, ties: str) -> Any:
    from scipy.stats import rankdata  # Here, as it takes longer to import than a small fit takes.

    return rankdata(scores, ties, axis=1)


def _performance(side: Scores, scores: Floats, labels: Floats | None) -> Performance:
    counts = side.drift.scored_rows, int(side.flagged.sum())
    if labels is None:
        return Performance(*counts, None, [])
    ranked, positives = labels[(-scores).argsort(kind="stable")], int(np.nansum(labels))
    budgets = []
    for rate in _BUDGETS:
        top = ranked[: min(max(round(rate * len(labels)), 1), counts[0])]
        reviewed, hits = int(np.count_nonzero(~np.isnan(top))), int(np.nansum(top))
        precision, recall = (hits / of if of else None for of in (reviewed, positives))
        budgets.append(Budget(rate, len(top), reviewed, precision, recall))
    # The precision at each true alert's score. Rows with equal scores count together.
    true, known = np.sort(-scores[labels == 1]), np.sort(-scores[~np.isnan(labels)])
    precisions = true.searchsorted(true, "right") / known.searchsorted(true, "right")
    return Performance(*counts, float(precisions.mean()) if positives else None, budgets)
