"""What a fit estimated, as small tables of text for the report and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import some
from trimwatch.algorithms.fitting.results import Fit, cluster_sizes
from trimwatch.algorithms.fitting.sentences import against, number
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.models.items import Lists, Values, numbers
from trimwatch.algorithms.report import words
from trimwatch.algorithms.report.subject import Subject

_MOST_COLUMNS, _MOST_BLAMED = 20, 6
_CLEAR_MEMBERSHIP = 0.75
_CLOSE_READING = 1.5
DISTINCTIONS = "What sets each cluster apart"


@dataclass(frozen=True)
class Estimates:
    """A small table of what a fit estimated, as text. A fit's result has the numbers."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


def estimates(subject: Subject) -> list[Estimates]:
    sources = _clusters, _distinctions, _subgroups, _column_groups, _memberships, _blame, _roles
    with np.errstate(all="ignore"):
        return [
            table for source in (*sources, _parameters) for table in source(subject) if table.rows
        ]


def _clusters(subject: Subject) -> Iterator[Estimates]:
    fit = subject.fit
    if fit.centers is None:
        return
    sizes = cluster_sizes(fit.labels, len(fit.centers))
    rows = [["Rows", *(f"{n:,} ({n / subject.table.usable_rows:.0%})" for n in sizes)]]
    if fit.coefficients is not None:
        title, (more, note) = "Regression lines", _coefficients(subject, fit.coefficients)
    elif fit.column_labels is not None:
        title, note = "Centres of the blocks", "A block is one cluster in one group of columns."
        more = [_row(f"Column group {at}", column) for at, column in enumerate(fit.centers.T)]
    else:
        title, (more, note) = "Centres", _centers(subject, fit.centers)
    if (jaccards := fit.details.get("jaccard")) is not None:
        more.append(_row("Stability", jaccards, 2))
        note += " Stability is how well a cluster returns in resamples; under 0.5 it dissolves."
    yield Estimates(title, _header(len(sizes)), rows + more, note.strip())


def _centers(subject: Subject, centers: Floats) -> tuple[list[list[str]], str]:
    fit, names = subject.fit, subject.fit.features
    gaps = np.abs(_contrasts(fit, centers)[1]).max(axis=0)
    shown = np.sort((-gaps).argsort(kind="stable")[:_MOST_COLUMNS])
    rows, note = [[names[at], *words.alike(centers[:, at])] for at in shown], ""
    if fit.covariances is not None:
        note = "Each is the mean ± the standard deviation."
        for row, at in zip(rows, shown, strict=True):
            row[1:] = map(words.give_or_take, centers[:, at], np.sqrt(fit.covariances[:, at, at]))
    if len(shown) < len(names):
        which = "that differ most" if len(centers) > 1 else "that come first"
        note += f" These are the {len(shown)} of {len(names):,} columns {which}."
    return rows, note


def _coefficients(subject: Subject, lines: Floats) -> tuple[list[list[str]], str]:
    fit = subject.fit
    rows = [
        _row(name, line) for name, line in zip(["Intercept", *fit.features], lines.T, strict=True)
    ]
    if (errors := fit.details.get("standard_errors")) is not None:
        for row, line, error in zip(rows, lines.T, errors.T, strict=True):
            row[1:] = map(words.give_or_take, line, error)
    if (residual := fit.details.get("residual_variances")) is not None:
        rows.append(_row("Residual deviation", np.sqrt(residual), 3))
    note = f"A slope is the change in {subject.response} for one unit of its column."
    return rows, note + " A standard error follows each ±." * (errors is not None)


def variances(fit: Fit[Any]) -> Floats:
    """(clusters, columns). For a fit with no covariances, those that the columns were scaled by."""
    if fit.covariances is not None:
        return fit.covariances.diagonal(axis1=1, axis2=2)
    return np.ones((len(np.asarray(fit.centers)), 1)) * (1 if fit.scales is None else fit.scales**2)


def _contrasts(fit: Fit[Any], centers: Floats) -> tuple[Floats, Floats]:
    """For each centre: the others' mean, and its gap from that in deviations within clusters."""
    others = (1 - np.eye(len(centers))) * cluster_sizes(fit.labels, len(centers))
    elsewhere = others @ centers / others.sum(axis=1, keepdims=True)
    return elsewhere, np.nan_to_num((centers - elsewhere) / np.sqrt(variances(fit).mean(axis=0)))


def _distinctions(subject: Subject) -> Iterator[Estimates]:
    fit, rows = subject.fit, []
    if (centers := subject.centers) is None or len(centers) < 2:
        return
    # Undoing the scaling leaves a centre of 0 a little off.
    centers = np.where(np.abs(centers) < 1e-12 * np.abs(centers).max(axis=0), 0.0, centers)
    for cluster, (own, others, gaps) in enumerate(
        zip(centers, *_contrasts(fit, centers), strict=True)
    ):
        widest = (-np.abs(gaps)).argsort(kind="stable")[:3]
        clauses = [
            f"{'higher' if gaps[at] > 0 else 'lower'} {fit.features[at]} "
            f"({against(own[at], others[at])} against {against(others[at], own[at])})"
            for at in widest
            if abs(gaps[at]) > abs(gaps[widest[0]]) / 2
        ]
        rows.append([f"Cluster {cluster}", ", ".join(clauses) or "its shape, and not its centre"])
    yield Estimates(DISTINCTIONS, [], rows, "Against the other clusters' mean.")


