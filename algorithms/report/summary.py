"""A fit in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.data.problems import Notice, listed, one_of_each
from trimwatch.algorithms.fitting.abilities import fitted_reasons_of
from trimwatch.algorithms.fitting.cells import CellVerdicts
from trimwatch.algorithms.fitting.results import Reasons, Statistics, cluster_sizes
from trimwatch.algorithms.fitting.sentences import clauses, contrast, in_a_list, joined, weightiest
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import Lists, numbers
from trimwatch.algorithms.report.estimates import DISTINCTIONS, Estimates, estimates, variances
from trimwatch.algorithms.report.subject import Subject

TOP_ROWS, _MOST_LISTED = 10, 6


@dataclass(frozen=True)
class TopRow:
    row: int
    id: str | int | float | None
    score: float
    why: str


@dataclass(frozen=True, repr=False)
class Summary:
    """Its texts are for people, and may change."""

    fit: int
    finding: str
    choice: str | None
    """Which grid point this is, and why it is recommended if it is."""
    warnings: list[Notice]
    estimates: list[Estimates]
    top_rows_are: str
    top_rows: list[TopRow]

    def __repr__(self) -> str:
        warnings = [f"Warning: {notice.message}" for notice in self.warnings]
        rows = [f"  {top.id}  score {top.score:.4g}  {top.why}".rstrip() for top in self.top_rows]
        apart = [
            f"{cluster}: {words}."
            for table in self.estimates
            if table.title == DISTINCTIONS
            for cluster, words in table.rows
        ]
        lines = [self.finding, *apart, self.choice, *warnings, f"{self.top_rows_are}:", *rows]
        return "\n".join(filter(None, lines))


def summarize(subject: Subject) -> Summary:
    flagged = 0 if subject.flagged is None else int(subject.flagged.sum())
    top = subject.worst(TOP_ROWS)
    title = "The rows that fit worst"
    if subject.flagged is not None:
        which = {0: "none is", 1: "the first is"}.get(flagged, f"the first {flagged} are")
        title += f"; {'all are' if flagged >= len(top) else which} flagged"
    facts = top.tolist(), subject.items["id"].plain(top), subject.scores[top].tolist()
    return Summary(
        fit=subject.index,
        finding=finding(subject),
        choice=choice(subject),
        warnings=one_of_each([*subject.left_out, *subject.fit.warnings]),
        estimates=estimates(subject),
        top_rows_are=title,
        top_rows=list(map(TopRow, *facts, map(joined, explain(subject, top)))),
    )


def finding(subject: Subject) -> str:
    if subject.excerpt:
        return subject.excerpt.finding
    fit, rows, sentences = subject.fit, subject.table.usable_rows, []
    if subject.flagged is not None:
        count = int(subject.flagged.sum())
        how_many = _share(count, rows, "rows") if count else f"None of {rows:,} rows is"
        sentences.append(f"{how_many} flagged.")
        if "alert_rate" in fit.params:
            sentences.append("That number is the alert budget: these are the most unusual rows.")
    entities = fit.details.get("entities")
    if entities and subject.table.having("time") and not fit.params["bursts_by"]:
        sentences.append(
            "The table has a time and entities, so you can also look for bursts of rows: set "
            f"`bursts_by` to a list of them, from {listed(entities)}."
        )
    if trimmed := int(subject.trimmed.sum()):
        but = "" if subject.flagged is None else ", but not flagged"
        sentences.append(f"{_share(trimmed, rows, 'rows')} trimmed{but}.")
    if len(sizes := cluster_sizes(fit.labels, 0)) > 1:
        sentences.insert(0, f"There are {len(sizes)} clusters, of {_listed(sizes.tolist())} rows.")
    elif fit.centers is not None:
        sentences.append(f"There is one cluster, of {sizes.sum():,} rows.")
    if fit.column_labels is not None:
        groups = cluster_sizes(fit.column_labels, 0).tolist()
        sentences.append(f"The columns fall into groups of {_listed(groups)}.")
    if fit.snipped_cells is not None:
        cells = int(np.count_nonzero(~np.isnan(subject.table.values)))
        sentences.append(
            f"{_share(len(fit.snipped_cells), cells, 'cells')} snipped (left out of the fit)."
        )
    return " ".join(sentences + _stability(fit.statistics))


def _stability(statistics: Statistics) -> list[str]:
    if (own := statistics.get("mean_jaccard")) is None:
        return []
    measured = f"Over resamples, the mean Jaccard index is {own:.2f}"
    if (usual := statistics.get("reference_jaccard")) is None:
        return [f"{measured}."]
    highest = statistics.get("max_reference_jaccard") or usual
    # The best of a few tables is passed by chance too, so the shortfall from 1 must be halved.
    is_evidence = 1 - own < (1 - highest) / 2
    return [
        f"{measured}, where like tables with no clusters get {usual:.2f}, and up to {highest:.2f}.",
        "So these clusters are more stable than chance."
        if is_evidence
        else "So their stability is no evidence of clusters.",
    ]


def _share(count: int, total: int, things: str) -> str:
    return f"{count:,} of {total:,} {things} ({count / total:.1%}) {'is' if count == 1 else 'are'}"


def _listed(counts: Sequence[int]) -> str:
    if len(counts) > _MOST_LISTED:
        return f"{min(counts):,} to {max(counts):,}"
    return in_a_list([f"{count:,}" for count in counts or [0]])


def choice(subject: Subject) -> str | None:
    axes, recommended = subject.monitoring["axes"], subject.monitoring["recommended"]
    params, sentences = subject.fit.params, []
    place = ", ".join(f"{axis} = {params[axis]}" for axis in axes)
    if recommended and recommended["index"] == subject.index:
        sentences.append(f"This is the recommended fit, at {place}. {recommended['reason']}")
    elif axes:
        sentences.append(f"This is the fit at {place}.")
    if chosen := subject.fit.details.get("chosen_params"):
        values = ", ".join(f"{name} = {params[name]:g}" for name in chosen)
        sentences.append(f"Chosen from the data: {values}.")
    return " ".join(sentences) or None


def explain(subject: Subject, rows: Indices) -> list[dict[str, str]]:
    """For each row, the columns that are blamed and what is odd about each."""
    if new := [row for row in rows.tolist() if row not in subject.whys]:
        subject.whys.update(zip(new, _whys(subject, np.array(new)), strict=True))
    return [subject.whys[row] for row in rows.tolist()]


def _whys(subject: Subject, rows: Indices) -> list[dict[str, str]]:
    fit, table, given = subject.fit, subject.table, subject.items.get("reasons")
    if fit.coefficients is not None and table.response is not None and (name := subject.response):
        observed, labels = table.response[rows], fit.labels[rows]
        lines = fit.coefficients[:, 0] + table.values[rows] @ fit.coefficients[:, 1:].T
        own = np.where(labels >= 0, labels, np.abs(lines - observed[:, None]).argmin(axis=1))
        pairs = zip(observed.tolist(), lines[np.arange(len(rows)), own].tolist(), strict=True)
        return [{name: contrast(name, *pair)} for pair in pairs]
    if isinstance(given, Lists) and not given.is_null[rows].any():
        return list(map(clauses, given.arrow(rows).to_pylist()))
    reasons = fitted_reasons_of(subject.method, fit.model, table, rows)
    reasons = reasons or _against_centers(subject, rows)
    return weightiest(reasons, table.columns) if reasons else [{}] * len(rows)


def _against_centers(subject: Subject, rows: Indices) -> Reasons | None:
    """For a method that gives no reasons: the columns farthest from the row's nearest centre."""
    fit, observed = subject.fit, subject.table.values[rows]
    if (centers := subject.centers) is None or "nearest_cluster" not in subject.items:
        return None
    nearest = numbers(subject.items, "nearest_cluster")[rows].astype(np.int64)
    with np.errstate(all="ignore"):
        deviations, every = np.sqrt(variances(fit))[nearest], np.ones(observed.shape, bool)
        return CellVerdicts(observed, centers[nearest], deviations, every).reasons()
