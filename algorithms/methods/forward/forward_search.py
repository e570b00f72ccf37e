"""Outliers by one forward search, with a controlled chance of any false alarm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, Literal

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, cluster_sizes
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.methods.forward.curves import trajectories_of, watched
from trimwatch.algorithms.methods.forward.grouping import Grouping, find_groups, least_sizes
from trimwatch.algorithms.methods.forward.normals import labelled
from trimwatch.algorithms.methods.forward.one_population import MOST_EXACT_ROWS, one_population
from trimwatch.algorithms.methods.forward.peaks import rises_of
from trimwatch.algorithms.methods.forward.populations import (
    MOST_OUTLIERS,
    PopulationMethod,
    Populations,
    as_fit,
)
from trimwatch.algorithms.methods.forward.preparation import as_published, check_table, improved
from trimwatch.algorithms.methods.forward.simulation import (
    Simulations,
    check_simulations,
    simulated_envelopes,
)
from trimwatch.algorithms.methods.forward.starts import local_starts
from trimwatch.algorithms.methods.forward.walk import walk

# More of either would notice closer groups, and slow every search.
_PROBES, _PROBED_ROWS = 8, 256


class ForwardSearchSettings(Settings):
    start_rows: Annotated[list[int] | None, Role.PER_JOB, Role.NAMES_ROWS] = None
    """The first subset: at least one row more than there are columns. By default central rows."""
    rules: Literal["improved", "published"] = "improved"
    """`improved` reports a large second population as a cluster, smooths coarse columns, counts
    copied rows once, and ignores early signals that chance explains. `published` does not."""
    n_simulations: Simulations = None


class ForwardSearch(PopulationMethod[ForwardSearchSettings]):
    """Flags the rows that do not belong to a normal population, with no share to choose.

    On clean normal data 1 or 2 tables in 100 get any flag. The result does not depend on the
    columns' units, and has no objective. Riani, Atkinson and Cerioli (2009).
    """

    name = "forward_search"
    settings = ForwardSearchSettings
    example: ClassVar = {"rules": "improved"}

    def check(self, table: Table, settings: ForwardSearchSettings) -> None:
        check_table(table)
        check_simulations(settings.n_simulations, table.usable_rows)
        if settings.start_rows is not None:
            _check_start(table, settings.start_rows)

    def fit(
        self, prepared: Scaled, settings: ForwardSearchSettings, attempt: Attempt[Populations]
    ) -> Fit[Populations]:
        is_improved, keeps_copies = settings.rules == "improved", settings.start_rows is not None
        searched = improved(prepared, keeps_copies) if is_improved else as_published(prepared)
        data, values, notices = searched.data, searched.values, list[Notice]()
        table, (rows, columns) = data.table, values.shape
        start = _positions(table, settings.start_rows)
        search, verdict = one_population(values, start, MOST_EXACT_ROWS, not is_improved)
        labels = labelled(rows, [search.subset(verdict.size)])

        clusters = None
        details: Details = {}
        groups = _populations(values, labels, attempt) if is_improved else None
        if groups is not None:
            notices.append(_several_populations(groups))
            labels, (clusters, details) = groups.labels, groups.in_callers_rows(table.order)
        if verdict.overlapping and clusters is None:
            message = "The outliers include a group that overlaps the rest, so its edge is unsure."
            notices.append(Notice("overlapping_groups", message))
        if rows > MOST_EXACT_ROWS:
            message = "The search of this large table took several rows at most steps."
            notices.append(Notice("approximate", message))

        found = watched(trajectories_of(search, data, verdict.size), search, data, values)
        start_size = None if start is None else len(start)
        simulated = simulated_envelopes(
            settings.n_simulations, rows, columns, start_size, found.steps
        )
        details["start_rows"] = np.sort(table.order[search.subset(search.steps[0])])
        return as_fit(
            prepared,
            searched,
            labels,
            {"signal_step": verdict.signal, "stop_size": verdict.stop, "good_size": verdict.size},
            iterations=len(search.steps) - 1,
            warnings=notices,
            trajectories=replace(found, simulated_envelopes=simulated),
            tentative_clusters=clusters,
            details=details,
        )


def _populations(values: Floats, labels: Labels, attempt: Attempt[Populations]) -> Grouping | None:
    """The table's clusters, if they take in most of very many outliers, or divide the good rows.

    The rule reads only the end of the curve, so it misses the edge of a group of under 60%.
    """
    least, is_good = least_sizes(*values.shape), labels >= 0
    has_many_outliers = 1 - is_good.mean() > MOST_OUTLIERS
    if not (has_many_outliers or _hides_edge(values, is_good, attempt)):
        return None
    groups = find_groups(values, least, attempt.random())
    if groups.labels.max() < 1:
        return None
    sizes, good = (
        cluster_sizes(own, groups.labels.max() + 1)
        for own in (groups.labels, groups.labels[is_good])
    )
    divides = np.count_nonzero(2 * good > sizes) > 1
    explains = has_many_outliers and np.mean(groups.labels[~is_good] >= 0) > 0.5
    return groups if divides or explains else None


def _hides_edge(values: Floats, is_good: Flags, attempt: Attempt[Populations]) -> bool:
    """A central start can lie between two groups. A row's neighbours lie within one."""
    sample = values[np.flatnonzero(is_good)[:_PROBED_ROWS]]
    rows, columns = sample.shape
    if rows < 2 * (least := least_sizes(rows, columns).in_table):
        return False
    starts = local_starts(sample, _PROBES, 2 * (columns + 1), attempt.random())
    return bool(rises_of(walk(sample, starts), least))


def _several_populations(groups: Grouping) -> Notice:
    return Notice(
        "several_populations",
        f"The rows are not one population. The table has {groups.labels.max() + 1} clusters, and "
        "only rows that are in none are flagged.",
    )


def _check_start(table: Table, start: Sequence[int]) -> None:
    last, least = len(table.values) - 1, len(table.columns) + 1
    for row, count in Counter(start).items():
        if not 0 <= row <= last:
            raise InvalidInput(f"start_rows has row {row}, out of the range 0 to {last}.")
        if count > 1:
            raise InvalidInput(f"Row {row} is repeated in start_rows. Give each row once.")
        if not table.usable[row]:
            raise InvalidInput(f"start_rows has row {row}, which has a missing cell. Leave it out.")
    if not least <= len(start) < table.usable_rows:
        raise InvalidInput(
            f"start_rows has too {'few' if len(start) < least else 'many'} rows: {len(start)}. "
            f"Give at least {least}, one more than there are columns, and not every row."
        )


def _positions(table: Table, rows: list[int] | None) -> Indices | None:
    """Where the caller's rows are in canonical order."""
    return None if rows is None else np.flatnonzero(np.isin(table.order, rows))