def _subgroups(subject: Subject) -> Iterator[Estimates]:
    details, k = subject.fit.details, subject.fit.cluster_count
    if len(subgroups := details.get("subgroups", [])) > k:
        sizes = ([part["size"] for part in subgroups if part["cluster"] == at] for at in range(k))
        rows = [
            [f"Cluster {at}", ", ".join(f"{size:,}" for size in sorted(parts, reverse=True))]
            for at, parts in enumerate(sizes)
            if len(parts) > 1
        ]
        yield Estimates("Subgroups", [], rows, "The rows in each of the parts that were merged.")
    rows = [
        [str(other["k"]), number(other["merge_threshold"], 3)]
        for other in details.get("readings", [])
        if other["margin"] < _CLOSE_READING
    ]
    yield Estimates("Other readings that come close", ["Clusters", "merge_threshold"], rows)


def _column_groups(subject: Subject) -> Iterator[Estimates]:
    if (labels := subject.fit.column_labels) is not None:
        features = np.array(subject.fit.features, object)
        rows = [
            [
                "Trimmed" if at < 0 else f"Column group {at}",
                some(list(features[labels == at]), 30),
            ]
            for at in sorted(set(labels.tolist()), key=lambda at: (at < 0, at))
        ]
        yield Estimates("Groups of columns", [], rows)


def _memberships(subject: Subject) -> Iterator[Estimates]:
    found, labels = subject.items.get("memberships"), subject.fit.labels
    if not isinstance(found, Values) or (count := found.values.shape[1]) < 2:
        return
    own = [found.values[labels == cluster, cluster] for cluster in range(count)]
    rows = [
        ["Mean membership", *(f"{part.mean():.2f}" if len(part) else "" for part in own)],
        ["Unsure rows", *(f"{np.count_nonzero(part < _CLEAR_MEMBERSHIP):,}" for part in own)],
    ]
    note = f"Of each cluster's own rows, from 0 to 1. Under {_CLEAR_MEMBERSHIP} a row is unsure."
    yield Estimates("Memberships", _header(count), rows, note)


def _blame(subject: Subject) -> Iterator[Estimates]:
    """The columns that the trouble is in."""
    fit, reasons = subject.fit, subject.items.get("reasons")
    if fit.snipped_cells is not None:
        title, things, blamed = "Where cells are snipped", "Cells", fit.snipped_cells[:, 1]
    elif isinstance(reasons, Lists):
        title, things = "The main reason for each alert", "Alerts"
        weightiest = np.unique(reasons.owners, return_index=True)[1]
        blamed = numbers(reasons.entries, "column")[weightiest].astype(int)
    else:
        return
    columns, counts = np.unique(blamed, return_counts=True)
    order = (-counts).argsort(kind="stable")
    rows = [[fit.features[columns[at]], f"{counts[at]:,}"] for at in order[:_MOST_BLAMED]]
    if len(rest := order[_MOST_BLAMED:]):
        rows.append([f"{len(rest):,} more", f"{counts[rest].sum():,}"])
    yield Estimates(title, ["Column", things], rows)


def _roles(subject: Subject) -> Iterator[Estimates]:
    roles = subject.fit.details.get("roles", {})
    rows = [
        [role.capitalize(), some([name for name in roles if roles[name] == role])]
        for role in dict.fromkeys(roles.values())
    ]
    yield Estimates("What each column was taken for", [], rows)


def _parameters(subject: Subject) -> Iterator[Estimates]:
    fit, axes = subject.fit, subject.monitoring["axes"]
    named = [*axes, *fit.details.get("chosen_params", ())]
    used = {name: fit.statistics.get(name) if v is None else v for name, v in fit.params.items()}
    rows = [
        [words.parameter(name), words.setting(value) + _tried(axes.get(name, []))]
        for name, value in used.items()
        if value is not None and (name in words.PARAMETERS or name in named)
    ]
    yield Estimates("Parameters", [], rows)


def _tried(values: list[Any]) -> str:
    if len(values) > 4:
        return f" (tried {words.setting(min(values))} to {words.setting(max(values))})"
    return f" (tried {', '.join(map(words.setting, values))})" if len(values) > 1 else ""


def _header(clusters: int) -> list[str]:
    return ["", *(f"Cluster {cluster}" for cluster in range(clusters))]


def _row(name: str, values: Floats, digits: int = 4) -> list[str]:
    return [name, *(number(value, digits) if np.isfinite(value) else "" for value in values)]
